#include "picking.h"

#include <stdlib.h>
#include <string.h>

static const float longest_ray = 60000; /* m */
static const float slack = 0.025f;      /* radians by which a click may miss */
static const float body_radius = 1;     /* m, likewise */

static const char* const movable_tables[] = {"threat", "attractor", "obstacle"};

static float elevation_of(const tw_world* world, uint32_t layer) {
    id_list floors = {0};
    list_objects(world, "floor", &floors);
    float elevation = 0;
    for (uint32_t index = 0; index < floors.count; index++) {
        tw_floor_def def;
        tw_object_get_def(world, "floor", floors.items[index], &def, sizeof def);
        elevation = def.layer == layer ? def.elevation : elevation;
    }
    free(floors.items);
    return elevation;
}

bool pick_ground(const tw_world* world, const camera* lens, vec3s ray, uint32_t layer, double* out_point) {
    /* A floor follows the terrain, so lowering the ray is the same as raising the ground. A mask of 0 passes walls. */
    const double elevation = (double)elevation_of(world, layer);
    camera lowered = *lens;
    lowered.eye[1] -= elevation;
    double end[3];
    camera_point(&lowered, ray, longest_ray, end);
    tw_ray_hit hit;
    uint32_t column = 0;
    uint32_t row = 0;
    if (tw_ray_cast(world, lowered.eye, end, 0, &hit, sizeof hit) != TW_OK || hit.kind == TW_HIT_NONE ||
        tw_cell_from_point(world, hit.position[0], hit.position[2], &column, &row) != TW_OK) {
        return false;
    }
    memcpy(out_point, hit.position, sizeof hit.position);
    out_point[1] += elevation;
    return true;
}

typedef struct search {
    const camera* lens;
    vec3s ray;
    handle best;
    float best_miss; /* as a share of what is allowed */
} search;

static void consider(search* hunt, handle candidate, float height, float radius) {
    const vec3s offset = along(relative_to(hunt->lens->eye, candidate.position), xyz(0, 1, 0), height);
    const float depth = glms_vec3_dot(offset, hunt->ray);
    const float miss = glms_vec3_norm(along(offset, hunt->ray, -depth)) / (radius + slack * fabsf(depth));
    if (depth > 0 && miss < hunt->best_miss) {
        hunt->best = candidate;
        hunt->best_miss = miss;
    }
}

static void search_table(search* hunt, const tw_world* world, const char* table, float height, float radius) {
    id_list ids = {0};
    list_objects(world, table, &ids);
    for (uint32_t index = 0; index < ids.count; index++) {
        handle candidate = {.table = table, .id = ids.items[index]};
        memcpy(candidate.position, param_of(world, table, candidate.id, "position").numbers, sizeof candidate.position);
        consider(hunt, candidate, height, radius);
    }
    free(ids.items);
}

static void search_hunters(search* hunt, const tw_world* world) {
    id_list flocks = {0};
    list_objects(world, "flock", &flocks);
    for (uint32_t index = 0; index < flocks.count; index++) {
        handle candidate = {.table = "flock", .id = flocks.items[index]};
        tw_flock_info info;
        if (tw_flock_get_info(world, candidate.id, &info, sizeof info) == TW_OK && info.member_count == 1) {
            memcpy(candidate.position, info.box, sizeof candidate.position);
            consider(hunt, candidate, 0, 2 * body_radius);
        }
    }
    free(flocks.items);
}

handle pick_handle(const tw_world* world, const camera* lens, vec3s ray, bool any_kind) {
    search hunt = {.lens = lens, .ray = ray, .best_miss = 1};
    search_table(&hunt, world, "agent", body_radius, body_radius);
    for (size_t index = 0; any_kind && index < COUNT_OF(movable_tables); index++) {
        search_table(&hunt, world, movable_tables[index], 0, 2 * body_radius);
    }
    if (any_kind) {
        search_hunters(&hunt, world);
    }
    return hunt.best;
}

static tw_result move_hunter(tw_world* world, tw_id flock, const double* position, vec3s moved) {
    tw_flock_member member;
    uint32_t count = 0;
    if (tw_flock_read_members(world, flock, NULL, 0, 1, &member, sizeof member, &count) != TW_OK || count != 1) {
        return TW_OK;
    }
    const vec3s here = xyz(0, 0, 0);
    const vec3s heading = along(vector_of(member.heading), moved, 1);
    const tw_result result = tw_flock_add_members(world, flock, position, here.raw, heading.raw, 0, 1, NULL);
    return result < 0 ? result : tw_flock_remove_members(world, flock, &member.id, 1);
}

static tw_result move_agent(tw_world* world, tw_id agent, const double* position, vec3s moved) {
    const float before = (float)param_of(world, "agent", agent, "heading").numbers[0];
    const vec3s facing = along(xyz(sinf(before), 0, cosf(before)), moved, 2);
    return tw_agent_teleport(world, agent, position, atan2f(facing.x, facing.z));
}

static tw_result move_namesakes(tw_world* world, const handle* held, const double* position) {
    tw_param_value value = {.count = 3};
    memcpy(value.numbers, position, sizeof held->position);
    const tw_param_value name = param_of(world, held->table, held->id, "name");
    for (size_t index = 0; name.text[0] != '\0' && index < COUNT_OF(movable_tables); index++) {
        tw_id namesake = 0;
        if (tw_object_find(world, movable_tables[index], name.text, &namesake) == TW_OK) {
            tw_object_set_param(world, movable_tables[index], namesake, "position", &value);
        }
    }
    return tw_object_set_param(world, held->table, held->id, "position", &value);
}

tw_result move_handle(tw_world* world, handle* held, const double* position) {
    const vec3s moved = relative_to(held->position, position);
    memcpy(held->position, position, sizeof held->position);
    if (strcmp(held->table, "agent") == 0) {
        return move_agent(world, held->id, position, moved);
    }
    if (strcmp(held->table, "flock") == 0) {
        return move_hunter(world, held->id, position, moved);
    }
    return move_namesakes(world, held, position);
}
