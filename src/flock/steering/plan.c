#include "flock/steering/plan.h"

#include "field/gas/gas.h"
#include "field/hazard/hazard.h"
#include "flock/steering/influence.h"
#include "space/objects/obstacle.h"
#include "space/state.h"

/* A cell is from an eighth of a radius to a whole one long. */
enum { SHORTEST_CELL_BITS = TW__ROW_BITS - 3, LONGEST_CELL_BITS = TW__ROW_BITS };

/* Moves the origin by whole meters to the middle of the flock, once it has drifted well away. */
static void follow_members(tw__flock* flock) {
    for (int axis = 0; axis < 3; axis++) {
        const float middle = (flock->box.least[axis] + flock->box.most[axis]) / 2;
        if (fabsf(middle) < 16 + (flock->box.most[axis] - flock->box.least[axis]) / 4) {
            continue;
        }
        const double origin = flock->origin[axis];
        const float shift = (float)(int32_t)tw__clamp((double)middle, -TW__REACH - origin, TW__REACH - origin);
        float* values = flock->members.position[axis];
        for (uint32_t i = 0; i < flock->count; i++) {
            values[i] -= shift;
        }
        flock->box.least[axis] -= shift;
        flock->box.most[axis] -= shift;
        flock->origin[axis] = tw__clamp(origin + (double)shift, -TW__REACH, TW__REACH);
    }
}

/* Longer cells give more candidates, but up to a point that costs less than doing without the table. */
static tw__flock_grid grid_of(const tw__flock* flock) {
    tw__flock_grid grid = {.scale = (1 << TW__ROW_BITS) / flock->def.neighbor_radius};
    uint32_t extents[3];
    for (int axis = 0; axis < 3; axis++) {
        grid.corner[axis] = tw__pack_coordinate(flock->box.least[axis], grid.scale);
        extents[axis] = tw__grid_offset(&grid, axis, flock->box.most[axis]);
    }
    grid.rows_per_slab = (extents[1] >> TW__ROW_BITS) + 2;
    grid.slabs = (extents[2] >> TW__ROW_BITS) + 1;
    const uint64_t room = (uint64_t)TW__INDEX_WORDS * (flock->count + TW__COLUMN_SLACK);
    for (grid.x_cell_bits = SHORTEST_CELL_BITS; grid.x_cell_bits <= LONGEST_CELL_BITS; grid.x_cell_bits++) {
        grid.x_cells = (extents[0] >> grid.x_cell_bits) + 1;
        if (((uint64_t)grid.slabs * grid.rows_per_slab + 1) * grid.x_cells < room) {
            grid.table = flock->sorted.index;
            return grid;
        }
    }
    grid.x_cell_bits = SHORTEST_CELL_BITS;
    grid.x_cells = (extents[0] >> grid.x_cell_bits) + 1;
    grid.rows = flock->sorted.index;
    grid.member_x_cells = (uint32_t*)(grid.rows + flock->sorted.members.stride);
    return grid;
}

static float look_ahead_of(const tw_world* world, const tw__flock* flock) {
    const tw_flock_def* def = &flock->def;
    const float grazing = def->kind == TW_FLOCK_HERD ? 2 * def->graze_speed : 0;
    const float cruising = tw__maxf(def->speed * (1 + def->speed_variation), grazing);
    const float fastest = cruising * tw__lerpf(1, tw__maxf(def->fear_speed, 1), flock->highest_fear) * def->avoid_speed;
    return def->avoid_clearance + 2 * TW__FREE_MARGIN +
           fastest * tw__maxf(def->avoid_look_ahead, 1.1F * world->step_seconds);
}

typedef struct collector {
    tw__memory* memory;
    tw__flock_lists* lists;
    tw__flock_plan* plan;
    bool has_failed;
} collector;

static void collect_influence(void* user, const tw_flock_influence* influence) {
    collector* self = user;
    self->has_failed |= !TW__PUSH(self->memory, &self->lists->influences, *influence);
    self->plan->has_fear |= influence->kind == TW_INFLUENCE_THREAT;
}

