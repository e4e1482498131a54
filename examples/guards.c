/* Guards whose game owns their bodies, their actions and their rays. Nothing here is a callback. */
#include "example.h"

#include <math.h>
#include <string.h>

enum { GUARDS = 20, MOST = 4 * GUARDS, SHOT_STEPS = 30 };

typedef struct match {
    tw_world* world;
    tw_id player;
    tw_action_result shots[GUARDS]; /* the run that each guard is in the middle of */
    int shot_ends[GUARDS];
    int fired;
    int interrupted;
} match;

static void add_leaf(tw_tree_builder* builder, const char* type) {
    tw_tree_builder_begin_node(builder, type);
    tw_tree_builder_end_node(builder);
}

/* Shoot while the target is in sight, and otherwise patrol. Most games load this from XML. */
static tw_id create_tree(tw_world* world) {
    tw_tree_builder* builder = NULL;
    tw_tree_builder_create(world, &builder);
    tw_node_type_def action;
    tw_node_type_def_init(&action, sizeof action);
    action.name = "Shoot";
    tw_tree_builder_declare(builder, &action);
    action.name = "Patrol";
    tw_tree_builder_declare(builder, &action);

    tw_tree_builder_begin_tree(builder, "Guard");
    tw_tree_builder_begin_node(builder, "ReactiveFallback");
    tw_tree_builder_begin_node(builder, "ReactiveSequence");
    add_leaf(builder, "CanSeeTarget");
    add_leaf(builder, "Shoot");
    tw_tree_builder_end_node(builder);
    add_leaf(builder, "Patrol");
    tw_tree_builder_end_node(builder);

    tw_id tree = 0;
    tw_tree_create(world, "guard", builder, NULL, &tree);
    tw_tree_builder_destroy(builder);
    return tree;
}

static void spawn(match* game) {
    tw_perception_def perception;
    tw_perception_def_init(&perception, sizeof perception);
    perception.tracer = TW_TRACER_HOST;
    tw_perception_set_def(game->world, &perception);

    tw_agent_def def;
    tw_agent_def_init(&def, sizeof def);
    def.movement = TW_MOVEMENT_HOST;
    tw_agent_create(game->world, &def, &game->player);
    def.tree = create_tree(game->world);
    def.target = game->player;
    for (int guard = 0; guard < GUARDS; guard++) {
        def.user = (uint64_t)guard;
        def.position[0] = guard - GUARDS / 2.0;
        tw_agent_create(game->world, &def, NULL);
    }
}

/* The game's physics: one pillar, 6 m wide, halfway between the guards and the player's path. */
static void cast_rays(match* game) {
    tw_sight_request requests[MOST];
    tw_sight_answer answers[MOST];
    uint32_t count = 0;
    tw_sight_read_requests(game->world, 0, MOST, requests, sizeof *requests, &count);
    for (uint32_t i = 0; i < count; i++) {
        const double crossing = (requests[i].from[0] + requests[i].to[0]) / 2;
        answers[i] = (tw_sight_answer){.token = requests[i].token, .is_blocked = fabs(crossing) < 3};
    }
    tw_sight_answer_requests(game->world, answers, 0, count);
}

static void hear_actions(match* game, int step) {
    tw_action_event events[MOST];
    uint32_t count = 0;
    tw_action_read_events(game->world, 0, MOST, events, sizeof *events, &count);
    for (const tw_action_event* event = events; event < events + count; event++) {
        if (strcmp(event->type, "Shoot") != 0) {
            continue;
        }
        tw_agent_info guard;
        tw_agent_get_info(game->world, event->agent, &guard, sizeof guard);
        game->shots[guard.user] = (tw_action_result){event->agent, event->token, TW_STATUS_SUCCESS, 0};
        game->shot_ends[guard.user] = event->kind == TW_ACTION_START ? step + SHOT_STEPS : 0;
        game->interrupted += event->kind == TW_ACTION_HALT;
    }
}

static void finish_shots(match* game, int step) {
    for (int guard = 0; guard < GUARDS; guard++) {
        if (game->shot_ends[guard] == step) {
            tw_action_report(game->world, &game->shots[guard], 0, 1);
            game->fired++;
        }
    }
}

int main(void) {
    const double origin[3] = {0, 0, 0};
    match game = {.world = create_world(0)};
    spawn(&game);
    for (int step = 1; step <= 600; step++) {
        const tw_agent_pose pose = {{(float)step / 20 - 15, 0, 20}, 0};
        tw_agent_write_poses(game.world, &game.player, 1, origin, &pose, 0);
        tw_world_step(game.world);
        cast_rays(&game);
        hear_actions(&game, step);
        finish_shots(&game, step);
    }
    tw_world_destroy(game.world);
    printf("%d shots were fired, and the pillar cut %d short\n", game.fired, game.interrupted);
    return game.fired > 0 && game.interrupted > 0 ? 0 : 1;
}
