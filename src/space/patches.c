#include "space/patches.h"

#include "base/output.h"
#include "space/barrier.h"

enum { LEAST_SLOTS = 64, MAX_GRID_SIDE = 16384 };

static uint32_t slot_holding(const tw__patches* patches, tw__place place, uint32_t value) {
    uint32_t slot = tw__scatter(place, patches->slot_count);
    while (patches->slots[slot] != value) {
        slot = (slot + 1) & (patches->slot_count - 1);
    }
    return slot;
}

static void enter(tw__patches* patches, uint32_t index) {
    patches->slots[slot_holding(patches, patches->list.items[index].place, 0)] = index + 1;
}

/* Keeps the table at most a quarter full, since most lookups are for places that hold nothing. */
static bool reserve(tw__memory* memory, tw__patches* patches, uint32_t wanted) {
    uint32_t slot_count = tw__maxu(patches->slot_count, LEAST_SLOTS);
    while (slot_count < 4 * wanted) {
        slot_count *= 2;
    }
    if (slot_count > patches->slot_count) {
        uint32_t* slots = tw__allocate_zeroed(memory, slot_count * sizeof *slots);
        if (!slots) {
            return false;
        }
        tw__free(memory, patches->slots, patches->slot_count * sizeof *slots);
        patches->slots = slots;
        patches->slot_count = slot_count;
        for (uint32_t i = 0; i < patches->list.count; i++) {
            enter(patches, i);
        }
    }
    return TW__RESERVE(memory, &patches->list, wanted);
}

static bool is_within_reach(tw__place place) {
    return place.x >= -TW__FARTHEST_PATCH && place.x <= TW__FARTHEST_PATCH && place.z >= -TW__FARTHEST_PATCH &&
           place.z <= TW__FARTHEST_PATCH;
}

static tw__patch* append(tw__patches* patches, const tw__patch* patch) {
    patches->list.items[patches->list.count] = *patch;
    enter(patches, patches->list.count);
    return &patches->list.items[patches->list.count++];
}

static void release(tw_world* world, const tw__patch* patch) {
    tw__shared_release(tw__memory_of(world), patch->tile);
    tw__shared_release(tw__memory_of(world), patch->barrier);
}

static tw__patch* add(tw_world* world, tw__patches* patches, tw__place place, uint32_t size) {
    tw__memory* memory = tw__memory_of(world);
    if (patches->list.count == TW__MAX_PATCHES || !is_within_reach(place) ||
        !reserve(memory, patches, patches->list.count + 1)) {
        return NULL;
    }
    tw__patch patch = {.place = place, .tile = tw__shared_create(memory, size)};
    if (!patch.tile || !tw__barrier_create(world, patches->layer, place, &patch.barrier)) {
        release(world, &patch);
        return NULL;
    }
    return append(patches, &patch);
}

tw__patch* tw__patch_write(tw_world* world, tw__patches* patches, tw__place place, uint32_t size) {
    tw__patch* patch = tw__patch_find(patches, place);
    if (!patch) {
        return add(world, patches, place, size);
    }
    void* tile = tw__shared_write(tw__memory_of(world), patch->tile);
    if (!tile) {
        return NULL;
    }
    patch->tile = tile;
    return patch;
}

void tw__patch_remove(tw_world* world, tw__patches* patches, uint32_t index) {
    tw__patch* items = patches->list.items;
    const uint32_t wrap = patches->slot_count - 1;
    uint32_t slot = slot_holding(patches, items[index].place, index + 1);
    patches->slots[slot] = 0;
    /* The entries after it may have been pushed past its slot, and would no longer be found. */
    for (slot = (slot + 1) & wrap; patches->slots[slot] != 0; slot = (slot + 1) & wrap) {
        const uint32_t moved = patches->slots[slot] - 1;
        patches->slots[slot] = 0;
        enter(patches, moved);
    }
    release(world, &items[index]);
    const uint32_t last = --patches->list.count;
    if (index < last) {
        patches->slots[slot_holding(patches, items[last].place, last + 1)] = index + 1;
        items[index] = items[last];
    }
}

void tw__patches_free(tw_world* world, tw__patches* patches) {
    for (uint32_t i = 0; i < patches->list.count; i++) {
        release(world, &patches->list.items[i]);
    }
    TW__ARRAY_FREE(tw__memory_of(world), &patches->list);
    tw__free(tw__memory_of(world), patches->slots, patches->slot_count * sizeof *patches->slots);
    *patches = (tw__patches){.layer = patches->layer};
}

static tw__place patch_near(const tw_world* world, double x, double z) {
    return tw__patch_of_spot(
        tw__spot_at(world, tw__clamp(x, -3 * TW__REACH, 3 * TW__REACH), tw__clamp(z, -3 * TW__REACH, 3 * TW__REACH)));
}

static bool lies_between(tw__place place, tw__place first, tw__place last) {
    return place.x >= first.x && place.x <= last.x && place.z >= first.z && place.z <= last.z;
}

