/* Finding, waking and resting patches. */
#include "fire/state.h"

static tw__patch** bucket_of(const tw__fire* fire, uint32_t key) {
    return &fire->buckets.items[(uint64_t)(key * 0x9E3779B1U) * fire->buckets.count >> 32];
}

static void link_patch(tw__fire* fire, tw__patch* patch) {
    tw__patch** bucket = bucket_of(fire, patch->key);
    patch->next_in_bucket = *bucket;
    *bucket = patch;
}

static bool make_room(tw__memory* memory, tw__fire* fire) {
    if (!TW__RESERVE(memory, &fire->patches, fire->patches.count + 1)) {
        return false;
    }
    if (2 * fire->patches.count < fire->buckets.count) {
        return true;
    }
    const uint32_t count = 4 * fire->patches.count + 128;
    if (!TW__RESERVE(memory, &fire->buckets, count)) {
        return false;
    }
    fire->buckets.count = count;
    memset(fire->buckets.items, 0, count * sizeof *fire->buckets.items);
    for (uint32_t i = 0; i < fire->patches.count; i++) {
        link_patch(fire, fire->patches.items[i]);
    }
    return true;
}

tw__patch* tw__patch_find(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    const tw__fire* fire = world->fire;
    if (fire->patches.count == 0 || !tw__tiles_contain(&fire->scars[0], tile_x, tile_z)) {
        return NULL;
    }
    const uint32_t key = tw__tile_key(layer, tile_x, tile_z);
    tw__patch* patch = *bucket_of(fire, key);
    while (patch && patch->key != key) {
        patch = patch->next_in_bucket;
    }
    return patch;
}

bool tw__patch_copy(tw_world* world, tw__patch* patch) {
    tw__patch_data* data = tw__shared_write(tw__memory_of(world), patch->data);
    if (!data) {
        tw__defer_work(world);
        return false;
    }
    patch->data = data;
    return true;
}

bool tw__patch_own_rays(tw_world* world, tw__patch* patch, uint32_t count) {
    const tw__shared_header* header = patch->rays ? tw__shared_header_of(patch->rays) : NULL;
    if (header && header->references == 1 && header->size / sizeof(tw__ray) >= count) {
        return true;
    }
    const uint32_t kept = patch->ray_count + patch->leaving;
    const uint64_t capacity = tw__maxu(count, kept) + (uint64_t)count / 4 + 16;
    tw__ray* rays = tw__shared_create(tw__memory_of(world), capacity * sizeof *rays);
    if (!rays) {
        tw__defer_work(world);
        return false;
    }
    if (patch->rays) {
        memcpy(rays, patch->rays, kept * sizeof *rays);
    }
    tw__shared_release(tw__memory_of(world), patch->rays);
    patch->rays = rays;
    return true;
}

tw__patch* tw__patch_add(tw_world* world, uint32_t key) {
    tw__memory* memory = tw__memory_of(world);
    tw__fire* fire = world->fire;
    tw__patch* patch = make_room(memory, fire) ? tw__allocate(memory, sizeof *patch) : NULL;
    if (!patch) {
        return NULL;
    }
    const tw__tile_place tile = tw__tile_of_key(key);
    *patch = (tw__patch){
        .due = tw__now(world) + TW__FAR_AHEAD,
        .key = key,
        .layer = tile.layer,
        .x = tile.x,
        .z = tile.z,
        .head_pace = TW__LONGEST_WAIT,
        .last_freedom = 1,
        .last_shape = tw__ellipse_in((tw__vec2){0, 0}),
    };
    fire->patches.items[fire->patches.count++] = patch;
    link_patch(fire, patch);
    return patch;
}

static void fill_from_scar(tw__patch* patch, const tw__scar* scar) {
    tw__patch_data* data = patch->data;
    tw__scar_unpack(scar, &data->sheet);
    for (uint32_t cell = 0; scar && cell < TW__TILE_CELLS; cell++) {
        data->changed[cell] = scar->changed;
    }
    for (uint32_t row = 0; row < TW__TILE; row++) {
        data->row_due[row] = patch->due;
    }
}

tw__patch* tw__patch_wake(tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    const tw__tiles* scars = &world->fire->scars[layer];
    tw__patch* patch = tw__patch_find(world, layer, tile_x, tile_z);
    if (patch || !tw__tiles_contain(scars, tile_x, tile_z)) {
        return patch && tw__patch_own(world, patch) ? patch : NULL;
    }
    tw__patch_data* data = tw__shared_create(tw__memory_of(world), sizeof *data);
    patch = data ? tw__patch_add(world, tw__tile_key(layer, tile_x, tile_z)) : NULL;
    if (!patch) {
        tw__shared_release(tw__memory_of(world), data);
        tw__defer_work(world);
        return NULL;
    }
    patch->data = data;
    fill_from_scar(patch, tw__tiles_read(scars, tile_x, tile_z));
    tw__weather_init(world, patch);
    return patch;
}

tw__place tw__place_wake(tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    if (!tw__cell_exists(world, x, z)) {
        return (tw__place){0};
    }
    return (tw__place){tw__patch_wake(world, layer, x / TW__TILE, z / TW__TILE), tw__cell_in_tile(x, z)};
}

void tw__patch_drop(tw_world* world, uint32_t index) {
    tw__memory* memory = tw__memory_of(world);
    tw__fire* fire = world->fire;
    tw__patch* patch = fire->patches.items[index];
    tw__patch** link = bucket_of(fire, patch->key);
    while (*link != patch) {
        link = &(*link)->next_in_bucket;
    }
    *link = patch->next_in_bucket;
    fire->patches.items[index] = fire->patches.items[--fire->patches.count];
    tw__shared_release(memory, patch->data);
    tw__shared_release(memory, patch->rays);
    tw__free(memory, patch, sizeof *patch);
}

static uint32_t last_change(const tw_world* world, const tw__patch_data* data) {
    const uint32_t now = (uint32_t)(world->step + 1);
    uint32_t least_age = UINT32_MAX;
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        least_age = tw__minu(least_age, data->changed[cell] ? now - data->changed[cell] : UINT32_MAX);
    }
    return least_age == UINT32_MAX ? 0 : now - least_age;
}

bool tw__patch_rest(tw_world* world, uint32_t index) {
    const tw__patch* patch = world->fire->patches.items[index];
    tw__tiles* scars = &world->fire->scars[patch->layer];
    if (!tw__store_scar(world, scars, patch->key, &patch->data->sheet, last_change(world, patch->data))) {
        tw__defer_work(world);
        return false;
    }
    tw__patch_drop(world, index);
    return true;
}
