/* Flocks as a system of the world: their state, and its snapshots and hash. */
#include "flock/system.h"

#include "flock/members/members.h"
#include "flock/steering/route.h"
#include "flock/steering/threat.h"
#include "flock/step.h"
#include "space/ground/changes.h"

static tw_result create(tw_world* world) {
    tw__flocks* flocks = tw__allocate_zeroed(tw__memory_of(world), sizeof *flocks);
    if (!flocks) {
        return tw__out_of_memory(world);
    }
    flocks->block_pages.holds_blocks = true;
    tw__pool_init_paged(&flocks->flocks, tw__flock_table.name, sizeof(tw__flock));
    tw__pool_init(&flocks->routes, tw__route_table.name, sizeof(tw__route));
    tw__pool_init_paged(&flocks->threats.pool, tw__threat_table.name, sizeof(tw__threat));
    tw__pool_init_paged(&flocks->attractors.pool, tw__attractor_table.name, sizeof(tw__attractor));
    world->flocks = flocks;
    return TW_OK;
}

static void free_lists(tw__memory* memory, tw__flocks* flocks) {
    for (uint32_t slot = 0; slot < flocks->blocks.count; slot++) {
        tw__shared_release(memory, flocks->blocks.items[slot]);
    }
    for (uint32_t slot = 0; slot < flocks->sorted.count; slot++) {
        tw__sorted_free(memory, &flocks->sorted.items[slot]);
    }
    TW__ARRAY_FREE(memory, &flocks->blocks);
    TW__ARRAY_FREE(memory, &flocks->sorted);
    TW__ARRAY_FREE(memory, &flocks->awake);
    tw__pages_free(memory, &flocks->block_pages);
    tw__index_free(memory, &flocks->index);
    tw__index_free(memory, &flocks->hunter_index);
}

static void destroy(tw_world* world) {
    if (!world->flocks) {
        return;
    }
    tw__objects_free(world, &tw__route_table);
    tw__objects_free(world, &tw__flock_table);
    tw__threats_free(world);
    free_lists(tw__memory_of(world), world->flocks);
    tw__flock_work_free(tw__memory_of(world), world->flocks->work);
    tw__free(tw__memory_of(world), world->flocks, sizeof *world->flocks);
    world->flocks = NULL;
}

static bool check_members(tw__archive* archive, const tw__flock* flock) {
    const tw__members* members = &flock->members;
    bool is_valid = flock->next_id > 0;
    for (uint32_t i = 0; is_valid && i < flock->count; i++) {
        const tw__vec3 at = tw__column_vector(members->position, i);
        is_valid = fabsf(at.x) <= TW__FLOCK_SPAN && fabsf(at.y) <= TW__FLOCK_SPAN && fabsf(at.z) <= TW__FLOCK_SPAN &&
                   fabsf(tw__length3(tw__column_vector(members->heading, i)) - 1) < 0.01F && members->speed[i] >= 0 &&
                   members->speed[i] <= TW__TOP_SPEED && members->fear[i] >= 0 && members->fear[i] <= 1 &&
                   members->id[i] > 0 && members->id[i] < flock->next_id && members->route[i] >> BOIDS_ROUTE_BITS == 0;
    }
    return tw__archive_require(archive, is_valid, "a member of a flock is out of range");
}

/* For snapshots and the hash. A checkpoint copies flocks whole, and shares their members. */
static void transfer_flock(tw__archive* archive, void* item) {
    tw__flock* flock = item;
    tw__archive_u64(archive, &flock->seed);
    tw__archive_doubles(archive, flock->origin, 3, TW__REACH);
    tw__archive_u32(archive, &flock->next_id);
    if (archive->version >= 2) {
        tw__archive_bool(archive, &flock->needs_water);
    }
    const uint32_t count = tw__archive_count(archive, flock->count, TW_MAX_FLOCK_MEMBERS, TW__COLUMNS * 4);
    if (tw__archive_loads(archive) &&
        !tw__archive_allocated(archive, tw__flock_reserve_slot(archive->world, flock) &&
                                            tw__members_reserve(archive->world, flock, count))) {
        return;
    }
    flock->count = count;
    for (uint32_t column = 0; column < TW__COLUMNS; column++) {
        tw__archive_bytes(archive, tw__column(&flock->members, column), (uint64_t)count * 4);
    }
    if (tw__archive_loads(archive) && check_members(archive, flock)) {
        tw__flock_derive_rules(archive->world, flock);
        tw__members_measure(archive->world, flock, 0);
    }
}

