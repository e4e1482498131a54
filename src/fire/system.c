/* Fire as a system of the world. */
#include "fire/system.h"

#include "fire/control/control.h"
#include "fire/query/query.h"
#include "fire/sync/sync.h"

static tw_result create(tw_world* world) {
    tw__fire* fire = tw__allocate_zeroed(tw__memory_of(world), sizeof *fire);
    if (!fire) {
        return tw__out_of_memory(world);
    }
    world->fire = fire;
    tw__set_fuel_hooks(world, &tw__fire_fuel_hooks);
    tw_fire_settings_init(&fire->settings, sizeof fire->settings);
    tw__pool_init(&fire->records, "fire", sizeof(tw__fire_record));
    tw__pool_init_paged(&fire->sensors, "heat_sensor", sizeof(tw__heat_sensor));
    tw__active_tiles_init(&fire->tiles, sizeof(tw__fire_tile_entry));
    tw__active_tiles_init(&fire->backlog, sizeof(tw__backlog_tile));
    tw__events_init(&fire->events, sizeof(tw_fire_event));
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw__cell_tiles_init(world, &fire->packed_tiles[layer]);
    }
    return TW_OK;
}

static void destroy(tw_world* world) {
    tw__memory* memory = tw__memory_of(world);
    tw__fire* fire = world->fire;
    if (!fire) {
        return;
    }
    fire->dirty.count = 0;
    tw__free_sensor_views(world);
    while (tw__fire_tile_count(fire) > 0) {
        tw__fire_tile_drop(world, tw__fire_tile_count(fire) - 1);
    }
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw__tiles_free(memory, &fire->packed_tiles[layer]);
    }
    tw__pool_free(memory, &fire->records);
    tw__pool_free(memory, &fire->sensors);
    tw__events_free(memory, &fire->events);
    tw__active_tiles_free(memory, &fire->tiles);
    tw__active_tiles_free(memory, &fire->backlog);
    TW__ARRAY_FREE(memory, &fire->embers);
    TW__ARRAY_FREE(memory, &fire->queue);
    TW__ARRAY_FREE(memory, &fire->reviews);
    TW__ARRAY_FREE(memory, &fire->dirty);
    TW__ARRAY_FREE(memory, &fire->watched);
    tw__index_free(memory, &fire->sensor_index);
    TW__ARRAY_FREE(memory, &fire->chosen);
    tw__free(memory, fire->bed, sizeof *fire->bed);
    tw__free(memory, fire->depths, TW__TILE_CELLS * sizeof *fire->depths);
    tw__free(memory, fire, sizeof *fire);
}

void tw__fire_step(tw_world* world) {
    tw__soak_ground(world);
    tw__repair_front(world);
    tw__advance_front(world);
    tw__land_embers(world);
    tw__drain_queue(world);
    tw__fire_upkeep(world);
    tw__review_packed_tiles(world);
    tw__repair_front(world);
    tw__read_sensors(world);
    tw__end_spent_fires(world);
}

bool tw__fire_is_forecast(const tw_world* world) {
    return world->fire->is_forecast;
}

/* Once all is out, the lists that grew with the fire are given back. */
static void publish_events(tw_world* world) {
    tw__fire* fire = world->fire;
    tw__events_publish(world, &fire->events);
    if (tw__fire_tile_count(fire) == 0 && fire->events.list.count == 0 && fire->events.list.capacity > 0) {
        tw__events_free(tw__memory_of(world), &fire->events);
    }
    if (tw__fire_tile_count(fire) == 0 && fire->queue.count == 0 && fire->queue.capacity > 0) {
        TW__ARRAY_FREE(tw__memory_of(world), &fire->queue);
        tw__active_tiles_free(tw__memory_of(world), &fire->backlog);
    }
}

/* Cover waits until now, since higher systems add solids too. */
static tw_result finish_load(tw_world* world) {
    for (uint32_t i = 0; i < tw__fire_tile_count(world->fire); i++) {
        tw__fire_tile* tile = tw__fire_tile_at(world->fire, i);
        tw__find_cover(world, tile->layer, tw__cells_of_tile(tile->x, tile->z), tile->covered, tile->roofed);
    }
    return tw__index_sensors(world) ? TW_OK : tw__out_of_memory(world);
}

static const tw__table* const tables[] = {&tw__fire_settings_table, &tw__fire_table, &tw__heat_sensor_table, NULL};

static const tw__call_type* const calls[] = {
    &tw__fire_ignite_call,   &tw__fire_extend_call,  &tw__fire_stop_call,
    &tw__fire_put_out_call,  &tw__fire_douse_call,   &tw__fire_drench_call,
    &tw__fire_set_fuel_call, &tw__fire_protect_call, NULL,
};

const tw__system tw__fire_system = {
    .name = "fire",
    .tables = tables,
    .calls = calls,
    .create = create,
    .destroy = destroy,
    .transfer_state = tw__fire_transfer_state,
    .transfer_working = tw__fire_transfer_working,
    .rebuild_working = tw__fire_rebuild_working,
    .finish_load = finish_load,
    .ground_changed = tw__fire_ground_changed,
    .publish_events = publish_events,
};
