/* What reaches burnables at one stroke: splashes of fire and of water, the flames of patterns, and blasts. */
#include "burnable/state.h"
#include "space/ground/terrain.h"

/* Cells beyond its footprint that a solid can block. Water that flows around it wets only those. */
#define BLOCKED_MARGIN 0.75F

/* Whether it stands on a layer, or reaches up through it. */
static bool is_on_layer(const tw_world* world, const tw_burnable_def* def, uint32_t layer) {
    const float elevation = tw__elevation(world, layer);
    return layer == def->layer ||
           (elevation > tw__elevation(world, def->layer) && elevation < tw__burnable_span_of(world, def).top);
}

static bool reaches_footprint(const tw_world* world, const tw__splash* splash, const tw_burnable_def* def,
                              tw_id solid) {
    const tw__footprint footprint = tw__footprint_of(world, def);
    const float margin =
        solid != 0 && splash->kind == TW__SPLASH_FLOWS ? BLOCKED_MARGIN * (float)world->def.cell_size : 0;
    const tw__cell_rect cells =
        tw__common_cells(tw__footprint_cells(world, &footprint, margin), tw__shape_cells(world, &splash->shape));
    for (int32_t z = cells.z0; z < cells.z1; z++) {
        for (int32_t x = cells.x0; x < cells.x1; x++) {
            if (tw__footprint_gap_to_cell(world, &footprint, x, z) <= margin &&
                tw__splash_reaches_cell(world, splash, x, z, solid)) {
                return true;
            }
        }
    }
    return false;
}

/* A splash that ends on its solid or its collider has reached it. */
static bool is_reached(const tw_world* world, const tw__splash* splash, uint32_t index) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    if (!is_on_layer(world, &burnable->def, splash->shape.layer)) {
        return false;
    }
    const tw_id own = burnable->solid != 0 ? tw__pool_id(&world->burnables->pool, index) : 0;
    if (reaches_footprint(world, splash, &burnable->def, own)) {
        return true;
    }
    const tw_id collider = tw__burnable_collider(world, &burnable->def);
    return collider != 0 && reaches_footprint(world, splash, &burnable->def, collider);
}

typedef struct splash_job {
    const tw__splash* splash;
    tw_id fire;
    float amount; /* heat, seconds of wetness, or the radius of a blast */
} splash_job;

static void visit_shape(tw_world* world, tw__burnable_fn* visit, splash_job job) {
    if (world->burnables->pool.live_count == 0) {
        return;
    }
    const tw__cell_rect cells = tw__shape_cells(world, &job.splash->shape);
    tw__burnable_area area = {.layers = ~0U};
    tw__bounds_of_cells(world, (tw__cell_rect){cells.x0 - 1, cells.z0 - 1, cells.x1 + 1, cells.z1 + 1}, area.least,
                        area.most);
    tw__burnables_visit(world, &area, visit, &job);
}

static bool is_idle(const tw_world* world, uint32_t index) {
    return tw__burnable_state(world, tw__burnable_at(world, index)) == TW_BURNABLE_STATE_IDLE;
}

static void light(tw_world* world, uint32_t index, void* user) {
    const splash_job* job = user;
    if (is_idle(world, index) && is_reached(world, job->splash, index)) {
        tw__burnable_light(world, index, job->fire, job->amount);
    }
}

void tw__burnables_light(tw_world* world, const tw__splash* splash, tw_id fire, float heat) {
    visit_shape(world, light, (splash_job){splash, fire, heat});
}

static void douse(tw_world* world, uint32_t index, void* user) {
    const splash_job* job = user;
    if (is_reached(world, job->splash, index)) {
        tw__burnable_wet(world, index, (double)job->amount);
    }
}

void tw__burnables_douse(tw_world* world, const tw__splash* splash, float wet_time) {
    visit_shape(world, douse, (splash_job){splash, 0, wet_time});
}

/* ---- Blasts */

/* Whether a blast sees a burnable's axis at some height above the terrain. */
static bool sees_axis(const tw_world* world, const tw__splash* blast, uint32_t index, float height) {
    const tw_burnable_def* def = &tw__burnable_at(world, index)->def;
    const tw_id id = tw__pool_id(&world->burnables->pool, index);
    double target[3];
    tw__burnable_axis(world, def, tw__burnable_span_of(world, def), height, target);
    if (tw__splash_sees(world, blast->source, target, blast->mask, blast->ignored, id)) {
        return true;
    }
    const tw_id collider = tw__burnable_collider(world, def);
    return collider != 0 && tw__splash_sees(world, blast->source, target, blast->mask, blast->ignored, collider);
}

