/* Where agents and fire meet: dousing, igniting, and the heat that agents stand in. */
#include "fire/fire.h"

#include "agent/body/body.h"
#include "base/math/sort.h"
#include "field/hazard/hazard.h"
#include "leaves/leaves.h"
#include "pattern/pattern.h"
#include "space/query/ray.h"

#define MOST_RADIUS 100
#define MOST_WET_TIME 3600 /* as for tw_fire_douse */
#define MOST_AREA 1e9
#define ARM_LENGTH 1.5    /* m ahead of its feet, where an agent lights a fire */
#define FLAME_REACH 3.0   /* m above its floor up to which heat is felt */
#define HAZARD_SLACK 4.0F /* m by which hazard, with its coarse grain, may misplace flames */
#define FACE_GAP 0.02     /* m from the face of a wall or a solid to a point just before or inside it */
#define FLAME_HEAT 2.0F
#define LEAST_HEAT 0.1F /* that raises an event */

enum { SEARCH_COST = 16 }; /* tests of heat that a search may save for each tile or agent that it visits */

static void point_above_layer(const tw_world* world, uint32_t layer, const double point[2], double height,
                              double out_position[3]) {
    out_position[0] = point[0];
    out_position[1] =
        tw__clamp((double)tw__surface_at(world, layer, point[0], point[1]) + height, -TW__REACH, TW__REACH);
    out_position[2] = point[1];
}

static uint32_t queue_command(tw_world* world, const tw__agent* agent, tw__fire_command command) {
    if (!tw__agent_meets_face(world, agent, command.point, -FACE_GAP, command.source)) {
        point_above_layer(world, command.layer, command.point, TW__SPLASH_HEIGHT, command.source);
    }
    if (world->agents->perception.affects_fire && !TW__PUSH(tw__memory_of(world), &world->leaves->commands, command)) {
        tw__defer_work(world);
        return TW_STATUS_FAILURE;
    }
    return TW_STATUS_SUCCESS;
}

/* A burning cell is exact. Hazard is coarser, but also knows of burning objects and of patterns. */
static bool find_flames(const tw_world* world, const tw__agent* agent, double reach, double out_point[2]) {
    const tw_agent_def* def = &agent->def;
    const double point[2] = {def->position[0], def->position[2]};
    int32_t cell[2];
    if (tw__fire_nearest(world, def->layer, point, reach, cell)) {
        out_point[0] = tw__cell_center(world, 0, cell[0]);
        out_point[1] = tw__cell_center(world, 1, cell[1]);
        if (tw__agent_reaches_point(world, agent, out_point)) {
            return true;
        }
    }
    tw_hazard_flames flames;
    if (!tw__hazard_find_flames(world, def->layer, point[0], point[1], (float)reach, &flames)) {
        return false;
    }
    out_point[0] = tw__clamp(flames.point[0], -TW__REACH, TW__REACH);
    out_point[1] = tw__clamp(flames.point[1], -TW__REACH, TW__REACH);
    return tw__agent_reaches_point(world, agent, out_point);
}

static const tw__port douse_ports[] = {
    {TW__PORT("reach", REAL, "How far it throws water, in meters."), .initial = "4", .maximum = MOST_RADIUS},
    {TW__PORT("radius", REAL, "Of the splash, in meters."), .initial = "2", .maximum = MOST_RADIUS},
    {TW__PORT("wet_time", REAL, "Seconds for which that is too wet to catch."), .initial = "60",
     .maximum = MOST_WET_TIME},
};

static uint32_t douse(tw_world* world, const tw_node_call* call) {
    const tw__agent* agent = tw__calling_agent(world, call);
    tw__fire_command command = {.kind = TW__COMMAND_DOUSE, .layer = agent->def.layer};
    double reach = 0;
    double radius = 0;
    double wet_time = 0;
    if (!tw__optional_number(call, 0, &reach) || !tw__optional_number(call, 1, &radius) ||
        !tw__optional_number(call, 2, &wet_time) || !tw__has_ground(world) ||
        !find_flames(world, agent, reach, command.point)) {
        return TW_STATUS_FAILURE;
    }
    command.radius = (float)radius;
    command.amount = (float)wet_time;
    return queue_command(world, agent, command);
}

static const tw__port ignite_ports[] = {
    {TW__PORT("point", VECTOR, "Where, as x;y;z. If left out, just ahead of the agent, or on what stands in the way."),
     .minimum = -TW__REACH, .maximum = TW__REACH},
    {TW__PORT("radius", REAL, "In meters; 0 lights one cell."), .initial = "0", .maximum = MOST_RADIUS},
    {TW__PORT("max_area", REAL, "The most m2 that the fire may burn; 0 is no limit."), .initial = "0",
     .maximum = MOST_AREA},
};

