/* Which cells a shape covers. Blocks that lie wholly inside or outside are settled by one distance, so the cost follows
 * a shape's outline and its tiles, not its area. */
#include "space/ground/shape.h"

typedef struct outline {
    const tw_world* world;
    const tw_shape* shape;
    double center[2];
    double half[2]; /* from the center to a line's end or a rectangle's corner */
    double sine;
    double cosine;
    tw__cell_rect cells;
} outline;

typedef enum coverage { NONE, SOME, ALL } coverage;

static void half_extents(const outline* form, double extents[2]) {
    const tw_shape* shape = form->shape;
    for (int axis = 0; axis < 2; axis++) {
        switch (shape->kind) {
        case TW_SHAPE_CIRCLE:
            extents[axis] = shape->radii[0];
            break;
        case TW_SHAPE_LINE:
            extents[axis] = fabs(form->half[axis]) + shape->width / 2;
            break;
        case TW_SHAPE_RECT:
            extents[axis] = fabs(form->half[axis] * form->cosine) + fabs(form->half[1 - axis] * form->sine);
            break;
        case TW_SHAPE_RING:
            extents[axis] = tw__max(shape->radii[0], shape->radii[1]) + shape->width / 2;
            break;
        default:
            extents[axis] = 0;
        }
    }
}

static outline outline_of(const tw_world* world, const tw_shape* shape) {
    outline form = {.world = world, .shape = shape, .cosine = 1};
    tw__shape_center(shape, form.center);
    form.half[0] = shape->end[0] - form.center[0];
    form.half[1] = shape->end[1] - form.center[1];
    if (shape->rotation != 0 && (shape->kind == TW_SHAPE_RECT || shape->kind == TW_SHAPE_RING)) {
        form.sine = tw__sin((double)shape->rotation);
        form.cosine = tw__cos((double)shape->rotation);
    }
    double extents[2];
    half_extents(&form, extents);
    const int32_t margin = shape->kind == TW_SHAPE_POINT ? 0 : 1;
    const tw__cell_rect cells = {
        tw__maxi(tw__cell_of(world, 0, form.center[0] - extents[0]) - margin, 0),
        tw__maxi(tw__cell_of(world, 1, form.center[1] - extents[1]) - margin, 0),
        tw__mini(tw__cell_of(world, 0, form.center[0] + extents[0]) + margin + 1, world->columns),
        tw__mini(tw__cell_of(world, 1, form.center[1] + extents[1]) + margin + 1, world->rows),
    };
    if (cells.x0 < cells.x1 && cells.z0 < cells.z1) {
        form.cells = cells;
    }
    return form;
}

static double length(double x, double z) {
    return sqrt(x * x + z * z);
}

/* Below 0 inside the ellipse. It is never larger than the true distance. */
static double ellipse_distance(const outline* form, double x, double z, double radius_x, double radius_z) {
    if (radius_x < 1e-9 || radius_z < 1e-9) {
        return 1e12;
    }
    const double along_x = x * form->cosine - z * form->sine;
    const double along_z = x * form->sine + z * form->cosine;
    return (length(along_x / radius_x, along_z / radius_z) - 1) * tw__min(radius_x, radius_z);
}

static double ring_distance(const outline* form, double x, double z, double half_width) {
    const double* radii = form->shape->radii;
    const double outer = ellipse_distance(form, x, z, radii[0] + half_width, radii[1] + half_width);
    const double inner = ellipse_distance(form, x, z, radii[0] - half_width, radii[1] - half_width);
    return tw__max(outer, -inner);
}

static double segment_distance(const outline* form, double x, double z) {
    const double* half = form->half;
    const double squared = half[0] * half[0] + half[1] * half[1];
    const double along = squared > 0 ? tw__clamp((x * half[0] + z * half[1]) / squared, -1, 1) : 0;
    return length(x - along * half[0], z - along * half[1]);
}

