/* The table of patterns, and the life and the step of their system. */
#include "pattern/system.h"

#include "base/math/random.h"
#include "base/params/output.h"
#include "pattern/state.h"

#define DEGREE (TW__PI / 180)
#define HALF_TURN 3.1416 /* a little over pi, so that a float of it is in range */

enum { BURST_SECONDS = 10 };

static const tw__row rows[] = {
    {TW__NAME_ROW(tw_pattern_def)},
    {TW__ROW("kind", CHOICE, tw_pattern_def, kind, "How it lays out each ring."),
     .choices = "radial, directional, ellipse, spiral, random_walk, noise, custom"},
    {TW__ROW("custom", TEXT, tw_pattern_def, custom, "The name that a custom pattern's function is bound to.")},
    {TW__ROW("point", DOUBLE, tw_pattern_def, point, "The x and z of its center."), .unit = "m", .minimum = -TW__REACH,
     .maximum = TW__REACH},
    {TW__ROW("owner", UINT64, tw_pattern_def, owner, "The owner of the fire that it starts."),
     .flags = TW_PARAM_IS_FIXED},
    {TW__ROW("fire", ID, tw_pattern_def, fire, "A fire to join, with its owner and limits; with none it starts one."),
     .refers = "fire", .flags = TW_PARAM_IS_FIXED},
    {TW__ROW("layer", UINT32, tw_pattern_def, layer, "The floor that it runs on; 0 is the ground."),
     .maximum = TW_MAX_LAYERS - 1, .flags = TW_PARAM_IS_FIXED},
    {TW__ROW("directions", UINT32, tw_pattern_def, directions,
             "Its arms, which count from the heading, from +z toward +x."),
     .minimum = 1, .maximum = TW_MAX_PATTERN_ARMS, .initial = {8}},
    {TW__ROW("heading", FLOAT, tw_pattern_def, heading, "Where its first arm points, from +z toward +x."),
     .unit = "rad", .minimum = -1e6, .maximum = 1e6, .flags = TW_PARAM_IS_ANGLE},
    {TW__ROW("interval", FLOAT, tw_pattern_def, interval, "The time between rings."), .unit = "s", .maximum = 3600,
     .initial = {1.5}},
    {TW__ROW("spacing", FLOAT, tw_pattern_def, spacing, "The distance between rings."), .unit = "m", .minimum = 0.05,
     .maximum = 100, .initial = {1.2}},
    {TW__ROW("radius", FLOAT, tw_pattern_def, radius, "How far out its rings go."), .unit = "m", .minimum = 0.05,
     .maximum = 1000, .initial = {30}},
    {TW__ROW("flame.lifetime", FLOAT, tw_pattern_def, flame_lifetime, "How long each flame burns."), .unit = "s",
     .minimum = 0.01, .maximum = 1e5, .initial = {6}},
    {TW__ROW("flame.radius", FLOAT, tw_pattern_def, flame_radius, "The radius of each flame."), .unit = "m",
     .maximum = 10, .initial = {0.5}},
    {TW__ROW("lights_fuel", BOOL, tw_pattern_def, lights_fuel, "Whether its flames light the cells under them."),
     .initial = {1}},
    {TW__ROW("mask", UINT32, tw_pattern_def, mask, "Walls and solids whose mask shares a bit with this stop it."),
     .initial = {1}},
    {TW__ROW("cliff", FLOAT, tw_pattern_def, cliff, "The rise or drop over run that stops it."), .minimum = 0.01,
     .maximum = 1000, .initial = {1.5}},
    {TW__ROW("weights", FLOAT, tw_pattern_def, weights, "One for each direction; the chance is it over the largest."),
     .maximum = 1e6, .length_offset = offsetof(tw_pattern_def, weight_count)},
    {TW__ROW("aspect", FLOAT, tw_pattern_def, aspect, "An ellipse's breadth over its length along the heading."),
     .minimum = 0.01, .maximum = 1, .initial = {0.5}},
    {TW__ROW("twist", FLOAT, tw_pattern_def, twist, "How far a spiral turns in each ring."), .unit = "rad",
     .minimum = -HALF_TURN, .maximum = HALF_TURN, .initial = {6 * DEGREE}, .flags = TW_PARAM_IS_ANGLE},
    {TW__ROW("wander", FLOAT, tw_pattern_def, wander, "How far a random walk's step may stray from its arm."),
     .unit = "rad", .maximum = HALF_TURN, .initial = {120 * DEGREE}, .flags = TW_PARAM_IS_ANGLE},
    {TW__ROW("noise.size", FLOAT, tw_pattern_def, noise_size, "The width of a patch of noise."), .unit = "m",
     .minimum = 0.1, .maximum = 1000, .initial = {8}},
    {TW__ROW("noise.cover", FLOAT, tw_pattern_def, noise_cover, "About the share of the ground that patches cover."),
     .maximum = 1, .initial = {0.5}},
};

