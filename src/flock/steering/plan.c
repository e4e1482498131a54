#include "flock/steering/plan.h"

#include "field/gas/gas.h"
#include "flock/senses/hunting.h"
#include "flock/senses/influence.h"
#include "flock/senses/sight.h"

/* A cell is from an eighth of a radius to a whole one long. */
enum { SHORTEST_CELL_BITS = BOIDS_ROW_BITS - 3, LONGEST_CELL_BITS = BOIDS_ROW_BITS };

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
static tw__flock_grid grid_of(const tw__flock* flock, const tw__sorted* sorted) {
    tw__flock_grid grid = {.scale = (1 << BOIDS_ROW_BITS) / flock->def.neighbor_radius};
    uint32_t extents[3];
    for (int axis = 0; axis < 3; axis++) {
        grid.corner[axis] = tw__pack_coordinate(flock->box.least[axis], grid.scale);
        extents[axis] = tw__grid_offset(&grid, axis, flock->box.most[axis]);
    }
    grid.rows_per_slab = (extents[1] >> BOIDS_ROW_BITS) + 2;
    grid.slabs = (extents[2] >> BOIDS_ROW_BITS) + 1;
    const uint64_t room = (uint64_t)TW__INDEX_WORDS * (flock->count + TW__COLUMN_SLACK);
    for (grid.x_cell_bits = SHORTEST_CELL_BITS; grid.x_cell_bits <= LONGEST_CELL_BITS; grid.x_cell_bits++) {
        grid.x_cells = (extents[0] >> grid.x_cell_bits) + 1;
        if (((uint64_t)grid.slabs * grid.rows_per_slab + 1) * grid.x_cells < room) {
            grid.table = sorted->index;
            return grid;
        }
    }
    grid.x_cell_bits = SHORTEST_CELL_BITS;
    grid.x_cells = (extents[0] >> grid.x_cell_bits) + 1;
    grid.rows = sorted->index;
    grid.member_x_cells = (uint32_t*)(grid.rows + sorted->members.stride);
    return grid;
}

float tw__farthest_look(const tw_world* world, const tw__flock* flock, float fear) {
    const tw_flock_def* def = &flock->def;
    const float grazing = def->kind == TW_FLOCK_HERD ? 2 * def->graze_speed : 0;
    const float cruising = tw__maxf(def->speed * (1 + def->speed_variation), grazing);
    const float fastest = cruising * tw__lerpf(1, tw__maxf(def->fear_speed, 1), fear) * def->avoid_speed;
    return def->avoid_clearance + 2 * BOIDS_FREE_MARGIN +
           fastest * tw__maxf(def->avoid_look_ahead, 1.1F * world->step_seconds);
}

static void note_influence(void* user, const tw_flock_influence* influence) {
    tw__flock_plan* plan = user;
    plan->has_influences = true;
    plan->has_fear |= influence->kind == TW_INFLUENCE_THREAT;
}

static void note_hunter(void* user, const tw__flock* hunter) {
    (void)hunter;
    note_influence(user, &(tw_flock_influence){.kind = TW_INFLUENCE_THREAT});
}

static void look_for_fire(tw__flock_plan* plan) {
    const tw_flock_def* def = &plan->flock->def;
    if (tw__has_ground(plan->world) && (def->fear_hazard > 0 || def->avoid_smoke > 0)) {
        double least[2];
        double most[2];
        tw__flock_rectangle(plan->flock, &plan->flock->box, plan->look_ahead, least, most);
        plan->has_hazard = def->fear_hazard > 0 && tw__hazard_layers(plan->world, least, most) != 0;
        plan->has_smoke = def->avoid_smoke > 0 && tw__gas_may_be_in(plan->world, least, most);
    }
}

bool tw__search_solids_near(const tw__flock_plan* plan, const tw__flock_box* box, tw__solid_fn* visit, void* user) {
    if (plan->has_solid_list && tw__box_holds(&plan->solid_box, box)) {
        bool is_done = false;
        for (uint32_t i = 0; i < plan->solid_count && !is_done; i++) {
            is_done = visit(user, plan->solids[i]);
        }
        return is_done;
    }
    double least[2];
    double most[2];
    tw__flock_rectangle(plan->flock, box, BOIDS_FREE_MARGIN, least, most);
    return tw__solids_search(plan->world, least, most, plan->flock->def.mask, visit, user);
}

static bool list_solid(void* user, const tw__solid* solid) {
    tw__flock_plan* plan = user;
    plan->solids[plan->solid_count++] = solid;
    return plan->solid_count == TW__LISTED_SOLIDS;
}

static void look_for_solids(tw__flock_plan* plan) {
    const tw__flock* flock = plan->flock;
    plan->has_solids = tw__has_solids(plan->world);
    plan->has_solid_list = false;
    if (plan->has_solids && flock->count > TW__CHUNK) {
        plan->solid_count = 0;
        plan->solid_box = tw__grown_box(flock->box, plan->look_ahead + flock->def.neighbor_radius + flock->def.height);
        plan->has_solid_list = !tw__search_solids_near(plan, &plan->solid_box, list_solid, plan);
    }
}

static bool is_too_wide(const tw__flock* flock) {
    return tw__is_too_far(flock, tw__vector_of(flock->box.least)) ||
           tw__is_too_far(flock, tw__vector_of(flock->box.most));
}

void tw__flock_plan_step(tw_world* world, tw__flock* flock, tw__flock_plan* plan) {
    follow_members(flock);
    const tw__sorted* sorted = tw__sorted_of(world, flock);
    const float look_ahead = tw__farthest_look(world, flock, flock->highest_fear);
    const tw__flock_box reach = tw__grown_box(flock->box, look_ahead);
    plan->world = world;
    plan->flock = flock;
    plan->home = tw__offset3(flock->def.home, flock->origin);
    plan->habitat = tw__habitat_of(world, flock, &reach);
    plan->look_ahead = look_ahead;
    plan->grid = grid_of(flock, sorted);
    plan->sorted = *sorted;
    plan->has_hazard = plan->has_smoke = plan->has_influences = false;
    look_for_fire(plan);
    plan->has_fear = flock->highest_fear > 0 || plan->has_hazard;
    tw__visit_influences(world, flock, flock->origin, &flock->box, note_influence, plan);
    tw__visit_hunters(world, flock, &flock->box, note_hunter, plan);
    look_for_solids(plan);
    plan->screens_fear = flock->highest_fear > 0 && flock->def.fear_contagion > 0 &&
                         (flock->count <= TW__CHUNK || tw__may_be_parted(plan, &plan->habitat, &flock->box));
    plan->is_alone = !plan->has_influences && !plan->has_solids && !tw__flock_chases(flock) && !tw__has_ground(world);
    plan->is_too_wide = is_too_wide(flock);
}
