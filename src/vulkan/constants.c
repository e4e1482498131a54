/* A flock's definition as the constants of a step. It follows src/flock/flock.c and habitat.c. */
#include "vulkan/gpu.h"

#define BANK_TIME 0.25F  /* s */
#define GRAZE_PERIOD 9.0 /* s */
#define GOLDEN_TURN 0x9E3779B9U
#define FAR_HOME 1000.0 /* m along an axis */

#define COPY(field) .field = def->field

static float rise_per_step(const tw_gpu* gpu, float seconds) {
    return seconds > 0 ? (float)(1 - exp(-1.0 / gpu->world_def.step_rate / (double)seconds)) : 1;
}

static gpu_step copy_definition(const tw_flock_def* def) {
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
    };
}

static float turn_rate_of(const tw_flock_def* def) {
    const float ring = fmaxf(def->vortex_radius * fmaxf(1 - fabsf(def->vortex_flare), 0.3F), 1e-3F);
    const bool circles = def->vortex_radius > 0 && def->vortex_weight > 0;
    return circles ? fminf(fmaxf(2.5F * def->speed / ring, def->turn_rate), 1000) : def->turn_rate;
}

static void derive_rules(const tw_gpu* gpu, const tw_flock_def* def, gpu_step* step) {
    const double pitch = def->kind == TW_FLOCK_HERD ? 0 : (double)def->max_pitch;
    step->seconds = (float)(1.0 / gpu->world_def.step_rate);
    step->turn_rate = turn_rate_of(def);
    step->packing_scale = 8192 / def->neighbor_radius;
    step->wander_scale = 2048 / def->wander_size;
    step->view_cosine = (float)cos((double)def->field_of_view / 2);
    step->has_view = step->view_cosine > -1;
    step->pitch_sine = (float)sin(pitch);
    step->pitch_cosine = (float)cos(pitch);
    step->steepest = (float)tan(fmin((double)def->max_slope, GPU_PI / 2 - 1e-6));
    step->fear_rise = rise_per_step(gpu, def->fear_reaction_time);
    step->speed_rise = rise_per_step(gpu, def->acceleration_time);
    step->bank_rise = rise_per_step(gpu, BANK_TIME);
    step->fear_decay = fminf(1 - rise_per_step(gpu, def->fear_fade_time), 0.9999998F);
    step->lowest_altitude = def->altitude[0];
    step->highest_altitude = def->altitude[1];
}

/* Without a direction it becomes the world's axis of the number `fallback`. */
static void normalize(const float vector[3], int fallback, gpu_floats4 out) {
    const double length = hypot(hypot((double)vector[0], (double)vector[1]), (double)vector[2]);
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = length > 1e-10 ? (float)((double)vector[axis] / length) : (float)(axis == fallback);
    }
}

static void describe_vortex(const tw_flock_def* def, gpu_step* step) {
    normalize(def->vortex_axis, 1, step->vortex_axis);
    normalize((float[]){step->vortex_axis[1], -step->vortex_axis[0], 0}, 0, step->vortex_side);
    step->vortex_sense = def->vortex_direction == TW_VORTEX_CLOCKWISE ? -1.0F : 1.0F;
}

/* Errs toward `side`, 1 or -1, so that rounding cannot put a member beyond a bound. */
static float rounded_toward(double offset, float side) {
    const float rounded = (float)offset;
    return ((double)rounded - offset) * (double)side < 0 ? nextafterf(rounded, side * INFINITY) : rounded;
}

static void cut_bounds(const tw_gpu* gpu, const gpu_flock* flock, const tw_ground_def* ground, double bounds[6]) {
    const uint32_t kind = flock->def.kind;
    const tw_world_def* world = &gpu->world_def;
    const bool has_ground = world->size[0] > 0;
    const bool is_flat = flock->ground.plan.terrain.count[0] == 0;
    if (ground->has_water && (kind == TW_FLOCK_FISH || kind == TW_FLOCK_BIRD)) {
        bounds[kind == TW_FLOCK_FISH ? 4 : 1] = gpu_clamp((double)ground->water_level, bounds[1], bounds[4]);
    }
    if (kind == TW_FLOCK_HERD && is_flat) {
        bounds[1] = bounds[4] = (double)flock->ground.lowest;
    } else if (has_ground && is_flat) {
        bounds[1] = fmax(bounds[1], (double)flock->ground.lowest);
    }
    for (int k = 0; has_ground && kind == TW_FLOCK_HERD && k < 2; k++) {
        const double least = gpu_clamp(world->origin[k], bounds[2 * k], bounds[2 * k + 3]);
        bounds[2 * k + 3] = gpu_clamp(world->origin[k] + world->size[k], least, bounds[2 * k + 3]);
        bounds[2 * k] = least;
    }
}

