/* Flames write their marks. */
#include "field/hazard/state.h"

/* Remembers the last plot that was marked, as flames mostly stay within one. */
typedef struct marker {
    tw_world* world;
    tw__plots* field;
    tw__coords place;
    tw__flame_marks* marks;
    const tw__barrier* barrier;
} marker;

/* Hazard reaches into the plots around one with flames. Those that knew of no flames look at once. */
static void wake_neighbors(tw_world* world, tw__plots* field, tw__coords place, bool is_new) {
    for (int32_t i = 0; i < 9; i++) {
        const tw__coords next = {place.x + i % 3 - 1, place.z + i / 3 - 1};
        tw__plot* plot = tw__plot_find(field, next);
        plot = plot ? plot : tw__plot_write(world, field, next, sizeof(tw__hazard_tile));
        if (plot) {
            plot->is_urgent |= is_new && !((const tw__hazard_tile*)plot->tile)->is_near;
        } else {
            tw__defer_work(world);
        }
    }
}

static bool open_plot(marker* pen, tw__coords place) {
    const tw__plot* plot = tw__plot_write(pen->world, pen->field, place, sizeof(tw__hazard_tile));
    pen->marks = NULL;
    if (!plot) {
        tw__defer_work(pen->world);
        return false;
    }
    tw__hazard_tile* tile = plot->tile;
    pen->place = place;
    pen->marks = &tile->marks[0];
    pen->barrier = plot->barrier;
    if (!pen->marks->has_any) {
        wake_neighbors(pen->world, pen->field, place, !tw__has_marks(tile));
        pen->marks->has_any = 1;
    }
    return true;
}

static void mark_owner(const marker* pen, tw__coords column) {
    pen->marks->owners[column.z - pen->place.z * TW__PLOT + 1] |= 1U << (column.x - pen->place.x * TW__PLOT + 1);
}

/* A wall that burns is a danger on both of its sides. */
static void mark_beside_wall(const marker* pen, tw__coords spot) {
    static const tw__coords steps[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (uint32_t i = 0; i < TW__COUNT(steps); i++) {
        const tw__coords next = {spot.x + steps[i].x, spot.z + steps[i].z};
        const bool is_inside = tw__same_coords(tw__plot_of_spot(next), pen->place);
        mark_owner(pen, tw__owner_of(is_inside ? pen->barrier : NULL, next));
    }
}

static void mark_spot(marker* pen, tw__coords spot) {
    const tw__coords place = tw__plot_of_spot(spot);
    if (!(pen->marks && tw__same_coords(pen->place, place)) && !open_plot(pen, place)) {
        return;
    }
    const tw__coords column = tw__column_of_spot(spot);
    uint16_t* spots = &pen->marks->spots[tw__column_in_plot(column)];
    if (*spots & tw__spot_bit(spot)) {
        return;
    }
    *spots |= (uint16_t)tw__spot_bit(spot);
    pen->marks->columns[column.z & (TW__PLOT - 1)] |= (uint16_t)(1U << (column.x & (TW__PLOT - 1)));
    if (pen->barrier && !(pen->barrier->open[tw__column_in_apron(column)] & tw__spot_bit(spot))) {
        mark_beside_wall(pen, spot);
    } else {
        mark_owner(pen, tw__owner_of(pen->barrier, spot));
    }
}

static marker begin_marking(tw_world* world, uint32_t layer) {
    return (marker){.world = world, .field = &world->hazard->layers[tw__hazard_layer(world, layer)]};
}

/* A cell is marked at its center, and one that is wider than a column at as many spots as it takes to leave none out.
 */
static void mark_cell(marker* pen, int32_t x, int32_t z) {
    const double size = pen->world->def.cell_size / TW__SPOT_SIZE;
    const int32_t parts = size <= 4 ? 1 : (int32_t)(size / 4) + 1;
    for (int32_t row = 0; row < parts; row++) {
        for (int32_t part = 0; part < parts; part++) {
            mark_spot(pen, (tw__coords){(int32_t)((x + (part + 0.5) / parts) * size),
                                        (int32_t)((z + (row + 0.5) / parts) * size)});
        }
    }
}

/* Where cells are spots and there are no walls, a tile is a quarter of a plot and four cells go in at a time. */
static void mark_quarter(const marker* pen, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    const uint32_t first_x = (uint32_t)(tile_x & 1) * (TW__PLOT / 2);
    for (uint32_t row = 0; row < TW__TILE; row += 4) {
        const uint32_t z = (uint32_t)(tile_z & 1) * (TW__PLOT / 2) + row / 4;
        const uint32_t* cells = &rows[row];
        for (uint32_t left = cells[0] | cells[1] | cells[2] | cells[3]; left != 0;) {
            const uint32_t shift = tw__lowest_bit(left) & ~3U;
            const uint32_t x = first_x + shift / 4;
            pen->marks->spots[z * TW__PLOT + x] |=
                (uint16_t)((cells[0] >> shift & 15) | (cells[1] >> shift & 15) << 4 | (cells[2] >> shift & 15) << 8 |
                           (cells[3] >> shift & 15) << 12);
            pen->marks->columns[z] |= (uint16_t)(1U << x);
            pen->marks->owners[z + 1] |= 2U << x;
            left &= ~(15U << shift);
        }
    }
}

void tw__hazard_mark_cells(tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z,
                           const uint32_t rows[TW__TILE]) {
    uint32_t any = 0;
    for (int32_t z = 0; z < TW__TILE; z++) {
        any |= rows[z];
    }
    if (any == 0 || !world->hazard->def.enabled) {
        return;
    }
    marker pen = begin_marking(world, layer);
    if (world->def.cell_size == TW__SPOT_SIZE && open_plot(&pen, (tw__coords){tile_x >> 1, tile_z >> 1}) &&
        !pen.barrier) {
        mark_quarter(&pen, tile_x, tile_z, rows);
        return;
    }
    for (int32_t z = 0; z < TW__TILE; z++) {
        for (uint32_t bits = rows[z]; bits != 0; bits &= bits - 1) {
            mark_cell(&pen, tile_x * TW__TILE + (int32_t)tw__lowest_bit(bits), tile_z * TW__TILE + z);
        }
    }
}

void tw__hazard_mark_disc(tw_world* world, uint32_t layer, double x, double z, float radius) {
    if (!world->hazard->def.enabled) {
        return;
    }
    marker pen = begin_marking(world, layer);
    const double center[2] = {x, z};
    const double reach = (double)radius;
    const tw__coords first = tw__spot_at(world, x - reach, z - reach);
    const tw__coords last = tw__spot_at(world, x + reach, z + reach);
    mark_spot(&pen, tw__spot_at(world, x, z));
    for (tw__coords spot = first; spot.z <= last.z; spot.z++) {
        for (spot.x = first.x; spot.x <= last.x; spot.x++) {
            const double point[2] = {tw__spot_center(world, 0, spot.x), tw__spot_center(world, 1, spot.z)};
            const double squared = (point[0] - x) * (point[0] - x) + (point[1] - z) * (point[1] - z);
            if (squared <= reach * reach && !(pen.barrier && tw__wall_between_points(world, layer, center, point))) {
                mark_spot(&pen, spot);
            }
        }
    }
}
