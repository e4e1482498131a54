/* Sampling hazard and gas where agents stand. */
#include "agent/agent.h"
#include "field/gas/gas.h"
#include "field/hazard/hazard.h"

#define SEARCH_GRAIN 32.0 /* m, of the search for the agents that hazard or gas may have reached */

float tw__agent_hazard_at(const tw_world* world, const tw__agent* agent, double x, double z, tw__vec2* out_escape) {
    if (world->agents->perception.feels_hazard) {
        return tw__hazard_at(world, agent->def.layer, x, z, out_escape);
    }
    if (out_escape) {
        *out_escape = (tw__vec2){0, 0};
    }
    return 0;
}

void tw__agent_head(const tw__agent* agent, double out_position[3]) {
    out_position[0] = agent->def.position[0];
    out_position[1] = tw__min(agent->def.position[1] + (double)agent->def.eye_height, TW__REACH);
    out_position[2] = agent->def.position[2];
}

/* The gap between the two levels is what keeps an agent from running back and forth at the edge. */
static void sample_hazard(tw_world* world, tw__agent* agent, bool is_due) {
    const float level = is_due ? tw__agent_hazard_at(world, agent, agent->def.position[0], agent->def.position[2], NULL)
                               : agent->hazard;
    /* Without branches, which a crowd that is partly alarmed would defeat. */
    const bool is_alarmed = (level > agent->def.hazard_calm) & (agent->is_alarmed | (level >= agent->def.hazard_alarm));
    /* Above 0 the distance to the flames may change with the hazard's range, even if the level does not. */
    const bool reads_level = agent->reads_level || (agent->inputs & TW__INPUT_HAZARD_LEVEL);
    if (is_alarmed != agent->is_alarmed || (reads_level && (level > 0 || agent->hazard > 0))) {
        tw__agent_notify(world, agent, TW__INPUT_HAZARD);
    }
    if (level != agent->hazard || is_alarmed != agent->is_alarmed) {
        tw__agent_touch(world, agent);
        tw__agent_set_member(world, agent, TW__AGENTS_EXPOSED, true);
    }
    agent->hazard = level;
    agent->is_alarmed = is_alarmed;
}

static void sample_gas(tw_world* world, tw__agent* agent) {
    const double point[2] = {agent->def.position[0], agent->def.position[2]};
    const bool is_in_gas = world->agents->perception.gas_dims_sight && tw__gas_may_be_in(world, point, point);
    if (is_in_gas || agent->is_in_gas) {
        tw__agent_notify(world, agent, TW__INPUT_GAS);
    }
    if (is_in_gas != agent->is_in_gas) {
        tw__agent_touch(world, agent);
        agent->is_in_gas = is_in_gas;
    }
}

static void clamp_to_reach(const double point[2], double out_point[2]) {
    out_point[0] = tw__clamp(point[0], -TW__REACH, TW__REACH);
    out_point[1] = tw__clamp(point[1], -TW__REACH, TW__REACH);
}

static bool may_have_gas(void* world, const double least[2], const double most[2]) {
    double low[2];
    double high[2];
    clamp_to_reach(least, low);
    clamp_to_reach(most, high);
    return tw__gas_may_be_in(world, low, high);
}

static bool may_have_hazard(void* user, const double least[2], const double most[2]) {
    const tw_world* world = user;
    double low[2];
    double high[2];
    clamp_to_reach(least, low);
    clamp_to_reach(most, high);
    bool may_have = false;
    for (uint32_t layers = tw__layers(world); layers != 0 && !may_have; layers &= layers - 1) {
        may_have = tw__hazard_may_be_in(world, tw__lowest_bit(layers), low, high);
    }
    return may_have;
}

/* Each agent samples in one step of each period. */
static bool is_its_turn(const tw_world* world, uint32_t index) {
    return index % world->agents->hazard_period == world->agents->hazard_turn;
}

static bool notice_hazard(void* user, uint32_t index) {
    tw_world* world = user;
    tw__agent* agent = tw__agent_at(world, index);
    if (tw__agent_is_member(world, agent, TW__AGENTS_READING_HAZARD) &&
        !tw__agent_is_member(world, agent, TW__AGENTS_EXPOSED) && is_its_turn(world, index)) {
        sample_hazard(world, agent, true);
    }
    return false;
}

static void sample_agent(tw_world* world, tw__agent* agent) {
    const bool reads_hazard = agent->inputs & TW__INPUT_HAZARD;
    const bool reads_gas = agent->inputs & TW__INPUT_GAS;
    if (reads_hazard) {
        sample_hazard(world, agent,
                      is_its_turn(world, tw__agent_index(world, agent)) || agent->teleported_stamp > world->step ||
                          tw__agent_is_forced(world, agent));
    }
    if (reads_gas) {
        sample_gas(world, agent);
    }
    tw__agent_set_member(world, agent, TW__AGENTS_EXPOSED,
                         (reads_hazard && agent->hazard > 0) || (reads_gas && agent->is_in_gas));
}

static bool notice_gas(void* user, uint32_t index) {
    tw_world* world = user;
    tw__agent* agent = tw__agent_at(world, index);
    if (tw__agent_is_member(world, agent, TW__AGENTS_READING_GAS) &&
        !tw__agent_is_member(world, agent, TW__AGENTS_EXPOSED)) {
        sample_agent(world, agent);
    }
    return false;
}

void tw__agents_sample_fields(tw_world* world) {
    tw__agents* agents = world->agents;
    if (agents->set_sizes[TW__AGENTS_READING_HAZARD] + agents->set_sizes[TW__AGENTS_READING_GAS] == 0) {
        return;
    }
    agents->hazard_period = (uint32_t)tw__steps_for(world, TW__HAZARD_SAMPLE_INTERVAL);
    agents->hazard_turn = (uint32_t)(world->step % agents->hazard_period);
    for (uint32_t block = 0; block < agents->blocks.count; block++) {
        const uint64_t* sets = agents->blocks.items[block].sets;
        const uint64_t forced = sets[TW__AGENTS_READING_HAZARD] ? tw__trees_forced(world, block) : 0;
        uint64_t bits = sets[TW__AGENTS_EXPOSED] | (sets[TW__AGENTS_READING_HAZARD] & forced);
        for (; bits != 0; bits &= bits - 1) {
            sample_agent(world, tw__agent_at(world, block << 6 | tw__lowest_bit(bits)));
        }
    }
    if (agents->set_sizes[TW__AGENTS_READING_GAS] > 0) {
        tw__index_search_region(&agents->bodies, may_have_gas, SEARCH_GRAIN, notice_gas, world);
    }
    if (agents->set_sizes[TW__AGENTS_READING_HAZARD] > 0 && tw__has_hazard(world)) {
        tw__index_search_region(&agents->bodies, may_have_hazard, SEARCH_GRAIN, notice_hazard, world);
    }
}
