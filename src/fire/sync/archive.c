/* Saving, loading and hashing the fire. A checkpoint shares the cells and the markers of every tile, so it costs what
 * the list of active tiles costs. A snapshot is untrusted: counts and masks are worked out again from the cells. */
#include "fire/front/candidate.h"
#include "fire/sync/sync.h"

#define LARGEST_NUMBER 1e15F

enum { TILE_STATE_BYTES = offsetof(tw__fire_tile_data, timed), MOST_MARKERS = 1 << 24, FARTHEST_CELL = 1 << 24 };

static void transfer_fire(tw__archive* archive, void* item) {
    tw__fire_record* record = item;
    tw__archive_doubles(archive, record->origin, 2, TW__REACH);
    tw__archive_u64(archive, &record->started);
    tw__archive_u64(archive, &record->lit_cells);
    tw__archive_u64(archive, &record->kept_until);
    tw__archive_u64(archive, &record->remote);
    tw__archive_bool(archive, &record->has_origin);
    tw__archive_bool(archive, &record->is_stopped);
}

static void transfer_sensor(tw__archive* archive, void* item) {
    tw__archive_bool(archive, &((tw__heat_sensor*)item)->is_hot);
}

static void transfer_cells(tw__archive* archive, void* block) {
    tw__fire_tile_data* data = block;
    tw__archive_bytes(archive, data->cells, sizeof data->cells);
    tw__archive_bytes(archive, &data->bed, sizeof data->bed);
    tw__archive_floats(archive, data->heat, TW__TILE_CELLS, TW_MAX_HEAT);
    tw__archive_bytes(archive, data->changed, sizeof data->changed);
}

static void count_cell(tw__archive* archive, tw__cell_ref ref) {
    tw_world* world = archive->world;
    const tw__burn_state* cell = tw__burn_state_at(ref);
    const uint32_t phase = tw__cell_phase(cell);
    tw__fire_record* record = tw__fire_record_at(world, cell->fire);
    if (phase >= TW__WAITING && tw__archive_require(archive, record != NULL, "a cell burns without a fire")) {
        tw__grow_fire_bounds(world, cell->fire, ref.tile->x, ref.tile->z);
        record->burning += phase == TW__BURNING;
        record->pending += phase == TW__WAITING;
        ref.tile->burning += phase == TW__BURNING;
        ref.tile->waiting += phase == TW__WAITING;
    }
    if (phase == TW__PREHEATING || phase == TW__BURNING) {
        tw__set_timer(ref, tw__sooner(cell->due, cell->until));
    }
    tw__mask_set(ref.tile->data->burning, ref.cell, phase == TW__BURNING);
    tw__set_heat(ref, tw__maxf(ref.tile->data->heat[ref.cell], 0));
}

static void load_cells(tw__archive* archive, tw__fire_tile* tile) {
    tile->data = tw__shared_create(tw__memory_of(archive->world), sizeof *tile->data);
    if (!tw__archive_allocated(archive, tile->data != NULL)) {
        return;
    }
    transfer_cells(archive, tile->data);
    for (uint32_t row = 0; row < TW__TILE; row++) {
        tile->data->row_due[row] = tile->due;
    }
    for (uint32_t cell = 0; cell < TW__TILE_CELLS && tw__archive_ok(archive); cell++) {
        count_cell(archive, (tw__cell_ref){tile, cell});
    }
}

static bool is_vacant(const tw_world* world, const tw__active_tiles* set, tw__tile_address address) {
    return address.layer < TW_MAX_LAYERS && (tw__layers(world) >> address.layer & 1) &&
           tw__tiles_contain(world->fire->packed_tiles, address.x, address.z) && !tw__active_find(set, address);
}