static void describe_habitat(const tw_gpu* gpu, const gpu_flock* flock, gpu_step* step) {
    const double* origin = flock->next_origin;
    tw_ground_def ground = {.has_water = 0};
    double bounds[6];
    tw_ground_get_def(gpu->world, &ground, sizeof ground);
    memcpy(bounds, flock->def.bounds, sizeof bounds);
    cut_bounds(gpu, flock, &ground, bounds);
    for (int axis = 0; axis < 3; axis++) {
        step->least[axis] = rounded_toward(bounds[axis] - origin[axis], 1);
        step->most[axis] = fmaxf(rounded_toward(bounds[3 + axis] - origin[axis], -1), step->least[axis]);
    }
    step->water = ground.has_water ? (float)((double)ground.water_level - origin[1]) : -1e30F;
    step->origin_height = (float)origin[1];
    step->flat_ground = (float)((double)flock->ground.lowest - origin[1]);
    step->cell_size = (float)gpu->world_def.cell_size;
    step->terrain_columns = flock->ground.plan.terrain.count[0];
    step->terrain_rows = flock->ground.plan.terrain.count[1];
    step->cell_rows = flock->ground.plan.cells.count[1];
    step->layer_count = flock->ground.plan.layer_count;
    memcpy(step->elevations, flock->ground.elevations, sizeof step->elevations);
}

/* The host never learns where the members are, so the origin follows a home that is taken far away. */
static void follow_home(gpu_flock* flock, gpu_step* step) {
    const tw_flock_def* def = &flock->def;
    for (int axis = 0; axis < 3; axis++) {
        const double goal = round(gpu_clamp(def->home[axis], def->bounds[axis], def->bounds[3 + axis]));
        const bool follows = def->home[axis] != flock->home[axis] && fabs(goal - flock->origin[axis]) > FAR_HOME;
        flock->next_origin[axis] = follows ? goal : flock->origin[axis];
        step->shift[axis] = (float)(flock->origin[axis] - flock->next_origin[axis]);
        step->home[axis] = (float)(def->home[axis] - flock->next_origin[axis]);
    }
}

void tw__gpu_describe_flock(const tw_gpu* gpu, gpu_flock* flock) {
    gpu_step* step = &flock->step;
    *step = copy_definition(&flock->def);
    step->count = flock->count;
    step->cell_count = flock->cell_count;
    follow_home(flock, step);
    derive_rules(gpu, &flock->def, step);
    describe_vortex(&flock->def, step);
    describe_habitat(gpu, flock, step);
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
    /* Two for the eddies along each axis, and then one for each axis of a member's jitter. */
    static const double drifts[] = {0.11, -0.071, 0.093, -0.127, 0.059, -0.083, 0.23, 0.31, 0.19};
    const double time = (double)step / gpu->world_def.step_rate;
    gpu_step* constants = &flock->step;
    for (uint32_t k = 0; k < 9; k++) {
        constants->wander_phases[k < 6 ? k / 2 : k - 6][k < 6 ? k % 2 : 2] =
            phase_of(time * drifts[k]) + k * GOLDEN_TURN;
    }
    constants->graze_phase = phase_of(time / GRAZE_PERIOD);
    constants->seed = (gpu_word)(step + gpu->world_def.seed * GOLDEN_TURN);
    constants->has_hazard = flock->danger.hazard.count[0] > 0;
    constants->cell_columns = flock->ground.has_barriers ? flock->ground.plan.cells.count[0] : 0;
    constants->smoke_columns = flock->danger.smoke.count[0];
    constants->smoke_rows = flock->danger.smoke.count[1];
    describe_window(&flock->danger.smoke, flock->next_origin, constants->smoke_frame);
    describe_window(&flock->ground.plan.terrain, flock->next_origin, constants->terrain_frame);
    describe_window(&flock->ground.plan.cells, flock->next_origin, constants->cell_frame);
    describe_window(&flock->danger.hazard, flock->next_origin, constants->hazard_frame);
}
