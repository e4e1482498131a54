/* A camera that orbits the point it looks at, or flies. */
#ifndef VIEWER_CAMERA_H
#define VIEWER_CAMERA_H

#include "session.h"

typedef struct camera {
    double eye[3];
    float yaw;      /* radians from +z toward +x */
    float pitch;    /* radians above the horizon */
    float distance; /* m to the point that it looks at */
    float field_of_view;
    bool flies;
} camera;

typedef struct camera_axes {
    vec3s right;
    vec3s up;
    vec3s forward;
} camera_axes;

/* Takes the scene's camera, or else frames what the world holds. */
void camera_reset(camera* lens, const session* run);

camera_axes camera_get_axes(const camera* lens);

/* The point at `distance` along a direction from the eye, as three doubles. */
void camera_point(const camera* lens, vec3s direction, float distance, double* out_point);
void camera_focus(const camera* lens, double* out_point);

/* The direction through a pixel of a picture of this size. */
vec3s camera_ray(const camera* lens, vec2s pixel, vec2s size);

/* Turns about the focus, or about the eye while it flies. */
void camera_turn(camera* lens, float yaw, float pitch);

/* Moves by shares of its distance: to its right, straight up, and ahead, which is level unless it flies. */
void camera_move(camera* lens, vec3s shares);
void camera_zoom(camera* lens, float factor);
void camera_keep_above_ground(camera* lens, const tw_world* world);

#endif
