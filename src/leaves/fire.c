/* Where agents and fire meet: dousing, igniting, and the heat that agents stand in. */
#include "fire/fire.h"

#include "agent/body/body.h"
#include "field/hazard/hazard.h"
#include "leaves/leaves.h"
#include "pattern/pattern.h"
#include "space/ground/paint.h"

#define MOST_RADIUS 100
#define MOST_WET_TIME 3600 /* as for tw_fire_douse */
#define MOST_AREA 1e9
#define ARM_LENGTH 1.5    /* m ahead of its feet, where an agent lights a fire */
#define FLAME_REACH 3.0   /* m above its floor up to which heat is felt */
#define HAZARD_SLACK 4.0F /* m by which hazard, with its coarse grain, may misplace flames */
#define FLAME_HEAT 2.0F
#define LEAST_HEAT 0.1F /* that raises an event */

static uint32_t queue_command(tw_world* world, tw__fire_command command) {
    if (world->agents->perception.affects_fire && !TW__PUSH(tw__memory_of(world), &world->leaves->commands, command)) {
        tw__defer_work(world);
        return TW_STATUS_FAILURE;
    }
    return TW_STATUS_SUCCESS;
}

/* A burning cell is exact. Hazard is coarser, but also knows of burning objects and of patterns. */
static bool find_flames(const tw_world* world, const tw_agent_def* def, double reach, double out_point[2]) {
    const double point[2] = {def->position[0], def->position[2]};
    const int32_t own_cell[2] = {tw__cell_of(world, 0, point[0]), tw__cell_of(world, 1, point[1])};
    int32_t cell[2];
    if (tw__fire_nearest(world, def->layer, point, reach, cell) &&
        !tw__wall_between(world, def->layer, own_cell, cell, false)) {
        out_point[0] = tw__cell_center(world, 0, cell[0]);
        out_point[1] = tw__cell_center(world, 1, cell[1]);
        return true;
    }
    tw_hazard_flames flames;
    if (!tw__hazard_find_flames(world, def->layer, point[0], point[1], (float)reach, &flames)) {
        return false;
    }
    memcpy(out_point, flames.point, sizeof flames.point);
    cell[0] = tw__cell_of(world, 0, flames.point[0]);
    cell[1] = tw__cell_of(world, 1, flames.point[1]);
    return !tw__wall_between(world, def->layer, own_cell, cell, false);
}

static const tw__port douse_ports[] = {
    {TW__PORT("reach", REAL, "How far it throws water, in meters."), .initial = "4", .maximum = MOST_RADIUS},
    {TW__PORT("radius", REAL, "Of the splash, in meters."), .initial = "2", .maximum = MOST_RADIUS},
    {TW__PORT("wet_time", REAL, "Seconds for which that is too wet to catch."), .initial = "60",
     .maximum = MOST_WET_TIME},
};

static uint32_t douse(tw_world* world, const tw_node_call* call) {
    const tw_agent_def* def = &tw__calling_agent(world, call)->def;
    tw__fire_command command = {.kind = TW__COMMAND_DOUSE, .layer = def->layer};
    double reach = 0;
    double radius = 0;
    double wet_time = 0;
    if (!tw__optional_number(call, 0, &reach) || !tw__optional_number(call, 1, &radius) ||
        !tw__optional_number(call, 2, &wet_time) || !tw__has_ground(world) ||
        !find_flames(world, def, reach, command.point)) {
        return TW_STATUS_FAILURE;
    }
    command.radius = (float)radius;
    command.amount = (float)wet_time;
    return queue_command(world, command);
}