/* From an offset from the center to the shape, below 0 inside, and never larger than the true distance. */
static double distance(const outline* form, double x, double z) {
    switch (form->shape->kind) {
    case TW_SHAPE_CIRCLE:
        return length(x, z) - form->shape->radii[0];
    case TW_SHAPE_LINE:
        return segment_distance(form, x, z) - form->shape->width / 2;
    case TW_SHAPE_RECT:
        return tw__max(fabs(x * form->cosine - z * form->sine) - fabs(form->half[0]),
                       fabs(x * form->sine + z * form->cosine) - fabs(form->half[1]));
    case TW_SHAPE_RING:
        return ring_distance(form, x, z, form->shape->width / 2);
    default:
        return 0;
    }
}

static bool segment_touches_cell(const outline* form, double x, double z) {
    const double reach = form->world->def.cell_size / 2;
    const double* half = form->half;
    return fabs(x) <= reach + fabs(half[0]) && fabs(z) <= reach + fabs(half[1]) &&
           fabs(x * half[1] - z * half[0]) <= reach * (fabs(half[0]) + fabs(half[1])) * (1 + 1e-9);
}

/* The ellipse is held wide enough to have cell corners inside it all along. */
static bool ellipse_crosses_cell(const outline* form, double x, double z) {
    const double size = form->world->def.cell_size;
    const double radius_x = tw__max(form->shape->radii[0], 0.75 * size);
    const double radius_z = tw__max(form->shape->radii[1], 0.75 * size);
    int inside = 0;
    for (int corner = 0; corner < 4; corner++) {
        const double corner_x = x + (corner & 1 ? size : -size) / 2;
        const double corner_z = z + (corner & 2 ? size : -size) / 2;
        inside += ellipse_distance(form, corner_x, corner_z, radius_x, radius_z) <= 0;
    }
    return inside > 0 && inside < 4;
}

/* A band thicker than a cell's diagonal is connected already. Near the ends of a ring, the two ellipses are closer than
 * its width, by the ratio of the geometric mean of its radii to their plain mean. */
static bool is_thick(const outline* form) {
    const tw_shape* shape = form->shape;
    const double enough = 1.5 * form->world->def.cell_size;
    const double* radii = shape->radii;
    return shape->width >= enough && (shape->kind != TW_SHAPE_RING ||
                                      shape->width * 2 * sqrt(radii[0] * radii[1]) >= enough * (radii[0] + radii[1]));
}

static bool has_cell(const outline* form, int32_t column, int32_t row) {
    const double x = tw__cell_center(form->world, 0, column) - form->center[0];
    const double z = tw__cell_center(form->world, 1, row) - form->center[1];
    if (distance(form, x, z) <= 1e-9) {
        return true;
    }
    if (is_thick(form)) {
        return false;
    }
    return form->shape->kind == TW_SHAPE_LINE ? segment_touches_cell(form, x, z)
                                              : form->shape->kind == TW_SHAPE_RING && ellipse_crosses_cell(form, x, z);
}

static tw__cell_rect clip(const outline* form, int32_t x, int32_t z, int32_t side) {
    return (tw__cell_rect){tw__maxi(x, form->cells.x0), tw__maxi(z, form->cells.z0), tw__mini(x + side, form->cells.x1),
                           tw__mini(z + side, form->cells.z1)};
}

static coverage classify(const outline* form, tw__cell_rect block) {
    if (block.x0 >= block.x1 || block.z0 >= block.z1) {
        return NONE;
    }
    const tw_world_def* def = &form->world->def;
    const double x = def->origin[0] + (block.x0 + block.x1) * def->cell_size / 2 - form->center[0];
    const double z = def->origin[1] + (block.z0 + block.z1) * def->cell_size / 2 - form->center[1];
    const double reach = length(block.x1 - block.x0, block.z1 - block.z0) * def->cell_size / 2;
    const double away = distance(form, x, z);
    if (away < -reach) {
        return ALL;
    }
    const bool is_ring = form->shape->kind == TW_SHAPE_RING;
    const double least = is_ring ? ring_distance(form, x, z, form->shape->width / 2 + def->cell_size) : away;
    return least > reach + def->cell_size ? NONE : SOME;
}

