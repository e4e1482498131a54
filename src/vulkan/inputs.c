/* Gathers what acts on a flock into one array of vectors: influences, obstacles and the points of routes. What does not
 * fit is still counted. The flock exists and the arguments are ours, so no call to the world can fail. */
#include "vulkan/gpu.h"

enum { PAGE = 128, ID_PAGE = 2048 };

static void add(gpu_flock* flock, const float vector[3], float fourth) {
    if (flock->input_count < flock->input_room) {
        memcpy(flock->inputs[flock->input_count], vector, 3 * sizeof(float));
        flock->inputs[flock->input_count][3] = fourth;
    }
    flock->input_count++;
}

static void add_point(gpu_flock* flock, const double point[3], float fourth) {
    const double* origin = flock->next_origin;
    add(flock, (float[]){(float)(point[0] - origin[0]), (float)(point[1] - origin[1]), (float)(point[2] - origin[2])},
        fourth);
}

static void gather_influences(const tw_gpu* gpu, gpu_flock* flock) {
    tw_flock_influence page[PAGE];
    for (uint32_t first = 0, count = PAGE; count == PAGE; first += PAGE) {
        count = 0;
        tw_flock_read_influences(gpu->world, flock->id, flock->next_origin, first, PAGE, page, sizeof *page, &count);
        for (const tw_flock_influence* one = page; one < page + count; one++) {
            add(flock, one->position, one->radius);
            add(flock, (float[]){one->inner_radius, one->strength, (float)one->kind}, 0);
        }
    }
    flock->step.influence_count = flock->input_count / GPU_INFLUENCE_SIZE;
}

