/* What passes between a burnable and the cells around it. */
#include "burnable/state.h"
#include "field/gas/gas.h"
#include "field/hazard/hazard.h"
#include "space/ground/paint.h"
#include "space/ground/shape.h"

#define LEAST_SMOKING_AREA 0.5F /* m2 */

/* Of more cells than this a side, only an even choice is looked at. */
enum { MOST_CELLS_A_SIDE = 96 };

float tw__burnable_reach(const tw_burnable_def* def) {
    return tw__burnable_is_box(def) ? tw__length3((tw__vec3){def->half_size[0], 0, def->half_size[1]}) : def->radius;
}

tw__footprint tw__footprint_of(const tw_world* world, const tw_burnable_def* def) {
    const bool is_turned = tw__burnable_is_box(def) && def->rotation != 0;
    return (tw__footprint){
        .def = def,
        .cell = {tw__cell_of(world, 0, def->point[0]), tw__cell_of(world, 1, def->point[1])},
        .reach = tw__burnable_reach(def),
        .cosine = is_turned ? (float)tw__cos((double)def->rotation) : 1,
        .sine = is_turned ? (float)tw__sin((double)def->rotation) : 0,
    };
}

float tw__footprint_gap(const tw__footprint* footprint, double x, double z) {
    const tw_burnable_def* def = footprint->def;
    const tw__vec3 offset = {(float)(x - def->point[0]), 0, (float)(z - def->point[1])};
    if (!tw__burnable_is_box(def)) {
        return tw__length3(offset) - def->radius;
    }
    const float across = fabsf(offset.x * footprint->cosine - offset.z * footprint->sine) - def->half_size[0];
    const float along = fabsf(offset.x * footprint->sine + offset.z * footprint->cosine) - def->half_size[1];
    return tw__length3((tw__vec3){tw__maxf(across, 0), 0, tw__maxf(along, 0)});
}

static float gap_to_cell(const tw_world* world, const tw__footprint* footprint, int32_t x, int32_t z) {
    if (x == footprint->cell[0] && z == footprint->cell[1]) {
        return 0;
    }
    return tw__footprint_gap(footprint, tw__cell_center(world, 0, x), tw__cell_center(world, 1, z));
}

/* The ground's cells within a margin of the footprint, and some more. */
static tw__cell_rect cells_around(const tw_world* world, const tw__footprint* footprint, float margin) {
    const double reach = (double)(footprint->reach + margin);
    const double* center = footprint->def->point;
    return (tw__cell_rect){
        tw__maxi(tw__cell_of(world, 0, center[0] - reach), 0),
        tw__maxi(tw__cell_of(world, 1, center[1] - reach), 0),
        tw__mini(tw__cell_of(world, 0, center[0] + reach) + 1, world->columns),
        tw__mini(tw__cell_of(world, 1, center[1] + reach) + 1, world->rows),
    };
}

static int32_t stride_over(tw__cell_rect cells) {
    return 1 + tw__maxi(tw__maxi(cells.x1 - cells.x0, cells.z1 - cells.z0), 0) / MOST_CELLS_A_SIDE;
}

static bool is_hidden(const tw_world* world, uint32_t layer, const int32_t from[2], int32_t x, int32_t z) {
    const int32_t to[2] = {x, z};
    return tw__wall_between(world, layer, from, to, false);
}

bool tw__footprint_touches(const tw_world* world, const tw_burnable_def* def, const tw__splash* splash) {
    const tw__footprint footprint = tw__footprint_of(world, def);
    const tw__cell_rect own = cells_around(world, &footprint, 0);
    const tw__cell_rect other = tw__shape_cells(world, &splash->shape);
    for (int32_t z = tw__maxi(own.z0, other.z0); z < tw__mini(own.z1, other.z1); z++) {
        for (int32_t x = tw__maxi(own.x0, other.x0); x < tw__mini(own.x1, other.x1); x++) {
            if (gap_to_cell(world, &footprint, x, z) <= 0 && tw__splash_reaches_cell(world, splash, x, z, 0)) {
                return true;
            }
        }
    }
    return false;
}

static tw__hottest read_cell(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    const tw_fire_cell cell = tw__fire_cell_at(world, layer, x, z);
    return (tw__hottest){cell.heat, cell.state == TW_CELL_BURNING, cell.fire, x, z};
}

/* Flames light it however weak they have become. */
static bool is_hot(const tw__hottest* cell) {
    return cell->is_burning || cell->heat >= 1;
}