static void mark_block(const outline* form, int32_t x, int32_t z, int32_t side, uint32_t rows[TW__TILE]) {
    const tw__cell_rect block = clip(form, x, z, side);
    const coverage covered = classify(form, block);
    if (covered == SOME && side > 4) {
        for (int32_t part = 0; part < 4; part++) {
            mark_block(form, x + part % 2 * side / 2, z + part / 2 * side / 2, side / 2, rows);
        }
        return;
    }
    for (int32_t row = block.z0; covered != NONE && row < block.z1; row++) {
        if (covered == ALL) {
            rows[row % TW__TILE] |= UINT32_MAX >> (TW__TILE - (block.x1 - block.x0)) << block.x0 % TW__TILE;
        }
        for (int32_t column = block.x0; covered == SOME && column < block.x1; column++) {
            rows[row % TW__TILE] |= (uint32_t)has_cell(form, column, row) << column % TW__TILE;
        }
    }
}

static bool mask_of(const outline* form, int32_t tile_x, int32_t tile_z, uint32_t rows[TW__TILE]) {
    memset(rows, 0, TW__TILE * sizeof *rows);
    mark_block(form, tile_x * TW__TILE, tile_z * TW__TILE, TW__TILE, rows);
    uint32_t any = 0;
    for (int32_t row = 0; row < TW__TILE; row++) {
        any |= rows[row];
    }
    return any != 0;
}

typedef struct visitor {
    tw__square_fn* fill; /* or null */
    tw__mask_fn* visit;
    void* user;
} visitor;

static bool visit_block(const outline* form, int32_t x, int32_t z, int32_t side, const visitor* job) {
    const tw__cell_rect block = clip(form, x, z, side);
    const coverage covered = classify(form, block);
    if (covered == NONE) {
        return true;
    }
    if (side == TW__TILE) {
        uint32_t rows[TW__TILE];
        return !mask_of(form, x / TW__TILE, z / TW__TILE, rows) ||
               job->visit(job->user, x / TW__TILE, z / TW__TILE, rows);
    }
    const int32_t side_bits = (int32_t)tw__lowest_bit((uint32_t)side) - TW__TILE_BITS;
    const bool is_whole = covered == ALL && block.x1 - block.x0 == side && block.z1 - block.z0 == side;
    if (job->fill && is_whole && side_bits % TW__SQUARE_BITS == 0) {
        return job->fill(job->user, x / TW__TILE, z / TW__TILE, side_bits / TW__SQUARE_BITS);
    }
    for (int32_t part = 0; part < 4; part++) {
        if (!visit_block(form, x + part % 2 * side / 2, z + part / 2 * side / 2, side / 2, job)) {
            return false;
        }
    }
    return true;
}

tw__cell_rect tw__shape_cells(const tw_world* world, const tw_shape* shape) {
    return outline_of(world, shape).cells;
}

bool tw__shape_mask(const tw_world* world, const tw_shape* shape, int32_t tile_x, int32_t tile_z,
                    uint32_t rows[TW__TILE]) {
    const outline form = outline_of(world, shape);
    return mask_of(&form, tile_x, tile_z, rows);
}

bool tw__shape_has_cell(const tw_world* world, const tw_shape* shape, int32_t x, int32_t z) {
    const outline form = outline_of(world, shape);
    return x >= form.cells.x0 && x < form.cells.x1 && z >= form.cells.z0 && z < form.cells.z1 && has_cell(&form, x, z);
}

bool tw__shape_visit(const tw_world* world, const tw_shape* shape, tw__mask_fn* visit, void* user) {
    const outline form = outline_of(world, shape);
    const int32_t x = form.cells.x0 & -TW__TILE;
    const int32_t z = form.cells.z0 & -TW__TILE;
    int32_t side = TW__TILE;
    while (x + side < form.cells.x1 || z + side < form.cells.z1) {
        side *= 2;
    }
    return visit_block(&form, x, z, side, &(visitor){NULL, visit, user});
}

bool tw__shape_fill(const tw_world* world, const tw_shape* shape, tw__square_fn* fill, tw__mask_fn* visit, void* user) {
    const outline form = outline_of(world, shape);
    return visit_block(&form, 0, 0, TW__MAX_CELLS_A_SIDE, &(visitor){fill, visit, user});
}
