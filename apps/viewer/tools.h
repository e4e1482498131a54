/* What the left button does to the world. */
#ifndef VIEWER_TOOLS_H
#define VIEWER_TOOLS_H

#include "picking.h"
#include "stage/stage.h"

typedef enum tool { TOOL_IGNITE, TOOL_PATTERN, TOOL_DOUSE, TOOL_PAINT, TOOL_DRAG, TOOL_INSPECT, TOOL_COUNT } tool;

typedef struct tools {
    tool current;
    float radius;   /* m, of the brush */
    float wet_time; /* s */
    tw_id material;
    tw_fire_def fire;
    tw_pattern_def pattern;

    bool is_pressed;
    bool hovers; /* the pointer is on the ground, at `point` */
    double point[3];
    tw_id stroke_fire; /* that this press has started */
    handle held;
    bool holds_own_threat; /* one that was made for this drag, and ends with it */

    tw_id agent; /* being inspected */
    bool has_cell;
    double cell[3];
} tools;

const char* tool_name(tool kind);

/* Starts with the defaults, and forgets all that belonged to another world. */
void tools_reset(tools* kit, const tw_world* world);

/* `ray` is the direction under the pointer. Call tools_point in every frame, with the button down or not. */
void tools_press(tools* kit, session* run, const camera* lens, vec3s ray, uint32_t layer);
void tools_point(tools* kit, session* run, const camera* lens, vec3s ray, uint32_t layer);
void tools_release(tools* kit, session* run);

/* Outlines the brush, what is being inspected and, while a brush is on it, the edge of the ground. */
void tools_draw(const tools* kit, const land* ground, frame* picture);

#endif
