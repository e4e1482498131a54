/* Obstacles: the solids that the game makes. */
#include "space/objects/solid.h"
#include "space/state.h"

typedef struct tw__obstacle {
    tw_obstacle_def def;
    tw_id id;
    uint32_t solid;
    uint32_t padding;
} tw__obstacle;

#define ROW(key, kind, text) TW__ROW(#key, kind, tw_obstacle_def, key, text)

static const tw__row rows[] = {
    {TW__NAME_ROW(tw_obstacle_def)},
    {ROW(kind, CHOICE, "Its shape."), .choices = "sphere, capsule, box"},
    {ROW(position, DOUBLE, "Its center."), .unit = "m", .minimum = -TW__REACH, .maximum = TW__REACH},
    {ROW(half_size, FLOAT, "A box's half extents, or from a capsule's center to the center of one end."), .unit = "m",
     .minimum = -10000, .maximum = 10000, .initial = {0, 0, 0}},
    {ROW(radius, FLOAT, "The radius of a sphere or a capsule."), .unit = "m", .maximum = 10000, .initial = {1}},
    {ROW(rotation, FLOAT, "A quaternion x, y, z, w that turns it."), .minimum = -1e6, .maximum = 1e6,
     .initial = {0, 0, 0, 1}},
    {ROW(velocity, FLOAT, "It moves at this by itself."), .unit = "m/s", .minimum = -1000, .maximum = 1000},
    {ROW(mask, UINT32, "It stops whatever has a mask that shares a bit with this."), .initial = {1}},
};

static tw_result check(const tw_world* world, const void* given) {
    const tw_obstacle_def* def = given;
    const float* turn = def->rotation;
    const float* half = def->half_size;
    if (turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2] + turn[3] * turn[3] < 1e-12F) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "obstacle rotation is all zeros; no rotation is 0, 0, 0, 1");
    }
    if (def->kind == TW_OBSTACLE_BOX && (half[0] < 0 || half[1] < 0 || half[2] < 0)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "obstacle half_size is below 0; a box's must be from 0 to 10000 m");
    }
    return TW_OK;
}

static tw__pool* pool_of(const tw_world* world) {
    return &world->space->obstacles;
}

static void note_motion(tw_world* world, const tw__obstacle* item, bool may_move) {
    const float* velocity = item->def.velocity;
    const bool moves = may_move && (velocity[0] != 0 || velocity[1] != 0 || velocity[2] != 0);
    const uint32_t index = tw__id_index(item->id);
    uint64_t* word = &world->space->moving_obstacles.items[index / 64];
    *word = (*word & ~(1ULL << index % 64)) | (uint64_t)moves << index % 64;
}

static tw_result create(tw_world* world, tw_id id, void* created) {
    tw__obstacle* item = created;
    while (world->space->moving_obstacles.count <= tw__id_index(id) / 64) {
        if (!TW__PUSH(tw__memory_of(world), &world->space->moving_obstacles, 0)) {
            return tw__out_of_memory(world);
        }
    }
    const tw__solid solid = tw__obstacle_solid(&item->def, id);
    item->id = id;
    item->solid = tw__solid_add(world, &solid);
    note_motion(world, item, item->solid != 0);
    return item->solid != 0 ? TW_OK : tw__out_of_memory(world);
}

static void changed(tw_world* world, void* edited) {
    const tw__obstacle* item = edited;
    const tw__solid solid = tw__obstacle_solid(&item->def, item->id);
    note_motion(world, item, true);
    tw__solid_set(world, item->solid, &solid);
}

static tw_result remove_obstacle(tw_world* world, tw_id id, void* item) {
    (void)id;
    note_motion(world, item, false);
    tw__solid_remove(world, ((const tw__obstacle*)item)->solid);
    return TW_OK;
}

typedef struct nearby_search {
    const tw_world* world;
    tw__nearby_search* search;
} nearby_search;

