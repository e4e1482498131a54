#include "leaves/system.h"

#include "leaves/leaves.h"

static tw_result create(tw_world* world) {
    world->leaves = tw__allocate_zeroed(tw__memory_of(world), sizeof *world->leaves);
    if (!world->leaves) {
        return tw__out_of_memory(world);
    }
    tw__trees_add_library(world, &tw__sense_leaves);
    tw__trees_add_library(world, &tw__movement_leaves);
    tw__trees_add_library(world, &tw__fire_leaves);
    return TW_OK;
}

static void destroy(tw_world* world) {
    if (world->leaves) {
        TW__ARRAY_FREE(tw__memory_of(world), &world->leaves->commands);
        TW__ARRAY_FREE(tw__memory_of(world), &world->leaves->heated);
        tw__free(tw__memory_of(world), world->leaves, sizeof *world->leaves);
        world->leaves = NULL;
    }
}

const tw__system tw__leaves_system = {
    .name = "leaves",
    .create = create,
    .destroy = destroy,
    .transfer_state = tw__archive_fire_commands,
};

void tw__leaves_step(tw_world* world) {
    tw__run_fire_commands(world);
    tw__raise_heat_events(world);
    tw__plan_senses(world);
}