/* On a load this adds the tile, or fails and gives null. */
static tw__fire_tile* transfer_key(tw__archive* archive, uint32_t index) {
    tw_world* world = archive->world;
    uint32_t key = tw__archive_loads(archive) ? 0 : tw__fire_tile_at(world->fire, index)->key;
    tw__archive_u32(archive, &key);
    if (!tw__archive_loads(archive)) {
        return tw__fire_tile_at(world->fire, index);
    }
    const tw__tile_address address = tw__tile_of_key(key);
    const bool is_sound =
        key == tw__tile_key(address.layer, address.x, address.z) && is_vacant(world, &world->fire->tiles, address);
    tw__fire_tile* tile =
        tw__archive_require(archive, is_sound, "a tile is out of place") ? tw__fire_tile_add(world, key) : NULL;
    return tw__archive_allocated(archive, tile != NULL) ? tile : NULL;
}

static void list_if_dirty(tw_world* world, tw__fire_tile* tile) {
    tile->is_dirty = false;
    tw__mark_rows_dirty(world, tile, tile->dirty);
}

/* The whole struct, working state too, with its pointers put right. */
static void transfer_checkpoint_tile(tw__archive* archive, tw__fire_tile* tile) {

    tw__archive_bytes(archive, tile, sizeof *tile);
    if (tw__archive_loads(archive)) {

        tile->data = NULL;
        tile->markers = NULL;
        list_if_dirty(archive->world, tile);
    }
    void* blocks[2] = {tile->data, tile->markers};
    tw__archive_shared(archive, &blocks[0], 0, NULL);
    tw__archive_shared(archive, &blocks[1], 0, NULL);
    tile->data = blocks[0];
    tile->markers = blocks[1];
}

static void transfer_tile(tw__archive* archive, tw__fire_tile* tile) {
    void* block = tile->data;
    tw__archive_u32(archive, &tile->quiet_rounds);
    if (tw__archive_is_checkpoint(archive)) {
        transfer_checkpoint_tile(archive, tile);
    } else if (tw__archive_hashes(archive)) {
        tw__archive_shared(archive, &block, 0, transfer_cells);
    } else if (tw__archive_loads(archive)) {
        load_cells(archive, tile);
    } else {
        transfer_cells(archive, block);
    }
}

static void transfer_tiles(tw__archive* archive) {
    tw__fire* fire = archive->world->fire;
    const uint32_t count = tw__archive_count(archive, tw__fire_tile_count(fire), INT32_MAX, TILE_STATE_BYTES);
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        tw__fire_tile* tile = transfer_key(archive, i);
        if (tile) {
            transfer_tile(archive, tile);
        }
        if (tile && tw__archive_loads(archive)) {
            fire->burning += tile->burning;
            fire->waiting += tile->waiting;
        }
    }
}

static void load_backlog_tile(tw__archive* archive) {
    tw_world* world = archive->world;
    tw__backlog_tile loaded = {0};
    tw__archive_bytes(archive, &loaded, sizeof loaded);
    const uint32_t count = tw__mask_count(loaded.rows);
    tw__fire_record* record = tw__fire_record_at(world, loaded.fire);
    if (!tw__archive_require(archive, is_vacant(world, &world->fire->backlog, loaded.address) && (record || count == 0),
                             "a tile that waits is out of place")) {
        return;
    }
    tw__backlog_tile* held = tw__active_add(tw__memory_of(world), &world->fire->backlog, loaded.address);
    if (!tw__archive_allocated(archive, held != NULL) || !held) {
        return;
    }
    *held = loaded;
    world->fire->waiting += count;
    if (tw__archive_checks(archive) && record && count > 0) {
        record->pending += count;
        tw__grow_fire_bounds(world, held->fire, held->address.x, held->address.z);
    }
}

static void transfer_backlog(tw__archive* archive) {
    const tw__active_tiles* backlog = &archive->world->fire->backlog;
    const uint32_t count = tw__archive_count(archive, tw__active_count(backlog), INT32_MAX, sizeof(tw__backlog_tile));
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        if (tw__archive_loads(archive)) {
            load_backlog_tile(archive);
        } else {
            tw__archive_bytes(archive, tw__active_at(backlog, i), sizeof(tw__backlog_tile));
        }
    }
}

