#include "field/grid/tiles.h"

#include "base/params/output.h"
#include "field/grid/barrier.h"

enum { LEAST_SLOTS = 64, MAX_GRID_SIDE = 16384 };

static uint32_t slot_holding(const tw__plots* plots, tw__coords place, uint32_t value) {
    uint32_t slot = tw__scatter(place, plots->slot_count);
    while (plots->slots[slot] != value) {
        slot = (slot + 1) & (plots->slot_count - 1);
    }
    return slot;
}

static void enter(tw__plots* plots, uint32_t index) {
    plots->slots[slot_holding(plots, plots->list.items[index].place, 0)] = index + 1;
}

/* Keeps the table at most a quarter full, since most lookups are for places that hold nothing. */
static bool reserve(tw__memory* memory, tw__plots* plots, uint32_t wanted) {
    uint32_t slot_count = tw__maxu(plots->slot_count, LEAST_SLOTS);
    while (slot_count < 4 * wanted) {
        slot_count *= 2;
    }
    if (slot_count > plots->slot_count) {
        uint32_t* slots = tw__allocate_zeroed(memory, slot_count * sizeof *slots);
        if (!slots) {
            return false;
        }
        tw__free(memory, plots->slots, plots->slot_count * sizeof *slots);
        plots->slots = slots;
        plots->slot_count = slot_count;
        for (uint32_t i = 0; i < plots->list.count; i++) {
            enter(plots, i);
        }
    }
    return TW__RESERVE(memory, &plots->list, wanted);
}

static bool is_within_reach(tw__coords place) {
    return place.x >= -TW__FARTHEST_PLOT && place.x <= TW__FARTHEST_PLOT && place.z >= -TW__FARTHEST_PLOT &&
           place.z <= TW__FARTHEST_PLOT;
}

static tw__plot* append(tw__plots* plots, const tw__plot* plot) {
    plots->list.items[plots->list.count] = *plot;
    enter(plots, plots->list.count);
    return &plots->list.items[plots->list.count++];
}

static void release(tw_world* world, const tw__plot* plot) {
    tw__shared_release(tw__memory_of(world), plot->tile);
    tw__shared_release(tw__memory_of(world), plot->barrier);
}

static tw__plot* add(tw_world* world, tw__plots* plots, tw__coords place, uint32_t size) {
    tw__memory* memory = tw__memory_of(world);
    if (plots->list.count == TW__MAX_PLOTS && !world->host->deferred_work) {
        tw__warn(world, "one gas, or the hazard of one layer, has reached its limit of %d tiles, or 67 km2",
                 TW__MAX_PLOTS);
    }
    if (plots->list.count == TW__MAX_PLOTS || !is_within_reach(place) ||
        !reserve(memory, plots, plots->list.count + 1)) {
        return NULL;
    }
    tw__plot plot = {.place = place, .tile = tw__shared_create(memory, size)};
    if (!plot.tile || !tw__barrier_create(world, plots->layer, place, &plot.barrier)) {
        release(world, &plot);
        return NULL;
    }
    return append(plots, &plot);
}

tw__plot* tw__plot_write(tw_world* world, tw__plots* plots, tw__coords place, uint32_t size) {
    tw__plot* plot = tw__plot_find(plots, place);
    if (!plot) {
        return add(world, plots, place, size);
    }
    void* tile = tw__shared_write(tw__memory_of(world), plot->tile);
    if (!tile) {
        return NULL;
    }
    plot->tile = tile;
    return plot;
}

void tw__plot_remove(tw_world* world, tw__plots* plots, uint32_t index) {
    tw__plot* items = plots->list.items;
    const uint32_t wrap = plots->slot_count - 1;
    uint32_t slot = slot_holding(plots, items[index].place, index + 1);
    plots->slots[slot] = 0;
    /* The entries after it may have been pushed past its slot, and would no longer be found. */
    for (slot = (slot + 1) & wrap; plots->slots[slot] != 0; slot = (slot + 1) & wrap) {
        const uint32_t moved = plots->slots[slot] - 1;
        plots->slots[slot] = 0;
        enter(plots, moved);
    }
    release(world, &items[index]);
    const uint32_t last = --plots->list.count;
    if (index < last) {
        plots->slots[slot_holding(plots, items[last].place, last + 1)] = index + 1;
        items[index] = items[last];
    }
}

void tw__plots_free(tw_world* world, tw__plots* plots) {
    for (uint32_t i = 0; i < plots->list.count; i++) {
        release(world, &plots->list.items[i]);
    }
    TW__ARRAY_FREE(tw__memory_of(world), &plots->list);
    tw__free(tw__memory_of(world), plots->slots, plots->slot_count * sizeof *plots->slots);
    *plots = (tw__plots){.layer = plots->layer};
}

