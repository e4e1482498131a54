/* Searching the spatial index. All lengths here are in its units. */
#include "space/objects/index_state.h"

/* A node and its square. */
typedef struct square {
    const tw__index_node* node;
    int64_t center[2];
    int64_t half;
} square;

static bool is_empty(const tw__index* index) {
    return index->nodes.count == 0 || index->nodes.items[0].count == 0;
}

static square top_of(const tw__index* index) {
    const int64_t half = (int64_t)1 << (index->top_shift - 1);
    return (square){&index->nodes.items[index->top], {index->top_corner[0] + half, index->top_corner[1] + half}, half};
}

TW__INLINE square child_of(const tw__index* index, const square* parent, uint32_t i) {
    const int64_t half = (int64_t)((uint64_t)parent->half / 2);
    return (square){
        &index->nodes.items[parent->node->first + i],
        {parent->center[0] - half + (i & 1) * parent->half, parent->center[1] - half + (i >> 1) * parent->half},
        half};
}

static bool has_tags(uint32_t own, uint64_t wanted) {
    return ((own | TW__ANY_TAGS) & wanted) != 0;
}

/* A rectangle, cut down to a strip along a line unless `across` is zeros. */
typedef struct search {
    const tw__index* index;
    int64_t center[2];
    int64_t half[2];
    double across[2]; /* at right angles to the line */
    double width;     /* of half of the strip, times the length of `across` */
    uint64_t tags;
    tw__found_fn* visit;
    void* user;
} search;

/* It has no branches, since their outcomes would be hard to predict. */
TW__INLINE bool meets_rect(const search* job, int64_t x, int64_t z, int64_t half_x, int64_t half_z, uint32_t tags) {
    half_x += job->half[0];
    half_z += job->half[1];
    return ((uint64_t)(x - job->center[0] + half_x) <= (uint64_t)(2 * half_x)) &
           ((uint64_t)(z - job->center[1] + half_z) <= (uint64_t)(2 * half_z)) & has_tags(tags, job->tags);
}

TW__INLINE bool meets_strip(const search* job, int64_t x, int64_t z, int64_t half_x, int64_t half_z) {
    return job->width == 0 ||
           fabs((double)(x - job->center[0]) * job->across[0] + (double)(z - job->center[1]) * job->across[1]) <=
               (double)half_x * fabs(job->across[0]) + (double)half_z * fabs(job->across[1]) + job->width;
}

static bool search_leaf(const search* job, const tw__index_node* leaf) {
    for (uint32_t link = leaf->first; link != 0; link = job->index->entries.items[link - 1].next) {
        const tw__index_entry* entry = &job->index->entries.items[link - 1];
        if (meets_rect(job, entry->center[0], entry->center[1], entry->half[0], entry->half[1], entry->tags) &&
            meets_strip(job, entry->center[0], entry->center[1], entry->half[0], entry->half[1]) &&
            job->visit(job->user, link - 1)) {
            return true;
        }
    }
    return false;
}

/* A bit for each child that the rectangle meets. */
TW__INLINE uint32_t children_met(const search* job, const square* place) {
    uint32_t met = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const square child = child_of(job->index, place, i);
        met |= (uint32_t)meets_rect(job, child.center[0], child.center[1], child.half + child.node->reach[0],
                                    child.half + child.node->reach[1], child.node->tags)
               << i;
    }
    return met;
}

/* A small rectangle mostly meets one child, and the loop goes down into that without a call. */
static bool search_square(const search* job, const square* start) {
    square place = *start;
    while (place.node->count == TW__INDEX_BRANCH) {
        uint32_t met = children_met(job, &place);
        if (met == 0 || !meets_strip(job, place.center[0], place.center[1], place.half + place.node->reach[0],
                                     place.half + place.node->reach[1])) {
            return false;
        }
        for (; met & (met - 1); met &= met - 1) {
            const square child = child_of(job->index, &place, tw__lowest_bit(met));
            if (search_square(job, &child)) {
                return true;
            }
        }
        place = child_of(job->index, &place, tw__lowest_bit(met));
    }
    return meets_strip(job, place.center[0], place.center[1], place.half + place.node->reach[0],
                       place.half + place.node->reach[1]) &&
           search_leaf(job, place.node);
}

static bool search_between(search* job, const double from[2], const double to[2], double margin) {
    for (int axis = 0; axis < 2; axis++) {
        const int64_t start = tw__index_coordinate(from[axis]);
        const int64_t end = tw__index_coordinate(to[axis]);
        job->center[axis] = (start + end) / 2;
        job->half[axis] = (end > start ? end - start : start - end) / 2 + tw__index_length(margin);
    }
    const square top = top_of(job->index);
    return search_square(job, &top);
}

