/* Works out a tile's maps from its neighborhood, by two shortest-path searches over the parts of the columns. The first
 * spreads out from the flames and gives the level. The second finds the way out: steps cost more near flames, and
 * stopping anywhere unsafe has a penalty. So the way out may first lead nearer the flames, to a door, and whoever is
 * shut in goes to the best corner and stays. */
#include "field/hazard/state.h"

/* The neighborhood has a rim of one column whose cost is 0, so that no search leaves it. The first part of each column
 * is the node of the same index, and further parts have the nodes after those. */
enum { SIDE = TW__NEIGHBORHOOD + 2, AREA = SIDE * SIDE, MOST_NODES = 4096 };

/* A place is a column's index, with the number of a part above it. */
enum { PART_SHIFT = 12, COLUMN_BITS = (1 << PART_SHIFT) - 1 };

/* The costs of a step beside flames and through them, as factors, and of staying beside them and in them. */
enum { BESIDE_FACTOR = 4, NEAR_FACTOR = 2, THROUGH_FACTOR = 160, STAYING_BESIDE = 1600, STAYING_WITHIN = 60000 };

/* Opposite moves differ in their lowest bit. */
enum { SOUTH_EAST = TW__SIDES, NORTH_WEST, SOUTH_WEST, NORTH_EAST, NO_MOVE = TW__NO_MOVE };
enum { SIDE_MOVES = 0x0F, ALL_MOVES = 0xFF, QUEUED = 0x80 };

const tw__column_offset tw__move_offsets[NO_MOVE + 1] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1}, {1, 1},
                                                         {-1, -1}, {-1, 1}, {1, -1}, {0, 0}};

typedef struct search {
    uint8_t moves[AREA];           /* a bit for each that needs no look at the spots, as nothing is blocked there */
    uint8_t ways[MOST_NODES];      /* the move toward the cheapest neighbor, and QUEUED */
    uint8_t distances[MOST_NODES]; /* from the flames, held at the range */
    uint16_t costs[MOST_NODES];
    uint16_t queue[MOST_NODES]; /* of places */
    uint32_t head;
    uint32_t tail;
    uint32_t range;
    uint32_t node_count;
    uint8_t factors[TW__LONGEST_RANGE + 1]; /* of a step, by its distance from the flames */

    /* These are filled only among walls. */
    bool has_walls;
    uint16_t spots[MOST_NODES];
    uint16_t further[AREA]; /* the node of a column's second part, and above it the count of its parts less 1 */
} search;

TW__INLINE uint32_t node_of(const search* job, uint32_t place) {
    return place <= COLUMN_BITS ? place : (job->further[place & COLUMN_BITS] & COLUMN_BITS) + (place >> PART_SHIFT) - 1;
}

/* Loops over the places of a column among walls. */
#define EACH_PLACE(job, column, place)                                                                                 \
    for (uint32_t place = (uint32_t)(column); (place) >> PART_SHIFT <= (uint32_t)(job)->further[column] >> PART_SHIFT; \
         (place) += 1 << PART_SHIFT)

static int32_t index_of(int32_t x, int32_t z) {
    return (z + 1) * SIDE + x + 1;
}

TW__INLINE int32_t stride_of(uint32_t move) {
    return tw__move_offsets[move].z * SIDE + tw__move_offsets[move].x;
}

static void forbid(search* job, int32_t from, uint32_t move) {
    job->moves[from] &= (uint8_t) ~(1U << move);
    job->moves[from + stride_of(move)] &= (uint8_t) ~(1U << (move ^ 1));
}

static uint64_t row_bits(const uint64_t* rows, int32_t z) {
    return rows[z] & ((1ULL << TW__NEIGHBORHOOD) - 1);
}

/* Forbids the moves that touch a corner of some columns. */
static void forbid_corners(search* job, const uint64_t* rows) {
    for (int32_t z = -1; z < TW__NEIGHBORHOOD; z++) {
        const uint64_t touching =
            (z >= 0 ? row_bits(rows, z) : 0) | (z + 1 < TW__NEIGHBORHOOD ? row_bits(rows, z + 1) : 0);
        for (uint64_t corners = touching | touching << 1; corners != 0; corners &= corners - 1) {
            const int32_t north_west = index_of((int32_t)tw__lowest_bit(corners) - 1, z);
            forbid(job, north_west, SOUTH_EAST);
            forbid(job, north_west + 1, SOUTH_WEST);
        }
    }
}

