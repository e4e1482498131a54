/* The heat that passes between a burnable and the cells around it, on every layer within its height. Rays start on its
 * axis, so they pass out of its own solid and its collider. */
#include "burnable/occluders.h"
#include "burnable/state.h"
#include "field/gas/gas.h"
#include "field/hazard/hazard.h"
#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/query/passage.h"

#define LEAST_SMOKING_AREA 0.5F /* m2 */
#define FLAME_HEIGHT 1.0F       /* m that the flames of a cell reach up */
#define UNDERSIDE 0.01          /* m below a floor at which a ray meets it from beneath */

/* A larger square of cells is sampled with a stride. */
enum { MOST_CELLS_A_SIDE = 96 };

/* A burnable as it faces one layer. */
typedef struct exposure {
    tw__footprint footprint;
    tw__burnable_span span;
    tw__splash eye; /* only for its rays, so its shape is just the layer */
    float ground;   /* m, the terrain under its center */
    float elevation;
    float vertical_gap;             /* m from its span to the layer */
    bool is_beneath;                /* the layer is a solid floor above it */
    const tw__occluders* occluders; /* all that can stop its rays, or null if that is not known */
} exposure;

static exposure exposure_to(const tw_world* world, uint32_t index, tw__burnable_span span, uint32_t layer) {
    const tw_burnable_def* def = &tw__burnable_at(world, index)->def;
    const float elevation = tw__elevation(world, layer);
    exposure view = {
        .footprint = tw__footprint_of(world, def),
        .span = span,
        .eye = {.shape.layer = layer,
                .ignored = tw__pool_id(&world->burnables->pool, index),
                .mask = tw__fire_mask(world)},
        .ground = tw__height_at(world, def->point[0], def->point[1]),
        .elevation = elevation,
        .vertical_gap = tw__maxf(tw__maxf(elevation - span.top, span.base - elevation), 0),
        .is_beneath = elevation > span.top && (tw__solid_layers(world) >> layer & 1),
    };
    tw__burnable_axis(world, def, span, elevation + (float)TW__SPLASH_HEIGHT, view.eye.source);
    return view;
}

/* Heights count from the terrain, so they say nothing of a cell at the top or the foot of a cliff. */
static bool is_across_cliff(const tw_world* world, const exposure* view, int32_t x, int32_t z) {
    const tw_burnable_def* def = view->footprint.def;
    const float rise = tw__height_at(world, tw__cell_center(world, 0, x), tw__cell_center(world, 1, z)) - view->ground;
    const float slack = view->footprint.reach + def->reach + (float)world->def.cell_size;
    return rise + view->elevation > view->span.top + slack || rise + view->elevation < view->span.base - slack;
}

static bool sees_cell(const tw_world* world, const exposure* view, int32_t x, int32_t z, tw_id target) {
    const tw__splash* eye = &view->eye;
    if (is_across_cliff(world, view, x, z)) {
        return false;
    }
    if (!view->is_beneath && !view->occluders) {
        return tw__splash_sees_cell(world, eye, x, z, target);
    }
    double end[3] = {tw__cell_center(world, 0, x), 0, tw__cell_center(world, 1, z)};
    end[1] = (double)tw__surface_at(world, eye->shape.layer, end[0], end[2]) +
             (view->is_beneath ? -UNDERSIDE : TW__SPLASH_HEIGHT);
    return view->occluders ? tw__sees_past_occluders(view->occluders, eye->source, end, target)
                           : tw__splash_sees(world, eye->source, end, eye->mask, eye->ignored, target);
}

static int32_t stride_over(tw__cell_rect cells) {
    return 1 + tw__maxi(tw__maxi(cells.x1 - cells.x0, cells.z1 - cells.z0), 0) / MOST_CELLS_A_SIDE;
}

/* ---- Taking heat */

/* Flames count however weak they have become. */
static bool is_hot(const tw__hottest* cell) {
    return cell->is_burning || cell->heat >= 1;
}

/* A wall or a ceiling that is only warm passes nothing on, since its heat may have come from the other side. */
static bool may_light(const tw_world* world, const exposure* view, const tw__hottest* cell) {
    const tw__footprint* footprint = &view->footprint;
    const tw__slice slice = {view->eye.shape.layer, TW__SPLASH_HEIGHT, TW__SPLASH_HEIGHT, view->eye.mask, 0};
    if (!is_hot(cell) ||
        !tw__fire_may_light(world, cell->fire, footprint->def->layer, footprint->cell[0], footprint->cell[1])) {
        return false;
    }
    if (!cell->is_burning && (view->is_beneath || tw__wall_in_slice(world, &slice, cell->x, cell->z, NULL))) {
        return false;
    }
    return sees_cell(world, view, cell->x, cell->z, 0);
}

