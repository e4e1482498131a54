/* The list of flames, and finding them by id, by pattern and by place. */
#include "pattern/state.h"

static tw__pattern* pattern_of(const tw_world* world, const tw__flame* flame) {
    return tw__pool_get(&world->patterns->pool, flame->shown.pattern);
}

/* Enters the flame at a place of the list in the index, and in its pattern's chain. */
static void link_flame(tw_world* world, uint32_t place) {
    tw__patterns* patterns = world->patterns;
    tw__flame* flame = &patterns->flames.items[place];
    const tw_flame* shown = &flame->shown;
    tw__pattern* pattern = pattern_of(world, flame);
    tw__pages_touch(&patterns->flame_pages, place);
    tw__index_put(tw__memory_of(world), &patterns->flame_index, place, shown->position[0], shown->position[2],
                  shown->radius, shown->radius, 0);
    if (pattern) {
        flame->earlier = pattern->newest_flame;
        pattern->newest_flame = place + 1;
    }
}

static void compact(tw_world* world) {
    tw__patterns* patterns = world->patterns;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < patterns->flames.count; i++) {
        const tw__flame* flame = &patterns->flames.items[i];
        tw__pattern* pattern = pattern_of(world, flame);
        if (pattern) {
            pattern->newest_flame = 0;
        }
        if (i >= patterns->burning) {
            tw__index_remove(&patterns->flame_index, i);
        }
        if (!flame->is_out) {
            patterns->flames.items[kept++] = *flame;
        }
    }
    patterns->flames.count = kept;
    patterns->oldest = 0;
    for (uint32_t i = 0; i < kept; i++) {
        link_flame(world, i);
    }
}

/* Compacting only once half are out keeps the cost of a flame constant. */
static void compact_if_sparse(tw_world* world) {
    if (world->patterns->flames.count > 2 * world->patterns->burning) {
        compact(world);
    }
}

bool tw__flames_reserve(tw_world* world, uint32_t extra) {
    tw__patterns* patterns = world->patterns;
    return TW__RESERVE(tw__memory_of(world), &patterns->flames, patterns->flames.count + extra) &&
           tw__index_reserve(tw__memory_of(world), &patterns->flame_index, patterns->flames.count + extra);
}

tw__flame* tw__flames_append(tw_world* world, const tw__flame* flame) {
    tw__patterns* patterns = world->patterns;
    const uint32_t place = patterns->flames.count++;
    patterns->flames.items[place] = *flame;
    patterns->burning++;
    link_flame(world, place);
    return &patterns->flames.items[place];
}

void tw__flame_put_out(tw_world* world, tw__flame* flame) {
    tw__pattern* pattern = pattern_of(world, flame);
    if (!flame->is_out) {
        tw__flame_touch(world, flame);
        flame->is_out = 1;
        world->patterns->burning--;
        if (pattern) {
            pattern->info.burning--;
        }
    }
}

void tw__flames_remove_pattern(tw_world* world, const tw__pattern* pattern) {
    tw__flame* flames = world->patterns->flames.items;
    for (uint32_t link = pattern->newest_flame; link != 0; link = flames[link - 1].earlier) {
        tw__flame_put_out(world, &flames[link - 1]);
    }
}

void tw__flames_trim(tw_world* world) {
    tw__patterns* patterns = world->patterns;
    while (patterns->burning > patterns->settings.max_flames) {
        tw__flame_put_out(world, &patterns->flames.items[patterns->oldest++]);
    }
    compact_if_sparse(world);
}

tw__flame* tw__flame_find(const tw_world* world, tw_id id) {
    tw__flame* flames = world->patterns->flames.items;
    const uint32_t count = world->patterns->flames.count;
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const bool is_later = id > flames[middle].shown.id;
        low = is_later ? middle + 1 : low;
        high = is_later ? high : middle;
    }
    return low < count && flames[low].shown.id == id && !flames[low].is_out ? &flames[low] : NULL;
}

typedef struct dousing {
    tw_world* world;
    const tw__splash* splash;
} dousing;

static bool douse(void* user, uint32_t place) {
    const dousing* job = user;
    tw_world* world = job->world;
    tw__flame* flame = &world->patterns->flames.items[place];
    const double* position = flame->shown.position;
    if (flame->shown.layer == job->splash->shape.layer &&
        tw__splash_reaches_cell(world, job->splash, tw__cell_of(world, 0, position[0]),
                                tw__cell_of(world, 1, position[2]), 0)) {
        tw__flame_put_out(world, flame);
    }
    return false;
}

void tw__flames_douse(tw_world* world, const tw__splash* splash, float wet_time) {
    double least[2];
    double most[2];
    (void)wet_time;
    tw__bounds_of_cells(world, tw__shape_cells(world, &splash->shape), least, most);
    tw__index_search(&world->patterns->flame_index, least, most, TW__ANY_TAGS, douse, &(dousing){world, splash});
}

bool tw__has_pattern_flames(const tw_world* world) {
    return world->patterns->burning > 0;
}

