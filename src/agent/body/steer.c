/* Steering. A body feels a short way ahead, and follows whatever blocks it until the straight way opens. It finds no
 * paths, so it gives up on a detour that takes too long. */
#include "agent/body/body.h"
#include "field/hazard/hazard.h"
#include "space/ground/changes.h"
#include "space/ground/terrain.h"

#define FEELER_LENGTH 0.5F  /* m */
#define DETOUR_TIMEOUT 10.0 /* s on a detour */
#define SETTLING_TIME 1.0   /* s on the straight way that end a detour */

/* m by which the cached surroundings are wider than the feeler, so that they serve for many steps; by a wall, a few. */
#define WIDE_MARGIN 1.5F
#define NARROW_MARGIN 0.25F

enum { COMPASS_POINTS = 16 };

typedef struct feeler {
    const tw_world* world;
    const tw__agent* agent;
    float length;   /* m */
    uint32_t kinds; /* TW__MEETS_* bits */
    tw__body body;
    bool avoids_hazard;
} feeler;

/* The unit vector at so many sixteenths of a turn. */
static tw__vec2 compass(int32_t point) {
    static const float sines[COMPASS_POINTS] = {
        0, 0.38268343F,  0.70710678F,  0.92387953F,  1,  0.92387953F,  0.70710678F,  0.38268343F,
        0, -0.38268343F, -0.70710678F, -0.92387953F, -1, -0.92387953F, -0.70710678F, -0.38268343F};
    return (tw__vec2){sines[(uint32_t)point % COMPASS_POINTS], sines[(uint32_t)(point + 4) % COMPASS_POINTS]};
}

static tw__surroundings survey(const tw_world* world, const tw__body* body, const double position[3], float reach) {
    const double least[3] = {position[0] - (double)reach, position[1], position[2] - (double)reach};
    const double most[3] = {position[0] + (double)reach, position[1], position[2] + (double)reach};
    return (tw__surroundings){{position[0], position[2]},
                              tw__revision(world),
                              reach,
                              tw__body_may_meet(world, body, least, most, TW__MEETS_ALL)};
}

static TW__NOINLINE bool has_changed_around(const tw_world* world, const tw__agent* agent) {
    const tw__surroundings* near = &agent->surroundings;
    const double reach = (double)(near->reach + agent->def.radius) + world->def.cell_size;
    const tw__cell_rect cells = tw__cells_over(world, (double[]){near->center[0] - reach, near->center[1] - reach},
                                               (double[]){near->center[0] + reach, near->center[1] + reach});
    return tw__has_changed(world, TW_REVISION_ALL & ~TW_REVISION_MATERIALS, cells, near->revision);
}

static TW__NOINLINE void survey_again(const tw_world* world, tw__agent* agent, float length) {
    tw__surroundings* near = &agent->surroundings;
    const tw__body body = tw__agent_body(&agent->def, agent->steepest);
    if (near->kinds == 0) {
        *near = survey(world, &body, agent->def.position, length + WIDE_MARGIN);
    }
    if (near->kinds != 0) {
        *near = survey(world, &body, agent->def.position, length + NARROW_MARGIN);
    }
}

/* The TW__MEETS_* kinds that a feeler of some length may meet. */
static uint32_t kinds_within(const tw_world* world, tw__agent* agent, float length) {
    tw__surroundings* near = &agent->surroundings;
    const double* position = agent->def.position;
    const double strayed = tw__max(fabs(position[0] - near->center[0]), fabs(position[2] - near->center[1]));
    if (strayed + 0.01 > (double)(near->reach - length) ||
        (near->revision != tw__revision(world) && has_changed_around(world, agent))) {
        survey_again(world, agent, length);
    }
    near->revision = tw__revision(world);
    return near->kinds;
}

/* A body that is already off the ground, in deep water or on a steep slope may walk on through more of the same. */
static void loosen_rules(tw_world* world, const tw__agent* agent, feeler* feel) {
    const int32_t x = tw__cell_of(world, 0, agent->def.position[0]);
    const int32_t z = tw__cell_of(world, 1, agent->def.position[2]);
    if (!tw__cell_exists(world, x, z)) {
        feel->kinds &= ~(uint32_t)TW__MEETS_CELLS;
        return;
    }
    if (tw__agent_is_too_deep(world, agent)) {
        feel->body.wading_depth = TW__NO_LIMIT;
        if (agent->walk.steps % world->def.step_rate == 0) {
            tw__agent_unsettle(world, agent);
        }
    }
    if (tw__cell_is_steeper(world, x, z, feel->body.steepest)) {
        feel->body.steepest = TW__NO_LIMIT;
    }
}