/* Gives nodes to the further parts of the columns that are some way from the edge, or of the others. */
static void add_parts(search* job, const tw__neighborhood_walls* walls, const uint64_t* walled, bool takes_inner) {
    enum { MARGIN = TW__GRID_SIDE / 2 };
    const uint64_t inner_columns = ((1ULL << (TW__NEIGHBORHOOD - 2 * MARGIN)) - 1) << MARGIN;
    for (int32_t z = 0; z < TW__NEIGHBORHOOD; z++) {
        const uint64_t inner = z >= MARGIN && z < TW__NEIGHBORHOOD - MARGIN ? inner_columns : 0;
        for (uint64_t bits = walled[z] & (takes_inner ? inner : ~inner); bits != 0; bits &= bits - 1) {
            const int32_t x = (int32_t)tw__lowest_bit(bits);
            uint16_t parts[TW__MAX_PARTS];
            const uint32_t count = tw__list_parts(walls->open[z * TW__NEIGHBORHOOD + x], parts);
            const uint32_t further = tw__minu(tw__maxu(count, 1) - 1, MOST_NODES - job->node_count);
            job->spots[index_of(x, z)] = parts[0];
            job->further[index_of(x, z)] = (uint16_t)(further << PART_SHIFT | (job->node_count & COLUMN_BITS));
            for (uint32_t part = 1; part <= further; part++) {
                job->spots[job->node_count++] = parts[part];
            }
            for (uint32_t side = 0; side < TW__SIDES; side++) {
                forbid(job, index_of(x, z), side);
            }
        }
    }
}

static void add_walls(search* job, const tw__neighborhood_walls* walls) {
    uint64_t walled[TW__NEIGHBORHOOD] = {0};
    for (int32_t z = 0; z < TW__NEIGHBORHOOD; z++) {
        for (int32_t x = 0; x < TW__NEIGHBORHOOD; x++) {
            walled[z] |= (uint64_t)(walls->open[z * TW__NEIGHBORHOOD + x] != TW__ALL_SPOTS) << x;
        }
    }
    memset(job->spots, 0xFF, AREA * sizeof *job->spots);
    memset(job->further, 0, sizeof job->further);
    forbid_corners(job, walled);
    add_parts(job, walls, walled, true);
    add_parts(job, walls, walled, false);
}

TW__INLINE void enqueue(search* job, uint32_t place, uint32_t node, uint32_t way) {
    if (!(job->ways[node] & QUEUED)) {
        job->queue[job->tail++ % MOST_NODES] = (uint16_t)place;
    }
    job->ways[node] = (uint8_t)(way | QUEUED);
}

TW__INLINE void relax(search* job, int32_t from, uint32_t moves, uint32_t move, uint32_t cost) {
    const uint32_t next = (uint32_t)(from + stride_of(move));
    if (cost < job->costs[next] && (moves >> move & 1)) {
        job->costs[next] = (uint16_t)cost;
        enqueue(job, next, next, move ^ 1);
    }
}

/* Goes to each part that touches a place at one of some sides. */
static TW__NOINLINE void relax_parts(search* job, uint32_t from, uint32_t sides, uint32_t cost) {
    for (; sides != 0; sides &= sides - 1) {
        const uint32_t side = tw__lowest_bit(sides);
        const int32_t column = (int32_t)(from & COLUMN_BITS) + stride_of(side);
        const uint32_t facing = tw__facing_spots(job->spots[node_of(job, from)], side);
        EACH_PLACE (job, column, place) {
            const uint32_t node = node_of(job, place);
            if (cost < job->costs[node] && (job->spots[node] & facing)) {
                job->costs[node] = (uint16_t)cost;
                enqueue(job, place, node, (side ^ 1) | from >> PART_SHIFT << TW__MOVE_PART_SHIFT);
            }
        }
    }
}

/* Steps cost much the same, so a plain queue seldom visits a place twice. */
TW__INLINE void spread_over(search* job, bool has_walls) {
    while (job->head != job->tail) {
        const uint32_t place = job->queue[job->head++ % MOST_NODES];
        const uint32_t node = has_walls ? node_of(job, place) : place;
        const int32_t column = (int32_t)(has_walls ? place & COLUMN_BITS : place);
        job->ways[node] &= (uint8_t)~QUEUED;
        const uint32_t moves = job->moves[column];
        const uint32_t factor = job->factors[job->distances[node]];
        const uint32_t by_side = job->costs[node] + factor * TW__SIDE_STEP;
        const uint32_t by_corner = job->costs[node] + factor * TW__CORNER_STEP;
        relax(job, column, moves, TW__EAST, by_side);
        relax(job, column, moves, TW__WEST, by_side);
        relax(job, column, moves, TW__SOUTH, by_side);
        relax(job, column, moves, TW__NORTH, by_side);
        relax(job, column, moves, SOUTH_EAST, by_corner);
        relax(job, column, moves, NORTH_WEST, by_corner);
        relax(job, column, moves, SOUTH_WEST, by_corner);
        relax(job, column, moves, NORTH_EAST, by_corner);
        if (has_walls && (~moves & SIDE_MOVES)) {
            relax_parts(job, place, ~moves & SIDE_MOVES, by_side);
        }
    }
}