static tw_result check_weights(const tw_world* world, const tw_pattern_def* def) {
    if (def->kind != TW_PATTERN_DIRECTIONAL && def->weight_count == 0) {
        return TW_OK;
    }
    if (def->weight_count != def->directions) {
        return tw__fail(world, TW_ERROR_ARGUMENT,
                        "pattern weights are too %s: %u for %u directions; give one for each, at most %d",
                        def->weight_count < def->directions ? "few" : "many", def->weight_count, def->directions,
                        TW_MAX_PATTERN_WEIGHTS);
    }
    for (uint32_t i = 0; i < def->weight_count; i++) {
        if (def->weights[i] > 0) {
            return TW_OK;
        }
    }
    return tw__fail(world, TW_ERROR_ARGUMENT, "pattern weights are all zero; at least one must be above 0");
}

/* Lit cells stay active for some seconds, so memory follows what it lights in that time. A stored world is not refused.
 */
static tw_result check_area(const tw_world* world, const tw_pattern_def* def) {
    const double interval = tw__max((double)def->interval, (double)world->step_seconds);
    const double flames = def->directions * tw__min(tw__ring_count(def), 1 + BURST_SECONDS / interval);
    const double squared =
        tw__min(flames * (double)(def->flame_radius * def->flame_radius), (double)(def->radius * def->radius));
    const double cells = tw__min(TW__PI * squared * world->cells_per_meter * world->cells_per_meter,
                                 (double)world->columns * world->rows);
    if (def->lights_fuel && cells > TW_MAX_PATTERN_CELLS && !world->is_loading) {
        return tw__fail(
            world, TW_ERROR_LIMIT,
            "the pattern's flames would light %.0f cells within %d s, and the limit is %d; lower flame.radius "
            "or directions, raise interval, or turn lights_fuel off",
            cells, BURST_SECONDS, TW_MAX_PATTERN_CELLS);
    }
    return TW_OK;
}

static tw_result check(const tw_world* world, const void* item) {
    const tw_pattern_def* def = item;
    TW__TRY(tw__require_ground(world));
    if (!tw__cell_exists(world, tw__cell_of(world, 0, def->point[0]), tw__cell_of(world, 1, def->point[1]))) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "pattern point (%g, %g) is off the ground", def->point[0],
                        def->point[1]);
    }
    if (tw__ring_count(def) - 1 >= TW_MAX_PATTERN_RINGS) {
        return tw__fail(world, TW_ERROR_ARGUMENT,
                        "pattern radius is %g m; it must be from 1 to %d times the spacing of %g m",
                        (double)def->radius, TW_MAX_PATTERN_RINGS, (double)def->spacing);
    }
    if ((def->kind == TW_PATTERN_CUSTOM) != (def->custom[0] != 0)) {
        return tw__fail(world, TW_ERROR_ARGUMENT,
                        "pattern custom must name a function if the kind is custom, and only then");
    }
    TW__TRY(check_area(world, def));
    return check_weights(world, def);
}

static tw__pool* pattern_pool(const tw_world* world) {
    return &world->patterns->pool;
}

static tw_result create_pattern(tw_world* world, tw_id id, void* item) {
    tw__pattern* pattern = item;
    TW__TRY(tw__require_layer(world, pattern->def.layer));
    pattern->arms = tw__shared_create(tw__memory_of(world), sizeof *pattern->arms);
    if (!pattern->arms) {
        return tw__out_of_memory(world);
    }
    pattern->seed = tw__random(world->def.seed, world->step, id, TW__PURPOSE('p', 'a', 't', 't'));
    pattern->info.fire = pattern->def.fire;
    TW__TRY(tw__join_or_begin_fire(world, pattern->def.owner, pattern->def.point, &pattern->info.fire));
    tw__fire_keep(world, pattern->info.fire, 0);
    return TW_OK;
}

static tw_result remove_pattern(tw_world* world, tw_id id, void* item) {
    (void)id;
    tw__flames_remove_pattern(world, item);
    return TW_OK;
}

static void release(tw_world* world, void* item) {
    const tw__pattern* pattern = item;
    tw__shared_release(tw__memory_of(world), pattern->arms);
    tw__shared_release(tw__memory_of(world), pattern->trail);
}

const tw__table tw__pattern_table = {
    TW__TABLE("pattern", tw_pattern_def, rows, "A scripted fire that places flames ring by ring."),
    .check = check,
    .pool = pattern_pool,
    .limit = TW_MAX_PATTERNS,
    .create = create_pattern,
    .remove = remove_pattern,
    .release = release,
};

static tw_result stop(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)world;
    (void)out_id;
    ((tw__pattern*)arguments[0].item)->info.is_finished = 1;
    return TW_OK;
}

