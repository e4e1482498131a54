/* What reaches burnables from outside: splashes of fire and of water, and the flames of patterns. */
#include "burnable/state.h"
#include "field/grid/barrier.h"
#include "space/ground/shape.h"

typedef struct splash {
    const tw_shape* shape;
    const tw__splash* reach;
    tw_id fire;
    float amount; /* heat, or seconds of wetness */
} splash;

static void visit_shape(tw_world* world, tw__burnable_fn* visit, splash* job) {
    if (world->burnables->pool.live_count == 0) {
        return;
    }
    const tw__cell_rect cells = tw__shape_cells(world, job->shape);
    tw__burnable_area area = {.layers = 1U << job->shape->layer};
    tw__bounds_of_cells(world, cells, area.least, area.most);
    tw__burnables_visit(world, &area, visit, job);
}

static void light(tw_world* world, uint32_t index, void* user) {
    const splash* job = user;
    const tw__burnable* burnable = tw__burnable_at(world, index);
    if (tw__burnable_state(world, burnable) == TW_BURNABLE_STATE_IDLE &&
        tw__footprint_touches(world, &burnable->def, job->reach)) {
        tw__burnable_light(world, index, job->fire, job->amount);
    }
}

void tw__burnables_light(tw_world* world, const tw__splash* reach, tw_id fire, float heat) {
    splash job = {&reach->shape, reach, fire, heat};
    visit_shape(world, light, &job);
}

static void douse(tw_world* world, uint32_t index, void* user) {
    const splash* job = user;
    if (tw__footprint_touches(world, &tw__burnable_at(world, index)->def, job->reach)) {
        tw__burnable_wet(world, index, (double)job->amount);
    }
}

void tw__burnables_douse(tw_world* world, const tw__splash* reach, float wet_time) {
    splash job = {&reach->shape, reach, 0, wet_time};
    visit_shape(world, douse, &job);
}

typedef struct touch {
    const double* point;
    float gap;
    uint32_t nearest;
} touch;

static void measure(tw_world* world, uint32_t index, void* user) {
    touch* job = user;
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const tw__footprint footprint = tw__footprint_of(world, &burnable->def);
    const float gap = tw__footprint_gap(&footprint, job->point[0], job->point[1]);
    if (gap <= job->gap && burnable->state != TW_BURNABLE_STATE_EXPLODED &&
        !tw__wall_between_points(world, burnable->def.layer, job->point, burnable->def.point)) {
        *job = (touch){job->point, gap, index};
    }
}

tw_id tw__burnables_touch(tw_world* world, tw_id fire, uint32_t layer, const double point[2], float radius) {
    const tw__burnable_area area = {{point[0] - (double)radius, point[1] - (double)radius},
                                    {point[0] + (double)radius, point[1] + (double)radius},
                                    1U << layer};
    touch job = {point, radius, UINT32_MAX};
    tw__burnables_visit(world, &area, measure, &job);
    if (job.nearest == UINT32_MAX) {
        return 0;
    }
    tw__burnable_light(world, job.nearest, fire, 0);
    return tw__pool_id(&world->burnables->pool, job.nearest);
}