static void spread(search* job) {
    if (job->has_walls) {
        spread_over(job, true);
    } else {
        spread_over(job, false);
    }
}

static void seed_flames(search* job, const tw__neighborhood_walls* walls, uint32_t part) {
    for (int32_t z = 0; z < TW__NEIGHBORHOOD; z++) {
        for (uint64_t bits = row_bits(walls->flames[part], z); bits != 0; bits &= bits - 1) {
            const int32_t column = index_of((int32_t)tw__lowest_bit(bits), z);
            const uint32_t place = (uint32_t)column | part << PART_SHIFT;
            if (part <= (uint32_t)job->further[column] >> PART_SHIFT) {
                job->costs[node_of(job, place)] = 0;
                enqueue(job, place, node_of(job, place), NO_MOVE);
            }
        }
    }
}

static void measure_among_walls(search* job, const tw__neighborhood_walls* walls) {
    memset(job->distances, (int)job->range, job->node_count);
    memset(job->costs, 0, AREA * sizeof *job->costs);
    memset(job->factors, 1, sizeof job->factors);
    for (int32_t z = 0; z < TW__NEIGHBORHOOD; z++) {
        for (int32_t x = 0; x < TW__NEIGHBORHOOD; x++) {
            job->costs[index_of(x, z)] = (uint16_t)job->range;
        }
    }
    for (uint32_t node = AREA; node < job->node_count; node++) {
        job->costs[node] = (uint16_t)job->range;
    }
    for (uint32_t part = 0; part < TW__MAX_PARTS; part++) {
        seed_flames(job, walls, part);
    }
    spread(job);
    for (int32_t z = 0; z < TW__NEIGHBORHOOD; z++) {
        for (int32_t x = 0; x < TW__NEIGHBORHOOD; x++) {
            job->distances[index_of(x, z)] = (uint8_t)job->costs[index_of(x, z)];
        }
    }
    for (uint32_t node = AREA; node < job->node_count; node++) {
        job->distances[node] = (uint8_t)job->costs[node];
    }
}