static float length_of(const float vector[3]) {
    return sqrtf(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

static void axes_of(const float rotation[4], float axes[3][3]) {
    const float x = rotation[0];
    const float y = rotation[1];
    const float z = rotation[2];
    const float w = rotation[3];
    const float scale = 2 / (x * x + y * y + z * z + w * w);
    const float turned[3][3] = {{1 - scale * (y * y + z * z), scale * (x * y + z * w), scale * (x * z - y * w)},
                                {scale * (x * y - z * w), 1 - scale * (x * x + z * z), scale * (y * z + x * w)},
                                {scale * (x * z + y * w), scale * (y * z - x * w), 1 - scale * (x * x + y * y)}};
    memcpy(axes, turned, sizeof turned);
}

/* Turns the axes so that the first runs along a capsule, by the shortest way from +x to its end or its other end. */
static void align_with_capsule(const float end[3], float length, float axes[3][3]) {
    const float side = end[0] < 0 ? -1 / length : 1 / length;
    float within[3][3];
    float outer[3][3];
    axes_of((float[]){0, -end[2] * side, end[1] * side, 1 + end[0] * side}, within);
    memcpy(outer, axes, sizeof outer);
    for (int k = 0; k < 3; k++) {
        for (int axis = 0; axis < 3; axis++) {
            axes[k][axis] =
                within[k][0] * outer[0][axis] + within[k][1] * outer[1][axis] + within[k][2] * outer[2][axis];
        }
    }
}

static bool reaches_bounds(const tw_flock_def* def, const double point[3], double reach) {
    const double fastest = fmax((double)def->speed, (double)def->graze_speed) * 2 * fmax((double)def->fear_speed, 1);
    const double look = fastest * (double)def->avoid_speed * fmax((double)def->avoid_look_ahead, 2);
    for (int axis = 0; axis < 3; axis += 2) {
        const double gap = fmax(def->bounds[axis] - point[axis], point[axis] - def->bounds[3 + axis]);
        if (gap > reach + look + (double)def->avoid_clearance) {
            return false;
        }
    }
    return true;
}

/* Every kind is a box that is grown by a radius. */
static void add_obstacle(gpu_flock* flock, const tw_obstacle_def* obstacle) {
    const float rounding = obstacle->kind == TW_OBSTACLE_BOX ? 0 : obstacle->radius;
    const float core = obstacle->kind == TW_OBSTACLE_SPHERE ? 0 : length_of(obstacle->half_size);
    const float reach = core + rounding + length_of(obstacle->velocity) * flock->def.avoid_look_ahead;
    if (!(obstacle->mask & flock->def.mask) || !reaches_bounds(&flock->def, obstacle->position, (double)reach)) {
        return;
    }
    float axes[3][3];
    axes_of(obstacle->rotation, axes);
    if (obstacle->kind == TW_OBSTACLE_CAPSULE && core > 1e-6F) {
        align_with_capsule(obstacle->half_size, core, axes);
    }
    const float segment[3] = {core, 0, 0};
    add_point(flock, obstacle->position, reach);
    for (int k = 0; k < 3; k++) {
        add(flock, axes[k], obstacle->kind == TW_OBSTACLE_BOX ? obstacle->half_size[k] : segment[k]);
    }
    add(flock, obstacle->velocity, rounding);
}

static void gather_obstacles(const tw_gpu* gpu, gpu_flock* flock) {
    tw_id page[ID_PAGE];
    flock->step.first_obstacle = flock->input_count;
    for (uint32_t first = 0, count = ID_PAGE; count == ID_PAGE; first += ID_PAGE) {
        count = 0;
        tw_object_list(gpu->world, "obstacle", first, ID_PAGE, page, &count);
        for (uint32_t i = 0; i < count; i++) {
            tw_obstacle_def obstacle;
            if (tw_obstacle_get_def(gpu->world, page[i], &obstacle, sizeof obstacle) == TW_OK) {
                add_obstacle(flock, &obstacle);
            }
        }
    }
    flock->step.obstacle_count = (flock->input_count - flock->step.first_obstacle) / GPU_OBSTACLE_SIZE;
}

/* Returns its share, which is 0 without points. */
static double gather_route(const tw_gpu* gpu, gpu_flock* flock, tw_id id, gpu_route* route) {
    tw_route_def def;
    if (id == 0 || tw_route_get_def(gpu->world, id, &def, sizeof def) != TW_OK) {
        return 0;
    }
    double page[PAGE][3];
    *route = (gpu_route){.first_point = flock->input_count, .mode = def.mode, .radius = def.radius};
    for (uint32_t count = PAGE; count == PAGE; route->point_count += count) {
        count = 0;
        tw_route_read_points(gpu->world, id, route->point_count, PAGE, page[0], &count);
        for (uint32_t i = 0; i < count; i++) {
            add_point(flock, page[i], 0);
        }
    }
    return route->point_count > 0 ? (double)def.share : 0;
}

static void gather_routes(const tw_gpu* gpu, gpu_flock* flock) {
    gpu_step* step = &flock->step;
    tw_id ids[GPU_ROUTES] = {0};
    double ends[GPU_ROUTES] = {0};
    tw_flock_list_routes(gpu->world, flock->id, 0, TW_MAX_FLOCK_ROUTES, ids + 1, &step->route_count);
    for (uint32_t number = 1; number < GPU_ROUTES; number++) {
        gpu_route* route = &step->routes[number];
        const gpu_route_mark* before = &flock->routes[number];
        ends[number] = ends[number - 1] + gather_route(gpu, flock, ids[number], route);
        route->restarts = before->id != ids[number] || before->point_count != route->point_count;
        flock->next_routes[number] = (gpu_route_mark){ids[number], route->point_count};
    }
    for (uint32_t number = 1; number < GPU_ROUTES; number++) {
        if (ends[number] > ends[number - 1]) {
            step->routes[number].has_share = 1;
            step->routes[number].last_draw = (gpu_word)(ceil(ends[number] / ends[GPU_ROUTES - 1] * 4294967296.0) - 1);
        }
    }
}

void tw__gpu_gather_inputs(const tw_gpu* gpu, gpu_flock* flock) {
    flock->input_count = 0;
    gather_influences(gpu, flock);
    gather_obstacles(gpu, flock);
    gather_routes(gpu, flock);
}
