/* The gases' part of a packet of changes. A client makes and moves its own smoke, so the server sends each tile only
 * now and then, to correct it, and at once if a puff or an emitter has poured into it.
 *
 *     whether it has every tile of an area, and then that area
 *     for each tile: gas + 1, x, z; for each run of slots with gas: its length, its first slot, its parcels; 0
 *     0
 *
 * A parcel is how its depth and its height differ from the last one's, both cut to 7 bits of precision, and now and
 * then its base and its spots.
 */
#include "field/gas/state.h"
#include "field/gas/system.h"

#define REFRESH_TIME 4.0 /* s between two sendings of a tile */
#define LONGEST_GAP 2.0  /* s that a client may miss before it gets all of the gas again */
#define LEAST_DEPTH 1e-9F

enum { CUT_BITS = 17, FARTHEST_TILE = 1 << 15 };

/* The last parcel, as the packet has it. */
typedef struct coded_parcel {
    uint32_t depth;
    uint32_t height;
    uint32_t base;
    uint32_t spots;
} coded_parcel;

static uint32_t bits_of(float number) {
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static float number_of(uint32_t bits) {
    float number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* The height is rounded down, so that gas stays under its ceiling. */
static void write_parcel(tw__wire_writer* wire, tw__gas_parcel parcel, coded_parcel* last) {
    const coded_parcel coded = {(bits_of(parcel.depth) + (1U << (CUT_BITS - 1))) >> CUT_BITS,
                                bits_of(tw__parcel_height(parcel)) >> CUT_BITS, bits_of(parcel.base), parcel.spots};
    const bool has_more = coded.base != last->base || coded.spots != last->spots;
    tw__wire_put(wire, tw__fold_sign(coded.depth - last->depth));
    tw__wire_put(wire, tw__fold_sign(coded.height - last->height) << 1 | has_more);
    tw__wire_put_if(wire, has_more, tw__fold_sign(coded.base - last->base));
    tw__wire_put_if(wire, has_more, coded.spots ^ TW__ALL_SPOTS);
    *last = coded;
}

static void write_place(tw__wire_writer* wire, int32_t x, int32_t z) {
    tw__wire_put(wire, tw__fold_sign((uint32_t)x));
    tw__wire_put(wire, tw__fold_sign((uint32_t)z));
}

static void write_tile(tw__wire_writer* wire, uint32_t gas, const tw__grid_tile* tile) {
    coded_parcel last = {0};
    tw__wire_put(wire, gas + 1);
    write_place(wire, tile->address.x, tile->address.z);
    for (uint32_t i = 0; i < tw__sheet_count(tile); i++) {
        const tw__gas_sheet* sheet = (const tw__gas_sheet*)tile->data + i;
        for (uint32_t first = 0, end = 0; first < TW__GAS_SLOTS; first = ++end) {
            while (end < TW__GAS_SLOTS && sheet->depths[end] >= LEAST_DEPTH) {
                end++;
            }
            tw__wire_put_if(wire, end > first, end - first);
            tw__wire_put_if(wire, end > first, first);
            for (uint32_t slot = first; slot < end; slot++) {
                write_parcel(wire, tw__parcel_in(sheet, slot), &last);
            }
        }
    }
    tw__wire_put(wire, 0);
}

static bool holds(tw__cell_rect tiles, const tw__grid_tile* tile) {
    return tile->address.x >= tiles.x0 && tile->address.x < tiles.x1 && tile->address.z >= tiles.z0 &&
           tile->address.z < tiles.z1;
}

static bool is_due(const tw__packet_writer* out, const tw__grid_tile* tile) {
    const uint32_t period = (uint32_t)tw__steps_for(out->world, REFRESH_TIME);
    return tile->poured > out->since ||
           (out->world->step + tw__scatter_tile(tile->address, period)) % period < out->steps;
}

void tw__gases_export(tw__packet_writer* out, const tw__cell_rect* cells) {
    const tw_world* world = out->world;
    tw__cell_rect tiles = {-FARTHEST_TILE, -FARTHEST_TILE, FARTHEST_TILE, FARTHEST_TILE};
    if (cells) {
        double least[2];
        double most[2];
        tw__bounds_of_cells(world, *cells, least, most);
        tiles = tw__grid_tiles_over(world, least, most);
    }
    const bool has_all = out->scope != TW__SCOPE_CHANGES || out->steps > tw__steps_for(world, LONGEST_GAP) ||
                         out->since < world->host->history.gas_clear_since;
    tw__wire_put(&out->wire, has_all);
    if (has_all) {
        write_place(&out->wire, tiles.x0, tiles.z0);
        write_place(&out->wire, tiles.x1, tiles.z1);
    }
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        const tw__grid* grid = &world->gases->grids[gas];
        for (uint32_t i = 0; i < tw__grid_count(grid); i++) {
            if (holds(tiles, tw__grid_at(grid, i)) && (has_all || is_due(out, tw__grid_at(grid, i)))) {
                write_tile(&out->wire, gas, tw__grid_at(grid, i));
            }
        }
    }
    tw__wire_put(&out->wire, 0);
}

static tw__gas_parcel read_parcel(tw__wire_reader* wire, coded_parcel* last) {
    last->depth += tw__unfold_sign((uint32_t)tw__wire_get(wire, UINT32_MAX));
    const uint32_t height = (uint32_t)tw__wire_get(wire, UINT32_MAX);
    last->height += tw__unfold_sign(height >> 1);
    if (height & 1) {
        last->base += tw__unfold_sign((uint32_t)tw__wire_get(wire, UINT32_MAX));
        last->spots = (uint32_t)tw__wire_get(wire, TW__ALL_SPOTS) ^ TW__ALL_SPOTS;
    }
    const float depth = number_of(last->depth << CUT_BITS);
    const float thickness = number_of(last->height << CUT_BITS);
    const float base = number_of(last->base);
    wire->is_damaged |= !(depth >= LEAST_DEPTH / 2 && thickness > 0 && base >= 0) || last->spots == 0;
    const float low = tw__minf(base, TW__SKY - TW__THINNEST_GAS);
    return (tw__gas_parcel){tw__minf(depth, TW__DEEPEST_GAS), low,
                            tw__minf(low + tw__maxf(thickness, TW__HEIGHT_MARGIN), TW__SKY), last->spots};
}

static tw__coords read_place(tw__wire_reader* wire) {
    const int32_t x = (int32_t)tw__unfold_sign((uint32_t)tw__wire_get(wire, 2 * FARTHEST_TILE));
    return (tw__coords){x, (int32_t)tw__unfold_sign((uint32_t)tw__wire_get(wire, 2 * FARTHEST_TILE))};
}

/* A gas that the client lacks is passed over. */
static void read_tile(tw__packet_reader* in, uint32_t gas, bool applies) {
    tw_world* world = in->world;
    const tw__coords place = read_place(&in->wire);
    tw__gas_writer writer = {0};
    if (applies && tw__pool_is_live(&world->gases->kinds, gas)) {
        writer = tw__gas_writer_for(world, gas);
        if (tw__gas_open_tile(&writer, place)) {
            memset(writer.tile->data, 0, tw__shared_size(writer.tile->data));
        }
    }
    coded_parcel last = {0};
    for (uint32_t length = 0; (length = (uint32_t)tw__wire_get(&in->wire, TW__GAS_SLOTS)) > 0;) {
        const uint32_t first = (uint32_t)tw__wire_get(&in->wire, TW__GAS_SLOTS - length);
        for (uint32_t slot = first; slot < first + length && !in->wire.is_damaged; slot++) {
            tw__gas_parcel parcel = read_parcel(&in->wire, &last);
            if (writer.tile) {
                parcel.spots = tw__has_spans(writer.tile->barrier) ? parcel.spots : TW__ALL_SPOTS;
                writer.has_failed |= !tw__pour(world, writer.tile, slot, parcel, writer.slack);
            }
        }
    }
    in->is_partial |= writer.has_failed;
}

static void clear_area(tw_world* world, tw__cell_rect tiles) {
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        tw__grid* grid = &world->gases->grids[gas];
        for (uint32_t i = tw__grid_count(grid); i-- > 0;) {
            if (holds(tiles, tw__grid_at(grid, i))) {
                tw__grid_remove(world, grid, i);
            }
        }
    }
}

/* The gas of a packet that has been overtaken is out of date, and the next refresh makes up for it. */
void tw__gases_apply(tw__packet_reader* in) {
    const bool applies = in->applies && in->is_latest;
    if (tw__wire_get(&in->wire, 1)) {
        const tw__coords first = read_place(&in->wire);
        const tw__coords end = read_place(&in->wire);
        if (applies) {
            clear_area(in->world, (tw__cell_rect){first.x, first.z, end.x, end.z});
        }
    }
    for (uint64_t gas = 0; (gas = tw__wire_get(&in->wire, TW_MAX_GASES)) > 0;) {
        read_tile(in, (uint32_t)gas - 1, applies);
    }
}
