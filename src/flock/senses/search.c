/* Members are sorted by slab, row and cell, so the first and the last of any range of them bound it. That makes the
 * sorted copy a tree with no storage of its own, which serves a compact flock and a scattered one alike. */
#include "flock/senses/search.h"

enum {
    LEAF_MEMBERS = 24,
    MOST_CLUMP_LEAVES = 64 /* that lie within one cell, where nothing can be ruled out */
};

typedef struct search {
    const tw__flock_plan* plan;
    tw__vec3 point;
    int64_t packed[3]; /* the point from the grid's corner */
    float gaps[3];     /* m from the point to the flock's box, squared */
    float limit;       /* m, squared */
    uint32_t clump_leaves;
    tw__member_fn* visit;
    void* user;
} search;

typedef struct range {
    uint32_t first;
    uint32_t end;
    float gap; /* no member is nearer than this, squared */
    bool is_in_one_cell;
} range;

static range range_of(const search* job, uint32_t first, uint32_t end) {
    const tw__flock_grid* grid = &job->plan->grid;
    range part = {first, end, 0, true};
    for (int axis = 2; axis >= 0; axis--) {
        float gap = 0;
        if (part.is_in_one_cell) {
            const int32_t bits = axis == 0 ? grid->x_cell_bits : BOIDS_ROW_BITS;
            const float* values = job->plan->sorted.members.position[axis];
            const int64_t low = tw__grid_offset(grid, axis, values[first]) >> bits;
            const int64_t high = tw__grid_offset(grid, axis, values[end - 1]) >> bits;
            const float before = (float)((low << bits) - job->packed[axis]);
            const float after = (float)(job->packed[axis] - ((high + 1) << bits));
            gap = tw__maxf(tw__maxf(before, after), 0) / grid->scale;
            part.is_in_one_cell = low == high;
        }
        part.gap += tw__maxf(gap * gap, job->gaps[axis]);
    }
    return part;
}

static void search_leaf(search* job, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const tw__vec3 offset = tw__subtract3(tw__column_vector(job->plan->sorted.members.position, i), job->point);
        const float squared = tw__dot3(offset, offset);
        if (squared < job->limit) {
            job->limit = tw__minf(job->limit, job->visit(job->user, i, squared));
        }
    }
}

static void search_range(search* job, range part) {
    if (part.gap >= job->limit || (part.is_in_one_cell && job->clump_leaves >= MOST_CLUMP_LEAVES)) {
        return;
    }
    if (part.end - part.first <= LEAF_MEMBERS) {
        job->clump_leaves += part.is_in_one_cell;
        search_leaf(job, part.first, part.end);
        return;
    }
    const uint32_t middle = (part.first + part.end) / 2;
    const range halves[2] = {range_of(job, part.first, middle), range_of(job, middle, part.end)};
    const int nearer = halves[1].gap < halves[0].gap;
    search_range(job, halves[nearer]);
    search_range(job, halves[!nearer]);
}

void tw__search_members(const tw__flock_plan* plan, tw__vec3 point, float radius, tw__member_fn* visit, void* user) {
    search job = {.plan = plan, .point = point, .limit = radius * radius, .visit = visit, .user = user};
    const tw__flock_box* box = &plan->flock->box;
    const float coordinates[3] = {point.x, point.y, point.z};
    for (int axis = 0; axis < 3; axis++) {
        const float gap = coordinates[axis] - tw__clampf(coordinates[axis], box->least[axis], box->most[axis]);
        job.gaps[axis] = gap * gap;
        job.packed[axis] = (int64_t)(int32_t)tw__pack_coordinate(coordinates[axis], plan->grid.scale) -
                           (int32_t)plan->grid.corner[axis];
    }
    search_range(&job, (range){0, plan->flock->count, job.gaps[0] + job.gaps[1] + job.gaps[2], false});
}

typedef struct neighborhood {
    tw__flock_chunk* chunk;
    uint32_t index;
} neighborhood;

static float add_neighbor(void* user, uint32_t other, float squared) {
    const neighborhood* job = user;
    const tw__flock_plan* plan = job->chunk->plan;
    const tw__members* all = &plan->sorted.members;
    const float radius = plan->flock->def.neighbor_radius;
    const tw__vec3 offset = tw__subtract3(tw__column_vector(all->position, other),
                                          tw__column_vector(job->chunk->from.position, job->index));
    const float ahead = tw__dot3(offset, tw__column_vector(job->chunk->from.heading, job->index));
    if (plan->flock->rules.view_cosine <= -1 || ahead >= plan->flock->rules.view_cosine * sqrtf(squared)) {
        tw__neighbor_sums* sums = &job->chunk->sums;
        const float closeness = 1 - squared / (radius * radius);
        tw__add_force(sums->offsets, job->index, offset, 1 / radius);
        tw__add_force(sums->crowding, job->index, offset, closeness * closeness / radius);
        tw__add_force(sums->headings, job->index, tw__column_vector(all->heading, other), 1);
        sums->count[job->index]++;
        sums->fear[job->index] = tw__maxf(sums->fear[job->index], plan->has_fear ? all->fear[other] : 0);
    }
    return radius * radius;
}

void tw__sum_far_neighbors(tw__flock_chunk* chunk) {
    tw__neighbor_sums* sums = &chunk->sums;
    for (uint32_t i = 0; i < chunk->count; i++) {
        const tw__vec3 position = tw__column_vector(chunk->from.position, i);
        if (tw__is_too_far(chunk->plan->flock, position)) {
            for (int axis = 0; axis < 3; axis++) {
                sums->offsets[axis][i] = sums->crowding[axis][i] = sums->headings[axis][i] = 0;
            }
            sums->count[i] = sums->fear[i] = 0;
            tw__search_members(chunk->plan, position, chunk->plan->flock->def.neighbor_radius, add_neighbor,
                               &(neighborhood){chunk, i});
        }
    }
}
