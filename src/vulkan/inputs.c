/* Gathers what acts on a flock into one array of vectors: influences, solids and the points of routes. What does not
 * fit is still counted. The flock exists and the arguments are ours, so no call to the world can fail. */
#include "vulkan/gpu.h"

enum { PAGE = 128 };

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

_Static_assert(sizeof(tw_flock_solid) == GPU_SOLID_SIZE * sizeof(gpu_floats4), "solids are read in place");

static void gather_solids(const tw_gpu* gpu, gpu_flock* flock) {
    const uint32_t first = flock->input_count;
    uint32_t count = 0;
    tw_flock_read_solids(gpu->world, flock->id, flock->next_origin, 0, 0, NULL, sizeof(tw_flock_solid), &count);
    flock->step.first_solid = first;
    flock->step.solid_count = count;
    flock->input_count += count * GPU_SOLID_SIZE;
    if (count == 0 || flock->input_count > flock->input_room) {
        return;
    }
    tw_flock_read_solids(gpu->world, flock->id, flock->next_origin, 0, count, (void*)flock->inputs[first],
                         sizeof(tw_flock_solid), &count);
    for (uint32_t i = first; i < flock->input_count; i += GPU_SOLID_SIZE) {
        tw_flock_solid solid;
        memcpy(&solid, flock->inputs[i], sizeof solid);
        const float speed = hypotf(hypotf(solid.velocity[0], solid.velocity[1]), solid.velocity[2]);
        const float core = hypotf(hypotf(solid.half_x, solid.half_y), solid.half_z);
        flock->inputs[i][3] = core + solid.rounding + speed * flock->def.avoid_look_ahead;
        flock->inputs[i + GPU_SOLID_SIZE - 1][3] = solid.is_cylinder ? -1 : solid.rounding;
    }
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
    gather_solids(gpu, flock);
    gather_routes(gpu, flock);
}