bool tw__index_search(const tw__index* index, const double least[2], const double most[2], uint64_t tags,
                      tw__found_fn* visit, void* user) {
    return !is_empty(index) &&
           search_between(&(search){.index = index, .tags = tags, .visit = visit, .user = user}, least, most, 0);
}

bool tw__index_search_along(const tw__index* index, const double from[2], const double to[2], double margin,
                            uint64_t tags, tw__found_fn* visit, void* user) {
    if (is_empty(index)) {
        return false;
    }
    search job = {.index = index, .across = {to[1] - from[1], from[0] - to[0]}, .tags = tags, .visit = visit};
    job.user = user;
    job.width = tw__index_length(margin) * (fabs(job.across[0]) + fabs(job.across[1]));
    return search_between(&job, from, to, margin);
}

typedef struct nearest_search {
    const tw__index* index;
    int64_t center[2];
    double limit; /* the radius, squared */
    uint64_t tags;
    tw__nearer_fn* visit;
    void* user;
} nearest_search;

static double limit_of(double radius) {
    const double length = tw__clamp(radius, 0, 4 * TW__INDEX_RANGE) * TW__INDEX_UNITS + 3;
    return length * length;
}

TW__INLINE double gap_squared(const nearest_search* job, int64_t x, int64_t z, int64_t half_x, int64_t half_z) {
    const double gap_x = tw__max(fabs((double)(x - job->center[0])) - (double)half_x, 0);
    const double gap_z = tw__max(fabs((double)(z - job->center[1])) - (double)half_z, 0);
    return gap_x * gap_x + gap_z * gap_z;
}

static void search_nearest_in_leaf(nearest_search* job, const tw__index_node* leaf) {
    for (uint32_t link = leaf->first; link != 0; link = job->index->entries.items[link - 1].next) {
        const tw__index_entry* entry = &job->index->entries.items[link - 1];
        if (has_tags(entry->tags, job->tags) &&
            gap_squared(job, entry->center[0], entry->center[1], entry->half[0], entry->half[1]) <= job->limit) {
            job->limit = limit_of(job->visit(job->user, link - 1));
        }
    }
}

/* The point's own quadrant goes first, and the opposite one last. */
static void search_nearest_in(nearest_search* job, const square* place) {
    if (place->node->count != TW__INDEX_BRANCH) {
        search_nearest_in_leaf(job, place->node);
        return;
    }
    const uint32_t own = (uint32_t)(job->center[0] >= place->center[0]) | (uint32_t)(job->center[1] >= place->center[1])
                                                                              << 1;
    for (uint32_t i = 0; i < 4; i++) {
        const square child = child_of(job->index, place, own ^ i);
        const tw__index_node* node = child.node;
        if (has_tags(node->tags, job->tags) &&
            gap_squared(job, child.center[0], child.center[1], child.half + node->reach[0],
                        child.half + node->reach[1]) <= job->limit) {
            search_nearest_in(job, &child);
        }
    }
}

void tw__index_search_nearest(const tw__index* index, double x, double z, double radius, uint64_t tags,
                              tw__nearer_fn* visit, void* user) {
    if (!is_empty(index)) {
        nearest_search job = {index, {tw__index_coordinate(x), tw__index_coordinate(z)}, limit_of(radius), tags, visit,
                              user};
        const square top = top_of(index);
        search_nearest_in(&job, &top);
    }
}

typedef struct region_search {
    const tw__index* index;
    tw__region_fn* may_overlap;
    double least_half;
    tw__found_fn* visit;
    void* user;
} region_search;

static bool may_overlap_square(const region_search* job, const square* place) {
    const int64_t half = place->half + 1;
    const double least[2] = {tw__index_meters(place->center[0] - half), tw__index_meters(place->center[1] - half)};
    const double most[2] = {tw__index_meters(place->center[0] + half), tw__index_meters(place->center[1] + half)};
    return job->may_overlap(job->user, least, most);
}

static bool search_region_in(const region_search* job, const square* place) {
    bool is_done = false;
    if (place->node->count != TW__INDEX_BRANCH) {
        for (uint32_t link = place->node->first; link != 0 && !is_done;
             link = job->index->entries.items[link - 1].next) {
            is_done = job->visit(job->user, link - 1);
        }
    } else if ((double)place->half < job->least_half || may_overlap_square(job, place)) {
        for (uint32_t i = 0; i < 4 && !is_done; i++) {
            const square child = child_of(job->index, place, i);
            is_done = search_region_in(job, &child);
        }
    }
    return is_done;
}

void tw__index_search_region(const tw__index* index, tw__region_fn* may_overlap, double least_side, tw__found_fn* visit,
                             void* user) {
    if (!is_empty(index)) {
        const square top = top_of(index);
        search_region_in(&(region_search){index, may_overlap, least_side * TW__INDEX_UNITS / 2, visit, user}, &top);
    }
}