static bool is_solid_ahead(const feeler* feel, tw__vec2 way) {
    if (feel->kinds == 0) {
        return false;
    }
    const double* from = feel->agent->def.position;
    const double to[3] = {tw__clamp(from[0] + (double)(way.x * feel->length), -TW__REACH, TW__REACH), from[1],
                          tw__clamp(from[2] + (double)(way.z * feel->length), -TW__REACH, TW__REACH)};
    tw_ray_hit hit;
    return tw__sweep(feel->world, &feel->body, from, to, feel->kinds, &hit);
}

static bool avoids_hazard(const tw_world* world, const tw__agent* agent) {
    const uint32_t goal = agent->walk.order.goal;
    return goal != TW__GOAL_SAFETY && goal != TW__GOAL_FLAMES && tw__has_hazard(world);
}

/* An agent that is already above its calm level may go wherever it is no worse. */
static bool is_hazard_at(const feeler* feel, double x, double z) {
    const tw__agent* agent = feel->agent;
    const float level = tw__agent_hazard_at(feel->world, agent, tw__clamp(x, -TW__REACH, TW__REACH),
                                            tw__clamp(z, -TW__REACH, TW__REACH), NULL);
    return level > agent->def.hazard_calm &&
           level > tw__agent_hazard_at(feel->world, agent, agent->def.position[0], agent->def.position[2], NULL);
}

/* An agent that samples hazard can tell from its last sample that none is within reach. */
static bool is_well_clear(const feeler* feel) {
    const tw__agent* agent = feel->agent;
    const float reach = feel->length + agent->walk.speed * (float)TW__HAZARD_SAMPLE_INTERVAL + 1;
    return (agent->inputs & TW__INPUT_HAZARD) &&
           (agent->def.hazard_calm - agent->hazard) * tw__hazard_range(feel->world) > reach;
}

static bool is_hazard_ahead(const feeler* feel, tw__vec2 way) {
    const double* position = feel->agent->def.position;
    return feel->avoids_hazard && !is_well_clear(feel) &&
           is_hazard_at(feel, position[0] + (double)(way.x * feel->length),
                        position[2] + (double)(way.z * feel->length));
}

static int32_t nearest_compass_point(tw__vec2 way) {
    return tw__floorf(tw__heading_of(way) * (float)(COMPASS_POINTS / (2 * TW__PI)) + 0.5F);
}

/* How many compass points off the straight way a detour looks first: one less than it took last. Swinging back by
 * degrees, and never past something in the way, is what gets a body out of a nook. */
static int32_t least_turn(const tw__walk_order* walk, tw__vec2 direction) {
    if (walk->side == 0 || walk->clear_steps > 0) {
        return 0;
    }
    const uint32_t turn = (uint32_t)(walk->side * (walk->bearing - nearest_compass_point(direction))) % COMPASS_POINTS;
    return turn > 0 && turn < COMPASS_POINTS - 2 ? (int32_t)turn - 1 : 0;
}

/* Takes the open way that is nearest to the straight one, and keeps to one side so as not to dither. */
static bool find_detour(const feeler* feel, tw__walk_order* walk, int32_t first, tw__vec2* direction) {
    const int32_t straight = nearest_compass_point(*direction);
    const tw__vec2 nearest = compass(straight);
    const int32_t leaning = direction->x * nearest.z - direction->z * nearest.x < 0 ? -1 : 1;
    for (int32_t i = first; i < first + COMPASS_POINTS; i++) {
        const int32_t either_side = i % 2 ? leaning * (i + 1) / 2 : -leaning * i / 2;
        const int32_t turn = walk->side != 0 ? walk->side * i : either_side;
        const tw__vec2 way = compass(straight + turn);
        if (!is_solid_ahead(feel, way) && !is_hazard_ahead(feel, way)) {
            walk->side = walk->side != 0 ? walk->side : (turn > 0) - (turn < 0);
            walk->bearing = (int32_t)((uint32_t)(straight + turn) % COMPASS_POINTS);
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

static TW__NOINLINE bool steer_with_feeler(tw_world* world, tw__agent* agent, float length, uint32_t kinds,
                                           tw__vec2* direction) {
    tw__walk_order* walk = &agent->walk;
    feeler feel = {
        world, agent, length, kinds, tw__agent_body(&agent->def, agent->steepest), avoids_hazard(world, agent)};
    if (feel.kinds & TW__MEETS_CELLS) {
        loosen_rules(world, agent, &feel);
    }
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

bool tw__agent_steer(tw_world* world, tw__agent* agent, float distance, float stride, tw__vec2* direction) {
    const float length = tw__maxf(stride, tw__minf(distance, FEELER_LENGTH));
    const uint32_t kinds = kinds_within(world, agent, length);
    const bool is_in_the_open = kinds == 0 && agent->walk.detour_steps == 0 && agent->walk.side == 0 &&
                                agent->walk.clear_steps == 0 && !avoids_hazard(world, agent);
    return is_in_the_open || steer_with_feeler(world, agent, length, kinds, direction);
}