static uint8_t least_byte(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

/* Each column of a row gets its distance from the row's own flames. */
static void measure_along_row(uint8_t* row, uint64_t flames, uint8_t range) {
    uint64_t reached = flames;
    for (uint8_t distance = 0; distance < range && flames != 0; distance += TW__SIDE_STEP) {
        for (; flames != 0; flames &= flames - 1) {
            row[tw__lowest_bit(flames)] = distance;
        }
        flames = (reached << 1 | reached >> 1) & ~reached & ((1ULL << TW__NEIGHBORHOOD) - 1);
        reached |= flames;
    }
}

static void measure_from_row(uint8_t* TW__RESTRICT row, const uint8_t* TW__RESTRICT beside) {
    for (int32_t x = 0; x < TW__NEIGHBORHOOD; x++) {
        const uint8_t by_side = (uint8_t)(beside[x] + TW__SIDE_STEP);
        const uint8_t by_corner = (uint8_t)(least_byte(beside[x - 1], beside[x + 1]) + TW__CORNER_STEP);
        row[x] = least_byte(row[x], least_byte(by_side, by_corner));
    }
}

/* Without walls, a shortest way runs along a row and then only north or only south, so sweeps do as well as a search.
 * They note no ways, since the way to any flames is straight. */
static void measure_in_open(search* job, const tw__neighborhood* around) {
    memset(job->distances, (int)job->range, AREA);
    for (int32_t z = 0; z < TW__NEIGHBORHOOD; z++) {
        measure_along_row(&job->distances[index_of(0, z)], row_bits(around->flames, z), (uint8_t)job->range);
    }
    for (int32_t z = 1; z < TW__NEIGHBORHOOD; z++) {
        measure_from_row(&job->distances[index_of(0, z)], &job->distances[index_of(0, z - 1)]);
    }
    for (int32_t z = TW__NEIGHBORHOOD - 1; z-- > 0;) {
        measure_from_row(&job->distances[index_of(0, z)], &job->distances[index_of(0, z + 1)]);
    }
}

static int32_t index_in_middle(uint32_t column) {
    return index_of(TW__GRID_SIDE + (int32_t)(column % TW__GRID_SIDE),
                    TW__GRID_SIDE + (int32_t)(column / TW__GRID_SIDE));
}

static tw__column_offset source_of(const search* job, uint32_t place) {
    tw__column_offset source = {0, 0};
    for (uint32_t way = job->ways[node_of(job, place)]; way != NO_MOVE; way = job->ways[node_of(job, place)]) {
        const tw__column_offset step = tw__move_offsets[way & TW__MOVE_BITS];
        source = (tw__column_offset){(int8_t)(source.x + step.x), (int8_t)(source.z + step.z)};
        place = (uint32_t)((int32_t)(place & COLUMN_BITS) + stride_of(way & TW__MOVE_BITS)) | way >> TW__MOVE_PART_SHIFT
                                                                                                         << PART_SHIFT;
    }
    return source;
}

TW__INLINE uint8_t level_of(uint32_t range, uint32_t distance) {
    return (uint8_t)((range - distance) * ((255U << 16) / range + 1) >> 16);
}

static void write_levels(const search* job, tw__hazard_map* map) {
    const uint32_t range = job->range;
    for (int32_t z = 0; z < TW__APRON; z++) {
        const uint8_t* distances = &job->distances[index_of(TW__GRID_SIDE - 1, TW__GRID_SIDE - 1 + z)];
        for (int32_t x = 0; x < TW__APRON; x++) {
            map->levels[z * TW__APRON + x] = level_of(range, distances[x]);
        }
    }
    memset(map->beside_wall, 0, sizeof map->beside_wall);
}

static void write_approaches(const search* job, tw__hazard_map* map, tw__part_map* parts) {
    memset(parts, 0, sizeof *parts);
    for (uint32_t i = 0; i < TW__GRID_COLUMNS; i++) {
        const int32_t column = index_in_middle(i);
        map->beside_wall[i / TW__GRID_SIDE] |= (uint16_t)((job->moves[column] != ALL_MOVES) << i % TW__GRID_SIDE);
        EACH_PLACE (job, column, place) {
            const uint32_t node = node_of(job, place);
            parts->parts[i][place >> PART_SHIFT] =
                (tw__part_hazard){.level = level_of(job->range, job->distances[node]),
                                  .approach = job->ways[node],
                                  .source = source_of(job, place)};
        }
    }
}

/* Few columns are seeds, so they are sought eight at a time. */
static void seed_row(search* job, int32_t z, const uint8_t is_seed[TW__NEIGHBORHOOD]) {
    for (int32_t x = 0; x < TW__NEIGHBORHOOD; x += 8) {
        uint64_t seeds = 0;
        memcpy(&seeds, &is_seed[x], sizeof seeds);
        for (; seeds != 0; seeds &= seeds - 1) {
            const uint32_t column = (uint32_t)index_of(x + (int32_t)tw__lowest_bit(seeds) / 8, z);
            enqueue(job, column, column, NO_MOVE);
        }
    }
}

static void seed_safety(search* job) {
    for (int32_t z = 0; z < TW__NEIGHBORHOOD; z++) {
        uint8_t is_seed[TW__NEIGHBORHOOD];
        for (int32_t x = 0; x < TW__NEIGHBORHOOD; x++) {
            const uint16_t* cost = &job->costs[index_of(x, z)];
            is_seed[x] = (uint8_t)((cost[0] == 0) & ((cost[-1] | cost[1] | cost[-SIDE] | cost[SIDE]) != 0));
        }
        seed_row(job, z, is_seed);
    }
}

/* Seeds the places beside walls that are safe, or else those that are not and have no way out yet. */
static void seed_parts(search* job, bool takes_safe) {
    for (int32_t z = 0; job->has_walls && z < TW__NEIGHBORHOOD; z++) {
        for (int32_t column = index_of(0, z); column < index_of(TW__NEIGHBORHOOD, z); column++) {
            if ((job->moves[column] & SIDE_MOVES) == SIDE_MOVES) {
                continue;
            }
            EACH_PLACE (job, column, place) {
                const uint32_t node = node_of(job, place);
                if ((job->costs[node] == 0) == takes_safe && job->ways[node] == NO_MOVE && job->spots[node] != 0) {
                    enqueue(job, place, node, NO_MOVE);
                }
            }
        }
    }
}

/* Every column is a place to stay, but most are beaten by a way to safety. Seeding those last saves most of the work.
 */
static void seed_refuges(search* job) {
    for (int32_t z = 0; z < TW__NEIGHBORHOOD; z++) {
        uint8_t is_seed[TW__NEIGHBORHOOD];
        for (int32_t x = 0; x < TW__NEIGHBORHOOD; x++) {
            const int32_t index = index_of(x, z);
            is_seed[x] = (uint8_t)((job->costs[index] != 0) & (job->ways[index] == NO_MOVE));
        }
        seed_row(job, z, is_seed);
    }
}

static void find_escapes(search* job) {
    const uint16_t range = (uint16_t)job->range;
    const uint16_t slope = STAYING_BESIDE / range;
    memset(job->factors, 1, sizeof job->factors);
    memset(job->factors, NEAR_FACTOR, 2 * TW__CORNER_STEP + 1);
    memset(job->factors, BESIDE_FACTOR, TW__CORNER_STEP + 1);
    job->factors[0] = THROUGH_FACTOR;
    memset(job->ways, NO_MOVE, job->node_count);
    const size_t count = job->node_count;
    for (size_t node = 0; node < count; node++) {
        const uint16_t beside = (uint16_t)((range - job->distances[node]) * slope);
        job->costs[node] = job->distances[node] == 0 ? STAYING_WITHIN : beside;
    }
    seed_safety(job);
    seed_parts(job, true);
    spread(job);
    seed_refuges(job);
    seed_parts(job, false);
    spread(job);
}

/* The slope of the cost is smoother than eight moves, but on a ridge it points along it, and then the move is better.
 */
static tw__column_offset direction_in_open(const search* job, int32_t column) {
    const uint16_t* cost = &job->costs[column];
    const tw__column_offset way = tw__move_offsets[job->ways[column]];
    const int32_t diagonal = cost[-SIDE - 1] - cost[SIDE + 1];
    const int32_t other = cost[SIDE - 1] - cost[-SIDE + 1];
    const tw__vec3 none = {0, 0, 0};
    const tw__vec3 move = tw__normalize3((tw__vec3){(float)way.x, 0, (float)way.z}, none);
    const tw__vec3 slope = tw__normalize3((tw__vec3){(float)(2 * (cost[-1] - cost[1]) + diagonal + other), 0,
                                                     (float)(2 * (cost[-SIDE] - cost[SIDE]) + diagonal - other)},
                                          none);
    const bool is_nearly_safe = cost[0] <= TW__CORNER_STEP; /* several moves tie there */
    const tw__vec3 direction = tw__dot3(move, slope) > (is_nearly_safe ? 0.1F : 0.7F) ? slope : move;
    return (tw__column_offset){(int8_t)(direction.x * INT8_MAX), (int8_t)(direction.z * INT8_MAX)};
}

static void write_escapes(const search* job, tw__hazard_map* map, tw__part_map* parts) {
    for (uint32_t i = 0; i < TW__GRID_COLUMNS; i++) {
        const int32_t column = index_in_middle(i);
        const bool has_slope =
            !(map->beside_wall[i / TW__GRID_SIDE] >> i % TW__GRID_SIDE & 1) && job->ways[column] != NO_MOVE;
        map->escapes[i] = has_slope ? direction_in_open(job, column) : tw__move_offsets[NO_MOVE];
        if (job->has_walls) {
            EACH_PLACE (job, column, place) {
                parts->parts[i][place >> PART_SHIFT].escape = job->ways[node_of(job, place)];
            }
        }
    }
}

void tw__hazard_solve(const tw__neighborhood* around, const tw__neighborhood_walls* walls, tw__hazard_map* out_map,
                      tw__part_map* out_parts) {
    search job;
    job.head = 0;
    job.tail = 0;
    job.range = (uint32_t)around->range;
    job.node_count = AREA;
    job.has_walls = walls != NULL;
    memset(job.moves, ALL_MOVES, sizeof job.moves);
    if (walls) {
        add_walls(&job, walls);
        memset(job.ways, NO_MOVE, job.node_count);
        measure_among_walls(&job, walls);
        write_levels(&job, out_map);
        write_approaches(&job, out_map, out_parts);
    } else {
        measure_in_open(&job, around);
        write_levels(&job, out_map);
    }
    forbid_corners(&job, around->flames);
    find_escapes(&job);
    write_escapes(&job, out_map, out_parts);
}