typedef struct sector {
    const tw__index* index;
    tw__sector_search* query;
    int64_t center[2];
    double sine;
    double inner; /* the radius, squared */
} sector;

/* Whether a square may overlap the sector, apart from its outer radius. For the sector's sides it counts as the circle
 * around it. It has no branches, since their outcomes would be hard to predict. */
TW__INLINE bool meets_sector(const sector* job, double x, double z, double half) {
    const tw__sector_search* query = job->query;
    const double far[2] = {fabs(x) + half, fabs(z) + half};
    const double along = x * query->forward[0] + z * query->forward[1];
    const double across = fabs(x * query->forward[1] - z * query->forward[0]);
    return (far[0] * far[0] + far[1] * far[1] >= job->inner) &
           (across * query->cosine - along * job->sine <= 1.415 * half) &
           ((query->cosine < 0) | (along >= -1.415 * half));
}

/* Rounding moves a center by less than the margin. */
TW__INLINE double outer_radius(const sector* job) {
    return job->query->radii[1] * TW__INDEX_UNITS + 3;
}

static void search_sector_in_leaf(const sector* job, const square* place) {
    if (place->node->count > TW__PILE_ITEMS && place->half < 1 << TW__INDEX_LEAST_SHIFT) {
        job->query->visit_pile(job->query, place->node->first);
        return;
    }
    for (uint32_t link = place->node->first; link != 0; link = job->index->entries.items[link - 1].next) {
        const tw__index_entry* entry = &job->index->entries.items[link - 1];
        const double x = (double)(entry->center[0] - job->center[0]);
        const double z = (double)(entry->center[1] - job->center[1]);
        const double outer = outer_radius(job);
        if (((entry->tags & job->query->tags) != 0) & (x * x + z * z <= outer * outer) && meets_sector(job, x, z, 2)) {
            job->query->visit(job->query, link - 1);
        }
    }
}

static void search_sector_in(const sector* job, const square* start);

TW__INLINE void search_sector_in_child(const sector* job, const square* place, uint32_t quadrant) {
    const square child = child_of(job->index, place, quadrant);
    const double x = (double)(child.center[0] - job->center[0]);
    const double z = (double)(child.center[1] - job->center[1]);
    const double half = (double)(child.half + 2);
    const double gaps[2] = {fabs(x) - tw__min(fabs(x), half), fabs(z) - tw__min(fabs(z), half)};
    const double outer = outer_radius(job);
    if (((child.node->tags & job->query->tags) != 0) & (gaps[0] * gaps[0] + gaps[1] * gaps[1] <= outer * outer) &
        meets_sector(job, x, z, half)) {
        search_sector_in(job, &child);
    }
}

/* The center's own quadrant goes first, and then the others while the outer radius still reaches them. */
static void search_sector_in(const sector* job, const square* start) {
    square place = *start;
    while (place.node->count == TW__INDEX_BRANCH) {
        if (!(place.node->tags & job->query->tags)) {
            return;
        }
        const double x = (double)(job->center[0] - place.center[0]);
        const double z = (double)(job->center[1] - place.center[1]);
        const uint32_t own = (uint32_t)(x >= 0) | (uint32_t)(z >= 0) << 1;
        if (tw__min(fabs(x), fabs(z)) > outer_radius(job)) {
            place = child_of(job->index, &place, own);
            continue;
        }
        const uint32_t nearer = fabs(x) < fabs(z) ? 1 : 2;
        search_sector_in_child(job, &place, own);
        search_sector_in_child(job, &place, own ^ nearer);
        if (tw__max(fabs(x), fabs(z)) <= outer_radius(job)) {
            search_sector_in_child(job, &place, own ^ nearer ^ 3);
            search_sector_in_child(job, &place, own ^ 3);
        }
        return;
    }
    search_sector_in_leaf(job, &place);
}

/* Where few items lie within the outer radius, the search above spends most of its time on mispredicted branches. So
 * these go through queues, and add to them without a branch. */
enum { FEW_BRANCHES = 24, FEW_ITEMS = 96 };

typedef struct few_items {
    uint32_t links[FEW_ITEMS + 4];
    uint32_t count;
} few_items;

/* How far the sector reaches along an axis, given the parts of its heading along and across that. */
TW__INLINE int64_t sector_reach(const sector* job, int64_t outer, double along, double across) {
    const double cosine = job->query->cosine;
    const double share = along * cosine + fabs(across) * job->sine + 0.01;
    const int64_t of_sides = (int64_t)(share * (double)outer);
    const int64_t of_arc = outer & -(int64_t)(along >= cosine);
    return (of_sides > of_arc ? of_sides : of_arc) + 3;
}

/* A bit for each child of a branch that a rectangle meets. */
TW__INLINE uint32_t quadrants_met(const square* place, const int64_t least[2], const int64_t most[2]) {
    return ((least[0] < place->center[0]) * 5U | (most[0] >= place->center[0]) * 10U) &
           ((least[1] < place->center[1]) * 3U | (most[1] >= place->center[1]) * 12U);
}