/* A wall that is only warm passes nothing on to its other side. */
static bool feels(const tw_world* world, const tw__footprint* footprint, const tw__hottest* cell, float margin) {
    const int32_t place[2] = {cell->x, cell->z};
    return gap_to_cell(world, footprint, cell->x, cell->z) <= margin &&
           !tw__wall_between(world, footprint->def->layer, footprint->cell, place, !cell->is_burning);
}

static bool may_light(const tw_world* world, const tw__footprint* footprint, const tw__hottest* cell) {
    return is_hot(cell) &&
           tw__fire_may_light(world, cell->fire, footprint->def->layer, footprint->cell[0], footprint->cell[1]);
}

tw__hottest tw__burnable_sense(const tw_world* world, const tw_burnable_def* def) {
    const float margin = (float)world->def.cell_size;
    const tw__hottest hottest =
        tw__fire_hottest(world, def->layer, def->point, (double)(tw__burnable_reach(def) + margin));
    if (!is_hot(&hottest)) {
        return (tw__hottest){0};
    }
    const tw__footprint footprint = tw__footprint_of(world, def);
    if (feels(world, &footprint, &hottest, margin) && may_light(world, &footprint, &hottest)) {
        return hottest;
    }
    tw__hottest best = {0};
    const tw__cell_rect cells = cells_around(world, &footprint, margin);
    const int32_t stride = stride_over(cells);
    for (int32_t z = cells.z0; z < cells.z1; z += stride) {
        for (int32_t x = cells.x0; x < cells.x1; x += stride) {
            if (gap_to_cell(world, &footprint, x, z) > margin) {
                continue;
            }
            const tw__hottest cell = read_cell(world, def->layer, x, z);
            if (cell.heat > best.heat && may_light(world, &footprint, &cell) &&
                feels(world, &footprint, &cell, margin)) {
                best = cell;
            }
        }
    }
    return best;
}

static void give_off(tw_world* world, const tw__burnable* burnable, int32_t x, int32_t z, float smoke) {
    const tw_burnable_def* def = &burnable->def;
    const double point[2] = {tw__cell_center(world, 0, x), tw__cell_center(world, 1, z)};
    const float base = tw__elevation(world, def->layer);
    tw__hazard_mark_disc(world, def->layer, point[0], point[1], 0);
    tw__gas_add(world, TW__SMOKE, point[0], point[1], base, base + tw__maxf(def->height, 2), smoke);
}

/* Heat is topped up to a level and not simply added, or the ground would stay hot for minutes afterward. */
void tw__burnable_radiate(tw_world* world, const tw__burnable* burnable, float seconds) {
    const tw_burnable_def* def = &burnable->def;
    const tw__footprint footprint = tw__footprint_of(world, def);
    const tw__cell_rect cells = cells_around(world, &footprint, def->reach);
    const int32_t stride = stride_over(cells);
    const bool minds_walls = tw__rect_may_have_walls(world, def->layer, cells);
    const bool is_seen = !tw__fire_is_forecast(world);
    const float flame = tw__burnable_flame(burnable);
    const float side = (float)(stride * world->def.cell_size);
    const float smoke = def->smoke * flame * seconds;
    const float level = def->heat * (1 + flame) / 2;
    float area = 0;
    for (int32_t z = cells.z0; z < cells.z1; z += stride) {
        for (int32_t x = cells.x0; x < cells.x1; x += stride) {
            const float gap = gap_to_cell(world, &footprint, x, z);
            if ((gap > 0 && gap >= def->reach) || (minds_walls && is_hidden(world, def->layer, footprint.cell, x, z))) {
                continue;
            }
            const float heat = gap > 0 ? level * (1 - gap / def->reach) : level;
            tw__fire_top_up(world, burnable->fire, def->layer, x, z, heat, heat * seconds);
            if (gap <= 0 && is_seen) {
                give_off(world, burnable, x, z, smoke * side * side);
                area += side * side;
            }
        }
    }
    if (area < LEAST_SMOKING_AREA && is_seen) {
        give_off(world, burnable, footprint.cell[0], footprint.cell[1], smoke * (LEAST_SMOKING_AREA - area));
    }
}

void tw__burnable_cool(tw_world* world, const tw_burnable_def* def) {
    const tw__footprint footprint = tw__footprint_of(world, def);
    const tw__cell_rect cells = cells_around(world, &footprint, def->reach);
    const int32_t stride = stride_over(cells);
    for (int32_t z = cells.z0; z < cells.z1; z += stride) {
        for (int32_t x = cells.x0; x < cells.x1; x += stride) {
            if (gap_to_cell(world, &footprint, x, z) <= def->reach) {
                tw__fire_cool(world, def->layer, x, z);
            }
        }
    }
}
