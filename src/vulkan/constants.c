/* A flock's definition and rules as the constants of a step. */
#include "vulkan/gpu.h"

#define FAR_HOME 1000.0 /* m along an axis */

#define COPY(field) .field = def->field
#define COPY_RULE(field) .field = rules->field

_Static_assert(GPU_KIND_BIRD == TW_FLOCK_BIRD && GPU_KIND_HERD == TW_FLOCK_HERD &&
                   GPU_MEDIUM_WATER == TW_MEDIUM_WATER && GPU_ROUTE_ONCE == TW_ROUTE_ONCE &&
                   GPU_ROUTE_BACK_AND_FORTH == TW_ROUTE_BACK_AND_FORTH && GPU_INFLUENCE_THREAT == TW_INFLUENCE_THREAT &&
                   GPU_INFLUENCE_PREY == TW_INFLUENCE_PREY && GPU_UNDER_WAY == TW_MEMBER_UNDER_WAY &&
                   GPU_RETURNING == TW_MEMBER_RETURNING && GPU_ASSIGNED == TW_MEMBER_ASSIGNED,
               "the kernels must know the public enums");

static gpu_step copy_definition(const tw_flock_def* def, const tw_flock_rules* rules) {
    return (gpu_step){
        COPY(kind),
        COPY(max_candidates),
        COPY(home_radius),
        COPY(speed),
        COPY(speed_variation),
        COPY(neighbor_radius),
        COPY(separation_weight),
        COPY(alignment_weight),
        COPY(cohesion_weight),
        COPY(home_weight),
        COPY(route_weight),
        COPY(wander_weight),
        COPY(vortex_radius),
        COPY(vortex_height),
        COPY(vortex_thickness),
        COPY(vortex_flare),
        COPY(vortex_weight),
        COPY(avoid_look_ahead),
        COPY(avoid_clearance),
        COPY(avoid_speed),
        COPY(avoid_turn_rate),
        COPY(avoid_smoke),
        COPY(fear_contagion),
        COPY(fear_speed),
        COPY(fear_turn_rate),
        COPY(fear_cohesion),
        COPY(fear_flee),
        COPY(fear_hazard),
        COPY(fear_hazard_height),
        COPY(hunt_weight),
        COPY(hunt_range),
        COPY(graze_speed),
        COPY(beat_length),
        COPY(max_bank),
        COPY(height),
        COPY(step_height),
        COPY_RULE(turn_rate),
        COPY_RULE(fear_rise),
        COPY_RULE(speed_rise),
        COPY_RULE(bank_rise),
        COPY_RULE(fear_decay),
        COPY_RULE(pitch_sine),
        COPY_RULE(pitch_cosine),
        COPY_RULE(view_cosine),
        COPY_RULE(steepest),
        COPY_RULE(short_move),
        COPY_RULE(medium),
        COPY_RULE(minds_water),
        COPY_RULE(has_banks),
        .water = rules->water_level,
        .has_view = rules->view_cosine > -1,
        .packing_scale = (1 << BOIDS_ROW_BITS) / def->neighbor_radius,
        .wander_scale = BOIDS_EDDY_STEPS / def->wander_size,
        .vortex_sense = def->vortex_direction == TW_VORTEX_CLOCKWISE ? -1.0F : 1.0F,
        .lowest_altitude = def->altitude[0],
        .highest_altitude = def->altitude[1],
    };
}

static void describe_ground(const tw_gpu* gpu, const gpu_flock* flock, gpu_step* step) {
    const gpu_ground_plan* plan = &flock->ground.plan;
    step->origin_height = (float)flock->next_origin[1];
    step->flat_ground = (float)((double)flock->ground.lowest - flock->next_origin[1]);
    step->cell_size = (float)gpu->world_def.cell_size;
    step->terrain_columns = plan->terrain.count[0];
    step->terrain_rows = plan->terrain.count[1];
    step->cell_rows = plan->cells.count[1];
    step->layer_count = plan->layer_count;
    step->solid_layers = plan->solid_layers;
    for (uint32_t i = 1; flock->def.kind == TW_FLOCK_HERD && i < plan->layer_count; i++) {
        step->layer = plan->layers[i] <= flock->def.layer ? i : step->layer;
    }
    memcpy(step->elevations, flock->ground.elevations, sizeof step->elevations);
}