static tw__coords plot_near(const tw_world* world, double x, double z) {
    return tw__plot_of_spot(
        tw__spot_at(world, tw__clamp(x, -3 * TW__REACH, 3 * TW__REACH), tw__clamp(z, -3 * TW__REACH, 3 * TW__REACH)));
}

static bool lies_between(tw__coords place, tw__coords first, tw__coords last) {
    return place.x >= first.x && place.x <= last.x && place.z >= first.z && place.z <= last.z;
}

/* Looks each place up, or goes through the list if that is shorter. */
bool tw__plots_search(const tw_world* world, const tw__plots* plots, const double least[2], const double most[2],
                      tw__plot_fn* visit, void* user) {
    if (plots->list.count == 0) {
        return false;
    }
    const tw__coords first = plot_near(world, least[0], least[1]);
    const tw__coords last = plot_near(world, most[0], most[1]);
    if ((int64_t)(last.x - first.x + 1) * (last.z - first.z + 1) > plots->list.count) {
        for (tw__plot* plot = plots->list.items; plot < plots->list.items + plots->list.count; plot++) {
            if (lies_between(plot->place, first, last) && (!visit || visit(user, plot))) {
                return true;
            }
        }
        return false;
    }
    for (int32_t z = first.z; z <= last.z; z++) {
        for (int32_t x = first.x; x <= last.x; x++) {
            tw__plot* plot = tw__plot_find(plots, (tw__coords){x, z});
            if (plot && (!visit || visit(user, plot))) {
                return true;
            }
        }
    }
    return false;
}

void tw__plot_renew(tw_world* world, const tw__plots* plots, tw__plot* plot) {
    const tw__barrier* barrier = NULL;
    plot->is_stale = !tw__barrier_create(world, plots->layer, plot->place, &barrier);
    if (!plot->is_stale) {
        tw__shared_release(tw__memory_of(world), plot->barrier);
        plot->barrier = barrier;
    }
}

typedef struct renewal {
    tw_world* world;
    const tw__plots* plots;
} renewal;

static bool renew_visited(void* user, tw__plot* plot) {
    const renewal* job = user;
    tw__plot_renew(job->world, job->plots, plot);
    return false;
}

void tw__plots_ground_changed(tw_world* world, tw__plots* plots, const tw__ground_change* change) {
    if (!(change->changes & TW_CHANGE_WALLS)) {
        return;
    }
    const double margin = TW__COLUMN_SIZE + world->def.cell_size;
    const double least[2] = {tw__cell_center(world, 0, change->cells.x0) - margin,
                             tw__cell_center(world, 1, change->cells.z0) - margin};
    const double most[2] = {tw__cell_center(world, 0, change->cells.x1) + margin,
                            tw__cell_center(world, 1, change->cells.z1) + margin};
    tw__plots_search(world, plots, least, most, renew_visited, &(renewal){world, plots});
}

/* A barrier follows from the ground, so only a checkpoint keeps it. */
static void transfer_plot(tw__archive* archive, tw__plot* plot, uint32_t size, tw__transfer_fn* transfer) {
    tw__archive_bytes(archive, &plot->place, sizeof plot->place);
    tw__archive_bool(archive, &plot->is_urgent);
    tw__archive_shared(archive, &plot->tile, size, transfer);
    if (tw__archive_is_checkpoint(archive)) {
        void* barrier = (void*)plot->barrier;
        tw__archive_shared(archive, &barrier, 0, NULL);
        tw__archive_bool(archive, &plot->is_stale);
        plot->barrier = barrier;
    }
}

static void load_plot(tw__archive* archive, tw__plots* plots, uint32_t size, tw__transfer_fn* transfer) {
    tw__plot plot = {0};
    transfer_plot(archive, &plot, size, transfer);
    if (tw__archive_checks(archive) &&
        tw__archive_require(archive, plot.tile && is_within_reach(plot.place) && !tw__plot_find(plots, plot.place),
                            "a tile is empty, out of reach or repeated")) {
        tw__archive_allocated(archive, tw__barrier_create(archive->world, plots->layer, plot.place, &plot.barrier));
    }
    if (tw__archive_ok(archive)) {
        append(plots, &plot);
    } else {
        release(archive->world, &plot);
    }
}

void tw__archive_plots(tw__archive* archive, tw__plots* plots, uint32_t size, tw__transfer_fn* transfer) {
    const uint32_t count = tw__archive_count(archive, plots->list.count, TW__MAX_PLOTS, size / 4);
    if (tw__archive_loads(archive) && count > 0) {
        tw__archive_allocated(archive, reserve(tw__memory_of(archive->world), plots, count));
    }
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        if (tw__archive_loads(archive)) {
            load_plot(archive, plots, size, transfer);
        } else {
            transfer_plot(archive, &plots->list.items[i], size, transfer);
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
