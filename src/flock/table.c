/* The parameters of a flock, and the presets of its kinds. */
#include "flock/table.h"

#define ROW(key, kind, field, text) TW__ROW(key, kind, tw_flock_def, field, text)
#define NUMBER(key, field, text) ROW(key, FLOAT, field, text)
#define WEIGHT(key, field, text) NUMBER(key, field, text), .maximum = 100
#define PLACE(key, field, text) ROW(key, DOUBLE, field, text), .unit = "m", .minimum = -TW__REACH, .maximum = TW__REACH
#define ANGLE(key, field, text) NUMBER(key, field, text), .unit = "radians", .flags = TW_PARAM_IS_ANGLE

static const tw__row rows[] = {
    {TW__NAME_ROW(tw_flock_def)},
    {ROW("kind", CHOICE, kind, "Where its members live."), .choices = "free, fish, bird, herd"},
    {ROW("count", UINT32, count, "Members at the start. A change adds or removes members to reach it."),
     .maximum = TW_MAX_FLOCK_MEMBERS, .initial = {100}},
    {ROW("cosmetic", BOOL, cosmetic, "Keeps it out of the hash, so that it may sleep unseen or run on the GPU."),
     .flags = TW_PARAM_IS_FIXED},
    {ROW("mask", UINT32, mask,
         "Walls, floors, solids, threats and attractors affect it if they share a bit with this."),
     .initial = {1}},
    {PLACE("home", home, "The place that members stay near, and the center of the vortex.")},
    {NUMBER("home_radius", home_radius, "Home does not pull on a member within this."), .unit = "m", .maximum = 1e5},
    {ROW("spawn.shape", CHOICE, spawn_shape, "Where new members appear."), .choices = "home, sphere, box"},
    {PLACE("spawn.sphere", spawn_sphere, "The center of the sphere that they appear in.")},
    {NUMBER("spawn.radius", spawn_radius, "The radius of that sphere, or of one around home."), .unit = "m",
     .maximum = 1e4, .initial = {4}},
    {PLACE("spawn.box", spawn_box, "Two opposite corners of the box that they appear in.")},
    {PLACE("bounds", bounds, "The least and the greatest corner of a box that no member leaves."),
     .initial = {-TW__REACH, -TW__REACH, -TW__REACH, TW__REACH, TW__REACH, TW__REACH}},

    {NUMBER("speed", speed, "Cruising speed."), .unit = "m/s", .minimum = 0.01, .maximum = 500, .initial = {4}},
    {NUMBER("speed_variation", speed_variation, "Each member's own speed is within this share of it."), .maximum = 0.9,
     .initial = {0.1}},
    {NUMBER("acceleration_time", acceleration_time, "How long a change of speed takes."), .unit = "s", .maximum = 60,
     .initial = {0.3}},
    {NUMBER("turn_rate", turn_rate, "How fast a heading follows the rules."), .unit = "1/s", .maximum = 1000,
     .initial = {2}},
    {ANGLE("max_pitch", max_pitch, "How steeply a member may climb or dive."), .maximum = TW__PI / 2,
     .initial = {TW__PI / 2}},
    {NUMBER("neighbor_radius", neighbor_radius, "How far a member sees the others."), .unit = "m", .minimum = 0.01,
     .maximum = 1000, .initial = {1}},
    {ANGLE("field_of_view", field_of_view, "Neighbors outside this cone are not seen."), .maximum = 2 * TW__PI,
     .initial = {2 * TW__PI}},
    {ROW("max_candidates", UINT32, max_candidates, "In a denser clump, members look at a sample of this many."),
     .minimum = 32, .maximum = TW__MAX_CANDIDATES, .initial = {512}},

    {WEIGHT("weights.separation", separation_weight, "Away from close neighbors."), .initial = {1}},
    {WEIGHT("weights.alignment", alignment_weight, "Along the neighbors' mean heading."), .initial = {1}},
    {WEIGHT("weights.cohesion", cohesion_weight, "Toward the neighbors' center."), .initial = {1}},
    {WEIGHT("weights.home", home_weight, "Toward home, which at 1 counts as one more neighbor."), .initial = {1}},
    {WEIGHT("weights.route", route_weight, "Toward the next waypoint."), .initial = {2}},
    {WEIGHT("weights.wander", wander_weight,
            "Slow eddies that bend and fold the flock, and each member's own jitter.")},
    {NUMBER("wander_size", wander_size, "The width of one eddy."), .unit = "m", .minimum = 0.1, .maximum = 1e5,
     .initial = {30}},

    {NUMBER("vortex.radius", vortex_radius, "The radius of a hollow column around home; 0 for none."), .unit = "m",
     .maximum = 1e4},
    {NUMBER("vortex.height", vortex_height, "Its length along its axis."), .unit = "m", .maximum = 1e4,
     .initial = {10}},
    {NUMBER("vortex.thickness", vortex_thickness, "The thickness of its wall."), .unit = "m", .maximum = 1e4,
     .initial = {1}},
    {NUMBER("vortex.flare", vortex_flare, "Its top is wider and its foot narrower by this share."), .minimum = -1,
     .maximum = 1},
    {NUMBER("vortex.axis", vortex_axis, "The direction from its foot to its top."), .minimum = -1e6, .maximum = 1e6,
     .initial = {0, 1, 0}},
    {ROW("vortex.direction", CHOICE, vortex_direction, "The way that it turns, seen from the top."),
     .choices = "counterclockwise, clockwise"},
    {WEIGHT("vortex.weight", vortex_weight, "How firmly members keep to it."), .initial = {1}},

    {NUMBER("avoid.look_ahead", avoid_look_ahead, "How early members swerve from obstacles, the ground and bounds."),
     .unit = "s", .maximum = 60, .initial = {0.7}},
    {NUMBER("avoid.clearance", avoid_clearance, "The gap that they try to keep."), .unit = "m", .maximum = 1000,
     .initial = {0.5}},
    {NUMBER("avoid.speed", avoid_speed, "Multiplies the speed right beside an obstacle."), .minimum = 1, .maximum = 10,
     .initial = {1.5}},
    {NUMBER("avoid.turn_rate", avoid_turn_rate, "Multiplies the turn rate there."), .minimum = 1, .maximum = 100,
     .initial = {5}},
    {WEIGHT("avoid.smoke", avoid_smoke, "Away from thick smoke; 0 ignores it.")},

    {NUMBER("fear.contagion", fear_contagion, "The share of its most frightened neighbor's fear that a member takes."),
     .maximum = 1, .initial = {0.5}},
    {NUMBER("fear.reaction_time", fear_reaction_time, "How long fear takes to rise, which sets the speed of its wave."),
     .unit = "s", .maximum = 60, .initial = {0.15}},
    {NUMBER("fear.fade_time", fear_fade_time, "How long it takes to fall to about a third."), .unit = "s",
     .minimum = 0.01, .maximum = 3600, .initial = {1.5}},
    {NUMBER("fear.speed", fear_speed, "Multiplies the speed at full fear."), .minimum = 0.1, .maximum = 20,
     .initial = {2}},
    {NUMBER("fear.turn_rate", fear_turn_rate, "Multiplies the turn rate at full fear."), .minimum = 0.1, .maximum = 100,
     .initial = {3}},
    {NUMBER("fear.cohesion", fear_cohesion, "Multiplies the cohesion weight at full fear."), .maximum = 100,
     .initial = {1.5}},
    {WEIGHT("fear.flee", fear_flee, "Away from a threat."), .initial = {8}},
    {NUMBER("fear.hazard", fear_hazard, "How much fire frightens it; 0 ignores fire."), .maximum = 1},
    {NUMBER("fear.hazard_height", fear_hazard_height,
            "The height above its ground or floor at which fire no longer frightens it."),
     .unit = "m", .minimum = 0.1, .maximum = 1e4, .initial = {100}},

    {NUMBER("hunt.radius", hunt_radius, "Each member is a threat of this radius to other flocks; 0 for none."),
     .unit = "m", .maximum = 1e4},
    {WEIGHT("hunt.weight", hunt_weight, "Toward the nearest of those flocks' members."), .initial = {2}},
    {NUMBER("hunt.range", hunt_range, "Prey farther than this is left alone."), .unit = "m", .maximum = 1e5,
     .initial = {100}},
    {ROW("hunt.mask", UINT32, hunt_mask, "It threatens and chases the flocks whose mask shares a bit with this."),
     .initial = {1}},

    {NUMBER("altitude", altitude, "The band above the terrain or the water that birds hold."), .unit = "m",
     .maximum = 1e5, .initial = {10, 60}},
    {ANGLE("max_slope", max_slope, "Herds avoid steeper ground."), .maximum = TW__PI / 2, .initial = {0.6}},
    {NUMBER("graze_speed", graze_speed, "The speed of a calm herd that has no route."), .unit = "m/s", .maximum = 500,
     .initial = {0.4}},
    {ROW("layer", UINT32, layer, "The floor that a herd walks on; 0 is the ground."), .maximum = TW_MAX_LAYERS - 1},
    {NUMBER("height", height, "A herd passes under what is higher, and sees over what is below 70% of it."),
     .unit = "m", .maximum = 100, .initial = {1.4}},
    {NUMBER("step_height", step_height, "A herd steps over what is no higher."), .unit = "m", .maximum = 100,
     .initial = {TW__DEFAULT_STEP_HEIGHT}},

    {NUMBER("look.size", size, "The scale of a member's model."), .minimum = 0.01, .maximum = 32, .initial = {1}},
    {NUMBER("look.size_variation", size_variation, "Each member's own size is within this share of it."),
     .maximum = 0.9, .initial = {0.15}},
    {ROW("look.variants", UINT32, variant_count, "How many textures there are to choose from."), .minimum = 1,
     .maximum = 65536, .initial = {4}},
    {NUMBER("look.beat_length", beat_length, "The distance traveled in one beat of the tail, wings or legs."),
     .unit = "m", .minimum = 0.001, .maximum = 1e4, .initial = {1.5}},
    {ANGLE("look.max_bank", max_bank, "How far a member leans into a turn."), .maximum = TW__PI / 2},
};

