/* Saving, loading and hashing the fire. A checkpoint shares every scar, patch and list of rays, so it costs what the
 * list of patches costs. A snapshot is untrusted: counts and masks are worked out again from the cells. */
#include "fire/front/offer.h"

#define LARGEST_NUMBER 1e15F

enum { PATCH_STATE_BYTES = offsetof(tw__patch_data, timed), MOST_RAYS = 1 << 24, FARTHEST_CELL = 1 << 24 };

static void transfer_blaze(tw__archive* archive, void* item) {
    tw__blaze* blaze = item;
    tw__archive_doubles(archive, blaze->origin, 2, TW__REACH);
    tw__archive_u64(archive, &blaze->started);
    tw__archive_u64(archive, &blaze->lit_cells);
    tw__archive_u64(archive, &blaze->kept_until);
    tw__archive_u64(archive, &blaze->remote);
    tw__archive_bool(archive, &blaze->has_origin);
    tw__archive_bool(archive, &blaze->is_stopped);
}

static void transfer_sensor(tw__archive* archive, void* item) {
    tw__archive_bool(archive, &((tw__sensor*)item)->is_hot);
}

static void transfer_cells(tw__archive* archive, void* block) {
    tw__patch_data* data = block;
    tw__archive_bytes(archive, data->cells, sizeof data->cells);
    tw__archive_bytes(archive, &data->sheet, sizeof data->sheet);
    tw__archive_floats(archive, data->heat, TW__TILE_CELLS, TW_MAX_HEAT);
    tw__archive_bytes(archive, data->changed, sizeof data->changed);
}

static void count_cell(tw__archive* archive, tw__place place) {
    tw_world* world = archive->world;
    const tw__cell* cell = tw__cell_at(place);
    const uint32_t phase = tw__phase(cell);
    tw__blaze* blaze = tw__blaze_at(world, cell->fire);
    if (phase >= TW__WAITING && tw__archive_require(archive, blaze != NULL, "a cell burns without a fire")) {
        blaze->burning += phase == TW__BURNING;
        blaze->pending += phase == TW__WAITING;
        place.patch->burning += phase == TW__BURNING;
        place.patch->waiting += phase == TW__WAITING;
    }
    if (phase == TW__OFFERED || phase == TW__BURNING) {
        tw__set_timer(place, tw__sooner(cell->due, cell->until));
    }
    tw__mask_set(place.patch->data->burning, place.cell, phase == TW__BURNING);
    tw__set_heat(place, tw__maxf(place.patch->data->heat[place.cell], 0));
}

static void load_cells(tw__archive* archive, tw__patch* patch) {
    patch->data = tw__shared_create(tw__memory_of(archive->world), sizeof *patch->data);
    if (!tw__archive_allocated(archive, patch->data != NULL)) {
        return;
    }
    transfer_cells(archive, patch->data);
    for (uint32_t row = 0; row < TW__TILE; row++) {
        patch->data->row_due[row] = patch->due;
    }
    for (uint32_t cell = 0; cell < TW__TILE_CELLS && tw__archive_ok(archive); cell++) {
        count_cell(archive, (tw__place){patch, cell});
    }
}

/* On a load this adds the patch, or fails and gives null. */
static tw__patch* transfer_key(tw__archive* archive, uint32_t index) {
    tw_world* world = archive->world;
    uint32_t key = tw__archive_loads(archive) ? 0 : world->fire->patches.items[index]->key;
    tw__archive_u32(archive, &key);
    if (!tw__archive_loads(archive)) {
        return world->fire->patches.items[index];
    }
    const tw__tile_place tile = tw__tile_of_key(key);
    const bool is_sound = key == tw__tile_key(tile.layer, tile.x, tile.z) && (tw__layers(world) >> tile.layer & 1) &&
                          tw__tiles_contain(world->fire->scars, tile.x, tile.z) &&
                          !tw__patch_find(world, tile.layer, tile.x, tile.z);
    tw__patch* patch =
        tw__archive_require(archive, is_sound, "a tile is out of place") ? tw__patch_add(world, key) : NULL;
    return tw__archive_allocated(archive, patch != NULL) ? patch : NULL;
}

/* The whole struct, working state too, with its pointers put right. */
static void transfer_checkpoint_patch(tw__archive* archive, tw__patch* patch) {
    tw__patch* next_in_bucket = patch->next_in_bucket;
    tw__archive_bytes(archive, patch, sizeof *patch);
    if (tw__archive_loads(archive)) {
        patch->next_in_bucket = next_in_bucket;
        patch->data = NULL;
        patch->rays = NULL;
        archive->world->fire->is_stale |= patch->is_stale;
    }
    void* blocks[2] = {patch->data, patch->rays};
    tw__archive_shared(archive, &blocks[0], 0, NULL);
    tw__archive_shared(archive, &blocks[1], 0, NULL);
    patch->data = blocks[0];
    patch->rays = blocks[1];
}

static void transfer_patch(tw__archive* archive, tw__patch* patch) {
    void* block = patch->data;
    tw__archive_u32(archive, &patch->quiet_rounds);
    if (tw__archive_is_checkpoint(archive)) {
        transfer_checkpoint_patch(archive, patch);
    } else if (tw__archive_hashes(archive)) {
        tw__archive_shared(archive, &block, 0, transfer_cells);
    } else if (tw__archive_loads(archive)) {
        load_cells(archive, patch);
    } else {
        transfer_cells(archive, block);
    }
}

