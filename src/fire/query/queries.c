/* The public queries of cells, counts and events. */
#include "fire/cells/reading.h"

#include "base/params/output.h"

tw_result tw_fire_get_stats(const tw_world* world, tw_fire_stats* stats, uint32_t size) {
    TW__TRY(tw__require(world, stats, "stats"));
    const tw__fire* fire = world->fire;
    tw_fire_stats counted = {
        .burning = fire->burning,
        .burnt = fire->burnt,
        .waiting = fire->waiting,
        .ignitions = fire->ignitions,
        .fires = fire->records.live_count,
        .embers = fire->embers.count,
        .active_tiles = tw__fire_tile_count(fire),
        .dropped_events = tw__events_dropped(world, &fire->events),
        .soak = (float)fire->soak,
    };
    for (uint32_t i = 0; i < tw__fire_tile_count(fire); i++) {
        counted.rays += tw__fire_tile_at(fire, i)->marker_count;
    }
    return tw__give_struct(world, &counted, sizeof counted, stats, size);
}

tw_result tw_fire_read_events(const tw_world* world, uint32_t first, uint32_t capacity, tw_fire_event* events,
                              uint32_t event_size, uint32_t* out_count) {
    TW__TRY(tw__require(world, world, "world"));
    return tw__events_read(world, &world->fire->events, first, capacity, events, event_size, out_count);
}

tw_result tw_fire_get_cell(const tw_world* world, double x, double z, uint32_t layer, tw_fire_cell* cell,
                           uint32_t size) {
    const double point[2] = {x, z};
    const float no_offset[2] = {0, 0};
    TW__TRY(tw__check_point(world, point, 2, "the point"));
    TW__TRY(tw__require(world, cell, "cell"));
    return tw_fire_sample(world, point, no_offset, 0, 1, layer, cell, size);
}

tw_result tw_fire_sample(const tw_world* world, const double* origin, const float* points, uint32_t stride,
                         uint32_t count, uint32_t layer, tw_fire_cell* cells, uint32_t cell_size) {
    tw__listing page;
    TW__TRY(tw__check_points(world, origin, points, 2, &stride, count));
    TW__TRY(count > 0 ? tw__require(world, cells, "cells") : TW_OK);
    TW__TRY(tw__require_layer(world, layer));
    TW__TRY(tw__listing_begin(world, &page, 0, count, cells, cell_size, sizeof *cells));
    for (uint32_t i = 0; i < count; i++) {
        double point[2];
        tw__point_at(origin, points, 2, stride, i, point);
        const tw_fire_cell cell =
            tw__fire_cell_at(world, layer, tw__cell_of(world, 0, point[0]), tw__cell_of(world, 1, point[1]));
        tw__listing_offer(&page, &cell);
    }
    return TW_OK;
}

typedef struct listing {
    const tw_world* world;
    bool wants_scar;
    tw__listing page;
} listing;

static uint32_t lit_in_row(const tw__tile_view* view, uint32_t row) {
    const uint16_t* packed = view->packed ? tw__packed_plane(view->packed, TW__PLANE_LIT) : NULL;
    if (view->packed && !packed) {
        return view->packed->lit.first != 0 ? UINT32_MAX : 0;
    }
    uint32_t bits = 0;
    for (uint32_t x = 0; x < TW__TILE; x++) {
        const uint32_t cell = row * TW__TILE + x;
        bits |= (uint32_t)((packed ? packed[cell] : view->tile->data->bed.lit[cell]) != 0) << x;
    }
    return bits;
}

static bool is_on_page(const tw__listing* page) {
    return page->offered >= page->first && page->offered - page->first < page->capacity;
}

static void list_cells(void* user, const tw__tile_view* view, const uint32_t rows[TW__TILE]) {
    listing* job = user;
    tw__listing* page = &job->page;
    if (page->items && page->offered > (uint64_t)page->first + page->capacity) {
        return; /* the page is full, and more remains */
    }
    uint32_t wanted[TW__TILE];
    for (uint32_t row = 0; row < TW__TILE; row++) {
        wanted[row] = rows[row] & (job->wants_scar ? lit_in_row(view, row) : view->tile->data->burning[row]);
    }
    const uint32_t count = tw__mask_count(wanted);
    if (!page->items || (uint64_t)page->offered + count <= page->first) {
        page->offered += count;
        return;
    }
    TW__MASK_EACH (wanted, cell) {
        if (!is_on_page(page)) {
            page->offered++;
            continue;
        }
        const int32_t x = tw__view_x(view, cell);
        const int32_t z = tw__view_z(view, cell);
        const tw_fire_cell found = tw__fire_cell_at(job->world, view->layer, x, z);
        tw__listing_offer(page, &found);
    }
}

static tw_result list(listing job, const tw_cell_block* block, uint32_t first, uint32_t capacity, tw_fire_cell* cells,
                      uint32_t cell_size, uint32_t* out_count) {
    tw__cell_region region;
    TW__TRY(tw__require(job.world, job.world, "world"));
    TW__TRY(tw__region_of(job.world, block, &region));
    TW__TRY(tw__listing_begin(job.world, &job.page, first, capacity, cells, cell_size, sizeof *cells));
    tw__visit_region(job.world, region, job.wants_scar, list_cells, &job);
    return tw__listing_finish(&job.page, out_count);
}

tw_result tw_fire_read_burning(const tw_world* world, const tw_cell_block* block, uint32_t first, uint32_t capacity,
                               tw_fire_cell* cells, uint32_t cell_size, uint32_t* out_count) {
    return list((listing){.world = world}, block, first, capacity, cells, cell_size, out_count);
}

tw_result tw_fire_read_scar(const tw_world* world, const tw_cell_block* block, uint32_t first, uint32_t capacity,
                            tw_fire_cell* cells, uint32_t cell_size, uint32_t* out_count) {
    return list((listing){.world = world, .wants_scar = true}, block, first, capacity, cells, cell_size, out_count);
}
