/* Bodies whose place has changed under them. A change marks those that stand in it, and the next step drops each that
 * has lost its floor, pushes each out of walls and solids, and sends each that is in too deep to the shore. */
#include "agent/body/body.h"
#include "space/ground/changes.h"
#include "space/ground/paint.h"
#include "space/objects/solid.h"
#include "space/query/overlap.h"
#include "space/query/water.h"

#define SHORE_RANGE 100 /* m within which a body looks for a way out of the water */

/* Searches for room are spread over steps. One costs about a unit for each half meter, up to a limit. */
enum { SEARCH_BUDGET = 512, MOST_SEARCH_COST = 64 };

typedef struct change_search {
    tw_world* world;
    const tw__ground_change* change;
} change_search;

/* For the definition of a material or of a floor: whether any of it lies around a body. */
static bool is_near_redefined(const tw_world* world, const tw__ground_change* change, const tw_agent_def* def) {
    const double reach = (double)def->radius + world->def.cell_size;
    const tw__cell_rect cells = tw__cells_over(world, (double[]){def->position[0] - reach, def->position[2] - reach},
                                               (double[]){def->position[0] + reach, def->position[2] + reach});
    bool is_near = false;
    if (change->kind == TW__GROUND_MATERIAL) {
        for (uint32_t layers = tw__layers(world); layers != 0; layers &= layers - 1) {
            is_near |= tw__change_touches(world, change, tw__lowest_bit(layers), cells);
        }
        return is_near;
    }
    const tw__cell_rect tiles = tw__tiles_holding(tw__common_cells(cells, tw__all_cells(world)));
    for (int32_t z = tiles.z0; z < tiles.z1; z++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            is_near |= tw__tile_is_painted(world, change->layer, x, z);
        }
    }
    return is_near || def->layer == change->layer;
}

/* The bounds of a long slanted solid hold many bodies that it comes nowhere near. */
static bool is_near_solid(const tw__ground_change* change, const tw_agent_def* def) {
    const float travel = tw__length3(tw__offset3(change->solids[0]->center, change->solids[1]->center));
    const double reach = (double)(2 * def->radius + tw__maxf(def->height, def->step_height) + travel);
    tw__vec3 normal;
    return tw__solid_distance(change->solids[0], def->position, &normal) <= reach ||
           tw__solid_distance(change->solids[1], def->position, &normal) <= reach;
}

static bool may_affect(const tw_world* world, const tw__ground_change* change, const tw_agent_def* def) {
    if (change->kind == TW__GROUND_SOLID) {
        return (change->mask & def->mask) && change->heights[1] > def->position[1] &&
               change->heights[0] < def->position[1] + (double)tw__maxf(def->height, def->step_height) &&
               is_near_solid(change, def);
    }
    if (change->kind == TW__GROUND_MATERIAL || (change->kind == TW__GROUND_REDEFINED && change->layer > 0)) {
        return is_near_redefined(world, change, def);
    }
    return change->kind != TW__GROUND_FLOODED || def->position[1] < (double)tw__water_level(world);
}

static bool mark_agent(void* user, uint32_t index) {
    const change_search* job = user;
    tw__agent* agent = tw__agent_at(job->world, index);
    const double* position = agent->def.position;
    const bool moves_ground = job->change->kind == TW__GROUND_RAISED || job->change->kind == TW__GROUND_REDEFINED;
    if (agent->def.movement != TW_MOVEMENT_BUILT_IN) {
        return false;
    }
    if (moves_ground && position[1] != tw__agent_ground_height(job->world, &agent->def, position[0], position[2])) {
        tw__agent_settle(job->world, agent);
    } else if (may_affect(job->world, job->change, &agent->def)) {
        tw__agent_unsettle(job->world, agent);
    }
    return false;
}

/* Beyond its edge the ground has the height of the edge, so a change that reaches the edge goes on from it. */
static void mark_agents_on(void* user, tw__cell_rect cells) {
    const tw_world* world = ((const change_search*)user)->world;
    double least[2];
    double most[2];
    tw__bounds_of_cells(world, cells, least, most);
    least[0] = cells.x0 > 0 ? least[0] : -TW__REACH;
    least[1] = cells.z0 > 0 ? least[1] : -TW__REACH;
    most[0] = cells.x1 < world->columns ? most[0] : TW__REACH;
    most[1] = cells.z1 < world->rows ? most[1] : TW__REACH;
    tw__index_search(&world->agents->bodies, least, most, TW__ANY_TAGS, mark_agent, user);
}

void tw__agents_ground_changed(tw_world* world, const tw__ground_change* change) {
    if (!(change->changes & ~(uint32_t)TW_REVISION_MATERIALS) || world->agents->pool.live_count == 0) {
        return;
    }
    change_search job = {world, change};
    if (change->kind == TW__GROUND_SOLID) {
        tw__index_search(&world->agents->bodies, change->least, change->most, TW__ANY_TAGS, mark_agent, &job);
    } else {
        tw__change_visit(world, change, mark_agents_on, &job);
    }
}

bool tw__agent_is_too_deep(const tw_world* world, const tw__agent* agent) {
    const int32_t x = tw__cell_of(world, 0, agent->def.position[0]);
    const int32_t z = tw__cell_of(world, 1, agent->def.position[2]);
    return tw__cell_exists(world, x, z) &&
           tw__cell_water_depth(world, agent->def.layer, x, z) > agent->def.wading_depth;
}