static bool is_near_ground(const int32_t cell[2]) {
    return cell[0] > -FARTHEST_CELL && cell[0] < FARTHEST_CELL && cell[1] > -FARTHEST_CELL && cell[1] < FARTHEST_CELL;
}

static void transfer_ember(tw__archive* archive, void* item) {
    const tw__ember* ember = item;
    tw__archive_bytes(archive, item, sizeof *ember);
    if (tw__archive_checks(archive)) {
        tw__fire_record* record = tw__fire_record_at(archive->world, ember->fire);
        const bool is_sound = ember->layer < TW_MAX_LAYERS && is_near_ground(ember->from) && is_near_ground(ember->to);
        if (tw__archive_require(archive, record && is_sound, "an ember is out of place") && record) {
            record->pending++;
        }
    }
}

void tw__fire_transfer_state(tw_world* world, tw__archive* archive) {
    tw__fire* fire = world->fire;
    if (tw__archive_loads(archive)) {
        fire->clock = tw__clock_at(world, world->step);
    }
    tw__archive_def(archive, &tw__fire_settings_table, &fire->settings);
    tw__lift_event_limit(archive, &fire->settings.max_events);
    tw__archive_doubles(archive, &fire->soak, 1, 1);
    tw__archive_u64(archive, &fire->ignitions);
    tw__archive_u64(archive, &fire->burnt);
    tw__archive_objects(archive, &tw__fire_table, transfer_fire);
    tw__archive_objects(archive, &tw__heat_sensor_table, transfer_sensor);
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw__archive_packed_tiles(archive, &fire->packed_tiles[layer]);
    }
    transfer_tiles(archive);
    TW__ARCHIVE_ARRAY(archive, &fire->embers, transfer_ember);
    TW__ARCHIVE_ARRAY(archive, &fire->queue, NULL);
    tw__archive_u32(archive, &fire->queue_head);
    tw__archive_require(archive, fire->queue_head <= fire->queue.count && fire->soak >= 0, "a number is out of range");
    if (archive->version >= 2) {
        transfer_backlog(archive);
    }
}

static bool is_sound_marker(const tw__front_marker* marker) {
    const float length = marker->normal.x * marker->normal.x + marker->normal.z * marker->normal.z;
    return marker->cell < TW__TILE_CELLS && marker->side < TW__SIDES && length > 0.5F && length < 2 &&
           fabsf(marker->exit.x) < 1 && fabsf(marker->exit.z) < 1 && fabsf(marker->velocity.x) < LARGEST_NUMBER &&
           fabsf(marker->velocity.z) < LARGEST_NUMBER;
}

static void transfer_markers(tw__archive* archive, tw__fire_tile* tile) {
    const uint32_t count = tw__archive_count(archive, tile->marker_count, MOST_MARKERS, sizeof *tile->markers);
    if (count == 0 ||
        (tw__archive_loads(archive) && !tw__archive_allocated(archive, tw__own_markers(archive->world, tile, count)))) {
        return;
    }
    tile->marker_count = count;
    tw__archive_bytes(archive, tile->markers, (uint64_t)count * sizeof *tile->markers);
    for (uint32_t i = 0; tw__archive_checks(archive) && i < count; i++) {
        tw__archive_require(archive, is_sound_marker(&tile->markers[i]), "a marker is out of range");
    }
}

static void transfer_properties(tw__archive* archive, tw__fire_tile_data* data) {
    tw__archive_bytes(archive, data->properties, sizeof data->properties);
    for (uint32_t cell = 0; tw__archive_checks(archive) && cell < TW__TILE_CELLS; cell++) {
        const tw__cell_properties* properties = &data->properties[cell];
        const bool has_material = properties->code <= tw__material_count(archive->world);
        const bool can_burn =
            properties->code != 0 && properties->ticks_per_cell >= 1 && properties->ticks_per_cell < LARGEST_NUMBER;
        const bool is_sound = has_material && (can_burn || properties->ticks_per_cell == 0);
        tw__archive_require(archive, is_sound, "a cell's ground is out of range");
    }
}

