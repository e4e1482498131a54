/* What the host and the kernels share. It is both C and GLSL, so the two cannot disagree. Vectors come first in a
 * struct, which makes C's layout that of std140. Positions are in meters from the flock's origin. */
#ifndef TW_VULKAN_LAYOUT_H
#define TW_VULKAN_LAYOUT_H

#ifdef VULKAN
#define gpu_word uint
#define gpu_words4 uvec4
#define gpu_floats4 vec4
#else
#include <stdint.h>
typedef uint32_t gpu_word;
typedef uint32_t gpu_words4[4];
typedef float gpu_floats4[4];
typedef struct gpu_route gpu_route;
typedef struct gpu_step gpu_step;
typedef struct gpu_frame gpu_frame;
#endif

#define GPU_GROUP 128U       /* invocations in a workgroup, the most that every device has */
#define GPU_SCAN_BLOCK 1024U /* cells that one workgroup scans */
#define GPU_ROUTES 16U       /* route numbers, of which 0 means none */
#define GPU_MEMBER_ROWS 3U   /* columns of vectors: position and speed; heading and fear; id, motion and route */

#define GPU_BINDING_STEP 0
#define GPU_BINDING_MEMBERS 1
#define GPU_BINDING_SORTED 2
#define GPU_BINDING_SCRATCH 3
#define GPU_BINDING_COUNTS 4
#define GPU_BINDING_GRID 5
#define GPU_BINDING_INPUTS 6
#define GPU_BINDING_INSTANCES 7
#define GPU_BINDING_GROUND 8
#define GPU_BINDINGS 9

/* Vectors that each input takes. An influence is (position, radius) and (inner radius, strength, kind). A solid is a
 * tw_flock_solid, with its reach in place of `is_cylinder`, and for a cylinder a rounding below 0. A route's point
 * takes one. */
#define GPU_INFLUENCE_SIZE 2U
#define GPU_SOLID_SIZE 5U

/* The ground's words: two for each material, the hazard map, the smoke map, the heights, and then a byte for each cell
 * of each layer. A material has the height of its wall, or less than 0 the depth of its water, and then what it is as a
 * floor. A sample of smoke is its haze in 1/m, and the heights of its base and its top. */
#define GPU_MATERIALS 256U
#define GPU_MAP_SIDE 128U
#define GPU_SMOKE_SIZE 3U
#define GPU_FIRST_HAZARD (2U * GPU_MATERIALS)
#define GPU_FIRST_SMOKE (GPU_FIRST_HAZARD + GPU_MAP_SIDE * GPU_MAP_SIDE)
#define GPU_FIRST_HEIGHT (GPU_FIRST_SMOKE + GPU_MAP_SIDE * GPU_MAP_SIDE * GPU_SMOKE_SIZE)
#define GPU_FLOOR_CARRIES 1.0F
#define GPU_FLOOR_STOPS 2.0F /* it shares a bit with the flock's mask too */
#define GPU_LAYERS 8U

/* The enums of the public headers, which GLSL cannot read. constants.c holds these to them. */
#define GPU_KIND_BIRD 2U
#define GPU_KIND_HERD 3U
#define GPU_MEDIUM_WATER 2U
#define GPU_ROUTE_ONCE 1U
#define GPU_ROUTE_BACK_AND_FORTH 2U
#define GPU_INFLUENCE_THREAT 0U
#define GPU_INFLUENCE_PREY 2U
#define GPU_UNDER_WAY 1U
#define GPU_RETURNING 2U
#define GPU_ASSIGNED 4U

struct gpu_route {
    gpu_word first_point; /* among the inputs */
    gpu_word point_count; /* 0 if the slot is empty */
    gpu_word mode;
    gpu_word restarts; /* 1 sends its members back to the first point */
    gpu_word has_share;
    gpu_word last_draw; /* members whose draw is at most this, and above that of the route before, follow it */
    float radius;
    gpu_word padding;
};

/* The fields with a definition's names are copies of them. */
struct gpu_step {
    gpu_floats4 shift; /* added to every member first, when the origin has moved */
    gpu_floats4 home;
    gpu_floats4 least; /* the bounds, cut by water and flat ground */
    gpu_floats4 most;
    gpu_floats4 vortex_axis;
    gpu_floats4 vortex_side;
    gpu_floats4 terrain_frame; /* x and z of the first sample, and samples per meter along each */
    gpu_floats4 cell_frame;
    gpu_floats4 hazard_frame;
    gpu_floats4 smoke_frame;
    gpu_floats4 elevations[GPU_LAYERS / 4U];
    gpu_words4 wander_phases[3];
    gpu_route routes[GPU_ROUTES];

    gpu_word count;
    gpu_word cell_count; /* a power of two */
    gpu_word seed;
    gpu_word kind;
    gpu_word influence_count;
    gpu_word first_solid;
    gpu_word solid_count;
    gpu_word route_count; /* up to the last slot in use */
    gpu_word max_candidates;
    gpu_word has_view;
    gpu_word graze_phase;
    gpu_word has_hazard;
    gpu_word terrain_columns; /* 0 without hills */
    gpu_word terrain_rows;
    gpu_word cell_columns; /* 0 without barriers */
    gpu_word cell_rows;
    gpu_word layer_count;  /* the ground and the floors, from the lowest up; the next two count in that order */
    gpu_word solid_layers; /* a bit for each */
    gpu_word layer;        /* of a herd */
    gpu_word medium;
    gpu_word minds_water;
    gpu_word has_banks;
    gpu_word smoke_columns; /* 0 without smoke */
    gpu_word smoke_rows;

    float seconds;
    float origin_height;
    float flat_ground;
    float water;
    float cell_size;
    float packing_scale;
    float wander_scale;
    float view_cosine;
    float pitch_sine;
    float pitch_cosine;
    float steepest;
    float short_move;
    float fear_rise; /* the share of the way that is covered in one step */
    float speed_rise;
    float bank_rise;
    float fear_decay;
    float vortex_sense;
    float turn_rate; /* raised to what a vortex needs */
    float lowest_altitude;
    float highest_altitude;

    float home_radius;
    float speed;
    float speed_variation;
    float neighbor_radius;
    float separation_weight;
    float alignment_weight;
    float cohesion_weight;
    float home_weight;
    float route_weight;
    float wander_weight;
    float vortex_radius;
    float vortex_height;
    float vortex_thickness;
    float vortex_flare;
    float vortex_weight;
    float avoid_look_ahead;
    float avoid_clearance;
    float avoid_speed;
    float avoid_turn_rate;
    float avoid_smoke;
    float fear_contagion;
    float fear_speed;
    float fear_turn_rate;
    float fear_cohesion;
    float fear_flee;
    float fear_hazard;
    float fear_hazard_height;
    float hunt_weight;
    float hunt_range;
    float graze_speed;
    float beat_length;
    float max_bank;
    float height;
    float step_height;
};

/* The push constants of the kernel that fills instances. */
struct gpu_frame {
    gpu_floats4 shift;
    float fraction;
    float size;
    float size_variation;
    gpu_word variant_count;
    gpu_word count;
};

#endif
