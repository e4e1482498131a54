/* What the rest of the world knows of where agents are: the index of their bodies, and their presences in space. */
#include "agent/agent.h"
#include "space/objects/presence.h"

static tw__presence presence_of(const tw_world* world, const tw__agent* agent) {
    const tw_agent_def* def = &agent->def;
    const bool is_noticed = def->presence != TW_PRESENCE_NONE && world->agents->perception.affects_flocks;
    return (tw__presence){
        .position = {def->position[0], def->position[1], def->position[2]},
        .owner = tw__agent_id(world, agent),
        .radius = def->presence_radius,
        .strength = def->presence_strength,
        .mask = is_noticed ? def->presence_mask : 0,
        .attracts = def->presence == TW_PRESENCE_ATTRACTOR,
    };
}

bool tw__agent_reserve_presence(tw_world* world, tw__agent* agent, const tw_agent_def* def) {
    if (def->presence == TW_PRESENCE_NONE || agent->presence != 0) {
        return true;
    }
    const tw__presence presence = presence_of(world, agent);
    agent->presence = tw__presence_add(world, &presence);
    return agent->presence != 0;
}

void tw__agent_publish_position(tw_world* world, const tw__agent* agent) {
    tw__agents* agents = world->agents;
    const tw_agent_def* def = &agent->def;
    tw__index_move(tw__memory_of(world), &agents->bodies, tw__agent_index(world, agent), def->position[0],
                   def->position[2]);
    agents->heights[0] = tw__min(agents->heights[0], def->position[1]);
    agents->heights[1] = tw__max(agents->heights[1], def->position[1]);
    if (agent->presence != 0) {
        const tw__presence presence = presence_of(world, agent);
        tw__presence_set(world, agent->presence, &presence);
    }
}

void tw__agent_publish(tw_world* world, const tw__agent* agent) {
    const tw_agent_def* def = &agent->def;
    tw__index_put(tw__memory_of(world), &world->agents->bodies, tw__agent_index(world, agent), def->position[0],
                  def->position[2], def->radius, def->radius, tw__team_tags(def->team));
    tw__agent_publish_position(world, agent);
}

void tw__agent_unpublish(tw_world* world, tw__agent* agent) {
    tw__index_remove(&world->agents->bodies, tw__agent_index(world, agent));
    if (agent->presence != 0) {
        tw__presence_remove(world, agent->presence);
        agent->presence = 0;
    }
}

typedef struct nearby_search {
    const tw_world* world;
    tw__nearby_search* search;
} nearby_search;

/* A body is an upright cylinder on its feet. */
static double offer_body(void* user, uint32_t index) {
    const nearby_search* job = user;
    const tw__agent* agent = tw__agent_at(job->world, index);
    const tw_agent_def* def = &agent->def;
    const double* from = job->search->position;
    const double way[3] = {from[0] - def->position[0], from[1] - def->position[1], from[2] - def->position[2]};
    const double out = tw__max(sqrt(way[0] * way[0] + way[2] * way[2]) - (double)def->radius, 0);
    const double up = way[1] - tw__clamp(way[1], 0, (double)def->height);
    job->search->offer(job->search, tw__agent_id(job->world, agent), sqrt(out * out + up * up));
    return job->search->radius;
}

void tw__agents_search_nearby(const tw_world* world, tw__nearby_search* search) {
    tw__index_search_nearest(&world->agents->bodies, search->position[0], search->position[2], search->radius,
                             TW__ANY_TAGS, offer_body, &(nearby_search){world, search});
}