static void transfer_patches(tw__archive* archive) {
    tw__fire* fire = archive->world->fire;
    const uint32_t count = tw__archive_count(archive, fire->patches.count, INT32_MAX, PATCH_STATE_BYTES);
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        tw__patch* patch = transfer_key(archive, i);
        if (patch) {
            transfer_patch(archive, patch);
        }
        if (patch && tw__archive_loads(archive)) {
            fire->burning += patch->burning;
            fire->waiting += patch->waiting;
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
        tw__blaze* blaze = tw__blaze_at(archive->world, ember->fire);
        const bool is_sound = ember->layer < TW_MAX_LAYERS && is_near_ground(ember->from) && is_near_ground(ember->to);
        if (tw__archive_require(archive, blaze && is_sound, "an ember is out of place") && blaze) {
            blaze->pending++;
        }
    }
}

void tw__fire_transfer_state(tw_world* world, tw__archive* archive) {
    tw__fire* fire = world->fire;
    if (tw__archive_loads(archive)) {
        fire->clock = tw__clock_at(world, world->step);
    }
    tw__archive_def(archive, &tw__fire_settings_table, &fire->settings);
    tw__archive_doubles(archive, &fire->soak, 1, 1);
    tw__archive_u64(archive, &fire->ignitions);
    tw__archive_u64(archive, &fire->burnt);
    tw__archive_objects(archive, &tw__fire_table, transfer_blaze);
    tw__archive_objects(archive, &tw__heat_sensor_table, transfer_sensor);
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw__archive_scars(archive, &fire->scars[layer]);
    }
    transfer_patches(archive);
    TW__ARCHIVE_ARRAY(archive, &fire->embers, transfer_ember);
    TW__ARCHIVE_ARRAY(archive, &fire->queue, NULL);
    tw__archive_u32(archive, &fire->queue_head);
    tw__archive_require(archive, fire->queue_head <= fire->queue.count && fire->soak >= 0, "a number is out of range");
}

static bool is_sound_ray(const tw__ray* ray) {
    const float length = ray->normal.x * ray->normal.x + ray->normal.z * ray->normal.z;
    return ray->cell < TW__TILE_CELLS && ray->side < TW__SIDES && length > 0.5F && length < 2 &&
           fabsf(ray->exit.x) < 1 && fabsf(ray->exit.z) < 1 && fabsf(ray->velocity.x) < LARGEST_NUMBER &&
           fabsf(ray->velocity.z) < LARGEST_NUMBER;
}

static void transfer_rays(tw__archive* archive, tw__patch* patch) {
    const uint32_t count = tw__archive_count(archive, patch->ray_count, MOST_RAYS, sizeof *patch->rays);
    if (count == 0 || (tw__archive_loads(archive) &&
                       !tw__archive_allocated(archive, tw__patch_own_rays(archive->world, patch, count)))) {
        return;
    }
    patch->ray_count = count;
    tw__archive_bytes(archive, patch->rays, (uint64_t)count * sizeof *patch->rays);
    for (uint32_t i = 0; tw__archive_checks(archive) && i < count; i++) {
        tw__archive_require(archive, is_sound_ray(&patch->rays[i]), "a ray is out of range");
    }
}

static void transfer_sites(tw__archive* archive, tw__patch_data* data) {
    tw__archive_bytes(archive, data->sites, sizeof data->sites);
    for (uint32_t cell = 0; tw__archive_checks(archive) && cell < TW__TILE_CELLS; cell++) {
        const tw__site* site = &data->sites[cell];
        const bool has_material = site->code <= tw__material_count(archive->world);
        const bool can_burn = site->code != 0 && site->pace >= 1 && site->pace < LARGEST_NUMBER;
        const bool is_sound = has_material && (can_burn || site->pace == 0);
        tw__archive_require(archive, is_sound, "a cell's ground is out of range");
    }
}

static void transfer_weather(tw__archive* archive, tw__patch* patch) {
    tw__weather weather = patch->weather;
    for (uint32_t corner = 0; corner < TW__COUNT(weather.winds); corner++) {
        tw__archive_floats(archive, &weather.winds[corner].x, 1, 1e4F);
        tw__archive_floats(archive, &weather.winds[corner].z, 1, 1e4F);
    }
    tw__archive_floats(archive, weather.slowness, 2, 1e4F);
    tw__archive_require(archive, weather.slowness[0] >= 1 && weather.slowness[1] >= 1, "its weather is out of range");
    tw__weather_set(patch, &weather);
    tw__archive_u32(archive, &patch->wind_changes);
    tw__archive_bool(archive, &patch->wants_weather);
}

void tw__fire_transfer_working(tw_world* world, tw__archive* archive) {
    tw__fire* fire = world->fire;
    for (uint32_t i = 0; !tw__archive_is_checkpoint(archive) && i < fire->patches.count; i++) {
        tw__patch* patch = fire->patches.items[i];
        transfer_rays(archive, patch);
        transfer_sites(archive, patch->data);
        transfer_weather(archive, patch);
        tw__archive_floats(archive, &patch->head_pace, 1, TW__LONGEST_WAIT);
        tw__archive_bool(archive, &patch->is_smoky);
        tw__archive_bool(archive, &patch->is_warm);
        tw__archive_bytes(archive, patch->stale, sizeof patch->stale);
        patch->is_stale = !tw__mask_is_empty(patch->stale);
        fire->is_stale |= patch->is_stale;
    }
    TW__ARCHIVE_ARRAY(archive, &fire->reviews, NULL);
    tw__archive_events(archive, &fire->events);
}

/* The offers are there, links carry on from them, and the first cells that no ray has touched throw new rays. */
tw_result tw__fire_rebuild_working(tw_world* world) {
    tw__fire* fire = world->fire;
    for (uint32_t i = 0; i < fire->patches.count; i++) {
        tw__patch* patch = fire->patches.items[i];
        patch->is_smoky = true;
        tw__weather_init(world, patch);
        tw__mark_patch_stale(world, patch);
    }
    return tw__review_all_soon(world) ? TW_OK : tw__out_of_memory(world);
}