bool tw__patches_overlap(const tw_world* world, const tw__patches* patches, const double least[2], const double most[2],
                         tw__patch_test_fn* test) {
    if (patches->list.count == 0) {
        return false;
    }
    const tw__place first = patch_near(world, least[0], least[1]);
    const tw__place last = patch_near(world, most[0], most[1]);
    if ((int64_t)(last.x - first.x + 1) * (last.z - first.z + 1) > patches->list.count) {
        for (const tw__patch* patch = patches->list.items; patch < patches->list.items + patches->list.count; patch++) {
            if (lies_between(patch->place, first, last) && (!test || test(patch))) {
                return true;
            }
        }
        return false;
    }
    for (int32_t z = first.z; z <= last.z; z++) {
        for (int32_t x = first.x; x <= last.x; x++) {
            const tw__patch* patch = tw__patch_find(patches, (tw__place){x, z});
            if (patch && (!test || test(patch))) {
                return true;
            }
        }
    }
    return false;
}

void tw__patch_renew(tw_world* world, const tw__patches* patches, tw__patch* patch) {
    const tw__barrier* barrier = NULL;
    patch->is_stale = !tw__barrier_create(world, patches->layer, patch->place, &barrier);
    if (!patch->is_stale) {
        tw__shared_release(tw__memory_of(world), patch->barrier);
        patch->barrier = barrier;
    }
}

void tw__patches_ground_changed(tw_world* world, tw__patches* patches, const tw__ground_change* change) {
    if (change->kind == TW__GROUND_RAISED) {
        return;
    }
    const double margin = TW__COLUMN_SIZE + world->def.cell_size;
    const tw__place first = patch_near(world, tw__cell_center(world, 0, change->cells.x0) - margin,
                                       tw__cell_center(world, 1, change->cells.z0) - margin);
    const tw__place last = patch_near(world, tw__cell_center(world, 0, change->cells.x1) + margin,
                                      tw__cell_center(world, 1, change->cells.z1) + margin);
    for (uint32_t i = 0; i < patches->list.count; i++) {
        if (lies_between(patches->list.items[i].place, first, last)) {
            tw__patch_renew(world, patches, &patches->list.items[i]);
        }
    }
}

/* A barrier follows from the ground, so only a checkpoint keeps it. */
static void transfer_patch(tw__archive* archive, tw__patch* patch, uint32_t size, tw__transfer_fn* transfer) {
    tw__archive_bytes(archive, &patch->place, sizeof patch->place);
    tw__archive_bool(archive, &patch->is_urgent);
    tw__archive_shared(archive, &patch->tile, size, transfer);
    if (tw__archive_is_checkpoint(archive)) {
        void* barrier = (void*)patch->barrier;
        tw__archive_shared(archive, &barrier, 0, NULL);
        tw__archive_bool(archive, &patch->is_stale);
        patch->barrier = barrier;
    }
}

static void load_patch(tw__archive* archive, tw__patches* patches, uint32_t size, tw__transfer_fn* transfer) {
    tw__patch patch = {0};
    transfer_patch(archive, &patch, size, transfer);
    if (tw__archive_checks(archive) &&
        tw__archive_require(archive,
                            patch.tile && is_within_reach(patch.place) && !tw__patch_find(patches, patch.place),
                            "a tile is empty, out of reach or repeated")) {
        tw__archive_allocated(archive, tw__barrier_create(archive->world, patches->layer, patch.place, &patch.barrier));
    }
    if (tw__archive_ok(archive)) {
        append(patches, &patch);
    } else {
        release(archive->world, &patch);
    }
}

void tw__archive_patches(tw__archive* archive, tw__patches* patches, uint32_t size, tw__transfer_fn* transfer) {
    const uint32_t count = tw__archive_count(archive, patches->list.count, TW__MAX_PATCHES, size / 4);
    if (tw__archive_loads(archive) && count > 0) {
        tw__archive_allocated(archive, reserve(tw__memory_of(archive->world), patches, count));
    }
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        if (tw__archive_loads(archive)) {
            load_patch(archive, patches, size, transfer);
        } else {
            transfer_patch(archive, &patches->list.items[i], size, transfer);
        }
    }
}

tw_result tw__check_grid(const tw_world* world, const double* origin, double spacing, uint32_t columns, uint32_t rows,
                         uint32_t sample_size, uint32_t* row_stride) {
    TW__TRY(tw__check_point(world, origin, 2, "origin"));
    if (columns - 1 >= MAX_GRID_SIDE || rows - 1 >= MAX_GRID_SIDE) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the grid is %u by %u; each side must be from 1 to %d", columns, rows,
                        MAX_GRID_SIDE);
    }
    if (!(spacing > 0 && spacing <= TW__REACH)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "spacing is %g; it must be above 0 and at most %g m", spacing,
                        TW__REACH);
    }
    const double corner[2] = {origin[0] + (columns - 1) * spacing, origin[1] + (rows - 1) * spacing};
    TW__TRY(tw__check_point(world, corner, 2, "the grid's far corner"));
    return tw__check_stride(world, row_stride, columns * sample_size);
}