/* It catches if the blast sees the nearest, the highest or the middle part of it that is within the radius. */
static void light_by_height(tw_world* world, uint32_t index, void* user) {
    const splash_job* job = user;
    const tw__splash* blast = job->splash;
    if (!is_idle(world, index)) {
        return;
    }
    const tw_burnable_def* def = &tw__burnable_at(world, index)->def;
    const tw__footprint footprint = tw__footprint_of(world, def);
    const tw__burnable_span span = tw__burnable_span_of(world, def);
    const float gap = tw__maxf(tw__footprint_gap(&footprint, blast->source[0], blast->source[2]), 0);
    const float level = (float)blast->source[1] - tw__height_at(world, def->point[0], def->point[1]);
    const float rise = sqrtf(tw__maxf(job->amount * job->amount - gap * gap, 0));
    const float lowest = tw__maxf(level - rise, span.base);
    const float highest = tw__minf(level + rise, span.top);
    if (gap <= job->amount && lowest <= highest &&
        (sees_axis(world, blast, index, level) || sees_axis(world, blast, index, highest) ||
         sees_axis(world, blast, index, (lowest + highest) / 2))) {
        tw__burnable_light(world, index, job->fire, 0);
    }
}

static tw__splash blast_on_layer(const tw_world* world, const tw_burnable_def* def, uint32_t layer, float radius) {
    const tw__burnable_span span = tw__burnable_span_of(world, def);
    double source[3];
    tw__burnable_axis(world, def, span, (span.base + span.top) / 2, source);
    tw_shape circle;
    tw_shape_circle(&circle, sizeof circle, def->point[0], def->point[1], (double)radius);
    circle.layer = layer;
    return tw__splash_from(world, &circle, source, tw__fire_mask(world), tw__burnable_collider(world, def));
}

void tw__burnable_blast(tw_world* world, uint32_t index, tw_id fire) {
    const tw_burnable_def* def = &tw__burnable_at(world, index)->def;
    const tw__burnable_span span = tw__burnable_span_of(world, def);
    for (uint32_t layers = tw__layers(world); layers != 0; layers &= layers - 1) {
        const uint32_t layer = tw__lowest_bit(layers);
        const float elevation = tw__elevation(world, layer);
        const float gap = tw__maxf(tw__maxf(elevation - span.top, span.base - elevation), 0);
        if (gap >= def->blast_radius) {
            continue;
        }
        const tw__splash blast =
            blast_on_layer(world, def, layer, sqrtf(def->blast_radius * def->blast_radius - gap * gap));
        if (tw__has_cells(tw__shape_cells(world, &blast.shape)) &&
            tw__fire_light_splash(world, fire, blast, 0, true) == TW_ERROR_MEMORY) {
            tw__defer_work(world);
        }
    }
    const tw__splash blast = blast_on_layer(world, def, def->layer, def->blast_radius);
    visit_shape(world, light_by_height, (splash_job){&blast, fire, def->blast_radius});
}

/* ---- The flames of patterns */

typedef struct flame_search {
    const double* point;
    uint32_t layer;
    float gap; /* m, of the nearest so far */
    uint32_t nearest;
} flame_search;

static bool sees_flame(const tw_world* world, const tw_burnable_def* def, const flame_search* job) {
    const float height = tw__elevation(world, job->layer) + (float)TW__SPLASH_HEIGHT;
    const double flame[3] = {job->point[0], (double)(tw__height_at(world, job->point[0], job->point[1]) + height),
                             job->point[1]};
    double axis[3];
    tw__burnable_axis(world, def, tw__burnable_span_of(world, def), height, axis);
    return tw__splash_sees(world, axis, flame, tw__fire_mask(world), 0, 0);
}

static void keep_nearest(tw_world* world, uint32_t index, void* user) {
    flame_search* job = user;
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const tw__footprint footprint = tw__footprint_of(world, &burnable->def);
    const float gap = tw__footprint_gap(&footprint, job->point[0], job->point[1]);
    const bool is_nearer = gap < job->gap || (gap == job->gap && index < job->nearest);
    if (is_nearer && burnable->state != TW_BURNABLE_STATE_EXPLODED && is_on_layer(world, &burnable->def, job->layer) &&
        sees_flame(world, &burnable->def, job)) {
        job->gap = gap;
        job->nearest = index;
    }
}

tw_id tw__burnable_under_flame(tw_world* world, uint32_t layer, const double point[2], float radius) {
    const tw__burnable_area area = {{point[0] - (double)radius, point[1] - (double)radius},
                                    {point[0] + (double)radius, point[1] + (double)radius},
                                    ~0U};
    flame_search job = {point, layer, radius, UINT32_MAX};
    tw__burnables_search(world, &area, keep_nearest, &job);
    return job.nearest == UINT32_MAX ? 0 : tw__pool_id(&world->burnables->pool, job.nearest);
}