static void transfer_waypoint(tw__archive* archive, void* item) {
    tw__archive_doubles(archive, ((tw__waypoint*)item)->at, 3, TW__REACH);
}

static void transfer_route(tw__archive* archive, void* item) {
    tw__route* route = item;
    tw__archive_u32(archive, &route->slot);
    TW__ARCHIVE_ARRAY(archive, &route->points, transfer_waypoint);
    tw__archive_require(archive, route->points.count <= TW_MAX_ROUTE_POINTS, "a route has too many points");
}

static void attach_routes(tw_world* world, tw__archive* archive) {
    tw__flocks* flocks = world->flocks;
    TW__POOL_EACH (&flocks->routes, index) {
        const tw__route* route = tw__pool_at(&flocks->routes, index);
        tw__flock* flock = tw__pool_get(&flocks->flocks, route->def.flock);
        if (!flock || route->slot >= TW_MAX_FLOCK_ROUTES || flock->routes[route->slot] != 0) {
            tw__archive_require(archive, false, "a route has no place in a flock");
            return;
        }
        tw__route_attach(flock, route->slot, tw__pool_id(&flocks->routes, index));
    }
    TW__POOL_EACH (&flocks->flocks, index) {
        tw__distribute_routes(world, tw__pool_at(&flocks->flocks, index), 0);
    }
}

/* Ids are left out, since cosmetic flocks and their routes take some. */
static uint64_t hash_flock(tw_world* world, tw__flock* flock) {
    tw__archive archive = tw__archive_for_hashing(world);
    tw__archive_def(&archive, &tw__flock_table, &flock->def);
    transfer_flock(&archive, flock);
    for (uint32_t slot = 0; slot < flock->route_slots; slot++) {
        tw__route* route = tw__pool_get(&world->flocks->routes, flock->routes[slot]);
        if (route) {
            tw_route_def def = route->def;
            def.flock = 0;
            tw__archive_def(&archive, &tw__route_table, &def);
            transfer_route(&archive, route);
        }
    }
    return archive.hash;
}

/* A sum, since cosmetic flocks also change the order of the others in the pool. */
static void hash_flocks(tw_world* world, tw__archive* archive) {
    uint64_t sum = 0;
    TW__BIT_SET_EACH (&world->flocks->awake, index) {
        tw__flock* flock = tw__pool_at(&world->flocks->flocks, index);
        sum += flock->def.cosmetic ? 0 : hash_flock(world, flock);
    }
    tw__archive_u64(archive, &sum);
}

static void transfer_state(tw_world* world, tw__archive* archive) {
    tw__flocks* flocks = world->flocks;
    tw__archive_threats(archive);
    tw__archive_u64(archive, &flocks->unnamed[0]);
    if (tw__archive_hashes(archive)) {
        hash_flocks(world, archive);
        return;
    }
    tw__archive_u64(archive, &flocks->unnamed[1]);
    tw__archive_objects(archive, &tw__flock_table, transfer_flock);
    tw__archive_objects(archive, &tw__route_table, transfer_route);
    if (tw__archive_is_checkpoint(archive)) {
        TW__ARCHIVE_PAGED(archive, &flocks->blocks, &flocks->block_pages, NULL);
        TW__ARCHIVE_ARRAY(archive, &flocks->awake, NULL);
        tw__archive_index(archive, &flocks->index);
        tw__archive_index(archive, &flocks->hunter_index);
    } else if (tw__archive_loads(archive) && tw__archive_ok(archive)) {
        attach_routes(world, archive);
    }
}

static void ground_changed(tw_world* world, const tw__ground_change* change) {
    if ((change->changes & TW_REVISION_WATER) && world->flocks) {
        world->flocks->painted_water = TW__WATER_UNKNOWN;
    }
}

static const tw__table* const tables[] = {
    &tw__flock_table, &tw__route_table, &tw__threat_table, &tw__attractor_table, &tw__flock_camera_table, NULL,
};

static const tw__call_type* const calls[] = {
    &tw__flock_move_home_call, &tw__flock_spawn_call,
    &tw__flock_add_call,       &tw__flock_remove_call,
    &tw__flock_load_pose_call, &tw__route_set_points_call,
    &tw__route_assign_call,    &tw__threat_move_call,
    &tw__attractor_move_call,  NULL,
};

const tw__system tw__flocks_system = {
    .name = "flocks",
    .tables = tables,
    .calls = calls,
    .create = create,
    .destroy = destroy,
    .transfer_state = transfer_state,
    .ground_changed = ground_changed,
};
