/* The numbers that the rules of flocks are tuned with. This file is both C and GLSL, and the GPU library includes it
 * too, so the two kernels cannot disagree. It includes nothing, and GLSL forbids two underscores in a row. */
#ifndef TW_FLOCK_CONSTANTS_H
#define TW_FLOCK_CONSTANTS_H

/* What is fixed by a member's id. Each is a fraction of 2^32 made from the root of a prime, so that multiples of it
 * spread evenly and no trait says anything about another. */
#define BOIDS_TRAIT_HEIGHT 0x9E3779B9U
#define BOIDS_TRAIT_SPEED 0x6A09E667U
#define BOIDS_TRAIT_RING 0xBB67AE85U
#define BOIDS_TRAIT_SIZE 0xA54FF53BU
#define BOIDS_TRAIT_VARIANT 0x510E527FU
#define BOIDS_TRAIT_ROUTE 0x9B05688DU
#define BOIDS_TRAIT_PHASE 0x5BE0CD19U
#define BOIDS_TRAIT_ANGLE 0xCBBB9D5DU

/* A member's route word holds the waypoint, 1 + the route's slot, and its TW_MEMBER_* flags. */
#define BOIDS_ROUTE_SHIFT 16U
#define BOIDS_ROUTE_FLAGS_SHIFT 20U
#define BOIDS_ROUTE_BITS 23U

/* Its motion word holds the phase of its beat, and above that its bank in these units. */
#define BOIDS_BANK_PER_RADIAN (32768.0F / 3.14159265F)

#define BOIDS_ROW_BITS                                                                            \
    13 /* a neighbor radius is 1 << this in packed positions, and a row is a radius high and deep \
        */

#define BOIDS_UNIT 16384          /* 1 in packed headings and fear */
#define BOIDS_RADIUS_SQUARED 1023 /* in the neighbor sums: 1,024, less what rounding three squares down takes off */

#define BOIDS_COHESION_SOFTNESS 3.0F /* radii, divided by the number of neighbors */
#define BOIDS_VORTEX_COHESION 0.15F  /* the share of cohesion that a calm vortex keeps; all of it would make clumps */
#define BOIDS_VORTEX_PANIC 0.1F      /* the share of its hold that a vortex keeps on a member at half fear or more */
#define BOIDS_BAND_PULL 0.5F         /* toward the middle of a band of altitude, so that birds do not hug its edges */
#define BOIDS_EDDY_STEPS 2048.0F     /* of a wave's phase across one eddy */
#define BOIDS_GRAZE_PERIOD 9.0       /* s in which a grazer walks a little and stands a little */
#define BOIDS_BANK_GRAVITY 9.81F     /* m/s2 */

/* Turns a second: two for the eddies along each axis, and then one for each axis of a member's jitter. The odd rates
 * keep the pattern from repeating. */
#define BOIDS_WANDER_RATES 0.11, -0.071, 0.093, -0.127, 0.059, -0.083, 0.23, 0.31, 0.19

#define BOIDS_FAINTEST_FEAR 0.001F
#define BOIDS_THIN_HAZE 0.01F /* 1/m, which is ignored */
#define BOIDS_THICK_HAZE 0.1F /* 1/m, which is avoided with the full weight */
#define BOIDS_SMOKE_RISE 0.3F /* upward, against 1 toward thinner air */
#define BOIDS_EYE_SHARE 0.7F  /* of a walker's height, at which it sees and is seen */

#define BOIDS_AVOID_WEIGHT 3.0F   /* against a steering force of length 1 */
#define BOIDS_SLOPE_URGENCY 0.8F  /* of a turn away from steep ground */
#define BOIDS_WALL_FOLLOWING 0.7F /* along a wall, against 1 away from it */
#define BOIDS_WALL_RISE 0.5F      /* and upward, for what can fly over it */
#define BOIDS_CORNER_RATIO \
    4.0F /* times as much room on its other side turn a member that way; less would make it dither */
#define BOIDS_HERD_RADIUS 0.1F    /* m that a walker keeps from everything */
#define BOIDS_WATER_MARGIN 0.02F  /* m that fish keep under the water's surface, and birds over it */
#define BOIDS_FREE_MARGIN 0.01F   /* m that is taken off a member's free distance, for rounding */
#define BOIDS_SHORE_SEARCH 64.0F  /* m within which a stranded member finds its way back */
#define BOIDS_SHORE_TURN 0.6F     /* the share of the way by which it turns there at each look */
#define BOIDS_MOST_SLIDES 3       /* of one move along what stops it */
#define BOIDS_MOST_PUSHES 4       /* out of what a member is in */
#define BOIDS_STRANDED_SPEED 0.5F /* the share of its speed at which a fish flops over land */

/* The sines and cosines of the turns that a herd tries, to either side, in front of steep ground. */
#define BOIDS_SLOPE_TURNS 0.5F, 0.866F, 0.866F, 0.5F, 1.0F, 0.0F, 0.707F, -0.707F

#endif
