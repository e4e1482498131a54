/* Applying a server's changed cells. The bytes are read once to check them, and again to apply them. */
#include "fire/front/front.h"
#include "fire/sync/changes.h"
#include "fire/sync/sync.h"

enum { LONGEST_TIMESTAMPS = TW__LONGEST_WAIT / TW__TICKS_PER_TIMESTAMP };

typedef struct parser {
    tw_world* world;
    tw__reader input;
    bool applies;
    bool is_damaged;
    bool is_partial;
    tw__cell_change change; /* carries the age and the fire from run to run */
    uint32_t fires_named;
    uint32_t slot_count;
    tw_id* stand_ins; /* a hash table of our fires, by their ids on the server */
} parser;

static uint64_t read_number(parser* in, uint64_t largest) {
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 64 && in->input.size > 0; shift += 7) {
        const uint8_t byte = *in->input.bytes++;
        in->input.size--;
        number |= (uint64_t)(byte & 127) << shift;
        if (byte < 128) {
            in->is_damaged |= number > largest;
            return in->is_damaged ? 0 : number;
        }
    }
    in->is_damaged = true;
    return 0;
}

static uint32_t read_if(parser* in, uint32_t condition, uint32_t largest) {
    return condition ? (uint32_t)read_number(in, largest) : 0;
}

/* Returns the length of the run. */
static uint32_t read_change(parser* in) {
    tw__cell_change* change = &in->change;
    const uint32_t tag = (uint32_t)read_number(in, TW__CHANGE_ALL_BITS);
    const uint32_t older = read_if(in, tag & TW__CHANGE_LIT, UINT32_MAX);
    change->tag = tag;
    change->age += older & 1 ? ~(older >> 1) : older >> 1;
    change->burn_left = tw__minu(read_if(in, tag & TW__CHANGE_BURNING, UINT32_MAX), LONGEST_TIMESTAMPS);
    change->fuel = read_if(in, tag & TW__CHANGE_SOME_FUEL, TW__FULL_FUEL);
    change->fuel = tag & (TW__CHANGE_SOME_FUEL | TW__CHANGE_NO_FUEL) ? change->fuel : TW__FULL_FUEL;
    change->wet_left = tw__minu(read_if(in, tag & TW__CHANGE_WET, UINT32_MAX), LONGEST_TIMESTAMPS);
    const uint32_t length = 1 + read_if(in, tag & TW__CHANGE_RUN, TW__TILE_CELLS);
    if (tag & TW__CHANGE_NEW_FIRE) {
        change->fire = read_number(in, UINT64_MAX);
        change->owner = read_number(in, UINT64_MAX);
        in->fires_named++;
    }
    in->is_damaged |= (tag & TW__CHANGE_BURNING) && (change->fire == 0 || change->fuel == 0);
    return length;
}

/* The slot that holds the stand-in for a server's fire, or the empty one that would. */
static tw_id* stand_in_slot(const parser* in, uint64_t remote) {
    uint32_t slot = tw__random_below(tw__mix(remote), in->slot_count);
    while (in->stand_ins[slot] != 0 &&
           tw__fire_record_at(in->world, tw__id_index(in->stand_ins[slot]))->remote != remote) {
        slot = (slot + 1) % in->slot_count;
    }
    return &in->stand_ins[slot];
}

static bool list_stand_ins(parser* in, uint32_t fires_named) {
    const tw__pool* records = &in->world->fire->records;
    in->slot_count = 2 * tw__minu(records->live_count + fires_named, TW_MAX_FIRES) + 1;
    in->stand_ins = tw__allocate_zeroed(tw__memory_of(in->world), in->slot_count * sizeof *in->stand_ins);
    if (!in->stand_ins) {
        return false;
    }
    TW__POOL_EACH (records, index) {
        const uint64_t remote = tw__fire_record_at(in->world, index)->remote;
        if (remote != 0) {
            *stand_in_slot(in, remote) = tw__pool_id(records, index);
        }
    }
    return true;
}

/* The fire that stands for the server's, which is stopped so that it never spreads. 0 if there is no room for one. */
static tw_id local_fire(parser* in, tw__cell_ref ref) {
    tw_world* world = in->world;
    tw_id* slot = stand_in_slot(in, in->change.fire);
    const double origin[2] = {tw__cell_center(world, 0, tw__ref_x(ref)), tw__cell_center(world, 1, tw__ref_z(ref))};
    tw_id begun = 0;
    if (*slot == 0 && tw__fire_begin(world, NULL, origin, &begun) < 0) {
        return 0;
    }
    *slot = *slot != 0 ? *slot : begun;
    tw__fire_record* record = tw__fire_record_at(world, tw__id_index(*slot));
    record->remote = in->change.fire;
    record->def.owner = in->change.owner;
    record->is_stopped = true;
    return *slot;
}