static const tw__call_type stop_call = {
    .name = "tw_pattern_stop",
    .run = stop,
    .parameters = {TW__ID("pattern", &tw__pattern_table)},
};

tw_result tw_pattern_stop(tw_world* world, tw_id pattern) {
    const tw__value arguments[] = {{.integer = pattern}};
    return tw__call(world, &stop_call, arguments, NULL);
}

static bool has_rings_left(const tw_world* world, const tw__pattern* pattern) {
    return !pattern->info.is_finished && pattern->info.rings < tw__ring_count(&pattern->def) &&
           pattern->info.placed < TW_MAX_FLAMES && tw__fire_status_of(world, pattern->info.fire) == TW__FIRE_SPREADING;
}

static void step_pattern(tw_world* world, uint32_t index) {
    tw__pattern* pattern = tw__pool_at(&world->patterns->pool, index);
    if (has_rings_left(world, pattern)) {
        const uint64_t interval = tw__steps_for(world, (double)pattern->def.interval);
        tw__fire_keep(world, pattern->info.fire, 0);
        if (pattern->info.rings == 0 || world->step - pattern->last_ring_at >= interval) {
            tw__pattern_place_ring(world, index);
        }
    }
    pattern->info.is_finished = !has_rings_left(world, pattern);
    if (pattern->info.is_finished && pattern->info.burning == 0) {
        tw__object_drop(world, &tw__pattern_table, index);
    }
}

void tw__patterns_step(tw_world* world) {
    tw__patterns* patterns = world->patterns;
    if (patterns->flames.count == 0 && patterns->pool.live_count == 0) {
        return;
    }
    tw__flames_step(world);
    TW__POOL_EACH (&patterns->pool, index) {
        step_pattern(world, index);
    }
    tw__flames_trim(world);
}

static tw_result create(tw_world* world) {
    world->patterns = tw__allocate_zeroed(tw__memory_of(world), sizeof *world->patterns);
    if (!world->patterns) {
        return tw__out_of_memory(world);
    }
    tw__pool_init(&world->patterns->pool, tw__pattern_table.name, sizeof(tw__pattern));
    return tw_flame_settings_init(&world->patterns->settings, sizeof world->patterns->settings);
}

static void destroy(tw_world* world) {
    if (world->patterns) {
        tw__objects_free(world, &tw__pattern_table);
        TW__ARRAY_FREE(tw__memory_of(world), &world->patterns->flames);
        tw__pages_free(tw__memory_of(world), &world->patterns->flame_pages);
        tw__index_free(tw__memory_of(world), &world->patterns->flame_index);
        tw__free(tw__memory_of(world), world->patterns, sizeof *world->patterns);
    }
}

static void transfer_arms(tw__archive* archive, void* item) {
    tw__arms* arms = item;
    if (tw__archive_require(archive, tw__shared_size(arms) == sizeof *arms, "a pattern's arms have the wrong size")) {
        tw__archive_floats(archive, arms->tips, TW__COUNT(arms->tips), TW__PATTERN_REACH);
        tw__archive_bytes(archive, arms->has_ended, sizeof arms->has_ended);
        tw__archive_bytes(archive, arms->state, sizeof arms->state);
    }
}

static void transfer_pattern(tw__archive* archive, void* item) {
    tw__pattern* pattern = item;
    void* arms = pattern->arms;
    tw__archive_u64(archive, &pattern->info.fire);
    tw__archive_u32(archive, &pattern->info.rings);
    tw__archive_u32(archive, &pattern->info.placed);
    tw__archive_u32(archive, &pattern->info.burning);
    tw__archive_u32(archive, &pattern->info.is_finished);
    tw__archive_u64(archive, &pattern->seed);
    tw__archive_u64(archive, &pattern->last_ring_at);
    tw__archive_shared(archive, &arms, sizeof *pattern->arms, transfer_arms);
    pattern->arms = arms;
    tw__archive_require(archive, arms != NULL, "a pattern has no arms");
    tw__archive_trail(archive, &pattern->trail);
    if (tw__archive_is_checkpoint(archive)) {
        tw__archive_u32(archive, &pattern->newest_flame);
        tw__archive_bool(archive, &pattern->has_warned);
    }
}

static void transfer_state(tw_world* world, tw__archive* archive) {
    (void)world;
    tw__archive_objects(archive, &tw__pattern_table, transfer_pattern);
    tw__archive_flames(archive);
}

static const tw__table* const tables[] = {&tw__pattern_table, &tw__flame_table, &tw__flame_settings_table, NULL};
static const tw__call_type* const calls[] = {&stop_call, &tw__flame_place_call, &tw__flame_remove_call, NULL};

const tw__system tw__patterns_system = {
    .name = "patterns",
    .tables = tables,
    .calls = calls,
    .create = create,
    .destroy = destroy,
    .splash_doused = tw__flames_douse,
    .transfer_state = transfer_state,
};