static uint32_t ignite(tw_world* world, const tw_node_call* call) {
    const tw__agent* agent = tw__calling_agent(world, call);
    double point[3] = {agent->def.position[0] + ARM_LENGTH * (double)agent->forward.x, 0,
                       agent->def.position[2] + ARM_LENGTH * (double)agent->forward.z};
    double radius = 0;
    double area = 0;
    tw__agent_meets_face(world, agent, (double[]){point[0], point[2]}, FACE_GAP, point);
    if (!tw__optional_point(call, 0, point) || !tw__optional_number(call, 1, &radius) ||
        !tw__optional_number(call, 2, &area) ||
        !tw__cell_exists(world, tw__cell_of(world, 0, point[0]), tw__cell_of(world, 1, point[2])) ||
        !tw__agent_reaches_point(world, agent, (double[]){point[0], point[2]})) {
        return TW_STATUS_FAILURE;
    }
    const tw__fire_command command = {
        .kind = TW__COMMAND_IGNITE,
        .layer = agent->def.layer,
        .point = {point[0], point[2]},
        .radius = (float)radius,
        .amount = (float)area,
        .owner = agent->def.user != 0 ? agent->def.user : call->agent,
    };
    return queue_command(world, agent, command);
}

static const tw__leaf_type leaves[] = {
    {TW__ACTION("Douse", douse, "Throws water on the nearest flames within reach, or fails."), TW__PORTS(douse_ports)},
    {TW__ACTION("Ignite", ignite, "Starts a fire that the agent owns, or fails if a barrier is in the way."),
     TW__PORTS(ignite_ports)},
};

const tw__node_library tw__fire_leaves = {.leaves = leaves, .leaf_count = TW__COUNT(leaves)};

static tw_result run_command(tw_world* world, const tw__fire_command* command) {
    TW__TRY(tw__require_layer(world, command->layer));
    tw_shape shape;
    tw_shape_circle(&shape, sizeof shape, command->point[0], command->point[1], (double)command->radius);
    shape.kind = (double)command->radius < world->def.cell_size ? TW_SHAPE_POINT : TW_SHAPE_CIRCLE;
    shape.layer = command->layer;
    const tw__splash splash = tw__splash_from(world, &shape, command->source, tw__fire_mask(world), 0);
    if (command->kind == TW__COMMAND_DOUSE) {
        return tw__fire_douse_splash(world, splash, (double)command->amount);
    }
    tw_fire_def def;
    tw_id fire = 0;
    tw__def_init(&tw__fire_table, &def, sizeof def);
    def.owner = command->owner;
    def.max_area = command->amount;
    TW__TRY(tw__fire_begin(world, &def, command->point, &fire));
    return tw__fire_light_splash(world, fire, splash, def.heat, true);
}

void tw__run_fire_commands(tw_world* world) {
    tw__leaves* state = world->leaves;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->commands.count; i++) {
        if (run_command(world, &state->commands.items[i]) == TW_ERROR_MEMORY) {
            tw__defer_work(world);
            state->commands.items[kept++] = state->commands.items[i];
        }
    }
    state->commands.count = kept;
}

static void transfer_command(tw__archive* archive, void* item) {
    tw__fire_command* command = item;
    tw__archive_u32(archive, &command->kind);
    tw__archive_u32(archive, &command->layer);
    tw__archive_doubles(archive, command->point, 2, TW__REACH);
    tw__archive_floats(archive, &command->radius, 1, MOST_RADIUS);
    tw__archive_floats(archive, &command->amount, 1, (float)MOST_AREA);
    tw__archive_u64(archive, &command->owner);
    const float most = command->kind == TW__COMMAND_DOUSE ? MOST_WET_TIME : (float)MOST_AREA;
    const bool is_valid = command->kind <= TW__COMMAND_IGNITE && command->layer < TW_MAX_LAYERS &&
                          command->radius >= 0 && command->amount >= 0 && command->amount <= most;
    tw__archive_require(archive, is_valid, "a leaf has queued no such command");
    if (archive->version >= 2) {
        tw__archive_doubles(archive, command->source, 3, TW__REACH);
    } else if (tw__archive_ok(archive)) {
        point_above_layer(archive->world, command->layer, command->point, TW__SPLASH_HEIGHT, command->source);
    }
}

void tw__archive_fire_commands(tw_world* world, tw__archive* archive) {
    TW__ARCHIVE_ARRAY(archive, &world->leaves->commands, transfer_command);
}

/* Whether nothing that stops fire stands between a body and a point of its layer. */
static bool is_exposed_to(const tw_world* world, const tw_agent_def* def, const double point[2]) {
    const double to[3] = {def->position[0], tw__min(def->position[1] + TW__SPLASH_HEIGHT, TW__REACH), def->position[2]};
    double from[3];
    point_above_layer(world, def->layer, point, TW__SPLASH_HEIGHT, from);
    return !tw__ray_is_blocked(world, from, to, tw__fire_mask(world), 0);
}

/* The host may have it fly high over the flames, or stand on a floor over them without setting its layer. */
static bool is_near_ground(const tw_world* world, const tw__agent* agent) {
    const double* position = agent->def.position;
    const double height = position[1] - tw__agent_ground_height(world, &agent->def, position[0], position[2]);
    return height == 0 ||
           (height <= FLAME_REACH && is_exposed_to(world, &agent->def, (double[]){position[0], position[2]}));
}