static tw_result check(const tw_world* world, const void* given) {
    const tw_flock_def* def = given;
    for (int axis = 0; axis < 3; axis++) {
        if (def->bounds[axis] > def->bounds[3 + axis]) {
            return tw__fail(world, TW_ERROR_ARGUMENT,
                            "flock bounds run from %g down to %g along %c; the least corner must come first",
                            def->bounds[axis], def->bounds[3 + axis], "xyz"[axis]);
        }
    }
    if (def->altitude[0] > def->altitude[1]) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "flock altitude runs from %g down to %g; the lower must come first",
                        (double)def->altitude[0], (double)def->altitude[1]);
    }
    if (tw__length3(tw__vector_of(def->vortex_axis)) < 1e-6F) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "flock vortex.axis has no length; upright is 0, 1, 0");
    }
    return TW_OK;
}

static tw__pool* pool_of(const tw_world* world) {
    return &world->flocks->flocks;
}

const tw__table tw__flock_table = {
    TW__TABLE("flock", tw_flock_def, rows, "A school, a flock or a herd, whose members move as one."),
    .check = check,
    .pool = pool_of,
    .limit = TW_MAX_FLOCKS,
    .create = tw__flock_create,
    .change = tw__flock_change,
    .remove = tw__flock_remove,
    .search_nearby = tw__flock_search_nearby,
};