static const tw__port ignite_ports[] = {
    {TW__PORT("point", VECTOR, "Where, as x;y;z. Just ahead of the agent if left out."), .minimum = -TW__REACH,
     .maximum = TW__REACH},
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
    if (!tw__optional_point(call, 0, point) || !tw__optional_number(call, 1, &radius) ||
        !tw__optional_number(call, 2, &area) ||
        !tw__cell_exists(world, tw__cell_of(world, 0, point[0]), tw__cell_of(world, 1, point[2]))) {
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
    return queue_command(world, command);
}

static const tw__leaf_type leaves[] = {
    {TW__ACTION("Douse", douse, "Throws water on the nearest flames within reach, or fails."), TW__PORTS(douse_ports)},
    {TW__ACTION("Ignite", ignite, "Starts a fire that the agent owns."), TW__PORTS(ignite_ports)},
};

const tw__node_library tw__fire_leaves = {.leaves = leaves, .leaf_count = TW__COUNT(leaves)};

static tw_result run_command(tw_world* world, const tw__fire_command* command) {
    tw_shape shape;
    tw_shape_circle(&shape, sizeof shape, command->point[0], command->point[1], (double)command->radius);
    shape.kind = (double)command->radius < world->def.cell_size ? TW_SHAPE_POINT : TW_SHAPE_CIRCLE;
    shape.layer = command->layer;
    if (command->kind == TW__COMMAND_DOUSE) {
        const tw__value arguments[] = {{.data = &shape}, {.real = (double)command->amount}};
        return tw__call_inside(world, &tw__fire_douse_call, arguments, NULL);
    }
    tw_fire_def fire;
    tw__def_init(&tw__fire_table, &fire, sizeof fire);
    fire.owner = command->owner;
    fire.max_area = command->amount;
    const tw__value arguments[] = {{.data = &shape}, {.data = &fire}};
    return tw__call_inside(world, &tw__fire_ignite_call, arguments, NULL);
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

/* The calls that carry a command out check the rest. */
static void transfer_command(tw__archive* archive, void* item) {
    tw__fire_command* command = item;
    tw__archive_u32(archive, &command->kind);
    tw__archive_u32(archive, &command->layer);
    tw__archive_doubles(archive, command->point, 2, 4 * TW__REACH);
    tw__archive_floats(archive, &command->radius, 1, MOST_RADIUS);
    tw__archive_floats(archive, &command->amount, 1, (float)MOST_AREA);
    tw__archive_u64(archive, &command->owner);
    tw__archive_require(archive, command->kind <= TW__COMMAND_IGNITE, "a leaf has queued no such command");
}

void tw__archive_fire_commands(tw_world* world, tw__archive* archive) {
    TW__ARCHIVE_ARRAY(archive, &world->leaves->commands, transfer_command);
}

/* The host may have it fly high over the flames. */
static bool is_near_ground(const tw_world* world, const tw__agent* agent) {
    const double* position = agent->def.position;
    return position[1] - tw__agent_ground_height(world, &agent->def, position[0], position[2]) <= FLAME_REACH;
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
        if (flame) {
            event = (tw_agent_event){.fire = flame->fire, .owner = flame->owner, .heat = FLAME_HEAT};
        }
    }
    return event;
}

/* Each agent is tested in one step of each interval. */
void tw__raise_heat_events(tw_world* world) {
    const tw__agents* agents = world->agents;
    if (!agents->perception.feels_heat || (!tw__fire_is_active(world) && tw__fire_table.pool(world)->live_count == 0)) {
        return;
    }
    const uint32_t period = tw__maxu((uint32_t)tw__steps_for(world, (double)agents->perception.heat_interval), 1);
    for (uint32_t index = (uint32_t)(world->step % period); index < agents->pool.slots.count; index += period) {
        if (!tw__pool_is_live(&agents->pool, index)) {
            continue;
        }
        const tw__agent* agent = tw__agent_at(world, index);
        TW__PREFETCH(tw__agent_at(world, tw__minu(index + 2 * period, agents->pool.slots.count - 1))->def.position);
        tw_agent_event event = heat_at(world, &agent->def);
        if (event.heat >= LEAST_HEAT && is_near_ground(world, agent)) {
            event.kind = TW_AGENT_EVENT_HEAT;
            event.seconds = (float)period / (float)world->def.step_rate;
            tw__agent_raise(world, agent, event);
        }
    }
}
