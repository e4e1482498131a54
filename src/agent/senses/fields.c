/* Sampling hazard and gas where agents stand. */
#include "agent/agent.h"
#include "field/gas/gas.h"
#include "field/hazard/hazard.h"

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
    agent->hazard = level;
    agent->is_alarmed = is_alarmed;
}

static void sample_gas(tw_world* world, tw__agent* agent) {
    const double point[2] = {agent->def.position[0], agent->def.position[2]};
    const bool is_in_gas = world->agents->perception.gas_dims_sight && tw__gas_may_be_in(world, point, point);
    if (is_in_gas || agent->is_in_gas) {
        tw__agent_notify(world, agent, TW__INPUT_GAS);
    }
    agent->is_in_gas = is_in_gas;
}

/* Each agent samples in one step of each period. A separate loop lets the CPU overlap their reads of the field. */
static void sample_hazard_in_turn(tw_world* world) {
    const uint32_t period = (uint32_t)tw__steps_for(world, TW__HAZARD_SAMPLE_INTERVAL);
    const uint32_t end = 64 * world->agents->blocks.count;
    for (uint32_t index = (uint32_t)(world->step % period); index < end; index += period) {
        const uint64_t sampling = world->agents->blocks.items[index >> 6].sets[TW__AGENTS_SAMPLING];
        if (sampling == 0) {
            index += (63 - (index & 63)) / period * period;
        } else if ((sampling >> (index & 63) & 1) && (tw__agent_at(world, index)->inputs & TW__INPUT_HAZARD)) {
            sample_hazard(world, tw__agent_at(world, index), true);
        }
    }
}

void tw__agents_sample_fields(tw_world* world) {
    sample_hazard_in_turn(world);
    TW__AGENTS_EACH (world, TW__AGENTS_SAMPLING, agent) {
        if (agent->inputs & TW__INPUT_HAZARD) {
            sample_hazard(world, agent, agent->teleported_stamp > world->step || tw__agent_is_forced(world, agent));
        }
        if (agent->inputs & TW__INPUT_GAS) {
            sample_gas(world, agent);
        }
    }
}
