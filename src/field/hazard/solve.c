/* Works out a tile's map from its outlook, by two searches over the columns. The first spreads out from the flames and
 * gives the level. The second gives each column its cost: the cheapest sum of a walk, which is dear near flames, and of
 * staying where it ends, which is free only in safety. So the way out may first lead nearer the flames, to a door, and
 * whoever is shut in goes to the best corner and stays. */
#include "field/hazard/state.h"

/* The outlook has a rim of one column whose cost is 0, so that no search leaves it. */
enum { SIDE = TW__OUTLOOK + 2, AREA = SIDE * SIDE, QUEUE_SIZE = 4096 };

/* The costs of a step beside flames and through them, as factors, and of staying beside them and in them. */
enum { BESIDE_FACTOR = 4, NEAR_FACTOR = 2, THROUGH_FACTOR = 160, STAYING_BESIDE = 1600, STAYING_WITHIN = 60000 };

/* Opposite moves differ in their lowest bit. */
enum { EAST, WEST, SOUTH, NORTH, SOUTH_EAST, NORTH_WEST, SOUTH_WEST, NORTH_EAST, MOVES, NO_MOVE = MOVES };
enum { ALL_MOVES = 0xFF, QUEUED = 0x80 };

static const tw__offset offsets[MOVES + 1] = {{1, 0},   {-1, 0}, {0, 1},  {0, -1}, {1, 1},
                                              {-1, -1}, {-1, 1}, {1, -1}, {0, 0}};

typedef struct search {
    uint8_t moves[AREA];     /* a bit for each that walls allow */
    uint8_t ways[AREA];      /* the move toward the cheapest neighbor, and QUEUED */
    uint8_t distances[AREA]; /* from the flames, held at the range */
    uint16_t costs[AREA];
    uint16_t queue[QUEUE_SIZE];
    uint32_t head;
    uint32_t tail;
    uint32_t range;
    uint8_t factors[TW__LONGEST_RANGE + 1]; /* of a step, by its distance from the flames */
} search;

static int32_t index_of(int32_t x, int32_t z) {
    return (z + 1) * SIDE + x + 1;
}

TW__INLINE int32_t stride_of(uint32_t move) {
    return offsets[move].z * SIDE + offsets[move].x;
}

static void forbid(search* job, int32_t from, uint32_t move) {
    job->moves[from] &= (uint8_t) ~(1U << move);
    job->moves[from + stride_of(move)] &= (uint8_t) ~(1U << (move ^ 1));
}

static uint64_t row_bits(const uint64_t* rows, int32_t z) {
    return rows[z] & ((1ULL << TW__OUTLOOK) - 1);
}

/* Forbids the moves that touch a corner of some columns. */
static void forbid_corners(search* job, const uint64_t* rows) {
    for (int32_t z = -1; z < TW__OUTLOOK; z++) {
        const uint64_t touching = (z >= 0 ? row_bits(rows, z) : 0) | (z + 1 < TW__OUTLOOK ? row_bits(rows, z + 1) : 0);
        for (uint64_t corners = touching | touching << 1; corners != 0; corners &= corners - 1) {
            const int32_t north_west = index_of((int32_t)tw__lowest_bit(corners) - 1, z);
            forbid(job, north_west, SOUTH_EAST);
            forbid(job, north_west + 1, SOUTH_WEST);
        }
    }
}

static void find_moves(search* job, const tw__outlook* outlook) {
    memset(job->moves, ALL_MOVES, sizeof job->moves);
    forbid_corners(job, outlook->walled);
    for (int32_t z = 0; z < TW__OUTLOOK; z++) {
        for (int axis = 0; axis < 2; axis++) {
            for (uint64_t bits = row_bits(outlook->cut[axis], z); bits != 0; bits &= bits - 1) {
                forbid(job, index_of((int32_t)tw__lowest_bit(bits), z), axis == 0 ? EAST : SOUTH);
            }
        }
    }
}

TW__INLINE void enqueue(search* job, int32_t column, uint32_t way) {
    if (!(job->ways[column] & QUEUED)) {
        job->queue[job->tail++ % QUEUE_SIZE] = (uint16_t)column;
    }
    job->ways[column] = (uint8_t)(way | QUEUED);
}

TW__INLINE void offer(search* job, int32_t from, uint32_t moves, uint32_t move, uint32_t cost) {
    const int32_t next = from + stride_of(move);
    if (cost < job->costs[next] && (moves >> move & 1)) {
        job->costs[next] = (uint16_t)cost;
        enqueue(job, next, move ^ 1);
    }
}