static void preset_fish(tw_flock_def* def) {
    def->speed = 2;
    def->turn_rate = 2.5F;
    def->max_pitch = 0.5F;
    def->separation_weight = 2;
    def->wander_weight = 0.15F;
    def->wander_size = 12;
    def->home_radius = 8;
    def->fear_contagion = 0.85F;
    def->fear_speed = 2.5F;
    def->size = 0.3F;
    def->beat_length = 0.7F;
    def->max_bank = 0.3F;
}

static void preset_bird(tw_flock_def* def) {
    def->speed = 12;
    def->speed_variation = 0.05F;
    def->turn_rate = 3;
    def->max_pitch = 0.6F;
    def->neighbor_radius = 5;
    def->spawn_radius = 10;
    def->home_radius = 40;
    def->separation_weight = 2.5F;
    def->alignment_weight = 2;
    def->cohesion_weight = 1.5F;
    def->wander_weight = 0.2F;
    def->wander_size = 80;
    def->avoid_look_ahead = 1;
    def->avoid_clearance = 1.5F;
    def->avoid_speed = 1.2F;
    def->avoid_turn_rate = 3;
    def->avoid_smoke = 4;
    def->fear_contagion = 0.85F;
    def->fear_speed = 1.5F;
    def->fear_turn_rate = 2;
    def->fear_hazard = 1;
    def->size = 0.5F;
    def->beat_length = 2.5F;
    def->max_bank = 1;
}

static void preset_herd(tw_flock_def* def) {
    def->speed = 4;
    def->speed_variation = 0.15F;
    def->acceleration_time = 0.6F;
    def->neighbor_radius = 6;
    def->spawn_radius = 15;
    def->home_radius = 30;
    def->separation_weight = 3;
    def->alignment_weight = 0.6F;
    def->cohesion_weight = 0.9F;
    def->wander_weight = 0.6F;
    def->wander_size = 50;
    def->avoid_look_ahead = 1;
    def->avoid_clearance = 1;
    def->avoid_speed = 1.2F;
    def->fear_contagion = 0.85F;
    def->fear_reaction_time = 0.3F;
    def->fear_fade_time = 4;
    def->fear_speed = 2.5F;
    def->fear_turn_rate = 1.5F;
    def->fear_cohesion = 2;
    def->fear_hazard = 1;
    def->size = 1.6F;
    def->beat_length = 2;
}

tw_result tw_flock_def_init(tw_flock_def* def, uint32_t size) {
    return tw__def_init(&tw__flock_table, def, size);
}

tw_result tw_flock_def_preset(tw_flock_def* def, uint32_t size, uint32_t kind) {
    static void (*const presets[])(tw_flock_def*) = {NULL, preset_fish, preset_bird, preset_herd};
    if (kind >= TW__COUNT(presets)) {
        return TW_ERROR_ARGUMENT;
    }
    TW__TRY(tw_flock_def_init(def, size));
    tw_flock_def whole;
    tw_flock_def_init(&whole, sizeof whole);
    whole.struct_size = size;
    whole.kind = kind;
    if (presets[kind]) {
        presets[kind](&whole);
    }
    memcpy(def, &whole, size);
    return TW_OK;
}