static void put_at(tw_world* world, tw__agent* agent, const double position[3]) {
    const double feet[3] = {position[0], tw__agent_ground_height(world, &agent->def, position[0], position[2]),
                            position[2]};
    tw__agent_move(world, agent, feet, agent->def.heading, false);
    tw__agent_publish_position(world, agent);
}

static void fall(tw_world* world, tw__agent* agent) {
    tw_agent_def* def = &agent->def;
    const uint32_t layer = tw__resting_layer(world, def->layer, tw__cell_of(world, 0, def->position[0]),
                                             tw__cell_of(world, 1, def->position[2]));
    if (layer == def->layer) {
        return;
    }
    const double height = def->position[1];
    tw__agent_touch(world, agent);
    def->layer = layer;
    agent->surroundings.reach = 0;
    agent->teleported_stamp = world->step + 1;
    tw__agent_set_member(world, agent, TW__AGENTS_EXPOSED, true);
    put_at(world, agent, def->position);
    tw__agent_raise(world, agent,
                    (tw_agent_event){.kind = TW_AGENT_EVENT_FELL, .fall_height = (float)(height - def->position[1])});
}

/* Returns whether it needs a search for room. One that is wedged stays until something else changes. */
static bool settle_body(tw_world* world, tw__agent* agent) {
    if (agent->def.layer > 0) {
        fall(world, agent);
    }
    const tw__body body = tw__agent_body(&agent->def, agent->steepest);
    double position[3] = {agent->def.position[0], agent->def.position[1], agent->def.position[2]};
    const tw__overlap overlap = tw__push_out(world, &body, position);
    if (overlap == TW__OVERLAP_RESOLVED) {
        put_at(world, agent, position);
        fall(world, agent);
    }
    const bool is_too_deep = tw__agent_is_too_deep(world, agent);
    if (agent->is_wading_out && (!is_too_deep || !tw__can_stand(world, &body, agent->refuge))) {
        tw__agent_touch(world, agent);
        agent->is_wading_out = false;
    }
    tw__agent_set_member(world, agent, TW__AGENTS_WADING,
                         !is_too_deep && agent->def.position[1] < (double)tw__water_level(world));
    return overlap == TW__OVERLAP_BURIED || (is_too_deep && !agent->is_wading_out);
}

typedef struct shore_search {
    const tw_world* world;
    tw__body swimmer;
    const double* from;
} shore_search;

static bool can_wade_to(void* user, const double position[3]) {
    const shore_search* job = user;
    tw_ray_hit hit;
    return !tw__sweep(job->world, &job->swimmer, job->from, position, TW__MEETS_ALL, &hit);
}

/* Returns the cost of the search. */
static int32_t search_for_room(tw_world* world, tw__agent* agent) {
    const tw__body body = tw__agent_body(&agent->def, agent->steepest);
    const double from[3] = {agent->def.position[0], agent->def.position[1], agent->def.position[2]};
    double place[3] = {from[0], from[1], from[2]};
    if (tw__push_out(world, &body, place) == TW__OVERLAP_BURIED) {
        if (!tw__dig_out(world, &body, place)) {
            return MOST_SEARCH_COST;
        }
        put_at(world, agent, place);
        tw__agent_unsettle(world, agent);
    } else if (tw__agent_is_too_deep(world, agent)) {
        shore_search search = {world, tw__body_on_any_ground(body), from};
        if (!tw__find_room(world, &body, from, SHORE_RANGE, can_wade_to, &search, place)) {
            return MOST_SEARCH_COST;
        }
        tw__agent_touch(world, agent);
        agent->is_wading_out = true;
        memcpy(agent->refuge, place, sizeof place);
        tw__agent_set_member(world, agent, TW__AGENTS_MOVING, true);
    }
    return tw__mini(1 + tw__floor(2 * tw__distance_on_map(from, place)), MOST_SEARCH_COST);
}

/* It starts at a random agent, so that those who are trapped again in every step cannot starve the others. */
static void search_within_budget(tw_world* world) {
    const tw__agents* agents = world->agents;
    uint32_t index = (uint32_t)(tw__mix(world->step) % tw__maxu(agents->pool.slots.count, 1));
    for (int32_t budget = SEARCH_BUDGET; budget > 0 && agents->set_sizes[TW__AGENTS_TRAPPED] > 0;) {
        tw__agent* agent = tw__first_agent_from(world, TW__AGENTS_TRAPPED, index);
        index = agent ? tw__agent_index(world, agent) : 0;
        if (agent) {
            tw__agent_set_member(world, agent, TW__AGENTS_TRAPPED, false);
            budget -= agent->def.movement == TW_MOVEMENT_BUILT_IN ? search_for_room(world, agent) : 0;
        }
    }
}

void tw__agents_make_room(tw_world* world) {
    /* Space announces only where the shore moves, but the depth changes everywhere. */
    if (world->agents->water_level != tw__water_level(world)) {
        world->agents->water_level = tw__water_level(world);
        TW__AGENTS_EACH (world, TW__AGENTS_WADING, agent) {
            tw__agent_unsettle(world, agent);
        }
    }
    TW__AGENTS_EACH (world, TW__AGENTS_UNSETTLED, agent) {
        tw__agent_set_member(world, agent, TW__AGENTS_UNSETTLED, false);
        tw__agent_set_member(world, agent, TW__AGENTS_TRAPPED, settle_body(world, agent));
    }
    search_within_budget(world);
}
