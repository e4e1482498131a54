#include "flocking.h"

tw_flock_def flock_of(uint32_t kind, uint32_t count) {
    tw_flock_def def;
    assert_ok(tw_flock_def_preset(&def, sizeof def, kind));
    def.count = count;
    return def;
}

tw_flock_def aimless(uint32_t count) {
    tw_flock_def def = flock_of(TW_FLOCK_FREE, count);
    def.separation_weight = def.alignment_weight = def.cohesion_weight = def.home_weight = 0;
    def.speed_variation = 0;
    return def;
}

void spawn_in_box(tw_flock_def* def, const double box[6]) {
    def->spawn_shape = TW_SPAWN_BOX;
    memcpy(def->spawn_box, box, sizeof def->spawn_box);
}

tw_id add_flock(tw_world* world, const tw_flock_def* def) {
    tw_id id = 0;
    assert_ok(tw_flock_create(world, def, &id));
    return id;
}

tw_id add_member(tw_world* world, tw_id flock, const float position[3], const float heading[3]) {
    tw_id id = 0;
    assert_ok(tw_flock_add_members(world, flock, NULL, position, heading, 0, 1, &id));
    return id;
}

tw_id add_threat(tw_world* world, double x, double y, double z, float radius) {
    tw_threat_def def;
    tw_id id = 0;
    assert_ok(tw_threat_def_init(&def, sizeof def));
    memcpy(def.position, (double[]){x, y, z}, sizeof def.position);
    def.radius = radius;
    assert_ok(tw_threat_create(world, &def, &id));
    return id;
}

tw_id add_sphere(tw_world* world, double x, double y, double z, float radius) {
    tw_obstacle_def def;
    tw_id id = 0;
    assert_ok(tw_obstacle_def_init(&def, sizeof def));
    memcpy(def.position, (double[]){x, y, z}, sizeof def.position);
    def.radius = radius;
    assert_ok(tw_obstacle_create(world, &def, &id));
    return id;
}

tw_flock_info info_of(const tw_world* world, tw_id flock) {
    tw_flock_info info;
    assert_ok(tw_flock_get_info(world, flock, &info, sizeof info));
    return info;
}

tw_flock_member member_of(const tw_world* world, tw_id flock, tw_id id) {
    tw_flock_member member;
    assert_ok(tw_flock_get_member(world, flock, id, NULL, &member, sizeof member));
    return member;
}

static int compare_ids(const void* first, const void* second) {
    const tw_id one = ((const tw_flock_member*)first)->id;
    const tw_id other = ((const tw_flock_member*)second)->id;
    return (one > other) - (one < other);
}

school read_school(const tw_world* world, tw_id flock, int slot) {
    enum { MOST = 20000 };
    static tw_flock_member slots[4][MOST];
    school all = {slots[slot], 0};
    assert_ok(tw_flock_read_members(world, flock, NULL, 0, MOST, all.members, sizeof *all.members, &all.count));
    qsort(all.members, all.count, sizeof *all.members, compare_ids);
    return all;
}

void shape_terrain(tw_world* world, float (*height)(float x, float z)) {
    tw_world_def def;
    assert_ok(tw_world_get_def(world, &def, sizeof def));
    const uint32_t side = (uint32_t)def.size[0] + 1;
    float* heights = malloc(sizeof(float) * side * side);
    for (uint32_t z = 0; z < side; z++) {
        for (uint32_t x = 0; x < side; x++) {
            heights[z * side + x] = height((float)x, (float)z);
        }
    }
    assert_ok(tw_terrain_set(world, side, side, heights, 0));
    free(heights);
}

void flood(tw_world* world, float level) {
    tw_ground_def def;
    assert_ok(tw_ground_get_def(world, &def, sizeof def));
    def.has_water = 1;
    def.water_level = level;
    assert_ok(tw_ground_set_def(world, &def));
}

tw_id add_material(tw_world* world, bool is_water, float wall_height) {
    tw_material_def def;
    tw_id id = 0;
    assert_ok(tw_material_def_init(&def, sizeof def));
    def.flammable = 0;
    def.is_water = is_water;
    def.blocks = wall_height > 0;
    def.height = wall_height;
    assert_ok(tw_material_create(world, &def, &id));
    return id;
}

void paint_on(tw_world* world, uint32_t layer, tw_id material, const double rect[4]) {
    tw_shape shape;
    assert_ok(tw_shape_rect(&shape, sizeof shape, rect[0], rect[1], rect[2], rect[3]));
    shape.layer = layer;
    assert_ok(tw_ground_paint(world, &shape, material));
}

