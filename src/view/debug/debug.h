/* Debug lines on their way to the caller. */
#ifndef TW_VIEW_DEBUG_DEBUG_H
#define TW_VIEW_DEBUG_DEBUG_H

#include "base/params/output.h"
#include "space/space.h"

#include <tinderwild/debug.h>
#include <tinderwild/fire.h>

typedef struct tw__rgba {
    uint8_t red, green, blue, alpha;
} tw__rgba;

/* Points are in meters from the definition's origin. */
typedef struct tw__pen {
    const tw_world* world;
    tw_debug_def def;
    tw__listing page;
    tw__rgba color;
} tw__pen;

static inline tw__vec3 tw__pen_point(const tw__pen* pen, const double position[3]) {
    return tw__offset3(position, pen->def.origin);
}

/* Whether a point is within the radius, with `margin` to spare. */
static inline bool tw__pen_reaches(const tw__pen* pen, tw__vec3 point, float margin) {
    return fabsf(point.x) <= pen->def.radius + margin && fabsf(point.z) <= pen->def.radius + margin;
}

void tw__draw_line(tw__pen* pen, tw__vec3 from, tw__vec3 to);

/* The circle or ellipse through center + first and center + second. */
void tw__draw_ring(tw__pen* pen, tw__vec3 center, tw__vec3 first, tw__vec3 second);

/* Each of `axes` runs from the center to the middle of a face. */
void tw__draw_box(tw__pen* pen, tw__vec3 center, const tw__vec3 axes[3]);

/* One function for each TW_DEBUG_* bit. */
void tw__draw_heat(tw__pen* pen);
void tw__draw_states(tw__pen* pen);
void tw__draw_cells(tw__pen* pen);
void tw__draw_wind(tw__pen* pen);
void tw__draw_ground_edge(tw__pen* pen);
void tw__draw_flock_bounds(tw__pen* pen);
void tw__draw_routes(tw__pen* pen);
void tw__draw_neighbors(tw__pen* pen);
void tw__draw_sight(tw__pen* pen);
void tw__draw_obstacles(tw__pen* pen);

/* With an alpha of 0 if there is nothing to show. */
tw__rgba tw__heat_color(uint8_t heat);
tw__rgba tw__state_color(uint8_t state);

#endif