static double offer_solid(void* user, uint32_t item) {
    const nearby_search* job = user;
    const tw__solid* solid = tw__pool_at(&job->world->space->solids, item);
    tw__vec3 normal;
    if (solid->kind == TW_HIT_OBSTACLE) {
        job->search->offer(job->search, solid->owner, tw__solid_distance(solid, job->search->position, &normal));
    }
    return job->search->radius;
}

static void search_nearby(const tw_world* world, tw__nearby_search* search) {
    tw__index_search_nearest(&world->space->solid_index, search->position[0], search->position[2], search->radius,
                             TW__ANY_TAGS, offer_solid, &(nearby_search){world, search});
}

const tw__table tw__obstacle_table = {
    TW__TABLE("obstacle", tw_obstacle_def, rows, "A solid thing that stops fire, gas, sight and bodies."),
    .check = check,
    .pool = pool_of,
    .limit = TW_MAX_OBSTACLES,
    .create = create,
    .changed = changed,
    .remove = remove_obstacle,
    .search_nearby = search_nearby,
};

void tw__obstacles_init(tw_world* world) {
    tw__pool_init_paged(&world->space->obstacles, tw__obstacle_table.name, sizeof(tw__obstacle));
}

void tw__obstacles_step(tw_world* world) {
    for (uint32_t word = 0; word < world->space->moving_obstacles.count; word++) {
        for (uint64_t bits = world->space->moving_obstacles.items[word]; bits != 0; bits &= bits - 1) {
            tw__obstacle* item = tw__pool_write(pool_of(world), word * 64 + tw__lowest_bit(bits));
            for (int axis = 0; axis < 3; axis++) {
                const double moved = item->def.position[axis] + (double)item->def.velocity[axis] / world->def.step_rate;
                item->def.position[axis] = tw__clamp(moved, -TW__REACH, TW__REACH);
            }
            changed(world, item);
        }
    }
}

void tw__archive_obstacles(tw__archive* archive) {
    tw__pool* pool = pool_of(archive->world);
    tw__archive_fixed_size_objects(archive, &tw__obstacle_table, NULL);
    if (!tw__archive_checks(archive)) {
        return;
    }
    TW__POOL_EACH (pool, index) {
        if (tw__archive_ok(archive)) {
            archive->result = create(archive->world, tw__pool_id(pool, index), tw__pool_at(pool, index));
        }
    }
}

tw_result tw_obstacle_def_init(tw_obstacle_def* def, uint32_t size) {
    return tw__def_init(&tw__obstacle_table, def, size);
}

tw_result tw_obstacle_create(tw_world* world, const tw_obstacle_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__obstacle_table, def, out_id);
}

tw_result tw_obstacle_get_def(const tw_world* world, tw_id obstacle, tw_obstacle_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__obstacle_table, obstacle, def, size);
}

tw_result tw_obstacle_set_def(tw_world* world, tw_id obstacle, const tw_obstacle_def* def) {
    return tw__object_set_def(world, &tw__obstacle_table, obstacle, def, NULL);
}

tw_result tw_obstacle_destroy(tw_world* world, tw_id obstacle) {
    return tw__object_destroy(world, &tw__obstacle_table, obstacle);
}

static tw_result move(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw__obstacle* item = arguments[0].item;
    tw_obstacle_def moved = item->def;
    memcpy(moved.position, arguments[1].data, sizeof moved.position);
    if (arguments[2].count > 0) {
        tw__element(&arguments[2], 0, moved.rotation, sizeof moved.rotation);
    }
    TW__TRY(check(world, &moved));
    item->def = moved;
    changed(world, item);
    return TW_OK;
}

const tw__call_type tw__obstacle_move_call = {
    .name = "tw_obstacle_move",
    .run = move,
    .parameters = {TW__ID("obstacle", &tw__obstacle_table), TW__POINT("position", 3),
                   TW__OPTIONAL_FLOATS("rotation", 4, 1e6)},
};

tw_result tw_obstacle_move(tw_world* world, tw_id obstacle, const double* position, const float* rotation) {
    const tw__value arguments[] = {{.integer = obstacle}, {.data = position}, {.data = rotation, .count = 1}};
    return tw__call(world, &tw__obstacle_move_call, arguments, NULL);
}