static void apply_to_cell(parser* in, tw__cell_ref ref) {
    tw_world* world = in->world;
    const tw__cell_change* change = &in->change;
    const tw_id fire = change->tag & TW__CHANGE_BURNING ? local_fire(in, ref) : 0;
    const bool was_burning = tw__cell_phase(tw__burn_state_at(ref)) == TW__BURNING;
    in->is_partial |= (change->tag & TW__CHANGE_BURNING) && fire == 0;
    if (was_burning && change->fuel == 0) {
        tw__burn_out(world, ref);
    } else if (!was_burning || fire == 0) {
        tw__extinguish(world, ref);
    }
    tw__fuel_bed* bed = &ref.tile->data->bed;
    const tw__timestamp now = tw__timestamp_now(world);
    const bool was_burnt = tw__is_burnt(tw__read_bed(bed, ref.cell));
    bed->lit[ref.cell] = change->tag & TW__CHANGE_LIT ? now - tw__minu(change->age, now - 1) : 0;
    bed->dry[ref.cell] = change->wet_left ? now + change->wet_left : 0;
    bed->fuel[ref.cell] = (uint8_t)change->fuel;
    tw__mask_set(bed->protection, ref.cell, change->tag & TW__CHANGE_PROTECTED);
    if (tw__is_burnt(tw__read_bed(bed, ref.cell)) != was_burnt) {
        world->fire->burnt += was_burnt ? UINT64_MAX : 1;
        tw__note_breach(world, ref);
    }
    ref.tile->data->properties[ref.cell].flags = 0;
    tw__note_change(world, ref);
    if (fire != 0) {
        const tw__fire_time since =
            tw__fire_now(world) - tw__minu(change->age, LONGEST_TIMESTAMPS) * TW__TICKS_PER_TIMESTAMP;
        const tw__fire_time due = tw__fire_now(world) + change->burn_left * TW__TICKS_PER_TIMESTAMP;
        tw__set_burning(world, ref, tw__id_index(fire), since, due);
    }
}

/* `tile` is null while the bytes are only being checked. */
static void read_runs(parser* in, tw__fire_tile* tile) {
    uint32_t cell = 0;
    for (uint64_t gap = read_number(in, TW__TILE_CELLS); gap > 0; gap = read_number(in, TW__TILE_CELLS)) {
        const uint32_t first = cell + (uint32_t)gap - 1;
        const uint32_t end = first + read_change(in);
        in->is_damaged |= end > TW__TILE_CELLS;
        for (cell = first; cell < end; cell++) {
            if (tile) {
                apply_to_cell(in, (tw__cell_ref){tile, cell});
            }
        }
        if (tile) {
            const int32_t x = tile->x * TW__TILE;
            const int32_t z = tile->z * TW__TILE + (int32_t)(first / TW__TILE);
            const int32_t last_z = tile->z * TW__TILE + (int32_t)((end - 1) / TW__TILE);
            const int32_t x0 = z == last_z ? (int32_t)(first % TW__TILE) : 0;
            const int32_t x1 = z == last_z ? (int32_t)((end - 1) % TW__TILE) + 1 : TW__TILE;
            tw__mark_dirty(in->world, (tw__cell_rect){x + x0, z, x + x1, last_z + 1});
        }
    }
}

static void read_tile(parser* in, uint32_t key) {
    tw_world* world = in->world;
    const tw__tile_address address = tw__tile_of_key(key);
    const uint32_t tiles_before = tw__fire_tile_count(world->fire);
    in->is_damaged |= !(tw__layers(world) >> address.layer & 1) ||
                      !tw__tiles_contain(world->fire->packed_tiles, address.x, address.z);
    tw__fire_tile* tile = in->applies ? tw__fire_tile_activate(world, address.layer, address.x, address.z) : NULL;
    in->is_partial |= in->applies && !tile;
    read_runs(in, tile);
    if (tile) {
        tw__announce_breaches(world, tile);
    }
    /* A client that joins late gets all of the burnt ground, which must not be active all at once. */
    if (tile && tw__fire_tile_count(world->fire) > tiles_before && tile->burning == 0) {
        tw__fire_tile_pack(world, tiles_before);
    }
}

static void read_tiles(parser* in) {
    const uint64_t largest = tw__tile_key(TW_MAX_LAYERS, 0, 0);
    for (uint64_t key = read_number(in, largest); key > 0; key = read_number(in, largest)) {
        read_tile(in, (uint32_t)key - 1);
    }
    in->is_damaged |= in->input.size > 0;
}

static tw_result apply_changes(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    parser checking = {.world = world, .input = {arguments[0].data, arguments[0].count}};
    tw__envelope envelope;
    (void)out_id;
    TW__TRY(tw__envelope_open(world, &tw__cell_changes_kind, &checking.input, &envelope));
    const int32_t columns = (int32_t)read_number(&checking, TW__MAX_CELLS_A_SIDE);
    const int32_t rows = (int32_t)read_number(&checking, TW__MAX_CELLS_A_SIDE);
    if (columns != world->columns || rows != world->rows) {
        return tw__fail(world, TW_ERROR_DATA,
                        "the fire changes are for a ground of %d x %d cells, and this has %d x %d", columns, rows,
                        world->columns, world->rows);
    }
    parser applying = checking;
    read_tiles(&checking);
    if (checking.is_damaged) {
        return tw__fail(world, TW_ERROR_DATA, "the fire changes are malformed, or name a floor that this world lacks");
    }
    if (!list_stand_ins(&applying, checking.fires_named)) {
        return tw__out_of_memory(world);
    }
    applying.applies = true;
    read_tiles(&applying);
    tw__free(tw__memory_of(world), applying.stand_ins, applying.slot_count * sizeof *applying.stand_ins);
    tw__repair_front(world);
    return applying.is_partial ? TW_PARTIAL : TW_OK;
}

const tw__call_type tw__fire_apply_changes_call = {
    .name = "tw_fire_apply_changes",
    .run = apply_changes,
    .parameters = {TW__BYTES("bytes", 1)},
};

tw_result tw_fire_apply_changes(tw_world* world, const void* bytes, uint64_t size) {
    if (size > TW__MAX_ARRAY_BYTES) {
        return tw__fail(world, TW_ERROR_LIMIT, "tw_fire_apply_changes: size is %llu; it must be at most %d",
                        (unsigned long long)size, TW__MAX_ARRAY_BYTES);
    }
    const tw__value arguments[] = {{.data = bytes, .count = (uint32_t)size}};
    return tw__call(world, &tw__fire_apply_changes_call, arguments, NULL);
}
