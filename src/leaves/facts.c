/* What scripts, ports and custom nodes can read of an agent and of its target. */
#include "agent/senses/sight.h"
#include "leaves/leaves.h"

static bool give_number(tw_value* value, uint32_t type, double number) {
    value->type = type;
    value->number = number;
    return true;
}

static bool give_point(tw_value* value, const double point[3]) {
    value->type = TW_VALUE_VECTOR;
    memcpy(value->vector, point, sizeof value->vector);
    return true;
}

/* Null if it has no target. */
static const tw__target_facts* facts_at(tw_world* world, uint32_t index) {
    tw__agent* agent = tw__agent_at(world, index);
    return tw__target_of(world, agent) ? tw__target_facts_of(world, agent) : NULL;
}

static const tw__agent* with_fresh_sight(tw_world* world, uint32_t index, uint32_t kind) {
    tw__sight_refresh(world, tw__agent_at(world, index), kind, NULL);
    return tw__agent_at(world, index);
}

static double degrees_of(float facing) {
    const double across = sqrt(1 - fabs((double)facing));
    const double ahead = sqrt(fabs((double)facing));
    return tw__atan2(across, facing < 0 ? -ahead : ahead) / TW__RADIANS_PER_DEGREE;
}

static bool read_position(tw_world* world, uint32_t index, tw_value* value) {
    return give_point(value, tw__agent_at(world, index)->def.position);
}

static bool read_home(tw_world* world, uint32_t index, tw_value* value) {
    return give_point(value, tw__agent_at(world, index)->home);
}

static bool read_heading(tw_world* world, uint32_t index, tw_value* value) {
    return give_number(value, TW_VALUE_REAL, (double)tw__agent_at(world, index)->def.heading / TW__RADIANS_PER_DEGREE);
}

static bool read_has_target(tw_world* world, uint32_t index, tw_value* value) {
    return give_number(value, TW_VALUE_BOOL, tw__agent_at(world, index)->def.target != 0);
}

static bool read_hazard(tw_world* world, uint32_t index, tw_value* value) {
    return give_number(value, TW_VALUE_REAL, (double)tw__agent_at(world, index)->hazard);
}

static bool read_alarmed(tw_world* world, uint32_t index, tw_value* value) {
    return give_number(value, TW_VALUE_BOOL, tw__agent_at(world, index)->is_alarmed);
}

static bool read_flames(tw_world* world, uint32_t index, tw_value* value) {
    const tw__agent* agent = with_fresh_sight(world, index, TW__SIGHT_FLAMES);
    const tw__sight_check* checks = tw__sight_checks_of(world, agent);
    for (uint32_t i = 0; i < agent->check_count; i++) {
        if (checks[i].query.kind == TW__SIGHT_FLAMES && checks[i].sight == TW_SIGHT_VISIBLE) {
            return give_point(value, checks[i].seen_flames);
        }
    }
    return false;
}

static bool read_target_id(tw_world* world, uint32_t index, tw_value* value) {
    value->type = TW_VALUE_ID;
    value->id = tw__agent_at(world, index)->def.target;
    return true;
}

static bool read_target_position(tw_world* world, uint32_t index, tw_value* value) {
    const tw__agent* target = tw__target_of(world, tw__agent_at(world, index));
    return target && give_point(value, target->def.position);
}

static bool read_target_heading(tw_world* world, uint32_t index, tw_value* value) {
    const tw__agent* target = tw__target_of(world, tw__agent_at(world, index));
    return target && read_heading(world, tw__agent_index(world, target), value);
}

static bool read_distance(tw_world* world, uint32_t index, tw_value* value) {
    const tw__target_facts* facts = facts_at(world, index);
    return give_number(value, TW_VALUE_REAL, facts ? sqrt(facts->distance_squared) : HUGE_VAL);
}

static bool read_bearing(tw_world* world, uint32_t index, tw_value* value) {
    const tw__target_facts* facts = facts_at(world, index);
    return give_number(value, TW_VALUE_REAL, facts ? degrees_of(facts->facing) : 180);
}

static bool read_facing(tw_world* world, uint32_t index, tw_value* value) {
    const tw__target_facts* facts = facts_at(world, index);
    return give_number(value, TW_VALUE_REAL, facts ? degrees_of(facts->target_facing) : 0);
}

static bool read_in_view(tw_world* world, uint32_t index, tw_value* value) {
    const tw__target_facts* facts = facts_at(world, index);
    const double cone = (double)tw__agent_at(world, index)->def.sight_cone;
    return give_number(value, TW_VALUE_BOOL, facts && facts->facing >= tw__cone_limit(cone));
}

static bool read_visible(tw_world* world, uint32_t index, tw_value* value) {
    return give_number(value, TW_VALUE_BOOL,
                       with_fresh_sight(world, index, TW__SIGHT_TARGET)->sight == TW_SIGHT_VISIBLE);
}

static bool read_last_seen(tw_world* world, uint32_t index, tw_value* value) {
    const tw__agent* agent = with_fresh_sight(world, index, TW__SIGHT_TARGET);
    return agent->seen_stamp != 0 && give_point(value, agent->seen_position);
}

const tw__fact tw__agent_facts[TW__AGENT_FACT_COUNT] = {
    {"self.position", TW__INPUT_POSES, read_position},
    {"self.home", TW__INPUT_POSES, read_home},
    {"self.heading", TW__INPUT_POSES, read_heading},
    {"self.has_target", TW__INPUT_TARGET, read_has_target},
    {"self.hazard", TW__INPUT_HAZARD | TW__INPUT_HAZARD_LEVEL, read_hazard},
    {"self.alarmed", TW__INPUT_HAZARD, read_alarmed},
    {"self.flames", TW__INPUT_FLAMES, read_flames},
    {"target.id", TW__INPUT_TARGET, read_target_id},
    {"target.position", TW__INPUT_POSES, read_target_position},
    {"target.heading", TW__INPUT_POSES, read_target_heading},
    {"target.distance", TW__INPUT_POSES, read_distance},
    {"target.bearing", TW__INPUT_POSES, read_bearing},
    {"target.facing", TW__INPUT_POSES, read_facing},
    {"target.in_view", TW__INPUT_POSES, read_in_view},
    {"target.visible", TW__INPUT_SIGHT, read_visible},
    {"target.last_seen", TW__INPUT_MEMORY, read_last_seen},
};