static tw__hottest scan_cells(const tw_world* world, const exposure* view, float margin) {
    tw__hottest best = {0};
    const tw__cell_rect cells = tw__footprint_cells(world, &view->footprint, margin);
    const int32_t stride = stride_over(cells);
    for (int32_t z = cells.z0; z < cells.z1; z += stride) {
        for (int32_t x = cells.x0; x < cells.x1; x += stride) {
            if (tw__footprint_gap_to_cell(world, &view->footprint, x, z) > margin) {
                continue;
            }
            const tw_fire_cell read = tw__fire_cell_at(world, view->eye.shape.layer, x, z);
            const tw__hottest cell = {read.heat, read.state == TW_CELL_BURNING, read.fire, x, z};
            if (cell.heat > best.heat && may_light(world, view, &cell)) {
                best = cell;
            }
        }
    }
    return best;
}

/* The hottest cell nearby usually settles it, which spares the scan. */
static tw__hottest sense_layer(const tw_world* world, uint32_t index, tw__burnable_span span, uint32_t layer,
                               float margin) {
    const tw_burnable_def* def = &tw__burnable_at(world, index)->def;
    const tw__hottest hottest = tw__fire_hottest(world, layer, def->point, (double)(tw__burnable_reach(def) + margin));
    if (!is_hot(&hottest)) {
        return (tw__hottest){0};
    }
    const exposure view = exposure_to(world, index, span, layer);
    const bool is_beside = tw__footprint_gap_to_cell(world, &view.footprint, hottest.x, hottest.z) <= margin;
    return is_beside && may_light(world, &view, &hottest) ? hottest : scan_cells(world, &view, margin);
}

tw__hottest tw__burnable_sense(const tw_world* world, uint32_t index) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const tw__burnable_span span = tw__burnable_span_of(world, &burnable->def);
    const bool is_solid = burnable->solid != 0 || tw__burnable_collider(world, &burnable->def) != 0;
    const float margin = (float)world->def.cell_size * (is_solid ? TW__SOLID_MARGIN : 1);
    tw__hottest best = {0};
    for (uint32_t layers = tw__layers(world); layers != 0; layers &= layers - 1) {
        const uint32_t layer = tw__lowest_bit(layers);
        const float elevation = tw__elevation(world, layer);
        if (elevation + FLAME_HEIGHT > span.base && elevation < span.top + (float)TW__SPLASH_HEIGHT) {
            const tw__hottest cell = sense_layer(world, index, span, layer, margin);
            best = cell.fire != 0 && (best.fire == 0 || cell.heat > best.heat) ? cell : best;
        }
    }
    return best;
}

/* ---- Giving heat */

typedef struct solid_search {
    double position[3];
    tw_id found;
} solid_search;

static bool keep_burnable(void* user, const tw__solid* solid) {
    solid_search* job = user;
    tw__vec3 normal;
    if (solid->kind == TW_HIT_BURNABLE && solid->owner > job->found &&
        tw__solid_distance(solid, job->position, &normal) <= 0) {
        job->found = solid->owner;
    }
    return false;
}

/* The building or the trunk that stands on a cell, or 0. */
static tw_id solid_burnable_on(const tw_world* world, const exposure* view, int32_t x, int32_t z) {
    const tw__splash* eye = &view->eye;
    const double point[2] = {tw__cell_center(world, 0, x), tw__cell_center(world, 1, z)};
    const double height = (double)tw__surface_at(world, eye->shape.layer, point[0], point[1]) + TW__SPLASH_HEIGHT;
    solid_search job = {{point[0], height, point[1]}, 0};
    if (!view->occluders) {
        tw__solids_search(world, point, point, eye->mask, keep_burnable, &job);
    }
    for (uint32_t i = 0; view->occluders && i < view->occluders->count; i++) {
        keep_burnable(&job, &view->occluders->solids[i].solid);
    }
    return job.found;
}

/* Heat passes over a barrier from as high as is within its reach. It also gets to the cells under a solid burnable,
 * which is how one house lights the next when they touch. */
static bool heats_cell(const tw_world* world, const exposure* view, int32_t x, int32_t z, float gap) {
    const tw_burnable_def* def = view->footprint.def;
    const uint32_t layer = view->eye.shape.layer;
    if (layer != def->layer && !tw__has_floor(world, layer, x, z)) {
        return false;
    }
    if (view->is_beneath) {
        return tw__material_of(world, tw__material_code(world, layer, x, z))->flammable &&
               sees_cell(world, view, x, z, 0);
    }
    if (sees_cell(world, view, x, z, 0)) {
        return true;
    }
    exposure raised = *view;
    const float rise = sqrtf(tw__maxf(def->reach * def->reach - gap * gap, 0));
    tw__burnable_axis(world, def, view->span, view->elevation + rise, raised.eye.source);
    const tw_id target = solid_burnable_on(world, view, x, z);
    return (target != 0 || raised.eye.source[1] > view->eye.source[1]) && sees_cell(world, &raised, x, z, target);
}