void paint_rect(tw_world* world, tw_id material, double from_x, double from_z, double to_x, double to_z) {
    paint_on(world, 0, material, (double[]){from_x, from_z, to_x, to_z});
}

void add_floor(tw_world* world, uint32_t layer, float elevation) {
    tw_floor_def def;
    assert_ok(tw_floor_def_init(&def, sizeof def));
    def.layer = layer;
    def.elevation = elevation;
    assert_ok(tw_floor_create(world, &def, NULL));
}

tw_id add_box(tw_world* world, const double center[3], const float half_size[3]) {
    tw_obstacle_def def;
    tw_id id = 0;
    assert_ok(tw_obstacle_def_init(&def, sizeof def));
    def.kind = TW_OBSTACLE_BOX;
    memcpy(def.position, center, sizeof def.position);
    memcpy(def.half_size, half_size, sizeof def.half_size);
    assert_ok(tw_obstacle_create(world, &def, &id));
    return id;
}

void assert_within(school all, const double box[6]) {
    for (uint32_t i = 0; i < all.count * 3; i++) {
        const float value = all.members[i / 3].position[i % 3];
        if (value < box[i % 3] - 1e-5 || value > box[3 + i % 3] + 1e-5) {
            const float* at = all.members[i / 3].position;
            fail_msg("member %u is at %g, %g, %g", (unsigned)all.members[i / 3].id, at[0], at[1], at[2]);
        }
    }
}

double distance_between(const float one[3], const float other[3]) {
    return length_of((float[]){one[0] - other[0], one[1] - other[1], one[2] - other[2]});
}

double length_of(const float vector[3]) {
    return sqrt((double)vector[0] * vector[0] + (double)vector[1] * vector[1] + (double)vector[2] * vector[2]);
}

void center_of(school all, float center[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double sum = 0;
        for (uint32_t i = 0; i < all.count; i++) {
            sum += all.members[i].position[axis];
        }
        center[axis] = (float)(sum / all.count);
    }
}

double polarization_of(school all) {
    float mean[3] = {0, 0, 0};
    for (uint32_t i = 0; i < all.count * 3; i++) {
        mean[i % 3] += all.members[i / 3].heading[i % 3] / (float)all.count;
    }
    return length_of(mean);
}

double milling_of(school all) {
    float center[3];
    float mean[3] = {0, 0, 0};
    center_of(all, center);
    for (const tw_flock_member* one = all.members; one < all.members + all.count; one++) {
        const double weight = 1 / (distance_between(one->position, center) * all.count);
        for (int axis = 0; axis < 3; axis++) {
            const int a = (axis + 1) % 3;
            const int b = (axis + 2) % 3;
            mean[axis] += weight * ((one->position[a] - center[a]) * one->heading[b] -
                                    (one->position[b] - center[b]) * one->heading[a]);
        }
    }
    return length_of(mean);
}

double spread_of(school all) {
    float center[3];
    center_of(all, center);
    double sum = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        sum += distance_between(all.members[i].position, center);
    }
    return sum / all.count;
}

void assert_is_vortex(school all, const tw_flock_def* def) {
    const float* axis = def->vortex_axis;
    double spin = 0;
    double radius = 0;
    double height_squared = 0;
    double radius_squared = 0;
    float lopsided[3] = {0, 0, 0};
    for (const tw_flock_member* one = all.members; one < all.members + all.count; one++) {
        float out[3];
        double height = 0;
        for (int k = 0; k < 3; k++) {
            height += (one->position[k] - def->home[k]) * axis[k];
        }
        for (int k = 0; k < 3; k++) {
            out[k] = one->position[k] - def->home[k] - height * axis[k];
        }
        const double distance = length_of(out);
        for (int k = 0; k < 3; k++) {
            const double around = axis[(k + 1) % 3] * out[(k + 2) % 3] - axis[(k + 2) % 3] * out[(k + 1) % 3];
            spin += around * one->heading[k] / distance / all.count;
            lopsided[k] += out[k] / distance / all.count;
        }
        assert_true(distance > def->vortex_radius / 2);
        radius += distance / all.count;
        radius_squared += distance * distance / all.count;
        height_squared += height * height / all.count;
    }
    assert_near(spin, def->vortex_direction == TW_VORTEX_CLOCKWISE ? -1 : 1, 0.05);
    assert_near(radius / def->vortex_radius, 1, 0.06);
    assert_near(sqrt(12 * height_squared) / def->vortex_height, 1, 0.1);
    assert_near(sqrt(12 * (radius_squared - radius * radius)), def->vortex_thickness, 0.8);
    assert_near(length_of(lopsided), 0, 0.2);
}
