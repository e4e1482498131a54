/* Steering. A body feels a short way ahead, and follows whatever bars it until the straight way opens. It finds no
 * paths, so it gives up on a detour that takes too long. */
#include "agent/body/surroundings.h"
#include "field/hazard/hazard.h"

#define FEELER_LENGTH 0.5F  /* m */
#define DETOUR_TIMEOUT 10.0 /* s on a detour */
#define SETTLING_TIME 1.0   /* s on the straight way that end a detour */

typedef struct feeler {
    tw__surroundings near;
    const tw__agent* agent;
    float stride;
    bool avoids_hazard;
} feeler;

static bool is_solid_ahead(const feeler* feel, tw__vec2 way) {
    return !tw__is_in_the_open(&feel->near) && tw__is_solid_ahead(&feel->near, way, feel->stride);
}

static bool avoids_hazard(const tw_world* world, const tw__agent* agent) {
    const uint32_t goal = agent->walk.order.goal;
    return goal != TW__GOAL_SAFETY && goal != TW__GOAL_FLAMES && tw__has_hazard(world);
}

/* An agent that is already above its calm level may go wherever it is no worse. */
static bool is_hazard_at(const feeler* feel, double x, double z) {
    const tw__agent* agent = feel->agent;
    const float level = tw__agent_hazard_at(feel->near.world, agent, tw__clamp(x, -TW__REACH, TW__REACH),
                                            tw__clamp(z, -TW__REACH, TW__REACH), NULL);
    return level > agent->def.hazard_calm &&
           level > tw__agent_hazard_at(feel->near.world, agent, agent->def.position[0], agent->def.position[2], NULL);
}

/* An agent that samples hazard can tell from its last sample that none is within reach. */
static bool is_well_clear(const feeler* feel) {
    const tw__agent* agent = feel->agent;
    const float reach = feel->near.length + agent->walk.speed * (float)TW__HAZARD_SAMPLE_INTERVAL + 1;
    return (agent->inputs & TW__INPUT_HAZARD) &&
           (agent->def.hazard_calm - agent->hazard) * tw__hazard_range(feel->near.world) > reach;
}

static bool is_hazard_ahead(const feeler* feel, tw__vec2 way) {
    const double* position = feel->agent->def.position;
    return feel->avoids_hazard && !is_well_clear(feel) &&
           is_hazard_at(feel, position[0] + (double)(way.x * feel->near.length),
                        position[2] + (double)(way.z * feel->near.length));
}

static int32_t nearest_compass_point(tw__vec2 way) {
    return tw__floorf(tw__heading_of(way) * (float)(TW__COMPASS_POINTS / (2 * TW__PI)) + 0.5F);
}

/* How many compass points off the straight way a detour looks first: one less than it took last. Swinging back by
 * degrees, and never past something in the way, is what gets a body out of a nook. */
static int32_t least_turn(const tw__walk_order* walk, tw__vec2 direction) {
    if (walk->side == 0 || walk->clear_steps > 0) {
        return 0;
    }
    const uint32_t turn =
        (uint32_t)(walk->side * (walk->bearing - nearest_compass_point(direction))) % TW__COMPASS_POINTS;
    return turn > 0 && turn < TW__COMPASS_POINTS - 2 ? (int32_t)turn - 1 : 0;
}

/* Takes the open way that is nearest to the straight one, and keeps to one side so as not to dither. */
static bool find_detour(const feeler* feel, tw__walk_order* walk, int32_t first, tw__vec2* direction) {
    const int32_t straight = nearest_compass_point(*direction);
    const tw__vec2 nearest = tw__compass(straight);
    const int32_t leaning = direction->x * nearest.z - direction->z * nearest.x < 0 ? -1 : 1;
    for (int32_t i = first; i < first + TW__COMPASS_POINTS; i++) {
        const int32_t either_side = i % 2 ? leaning * (i + 1) / 2 : -leaning * i / 2;
        const int32_t turn = walk->side != 0 ? walk->side * i : either_side;
        const tw__vec2 way = tw__compass(straight + turn);
        if (!is_solid_ahead(feel, way) && !is_hazard_ahead(feel, way)) {
            walk->side = walk->side != 0 ? walk->side : (turn > 0) - (turn < 0);
            walk->bearing = (int32_t)((uint32_t)(straight + turn) % TW__COMPASS_POINTS);
            *direction = way;
            return true;
        }
    }
    return false;
}

/* Whether it is nearer to its goal than where the detour began. Crossing a closed room does not count. */
static bool has_got_past(const tw__agent* agent) {
    const tw__walk_order* walk = &agent->walk;
    return tw__distance_on_map(agent->def.position, walk->point) + 2 * (double)FEELER_LENGTH <
           tw__distance_on_map(walk->blocked_at, walk->point);
}

static void note_clear_step(const tw_world* world, tw__agent* agent) {
    tw__walk_order* walk = &agent->walk;
    if (walk->detour_steps == 0) {
        walk->clear_steps = 0;
    } else if (++walk->clear_steps >= tw__steps_for(world, SETTLING_TIME) && has_got_past(agent)) {
        walk->detour_steps = 0;
        walk->side = 0;
    }
}

bool tw__agent_steer(const tw_world* world, tw__agent* agent, float distance, float stride, tw__vec2* direction) {
    tw__walk_order* walk = &agent->walk;
    feeler feel;
    feel.agent = agent;
    feel.stride = stride;
    feel.avoids_hazard = avoids_hazard(world, agent);
    tw__look_around(&feel.near, world, &agent->def, &agent->vicinity,
                    tw__maxf(stride, tw__minf(distance, FEELER_LENGTH)));
    const bool meets_hazard = is_hazard_ahead(&feel, *direction);
    const int32_t first_turn = least_turn(walk, *direction);
    if (first_turn == 0 && !meets_hazard && !is_solid_ahead(&feel, *direction)) {
        note_clear_step(world, agent);
        return true;
    }
    /* No way leads around to a goal that is itself in the hazard, so it stops at the edge and does not pace there. */
    if (meets_hazard && is_hazard_at(&feel, walk->point[0], walk->point[2])) {
        return false;
    }
    walk->clear_steps = 0;
    if (walk->detour_steps == 0) {
        memcpy(walk->blocked_at, agent->def.position, sizeof walk->blocked_at);
    }
    if (++walk->detour_steps > tw__steps_for(world, DETOUR_TIMEOUT)) {
        walk->detour_steps = 0;
        walk->side = -walk->side;
        return false;
    }
    return find_detour(&feel, walk, first_turn, direction);
}
