/* What a body may run into within its reach: walls, water, edges and obstacles. */
#ifndef TW_AGENT_BODY_SURROUNDINGS_H
#define TW_AGENT_BODY_SURROUNDINGS_H

#include "agent/body/body.h"

enum { TW__COMPASS_POINTS = 16, TW__NEAR_OBSTACLES = 16 };

typedef struct tw__surroundings {
    const tw_world* world;
    const tw_agent_def* def;
    float radius;  /* m, enough for cells that no corner comes between two probes */
    float length;  /* m that it feels ahead */
    float overlap; /* how badly it is placed where it stands; 0 if it has room */
    bool has_barred_cells;
    bool may_flood;
    uint32_t obstacle_count;
    const tw__solid* obstacles[TW__NEAR_OBSTACLES];
} tw__surroundings;

/* The unit vector at so many sixteenths of a turn. */
static inline tw__vec2 tw__compass(int32_t point) {
    static const float sines[TW__COMPASS_POINTS] = {
        0, 0.38268343F,  0.70710678F,  0.92387953F,  1,  0.92387953F,  0.70710678F,  0.38268343F,
        0, -0.38268343F, -0.70710678F, -0.92387953F, -1, -0.92387953F, -0.70710678F, -0.38268343F};
    return (tw__vec2){sines[(uint32_t)point % TW__COMPASS_POINTS], sines[(uint32_t)(point + 4) % TW__COMPASS_POINTS]};
}

/* Renews `vicinity` unless it covers the body's reach. */
void tw__look_around(tw__surroundings* near, const tw_world* world, const tw_agent_def* def, tw__vicinity* vicinity,
                     float length);

/* Whether a body could stand at its position. */
bool tw__has_room(const tw_world* world, const tw_agent_def* def);

static inline bool tw__is_in_the_open(const tw__surroundings* near) {
    return !near->has_barred_cells && !near->may_flood && near->obstacle_count == 0;
}

/* Whether it would be worse placed at the end of a stride, or anywhere as far as it feels ahead. */
bool tw__is_solid_ahead(const tw__surroundings* near, tw__vec2 way, float stride);

#endif