/* Steps cost much the same, so a plain queue seldom visits a column twice. */
static void spread(search* job) {
    while (job->head != job->tail) {
        const int32_t column = job->queue[job->head++ % QUEUE_SIZE];
        job->ways[column] &= (uint8_t)~QUEUED;
        const uint32_t moves = job->moves[column];
        const uint32_t factor = job->factors[job->distances[column]];
        const uint32_t by_side = job->costs[column] + factor * TW__SIDE_STEP;
        const uint32_t by_corner = job->costs[column] + factor * TW__CORNER_STEP;
        offer(job, column, moves, EAST, by_side);
        offer(job, column, moves, WEST, by_side);
        offer(job, column, moves, SOUTH, by_side);
        offer(job, column, moves, NORTH, by_side);
        offer(job, column, moves, SOUTH_EAST, by_corner);
        offer(job, column, moves, NORTH_WEST, by_corner);
        offer(job, column, moves, SOUTH_WEST, by_corner);
        offer(job, column, moves, NORTH_EAST, by_corner);
    }
}

static void measure_distances(search* job, const tw__outlook* outlook) {
    memset(job->ways, NO_MOVE, sizeof job->ways);
    memset(job->distances, (int)job->range, sizeof job->distances);
    memset(job->costs, 0, sizeof job->costs);
    memset(job->factors, 1, sizeof job->factors);
    for (int32_t z = 0; z < TW__OUTLOOK; z++) {
        for (int32_t x = 0; x < TW__OUTLOOK; x++) {
            job->costs[index_of(x, z)] = (uint16_t)job->range;
        }
        for (uint64_t bits = row_bits(outlook->flames, z); bits != 0; bits &= bits - 1) {
            const int32_t column = index_of((int32_t)tw__lowest_bit(bits), z);
            job->costs[column] = 0;
            enqueue(job, column, NO_MOVE);
        }
    }
    spread(job);
    for (int32_t z = 0; z < TW__OUTLOOK; z++) {
        for (int32_t x = 0; x < TW__OUTLOOK; x++) {
            job->distances[index_of(x, z)] = (uint8_t)job->costs[index_of(x, z)];
        }
    }
}

static bool has_walls(const tw__outlook* outlook) {
    uint64_t bits = 0;
    for (int32_t z = 0; z < TW__OUTLOOK; z++) {
        bits |= outlook->walled[z] | outlook->cut[0][z] | outlook->cut[1][z];
    }
    return bits != 0;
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
        flames = (reached << 1 | reached >> 1) & ~reached & ((1ULL << TW__OUTLOOK) - 1);
        reached |= flames;
    }
}

static void measure_from_row(uint8_t* TW__RESTRICT row, const uint8_t* TW__RESTRICT beside) {
    for (int32_t x = 0; x < TW__OUTLOOK; x++) {
        const uint8_t by_side = (uint8_t)(beside[x] + TW__SIDE_STEP);
        const uint8_t by_corner = (uint8_t)(least_byte(beside[x - 1], beside[x + 1]) + TW__CORNER_STEP);
        row[x] = least_byte(row[x], least_byte(by_side, by_corner));
    }
}

/* Without walls, a shortest way runs along a row and then only north or only south, so sweeps do as well as a search.
 * They note no ways, since the way to any flames is straight. */
static void measure_in_open(search* job, const tw__outlook* outlook) {
    memset(job->ways, NO_MOVE, sizeof job->ways);
    memset(job->distances, (int)job->range, sizeof job->distances);
    for (int32_t z = 0; z < TW__OUTLOOK; z++) {
        measure_along_row(&job->distances[index_of(0, z)], row_bits(outlook->flames, z), (uint8_t)job->range);
    }
    for (int32_t z = 1; z < TW__OUTLOOK; z++) {
        measure_from_row(&job->distances[index_of(0, z)], &job->distances[index_of(0, z - 1)]);
    }
    for (int32_t z = TW__OUTLOOK - 1; z-- > 0;) {
        measure_from_row(&job->distances[index_of(0, z)], &job->distances[index_of(0, z + 1)]);
    }
}

static int32_t index_in_middle(uint32_t column) {
    return index_of(TW__PLOT + (int32_t)(column % TW__PLOT), TW__PLOT + (int32_t)(column / TW__PLOT));
}

static tw__offset source_of(const search* job, int32_t column) {
    tw__offset source = {0, 0};
    for (uint32_t way = job->ways[column]; way != NO_MOVE; way = job->ways[column]) {
        source = (tw__offset){(int8_t)(source.x + offsets[way].x), (int8_t)(source.z + offsets[way].z)};
        column += stride_of(way);
    }
    return source;
}