/* The host never learns where the members are, so the origin follows a home that is taken far away. */
static void follow_home(gpu_flock* flock) {
    const tw_flock_def* def = &flock->def;
    for (int axis = 0; axis < 3; axis++) {
        const double goal = round(gpu_clamp(def->home[axis], def->bounds[axis], def->bounds[3 + axis]));
        const bool follows = def->home[axis] != flock->home[axis] && fabs(goal - flock->origin[axis]) > FAR_HOME;
        flock->next_origin[axis] = follows ? goal : flock->origin[axis];
    }
}

void tw__gpu_describe_flock(const tw_gpu* gpu, gpu_flock* flock) {
    gpu_step* step = &flock->step;
    tw_flock_rules rules = {.medium = 0};
    follow_home(flock);
    tw_flock_get_rules(gpu->world, flock->id, flock->next_origin, &rules, sizeof rules);
    *step = copy_definition(&flock->def, &rules);
    step->count = flock->count;
    step->cell_count = flock->cell_count;
    step->seconds = (float)(1.0 / gpu->world_def.step_rate);
    for (int axis = 0; axis < 3; axis++) {
        step->shift[axis] = (float)(flock->origin[axis] - flock->next_origin[axis]);
        step->home[axis] = (float)(flock->def.home[axis] - flock->next_origin[axis]);
        step->least[axis] = rules.bounds[axis];
        step->most[axis] = rules.bounds[3 + axis];
        step->vortex_axis[axis] = rules.vortex_axis[axis];
        step->vortex_side[axis] = rules.vortex_side[axis];
    }
    describe_ground(gpu, flock, step);
}

static gpu_word phase_of(double turns) {
    return (gpu_word)(uint64_t)((turns - floor(turns)) * 4294967296.0);
}

static void describe_window(const gpu_window* window, const double origin[3], gpu_floats4 frame) {
    for (int k = 0; window->count[0] > 0 && k < 2; k++) {
        frame[k] = (float)(window->corner[k] - origin[2 * k]);
        frame[2 + k] = (float)(1 / window->spacing[k]);
    }
}

void tw__gpu_describe_moment(const tw_gpu* gpu, gpu_flock* flock, uint64_t step) {
    static const double drifts[] = {BOIDS_WANDER_RATES};
    const double time = (double)step / gpu->world_def.step_rate;
    gpu_step* constants = &flock->step;
    for (uint32_t k = 0; k < 9; k++) {
        constants->wander_phases[k < 6 ? k / 2 : k - 6][k < 6 ? k % 2 : 2] =
            phase_of(time * drifts[k]) + k * BOIDS_TRAIT_HEIGHT;
    }
    constants->graze_phase = phase_of(time / BOIDS_GRAZE_PERIOD);
    constants->seed = (gpu_word)(step + gpu->world_def.seed * BOIDS_TRAIT_HEIGHT);
    constants->has_hazard = flock->danger.hazard.count[0] > 0;
    const bool has_shores = flock->def.kind == TW_FLOCK_HERD && constants->water > constants->flat_ground;
    const bool has_barriers = flock->ground.has_barriers || has_shores || constants->has_banks || constants->layer > 0;
    constants->cell_columns = has_barriers ? flock->ground.plan.cells.count[0] : 0;
    constants->smoke_columns = flock->danger.smoke.count[0];
    constants->smoke_rows = flock->danger.smoke.count[1];
    describe_window(&flock->danger.smoke, flock->next_origin, constants->smoke_frame);
    describe_window(&flock->ground.plan.terrain, flock->next_origin, constants->terrain_frame);
    describe_window(&flock->ground.plan.cells, flock->next_origin, constants->cell_frame);
    describe_window(&flock->danger.hazard, flock->next_origin, constants->hazard_frame);
}