static void transfer_weather(tw__archive* archive, tw__fire_tile* tile) {
    tw__tile_weather weather = tile->weather;
    for (uint32_t corner = 0; corner < TW__COUNT(weather.winds); corner++) {
        tw__archive_floats(archive, &weather.winds[corner].x, 1, 1e4F);
        tw__archive_floats(archive, &weather.winds[corner].z, 1, 1e4F);
    }
    tw__archive_floats(archive, weather.slowness, 2, 1e4F);
    tw__archive_require(archive, weather.slowness[0] >= 1 && weather.slowness[1] >= 1, "its weather is out of range");
    tw__weather_set(tile, &weather);
    tw__archive_u32(archive, &tile->wind_changes);
    tw__archive_bool(archive, &tile->wants_weather);
}

/* Loading has already made each fire's bounds hold its cells, which a damaged snapshot must not undo. */
static void transfer_bounds(tw__archive* archive) {
    tw_world* world = archive->world;
    const tw__cell_rect grid = {0, 0, TW__MAX_CELLS_A_SIDE, TW__MAX_CELLS_A_SIDE};
    TW__POOL_EACH (&world->fire->records, index) {
        tw__fire_record* record = tw__fire_record_at(world, index);
        tw__cell_rect bounds = record->bounds;
        tw__archive_bytes(archive, &bounds, sizeof bounds);
        if (tw__archive_loads(archive) && tw__has_cells(tw__common_cells(bounds, grid))) {
            record->bounds = tw__cells_holding(record->bounds, tw__common_cells(bounds, grid));
        }
    }
}

void tw__fire_transfer_working(tw_world* world, tw__archive* archive) {
    tw__fire* fire = world->fire;
    for (uint32_t i = 0; !tw__archive_is_checkpoint(archive) && i < tw__fire_tile_count(fire); i++) {
        tw__fire_tile* tile = tw__fire_tile_at(fire, i);
        transfer_markers(archive, tile);
        transfer_properties(archive, tile->data);
        transfer_weather(archive, tile);
        tw__archive_floats(archive, &tile->head_ticks, 1, TW__LONGEST_WAIT);
        tw__archive_bool(archive, &tile->is_smoky);
        tw__archive_bool(archive, &tile->is_warm);
        tw__archive_bytes(archive, tile->dirty, sizeof tile->dirty);
        if (tw__archive_loads(archive)) {
            list_if_dirty(world, tile);
        }
    }
    if (tw__archive_is_checkpoint(archive)) {
        tw__archive_index(archive, &fire->sensor_index);
        TW__ARCHIVE_ARRAY(archive, &fire->watched, NULL);
    } else {
        transfer_bounds(archive);
    }
    TW__ARCHIVE_ARRAY(archive, &fire->reviews, NULL);
    tw__archive_events(archive, &fire->events);
}

/* The arrival candidates were saved, so links carry on from them, and the cells that they light throw new markers. */
tw_result tw__fire_rebuild_working(tw_world* world) {
    tw__fire* fire = world->fire;
    for (uint32_t i = 0; i < tw__fire_tile_count(fire); i++) {
        tw__fire_tile* tile = tw__fire_tile_at(fire, i);
        tile->is_smoky = true;
        tw__weather_init(world, tile);
        tw__mark_tile_dirty(world, tile);
    }
    TW__POOL_EACH (&fire->records, index) {
        tw__fire_record_at(world, index)->bounds = tw__all_cells(world);
    }
    return tw__review_all_soon(world) ? TW_OK : tw__out_of_memory(world);
}