static void give_off(tw_world* world, const exposure* view, int32_t x, int32_t z, float smoke) {
    const tw_burnable_def* def = view->footprint.def;
    const double point[2] = {tw__cell_center(world, 0, x), tw__cell_center(world, 1, z)};
    const float base = view->span.base;
    tw__hazard_mark_disc(world, def->layer, point[0], point[1], 0);
    tw__gas_add(world, TW__SMOKE, point[0], point[1], base, base + tw__maxf(def->height, 2), smoke);
}

/* m from the burnable to a cell, or 0 if the cell is under or within it. */
static float distance_to_cell(const tw_world* world, const exposure* view, int32_t x, int32_t z) {
    const float gap = tw__maxf(tw__footprint_gap_to_cell(world, &view->footprint, x, z), 0);
    return view->vertical_gap > 0 ? sqrtf(gap * gap + view->vertical_gap * view->vertical_gap) : gap;
}

/* Heat is topped up to a level and not simply added, or the ground would stay hot for minutes afterward. */
static void radiate_to_layer(tw_world* world, const tw__burnable* burnable, const exposure* view, float seconds) {
    const tw_burnable_def* def = &burnable->def;
    const uint32_t layer = view->eye.shape.layer;
    const tw__cell_rect cells = tw__footprint_cells(world, &view->footprint, def->reach);
    const int32_t stride = stride_over(cells);
    tw__occluders around;
    tw__find_occluders(world, &view->eye, (double)(view->footprint.reach + def->reach), &around);
    around.is_cluttered |= layer != def->layer;
    exposure among = *view;
    among.occluders = tw__lists_all_occluders(&around) && tw__solid_layers(world) == 0 ? &around : NULL;
    const bool sees_all = !tw__has_occluders(&around);
    const bool smokes = layer == def->layer && !tw__fire_is_forecast(world);
    const float flame = tw__burnable_flame(burnable);
    const float side = (float)(stride * world->def.cell_size);
    const float smoke = def->smoke * flame * seconds;
    const float level = def->heat * (1 + flame) / 2;
    float area = 0;
    for (int32_t z = cells.z0; z < cells.z1; z += stride) {
        for (int32_t x = cells.x0; x < cells.x1; x += stride) {
            const float gap = distance_to_cell(world, view, x, z);
            if ((gap > 0 && gap >= def->reach) ||
                (!sees_all && tw__may_hide_cell(world, &around, x, z) && !heats_cell(world, &among, x, z, gap))) {
                continue;
            }
            const float heat = gap > 0 ? level * (1 - gap / def->reach) : level;
            tw__fire_top_up(world, burnable->fire, layer, x, z, heat, heat * seconds);
            if (gap == 0 && smokes) {
                give_off(world, view, x, z, smoke * side * side);
                area += side * side;
            }
        }
    }
    if (area < LEAST_SMOKING_AREA && smokes) {
        give_off(world, view, view->footprint.cell[0], view->footprint.cell[1], smoke * (LEAST_SMOKING_AREA - area));
    }
}

static bool is_within_reach(const tw_world* world, const tw_burnable_def* def, tw__burnable_span span, uint32_t layer) {
    const float elevation = tw__elevation(world, layer);
    return elevation >= span.base - def->reach && elevation <= span.top + def->reach;
}

void tw__burnable_radiate(tw_world* world, uint32_t index, float seconds) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const tw__burnable_span span = tw__burnable_span_of(world, &burnable->def);
    for (uint32_t layers = tw__layers(world); layers != 0; layers &= layers - 1) {
        if (is_within_reach(world, &burnable->def, span, tw__lowest_bit(layers))) {
            const exposure view = exposure_to(world, index, span, tw__lowest_bit(layers));
            radiate_to_layer(world, burnable, &view, seconds);
        }
    }
}

static void cool_layer(tw_world* world, const tw_burnable_def* def, uint32_t layer) {
    const tw__footprint footprint = tw__footprint_of(world, def);
    const tw__cell_rect cells = tw__footprint_cells(world, &footprint, def->reach);
    const int32_t stride = stride_over(cells);
    for (int32_t z = cells.z0; z < cells.z1; z += stride) {
        for (int32_t x = cells.x0; x < cells.x1; x += stride) {
            if (tw__footprint_gap_to_cell(world, &footprint, x, z) <= def->reach) {
                tw__fire_cool(world, layer, x, z);
            }
        }
    }
}

void tw__burnable_cool(tw_world* world, const tw_burnable_def* def) {
    const tw__burnable_span span = tw__burnable_span_of(world, def);
    for (uint32_t layers = tw__layers(world); layers != 0; layers &= layers - 1) {
        if (is_within_reach(world, def, span, tw__lowest_bit(layers))) {
            cool_layer(world, def, tw__lowest_bit(layers));
        }
    }
}
