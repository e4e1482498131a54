#include "space/objects/presence.h"

#include "space/state.h"

void tw__presence_set(tw_world* world, uint32_t handle, const tw__presence* presence) {
    *(tw__presence*)tw__pool_write(&world->space->presences, handle - 1) = *presence;
    tw__index_put(tw__memory_of(world), &world->space->presence_index, handle - 1, presence->position[0],
                  presence->position[2], presence->radius, presence->radius, presence->mask);
}

uint32_t tw__presence_add(tw_world* world, const tw__presence* presence) {
    tw__space* space = world->space;
    const bool has_room =
        tw__index_reserve(tw__memory_of(world), &space->presence_index, space->presences.live_count + 1);
    const tw_id id = has_room ? tw__pool_add(tw__memory_of(world), &space->presences) : 0;
    if (id == 0) {
        return 0;
    }
    tw__presence_set(world, tw__id_index(id) + 1, presence);
    return tw__id_index(id) + 1;
}

void tw__presence_remove(tw_world* world, uint32_t handle) {
    tw__index_remove(&world->space->presence_index, handle - 1);
    tw__pool_remove(&world->space->presences, handle - 1);
}

typedef struct presence_search {
    const tw__pool* presences;
    tw__presence_fn* visit;
    void* user;
} presence_search;

static bool visit_item(void* user, uint32_t item) {
    const presence_search* job = user;
    job->visit(job->user, tw__pool_at(job->presences, item));
    return false;
}

void tw__presences_visit(const tw_world* world, const double least[2], const double most[2], uint32_t mask,
                         tw__presence_fn* visit, void* user) {
    tw__index_search(&world->space->presence_index, least, most, mask, visit_item,
                     &(presence_search){&world->space->presences, visit, user});
}