static void write_distances(const search* job, tw__hazard_map* map) {
    const uint32_t scale = (255U << 16) / job->range + 1;
    for (int32_t z = 0; z < TW__APRON; z++) {
        const uint8_t* distances = &job->distances[index_of(TW__PLOT - 1, TW__PLOT - 1 + z)];
        for (int32_t x = 0; x < TW__APRON; x++) {
            map->levels[z * TW__APRON + x] = (uint8_t)((job->range - distances[x]) * scale >> 16);
        }
    }
    memset(map->beside_wall, 0, sizeof map->beside_wall);
    for (uint32_t i = 0; i < TW__PLOT_COLUMNS; i++) {
        const int32_t column = index_in_middle(i);
        map->columns[i].approach = offsets[job->ways[column]];
        map->columns[i].source = source_of(job, column);
        map->beside_wall[i / TW__PLOT] |= (uint16_t)((job->moves[column] != ALL_MOVES) << i % TW__PLOT);
    }
}

/* Few columns are seeds, so they are sought eight at a time. */
static void seed_row(search* job, int32_t z, const uint8_t is_seed[TW__OUTLOOK]) {
    for (int32_t x = 0; x < TW__OUTLOOK; x += 8) {
        uint64_t seeds = 0;
        memcpy(&seeds, &is_seed[x], sizeof seeds);
        for (; seeds != 0; seeds &= seeds - 1) {
            enqueue(job, index_of(x + (int32_t)tw__lowest_bit(seeds) / 8, z), NO_MOVE);
        }
    }
}

static void seed_safety(search* job) {
    for (int32_t z = 0; z < TW__OUTLOOK; z++) {
        uint8_t is_seed[TW__OUTLOOK];
        for (int32_t x = 0; x < TW__OUTLOOK; x++) {
            const uint16_t* cost = &job->costs[index_of(x, z)];
            is_seed[x] = (uint8_t)((cost[0] == 0) & ((cost[-1] | cost[1] | cost[-SIDE] | cost[SIDE]) != 0));
        }
        seed_row(job, z, is_seed);
    }
}

/* Every column is a place to stay, but most are beaten by a way to safety. Seeding those last saves most of the work.
 */
static void seed_refuges(search* job) {
    for (int32_t z = 0; z < TW__OUTLOOK; z++) {
        uint8_t is_seed[TW__OUTLOOK];
        for (int32_t x = 0; x < TW__OUTLOOK; x++) {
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
    memset(job->ways, NO_MOVE, sizeof job->ways);
    for (int32_t column = 0; column < AREA; column++) {
        const uint16_t beside = (uint16_t)((range - job->distances[column]) * slope);
        job->costs[column] = job->distances[column] == 0 ? STAYING_WITHIN : beside;
    }
    seed_safety(job);
    spread(job);
    seed_refuges(job);
    spread(job);
}

/* The slope of the cost is smoother than eight moves, but on a ridge it points along it, and then the move is better.
 */
static tw__offset direction_in_open(const search* job, int32_t column) {
    const uint16_t* cost = &job->costs[column];
    const tw__offset way = offsets[job->ways[column]];
    const int32_t diagonal = cost[-SIDE - 1] - cost[SIDE + 1];
    const int32_t other = cost[SIDE - 1] - cost[-SIDE + 1];
    const tw__vec3 none = {0, 0, 0};
    const tw__vec3 move = tw__normalize3((tw__vec3){(float)way.x, 0, (float)way.z}, none);
    const tw__vec3 slope = tw__normalize3((tw__vec3){(float)(2 * (cost[-1] - cost[1]) + diagonal + other), 0,
                                                     (float)(2 * (cost[-SIDE] - cost[SIDE]) + diagonal - other)},
                                          none);
    const bool is_nearly_safe = cost[0] <= TW__CORNER_STEP; /* several moves tie there */
    const tw__vec3 direction = tw__dot3(move, slope) > (is_nearly_safe ? 0.1F : 0.7F) ? slope : move;
    return (tw__offset){(int8_t)(direction.x * INT8_MAX), (int8_t)(direction.z * INT8_MAX)};
}

void tw__hazard_solve(const tw__outlook* outlook, tw__hazard_map* map) {
    search job;
    job.head = 0;
    job.tail = 0;
    job.range = (uint32_t)outlook->range;
    find_moves(&job, outlook);
    if (has_walls(outlook)) {
        measure_distances(&job, outlook);
    } else {
        measure_in_open(&job, outlook);
    }
    write_distances(&job, map);

    forbid_corners(&job, outlook->flames);
    find_escapes(&job);
    for (uint32_t i = 0; i < TW__PLOT_COLUMNS; i++) {
        const int32_t column = index_in_middle(i);
        const bool is_plain = (map->beside_wall[i / TW__PLOT] >> i % TW__PLOT & 1) || job.ways[column] == NO_MOVE;
        map->columns[i].escape = offsets[job.ways[column]];
        map->escapes[i] = is_plain ? offsets[NO_MOVE] : direction_in_open(&job, column);
    }
}