static bool list_influences(tw_world* world, tw__flock_lists* lists, tw__flock_plan* plan) {
    collector self = {tw__memory_of(world), lists, plan, false};
    const tw__influence_search search = {
        plan->flock,
        plan->flock->origin,
        &plan->flock->box,
        lists->hunters.items,
        lists->hunters.count,
        collect_influence,
        &self,
    };
    plan->first_influence = lists->influences.count;
    tw__find_influences(world, &search);
    plan->influence_count = lists->influences.count - plan->first_influence;
    return !self.has_failed;
}

static void describe_core(tw__nearby_obstacle* obstacle) {
    const tw_obstacle_def* def = obstacle->def;
    tw__vec3* axes = obstacle->axes;
    tw__obstacle_axes(def, axes);
    memcpy(obstacle->half_size, def->half_size, sizeof obstacle->half_size);
    obstacle->rounding = def->kind == TW_OBSTACLE_BOX ? 0 : def->radius;
    if (def->kind == TW_OBSTACLE_BOX) {
        const bool is_turned = def->rotation[0] != 0 || def->rotation[1] != 0 || def->rotation[2] != 0;
        obstacle->core = is_turned ? TW__CORE_TURNED_BOX : TW__CORE_BOX;
    } else if (def->kind == TW_OBSTACLE_CAPSULE) {
        obstacle->core = TW__CORE_SEGMENT;
        const tw__vec3 end =
            tw__add3(tw__add3(tw__scale3(axes[0], def->half_size[0]), tw__scale3(axes[1], def->half_size[1])),
                     tw__scale3(axes[2], def->half_size[2]));
        axes[0] = tw__normalize3(end, axes[0]);
        obstacle->half_size[0] = tw__length3(end);
    }
}

static bool list_obstacles(tw_world* world, tw__flock_lists* lists, tw__flock_plan* plan) {
    const tw__flock* flock = plan->flock;
    plan->first_obstacle = lists->obstacles.count;
    TW__POOL_EACH (&world->space->obstacles, index) {
        const tw_obstacle_def* def = tw__pool_at(&world->space->obstacles, index);
        const tw__vec3 center = tw__offset3(def->position, flock->origin);
        const float reach =
            tw__obstacle_reach(def) + tw__length3(tw__vector_of(def->velocity)) * flock->def.avoid_look_ahead;
        const float heeded = reach + plan->look_ahead;
        if (!(def->mask & flock->def.mask) || tw__box_gap_squared(&flock->box, center) >= heeded * heeded) {
            continue;
        }
        tw__nearby_obstacle obstacle = {.def = def, .center = center, .reach = reach};
        describe_core(&obstacle);
        if (!TW__PUSH(tw__memory_of(world), &lists->obstacles, obstacle)) {
            return false;
        }
        plan->obstacle_count++;
    }
    return true;
}

static void look_for_fire(tw__flock_plan* plan) {
    const tw_flock_def* def = &plan->flock->def;
    if (tw__has_ground(plan->world) && (def->fear_hazard > 0 || def->avoid_smoke > 0)) {
        double least[2];
        double most[2];
        tw__flock_rectangle(plan->flock, &plan->flock->box, plan->look_ahead, least, most);
        plan->has_hazard = def->fear_hazard > 0 && tw__hazard_may_be_in(plan->world, 0, least, most);
        plan->has_smoke = def->avoid_smoke > 0 && tw__gas_may_be_in(plan->world, least, most);
    }
}

bool tw__flock_plan_step(tw_world* world, tw__flock* flock, tw__flock_lists* lists, tw__flock_plan* plan) {
    flock->sorted.count = 0;
    follow_members(flock);
    *plan = (tw__flock_plan){
        .world = world,
        .flock = flock,
        .home = tw__offset3(flock->def.home, flock->origin),
        .habitat = tw__habitat_of(world, flock),
        .look_ahead = look_ahead_of(world, flock),
        .grid = grid_of(flock),
    };
    look_for_fire(plan);
    plan->has_fear = flock->highest_fear > 0 || plan->has_hazard;
    if (!list_influences(world, lists, plan) || !list_obstacles(world, lists, plan)) {
        return false;
    }
    plan->has_solids = world->space->obstacles.live_count > 0 || plan->habitat.has_hills || plan->habitat.has_barriers;
    plan->is_alone = plan->influence_count + plan->obstacle_count == 0 && !tw__has_ground(world);
    return true;
}
