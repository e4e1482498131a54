/* Runs the functions of shaders/ on a Vulkan device, under the validation layers. */
#ifndef TW_TESTS_PROBE_H
#define TW_TESTS_PROBE_H

#include "util.h"

enum {
    PROBE_SWIM,    /* position and normal, bent by the weights */
    PROBE_FISH,    /* the same with TW_SWIM_WEIGHTS */
    PROBE_FLAP,    /* likewise */
    PROBE_PLACE,   /* position, turned to the heading in `normal` and scaled; `look` becomes the variant */
    PROBE_SURFACE, /* `weights` is the burn and `phase` the order: position is the albedo, and normal gets the glow */
    PROBE_SHRINK,  /* `weights` is the burn, `normal` the anchor and `phase` the fuel */
    PROBE_DISTANT, /* position is x, the distance and z, and gets the light; `phase` is the time; normal gets its uv */
    PROBE_FUNCTIONS
};

typedef enum language { GLSL, HLSL } language;

typedef struct probe {
    vec3s position;
    float unused_1;
    vec3s normal;
    float unused_2;
    float weights[4];
    uint32_t function;
    float phase; /* added to that of `motion` */
    uint32_t look;
    uint32_t motion;
} probe;

/* A group's setup and teardown. The teardown fails if the layers said anything. */
int open_probes(void** state);
int close_probes(void** state);

void run_probes(language source, probe* probes, uint32_t count);

#endif
