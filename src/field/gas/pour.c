/* Gas that comes from a point: smoke from burning cells and objects. */
#include "field/gas/state.h"

#define COLUMN_AREA ((float)(TW__COLUMN_SIZE * TW__COLUMN_SIZE))
#define SMOKE_HEIGHT 2.0F
#define SMOKE_YIELD 3.0F /* m3 from a square meter in a second, for a material whose smoke is 1 */

tw__gas_writer tw__gas_writer_for(tw_world* world, uint32_t gas) {
    return (tw__gas_writer){
        .world = world, .grid = &world->gases->grids[gas], .slack = tw__gas_slack(tw__gas_def_of(world, gas))};
}

bool tw__gas_open_tile(tw__gas_writer* writer, tw__coords place) {
    if (!writer->tile || !tw__same_coords(tw__grid_place(writer->tile), place)) {
        tw__grid_tile* tile = tw__grid_write(writer->world, writer->grid, 0, place);
        writer->tile = tile && tw__grid_renew(writer->world, writer->grid, tile) ? tile : NULL;
        writer->has_failed |= !writer->tile;
        if (tile && writer->is_news) {
            tile->poured = writer->world->host->history.moment + 1;
        }
    }
    return writer->tile != NULL;
}

void tw__gas_pour_at(tw__gas_writer* writer, tw__coords column, tw__gas_parcel parcel) {
    if (parcel.depth > 0 && tw__gas_open_tile(writer, tw__tile_of_column(column))) {
        parcel.top = tw__minf(parcel.top, TW__SKY);
        parcel.base = tw__minf(parcel.base, TW__SKY - TW__THINNEST_GAS);
        parcel.spots = tw__has_spans(writer->tile->barrier) ? parcel.spots : TW__ALL_SPOTS;
        writer->has_failed |= !tw__pour(writer->world, writer->tile, tw__column_in_tile(column), parcel, writer->slack);
    }
}

static void pour_in_spot(tw__gas_writer* writer, tw__coords spot, tw__gas_parcel parcel) {
    if (tw__gas_open_tile(writer, tw__tile_of_spot(spot))) {
        parcel.top = tw__minf(parcel.top, tw__gas_ceiling(writer->tile, spot, parcel.base));
        parcel.spots = tw__spot_bit(spot);
        tw__gas_pour_at(writer, tw__column_of_spot(spot), parcel);
    }
}

/* From inside a wall or a solid, the gas is shared among the exits at the sides and the one on top. With none, it waits
 * where it is. */
static void pour_at_point(tw__gas_writer* writer, const double point[2], tw__gas_parcel parcel) {
    const tw__coords spot = tw__spot_at(writer->world, point[0], point[1]);
    if (!(parcel.depth > 0) || !tw__gas_open_tile(writer, tw__tile_of_spot(spot))) {
        return;
    }
    if (!tw__has_spans(writer->tile->barrier)) {
        tw__gas_pour_at(writer, tw__column_of_spot(spot), parcel);
        return;
    }
    const float height = tw__source_height(parcel);
    const float clearing = tw__gas_clearing(writer->tile, spot, height);
    const bool opens_on_top = clearing < TW__SKY;
    const int32_t reach = opens_on_top && writer->world->def.cell_size <= TW__SPOT_SIZE ? 2 : TW__EXIT_REACH;
    tw__coords exits[TW__SIDES];
    const uint32_t count = tw__gas_find_exits(writer->world, writer->grid, writer->tile, point, height, reach, exits);

    parcel.depth /= (float)tw__maxu(count + opens_on_top, 1);
    if (opens_on_top) {
        pour_in_spot(writer, spot,
                     (tw__gas_parcel){parcel.depth, clearing, tw__maxf(parcel.top, clearing + SMOKE_HEIGHT), 0});
    } else if (count == 0) {
        pour_in_spot(writer, spot, parcel);
    }
    for (uint32_t i = 0; i < count; i++) {
        pour_in_spot(writer, exits[i], parcel);
    }
}

static void finish(const tw__gas_writer* writer) {
    if (writer->has_failed) {
        tw__defer_work(writer->world);
    }
}

void tw__gas_add(tw_world* world, uint32_t gas, double x, double z, float base, float top, float amount) {
    tw__gas_writer writer = tw__gas_writer_for(world, gas);
    pour_at_point(&writer, (double[]){x, z}, (tw__gas_parcel){amount / COLUMN_AREA, base, top, 0});
    finish(&writer);
}

/* In the open, the cells of a row that share a column go in together. */
void tw__smoke_add_cells(tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE],
                         const float doses[TW__TILE_CELLS]) {
    tw__gas_writer writer = tw__gas_writer_for(world, TW__SMOKE);
    const double columns_per_cell = world->def.cell_size / TW__COLUMN_SIZE;
    const float cell_share = SMOKE_YIELD * (float)(world->def.cell_size * world->def.cell_size) / COLUMN_AREA;
    const float base = tw__elevation(world, layer);
    tw__gas_parcel gathered = {0, base, base + SMOKE_HEIGHT, TW__ALL_SPOTS};
    tw__coords gathered_column = {-1, -1};
    for (int32_t z = 0; z < TW__TILE; z++) {
        const int32_t cell_z = tile_z * TW__TILE + z;
        for (uint32_t bits = rows[z]; bits != 0; bits &= bits - 1) {
            const int32_t x = (int32_t)tw__lowest_bit(bits);
            const int32_t cell_x = tile_x * TW__TILE + x;
            const tw__coords column = {(int32_t)((cell_x + 0.5) * columns_per_cell),
                                       (int32_t)((cell_z + 0.5) * columns_per_cell)};
            const float depth = doses[z * TW__TILE + x] * cell_share;
            if (tw__same_coords(column, gathered_column)) {
                gathered.depth += depth;
            } else if (tw__gas_open_tile(&writer, tw__tile_of_column(column)) &&
                       tw__is_all_air(writer.tile->barrier, tw__column_in_apron(column))) {
                tw__gas_pour_at(&writer, gathered_column, gathered);
                gathered.depth = depth;
                gathered_column = column;
            } else {
                const double point[2] = {tw__cell_center(world, 0, cell_x), tw__cell_center(world, 1, cell_z)};
                pour_at_point(&writer, point, (tw__gas_parcel){depth, gathered.base, gathered.top, 0});
            }
        }
    }
    tw__gas_pour_at(&writer, gathered_column, gathered);
    finish(&writer);
}