/* Where the hazard is low, no flame can be near, and the search is skipped. */
static bool may_touch_a_flame(const tw_world* world, const tw_agent_def* def) {
    if (!tw__has_pattern_flames(world)) {
        return false;
    }
    if (!tw__hazard_is_enabled(world)) {
        return true;
    }
    const float level = tw__hazard_at(world, def->layer, def->position[0], def->position[2], NULL);
    return level > 0 && (1 - level) * tw__hazard_range(world) <= def->radius + HAZARD_SLACK;
}

/* Burning objects heat the cells around them, but the flames of patterns do not. */
static tw_agent_event heat_at(const tw_world* world, const tw_agent_def* def) {
    const double point[2] = {def->position[0], def->position[2]};
    const tw__hottest hottest = tw__fire_hottest(world, def->layer, point, (double)def->radius);
    tw_agent_event event = {.fire = hottest.fire, .owner = tw__fire_owner(world, hottest.fire), .heat = hottest.heat};
    if (!hottest.is_burning && may_touch_a_flame(world, def)) {
        const tw_flame* flame = tw__flame_near(world, def->layer, point, (double)def->radius);
        if (flame && is_exposed_to(world, def, (double[]){flame->position[0], flame->position[2]})) {
            event = (tw_agent_event){.fire = flame->fire, .owner = flame->owner, .heat = FLAME_HEAT};
        }
    }
    return event;
}

static void test_heat(tw_world* world, const tw__agent* agent, uint32_t period) {
    tw_agent_event event = heat_at(world, &agent->def);
    if (event.heat >= LEAST_HEAT && is_near_ground(world, agent)) {
        event.kind = TW_AGENT_EVENT_HEAT;
        event.seconds = (float)period / (float)world->def.step_rate;
        tw__agent_raise(world, agent, event);
    }
}

/* The search for the agents on hot tiles or in flames whose turn it is. It gives up where testing every agent would be
 * cheaper. */
typedef struct heat_search {
    tw_world* world;
    uint32_t period;
    uint32_t turn;
    int32_t budget; /* below 0 once it has given up */
} heat_search;

static bool note_agent(void* user, uint32_t index) {
    heat_search* job = user;
    if (index % job->period == job->turn) {
        const bool is_noted = TW__PUSH(tw__memory_of(job->world), &job->world->leaves->heated, (uint64_t)index);
        job->budget = is_noted ? job->budget - 1 : -1;
    }
    return job->budget < 0;
}

/* Returns whether it has given up. */
static bool search_rect(heat_search* job, const double least[2], const double most[2]) {
    if (job->budget >= 0 && --job->budget >= 0) {
        tw__index_search(&job->world->agents->bodies, least, most, TW__ANY_TAGS, note_agent, job);
    }
    return job->budget < 0;
}

static void search_tile(void* user, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    heat_search* job = user;
    double least[2];
    double most[2];
    (void)layer;
    if (job->budget >= 0) {
        tw__bounds_of_cells(job->world, tw__cells_of_tile(tile_x, tile_z), least, most);
        search_rect(job, least, most);
    }
}

static bool search_flame(void* user, const tw_flame* flame) {
    const double* center = flame->position;
    const double radius = (double)flame->radius;
    return search_rect(user, (double[]){center[0] - radius, center[2] - radius},
                       (double[]){center[0] + radius, center[2] + radius});
}

/* False if it has tested none, because there are too many. */
static bool test_agents_near_heat(tw_world* world, uint32_t period, uint32_t turn) {
    heat_search job = {world, period, turn, (int32_t)(world->agents->pool.live_count / period / SEARCH_COST)};
    tw__leaves* state = world->leaves;
    if (job.budget == 0) {
        return false;
    }
    state->heated.count = 0;
    tw__fire_visit_hot_tiles(world, search_tile, &job);
    tw__flames_visit(world, search_flame, &job);
    tw__sort_keys(state->heated.items, state->heated.count);
    for (uint32_t i = 0; job.budget >= 0 && i < state->heated.count; i++) {
        if (i == 0 || state->heated.items[i] != state->heated.items[i - 1]) {
            test_heat(world, tw__agent_at(world, (uint32_t)state->heated.items[i]), period);
        }
    }
    return job.budget >= 0;
}

/* Each agent is tested in one step of each interval. */
void tw__raise_heat_events(tw_world* world) {
    const tw__agents* agents = world->agents;
    if (!agents->perception.feels_heat || (!tw__fire_is_active(world) && !tw__has_pattern_flames(world))) {
        return;
    }
    const uint32_t period = tw__maxu((uint32_t)tw__steps_for(world, (double)agents->perception.heat_interval), 1);
    const uint32_t turn = (uint32_t)(world->step % period);
    if (test_agents_near_heat(world, period, turn)) {
        return;
    }
    for (uint32_t index = turn; index < agents->pool.slots.count; index += period) {
        TW__PREFETCH(tw__agent_at(world, tw__minu(index + 2 * period, agents->pool.slots.count - 1))->def.position);
        if (tw__pool_is_live(&agents->pool, index)) {
            test_heat(world, tw__agent_at(world, index), period);
        }
    }
}
