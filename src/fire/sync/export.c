/* Writing the cells that have changed since a step. It allocates nothing, so it counts as a reader. */
#include "fire/cells/reading.h"
#include "fire/sync/changes.h"

#include "base/params/output.h"

const tw__blob_kind tw__cell_changes_kind = {"TWCELLS\n", "list of fire changes"};

typedef struct writer {
    const tw_world* world;
    uint64_t oldest_age; /* of a change that is wanted, in steps */
    uint8_t* bytes;
    uint64_t capacity;
    uint64_t size;
    tw__cell_change last; /* the age and the fire that the reader holds */
} writer;

static void write_number(writer* out, uint64_t number) {
    do {
        const uint8_t byte = (uint8_t)((number & 127) | (number > 127 ? 128 : 0));
        if (out->size < out->capacity) {
            out->bytes[out->size] = byte;
        }
        out->size++;
        number >>= 7;
    } while (number > 0);
}

static void write_if(writer* out, uint32_t condition, uint64_t number) {
    if (condition) {
        write_number(out, number);
    }
}

static tw__cell_change change_of(const tw_world* world, const tw__tile_view* view, uint32_t index) {
    const tw__bed_cell stored = tw__view_bed_cell(view, index);
    const tw__timestamp now = tw__timestamp_now(world);
    tw__cell_change change = {
        .age = stored.lit != 0 && stored.lit < now ? now - stored.lit : 0,
        .fuel = stored.fuel,
        .wet_left = stored.dry > now ? stored.dry - now : 0,
    };
    change.tag = (stored.lit ? TW__CHANGE_LIT : 0U) | (stored.fuel == 0 ? TW__CHANGE_NO_FUEL : 0U) |
                 (stored.fuel % TW__FULL_FUEL ? TW__CHANGE_SOME_FUEL : 0U) | (change.wet_left ? TW__CHANGE_WET : 0U) |
                 (stored.is_protected ? TW__CHANGE_PROTECTED : 0U);
    if (view->tile && tw__mask_has(view->tile->data->burning, index)) {
        const tw__burn_state* cell = &view->tile->data->cells[index];
        change.tag |= TW__CHANGE_BURNING;
        change.burn_left =
            (uint32_t)tw__maxi(tw__ticks_after(cell->due, tw__fire_now(world)), 0) / TW__TICKS_PER_TIMESTAMP + 1;
        change.fire = tw__fire_id(world, cell->fire);
        change.owner = tw__fire_owner(world, change.fire);
    }
    return change;
}

static void write_run(writer* out, const tw__cell_change* change, uint32_t skipped, uint32_t length) {
    const bool has_new_fire = (change->tag & TW__CHANGE_BURNING) && change->fire != out->last.fire;
    const uint32_t tag = change->tag | (length > 1 ? TW__CHANGE_RUN : 0U) | (has_new_fire ? TW__CHANGE_NEW_FIRE : 0U);
    const uint32_t older = change->age - out->last.age;
    write_number(out, 1 + skipped);
    write_number(out, tag);
    write_if(out, tag & TW__CHANGE_LIT, older >> 31 ? ~(older << 1) : older << 1);
    write_if(out, tag & TW__CHANGE_BURNING, change->burn_left);
    write_if(out, tag & TW__CHANGE_SOME_FUEL, change->fuel);
    write_if(out, tag & TW__CHANGE_WET, change->wet_left);
    write_if(out, tag & TW__CHANGE_RUN, length - 1);
    write_if(out, has_new_fire, change->fire);
    write_if(out, has_new_fire, change->owner);
    out->last.age = tag & TW__CHANGE_LIT ? change->age : out->last.age;
    out->last.fire = has_new_fire ? change->fire : out->last.fire;
}

static bool is_recent(const writer* out, uint32_t changed) {
    return (changed != 0) & ((uint32_t)(out->world->step + 1) - changed <= out->oldest_age);
}

/* A packed tile knows only when any of its cells last changed. */
static bool find_changed(const writer* out, const tw__tile_view* view, const uint32_t wanted[TW__TILE],
                         uint32_t rows[TW__TILE]) {
    if (!view->tile) {
        memcpy(rows, wanted, TW__TILE * sizeof *rows);
        return is_recent(out, view->packed->changed);
    }
    for (uint32_t z = 0; z < TW__TILE; z++) {
        rows[z] = 0;
        for (uint32_t x = 0; x < TW__TILE; x++) {
            rows[z] |= (uint32_t)is_recent(out, view->tile->data->changed[z * TW__TILE + x]) << x;
        }
        rows[z] &= wanted[z];
    }
    return !tw__mask_is_empty(rows);
}

static void write_tile(void* user, const tw__tile_view* view, const uint32_t wanted[TW__TILE]) {
    writer* out = user;
    uint32_t rows[TW__TILE];
    if (!find_changed(out, view, wanted, rows)) {
        return;
    }
    write_number(out, tw__tile_key(view->layer, view->x, view->z) + 1);
    for (uint32_t end = 0, first = tw__mask_next(rows, 0); first < TW__TILE_CELLS; first = tw__mask_next(rows, end)) {
        const tw__cell_change change = change_of(out->world, view, first);
        const uint32_t skipped = first - end;
        for (end = first + 1; end < TW__TILE_CELLS && tw__mask_has(rows, end); end++) {
            const tw__cell_change next = change_of(out->world, view, end);
            if (memcmp(&next, &change, sizeof change) != 0) {
                break;
            }
        }
        write_run(out, &change, skipped, end - first);
    }
    write_number(out, 0);
}

tw_result tw_fire_export_changes(const tw_world* world, uint64_t since_step, const tw_cell_block* block, void* bytes,
                                 uint64_t capacity, uint64_t* out_size) {
    tw__cell_region region;
    TW__TRY(tw__require(world, world, "world"));
    TW__TRY(tw__region_of(world, block, &region));
    if (since_step > world->step) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "tw_fire_export_changes: since_step is %llu; it must be at most %llu",
                        (unsigned long long)since_step, (unsigned long long)world->step);
    }
    writer out = {world, world->step - since_step, bytes, bytes ? capacity : 0, sizeof(tw__envelope), {0}};
    write_number(&out, (uint64_t)world->columns);
    write_number(&out, (uint64_t)world->rows);
    tw__visit_region(world, region, true, write_tile, &out);
    write_number(&out, 0);
    if (out_size) {
        *out_size = out.size;
    }
    if (bytes && out.size > capacity) {
        return tw__fail(world, TW_ERROR_LIMIT, "the buffer holds %llu bytes; it needs %llu",
                        (unsigned long long)capacity, (unsigned long long)out.size);
    }
    if (bytes) {
        tw__envelope_seal(&tw__cell_changes_kind, bytes, out.size);
    }
    return TW_OK;
}