bool tw__flames_visit(const tw_world* world, tw__flame_fn* visit, void* user) {
    const tw__patterns* patterns = world->patterns;
    for (uint32_t i = patterns->oldest; i < patterns->flames.count; i++) {
        if (!patterns->flames.items[i].is_out && visit(user, &patterns->flames.items[i].shown)) {
            return true;
        }
    }
    return false;
}

typedef struct flame_search {
    const tw_world* world;
    uint32_t layer;
    const double* point;
    double radius;
    const tw_flame* newest;
} flame_search;

static bool sees_point(const flame_search* job, const tw_flame* flame) {
    const double* point = job->point;
    const double from[3] = {
        point[0], (double)tw__surface_at(job->world, job->layer, point[0], point[1]) + TW__SPLASH_HEIGHT, point[1]};
    const double to[3] = {flame->position[0], flame->position[1] + TW__SPLASH_HEIGHT, flame->position[2]};
    return tw__splash_sees(job->world, from, to, tw__fire_mask(job->world), 0, 0);
}

static bool keep_newest(void* user, uint32_t place) {
    flame_search* job = user;
    const tw__flame* flame = &job->world->patterns->flames.items[place];
    const tw_flame* shown = &flame->shown;
    const double x = shown->position[0] - job->point[0];
    const double z = shown->position[2] - job->point[1];
    const double reach = job->radius + (double)shown->radius;
    if (!flame->is_out && shown->layer == job->layer && x * x + z * z <= reach * reach &&
        (!job->newest || shown->id > job->newest->id) && sees_point(job, shown)) {
        job->newest = shown;
    }
    return false;
}

const tw_flame* tw__flame_near(const tw_world* world, uint32_t layer, const double point[2], double radius) {
    flame_search job = {world, layer, point, radius, NULL};
    tw__index_search(&world->patterns->flame_index, (double[]){point[0] - radius, point[1] - radius},
                     (double[]){point[0] + radius, point[1] + radius}, TW__ANY_TAGS, keep_newest, &job);
    return job.newest;
}

static void transfer_flame(tw__archive* archive, void* item) {
    tw__flame* flame = item;
    tw_flame* shown = &flame->shown;
    tw_id* const integers[] = {&shown->id,   &shown->pattern, &shown->burnable,
                               &shown->fire, &shown->owner,   &flame->ends_at};
    for (uint32_t i = 0; i < TW__COUNT(integers); i++) {
        tw__archive_u64(archive, integers[i]);
    }
    tw__archive_doubles(archive, shown->position, 3, 1e9);
    tw__archive_doubles(archive, &shown->born_at, 1, 1e20);
    tw__archive_floats(archive, &shown->lifetime, 1, 1e5F);
    tw__archive_floats(archive, &shown->radius, 1, 10);
    tw__archive_u32(archive, &shown->kind);
    tw__archive_u32(archive, &shown->layer);
    tw__archive_u32(archive, &flame->lights_fuel);
    tw__archive_require(archive,
                        fabs(shown->position[0]) <= TW__REACH && fabs(shown->position[2]) <= TW__REACH &&
                            shown->radius >= 0 && shown->kind <= TW_FLAME_OBJECT && shown->layer < TW_MAX_LAYERS,
                        "a flame is out of range");
}

static void save_burning(tw__archive* archive) {
    const tw__patterns* patterns = archive->world->patterns;
    tw__archive_count(archive, patterns->burning, INT32_MAX, 1);
    for (uint32_t i = patterns->oldest; i < patterns->flames.count; i++) {
        if (!patterns->flames.items[i].is_out) {
            transfer_flame(archive, &patterns->flames.items[i]);
        }
    }
}

static void link_loaded(tw__archive* archive) {
    tw__patterns* patterns = archive->world->patterns;
    patterns->burning = patterns->flames.count;
    if (!tw__archive_require(archive, patterns->burning <= patterns->settings.max_flames,
                             "there are too many flames") ||
        !tw__archive_allocated(archive, tw__flames_reserve(archive->world, 0))) {
        return;
    }
    for (uint32_t i = 0; i < patterns->flames.count; i++) {
        const tw_id next =
            i + 1 < patterns->flames.count ? patterns->flames.items[i + 1].shown.id - 1 : patterns->last_flame;
        tw__archive_require(archive, patterns->flames.items[i].shown.id <= next, "the flames are out of order");
        link_flame(archive->world, i);
    }
}

void tw__archive_flames(tw__archive* archive) {
    tw__patterns* patterns = archive->world->patterns;
    tw__archive_def(archive, &tw__flame_settings_table, &patterns->settings);
    tw__archive_u64(archive, &patterns->last_flame);
    if (tw__archive_is_checkpoint(archive)) {
        TW__ARCHIVE_PAGED(archive, &patterns->flames, &patterns->flame_pages, NULL);
        tw__archive_u32(archive, &patterns->burning);
        tw__archive_u32(archive, &patterns->oldest);
        tw__archive_index(archive, &patterns->flame_index);
    } else if (tw__archive_loads(archive)) {
        TW__ARCHIVE_ARRAY(archive, &patterns->flames, transfer_flame);
        link_loaded(archive);
    } else {
        save_burning(archive);
    }
}