/* The least branch that holds a rectangle. */
TW__INLINE square branch_around(const tw__index* index, square place, const int64_t least[2], const int64_t most[2]) {
    for (;;) {
        const uint32_t met = quadrants_met(&place, least, most);
        const square child = child_of(index, &place, tw__lowest_bit(met));
        if (((met & (met - 1)) != 0) | (child.node->count != TW__INDEX_BRANCH)) {
            return place;
        }
        place = child;
    }
}

/* Lists the first item of each leaf under the rectangle around the sector. False if those leaves hold many. */
static bool list_leaves(const sector* job, square top, few_items* found) {
    const int64_t outer = (int64_t)tw__min(outer_radius(job), 1e12);
    const double* forward = job->query->forward;
    const int64_t least[2] = {job->center[0] - sector_reach(job, outer, -forward[0], forward[1]),
                              job->center[1] - sector_reach(job, outer, -forward[1], forward[0])};
    const int64_t most[2] = {job->center[0] + sector_reach(job, outer, forward[0], forward[1]),
                             job->center[1] + sector_reach(job, outer, forward[1], forward[0])};
    square branches[FEW_BRANCHES + 4];
    uint32_t count = 1;
    uint32_t leaves = 0;
    uint32_t items = 0;
    branches[0] = branch_around(job->index, top, least, most);
    for (uint32_t next = 0; next < count; next++) {
        const square place = branches[next];
        const uint32_t met = quadrants_met(&place, least, most);
        for (uint32_t i = 0; i < 4; i++) {
            const square child = child_of(job->index, &place, i);
            const tw__index_node node = *child.node;
            const uint32_t is_met = (met >> i) & ((node.tags & job->query->tags) != 0);
            const uint32_t is_leaf = is_met & (node.count != 0) & (node.count != TW__INDEX_BRANCH);
            branches[count] = child;
            count += is_met & (node.count == TW__INDEX_BRANCH);
            found->links[leaves] = node.first;
            leaves += is_leaf;
            items += (node.count > TW__PILE_ITEMS ? FEW_ITEMS + 1 : node.count) & (0 - is_leaf);
        }
        if ((count > FEW_BRANCHES) | (items > FEW_ITEMS)) {
            return false;
        }
    }
    found->count = leaves;
    return true;
}

/* Goes on down the leaves' lists, and keeps the items that have the tags and lie within the outer radius. */
static void keep_near_items(const sector* job, few_items* found, double* out_squares) {
    const double limit = outer_radius(job) * outer_radius(job);
    uint32_t kept = 0;
    for (uint32_t next = 0, count = found->count; next < count; next++) {
        const uint32_t link = found->links[next];
        const tw__index_entry entry = job->index->entries.items[link - 1];
        const double x = (double)(entry.center[0] - job->center[0]);
        const double z = (double)(entry.center[1] - job->center[1]);
        found->links[count] = entry.next;
        count += entry.next != 0;
        found->links[kept] = link;
        out_squares[kept] = x * x + z * z;
        kept += ((entry.tags & job->query->tags) != 0) & (x * x + z * z <= limit);
    }
    found->count = kept;
}

static bool search_sector_among_few(const sector* job, const square* top) {
    few_items found;
    double squares[FEW_ITEMS];
    if (top->node->count != TW__INDEX_BRANCH || !list_leaves(job, *top, &found)) {
        return false;
    }
    keep_near_items(job, &found, squares);
    uint32_t count = 0;
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t* center = job->index->entries.items[found.links[i] - 1].center;
        found.links[count] = found.links[i];
        squares[count] = squares[i];
        count += meets_sector(job, (double)(center[0] - job->center[0]), (double)(center[1] - job->center[1]), 2);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (squares[i] <= outer_radius(job) * outer_radius(job)) {
            job->query->visit(job->query, found.links[i] - 1);
        }
    }
    return true;
}

void tw__index_search_sector(const tw__index* index, tw__sector_search* query) {
    if (!is_empty(index)) {
        const double inner = query->radii[0] * TW__INDEX_UNITS;
        const sector job = {index,
                            query,
                            {tw__index_coordinate(query->center[0]), tw__index_coordinate(query->center[1])},
                            sqrt(1 - query->cosine * query->cosine),
                            inner * inner};
        const square top = top_of(index);
        if (!search_sector_among_few(&job, &top)) {
            search_sector_in(&job, &top);
        }
    }
}

void tw__index_search_pile(const tw__index* index, uint32_t pile, tw__found_fn* visit, void* user) {
    for (uint32_t link = pile; link != 0 && !visit(user, link - 1);) {
        link = index->entries.items[link - 1].next;
    }
}
