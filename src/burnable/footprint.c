/* Measuring a burnable: its footprint, the heights that it spans, and its collider. */
#include "burnable/state.h"
#include "space/ground/paint.h"
#include "space/ground/terrain.h"

#define HEADROOM 0.02F      /* m that a ray's start keeps from a floor or a ceiling */
#define COLLIDER_SLACK 1.0F /* m by which a collider may be wider than the footprint */

float tw__burnable_reach(const tw_burnable_def* def) {
    return tw__burnable_is_box(def) ? tw__length3((tw__vec3){def->half_size[0], 0, def->half_size[1]}) : def->radius;
}

tw__footprint tw__footprint_of(const tw_world* world, const tw_burnable_def* def) {
    const bool is_turned = tw__burnable_is_box(def) && def->rotation != 0;
    return (tw__footprint){
        .def = def,
        .cell = {tw__cell_of(world, 0, def->point[0]), tw__cell_of(world, 1, def->point[1])},
        .reach = tw__burnable_reach(def),
        .cosine = is_turned ? (float)tw__cos((double)def->rotation) : 1,
        .sine = is_turned ? (float)tw__sin((double)def->rotation) : 0,
    };
}

tw__cell_rect tw__footprint_cells(const tw_world* world, const tw__footprint* footprint, float margin) {
    const double reach = (double)(footprint->reach + margin);
    const double* center = footprint->def->point;
    return (tw__cell_rect){
        tw__maxi(tw__cell_of(world, 0, center[0] - reach), 0),
        tw__maxi(tw__cell_of(world, 1, center[1] - reach), 0),
        tw__mini(tw__cell_of(world, 0, center[0] + reach) + 1, world->columns),
        tw__mini(tw__cell_of(world, 1, center[1] + reach) + 1, world->rows),
    };
}

/* Even a flat one has flames as high as a splash. */
tw__burnable_span tw__burnable_span_of(const tw_world* world, const tw_burnable_def* def) {
    const float base = tw__elevation(world, def->layer);
    tw__burnable_span span = {base, base + tw__maxf(def->height, (float)TW__SPLASH_HEIGHT)};
    for (uint32_t layers = tw__solid_layers(world); layers != 0; layers &= layers - 1) {
        const uint32_t layer = tw__lowest_bit(layers);
        const float ceiling = tw__elevation(world, layer) - HEADROOM;
        if (ceiling > base && ceiling < span.top &&
            tw__has_floor(world, layer, tw__cell_of(world, 0, def->point[0]), tw__cell_of(world, 1, def->point[1]))) {
            span.top = ceiling;
        }
    }
    return span;
}

void tw__burnable_axis(const tw_world* world, const tw_burnable_def* def, tw__burnable_span span, float height,
                       double out_position[3]) {
    const float within = tw__minf(tw__maxf(height, span.base + (float)TW__SPLASH_HEIGHT), span.top);
    out_position[0] = def->point[0];
    out_position[1] = (double)tw__height_at(world, def->point[0], def->point[1]) + (double)within;
    out_position[2] = def->point[1];
}

typedef struct collider_search {
    double position[3];
    float widest; /* m, half of its size along x or z */
    tw_id found;
} collider_search;

static bool keep_collider(void* user, const tw__solid* solid) {
    collider_search* job = user;
    tw__vec3 normal;
    if (solid->kind == TW_HIT_OBSTACLE && tw__maxf(solid->extent[0], solid->extent[2]) <= job->widest &&
        (job->found == 0 || solid->owner < job->found) && tw__solid_distance(solid, job->position, &normal) <= 0) {
        job->found = solid->owner;
    }
    return false;
}

tw_id tw__burnable_collider(const tw_world* world, const tw_burnable_def* def) {
    if (!tw__has_solids(world)) {
        return 0;
    }
    const double base = (double)tw__surface_at(world, def->layer, def->point[0], def->point[1]);
    const double height = base + tw__min((double)def->height / 2, TW__SPLASH_HEIGHT);
    collider_search job = {{def->point[0], height, def->point[1]}, tw__burnable_reach(def) + COLLIDER_SLACK, 0};
    tw__solids_search(world, def->point, def->point, tw__fire_mask(world), keep_collider, &job);
    return job.found;
}
