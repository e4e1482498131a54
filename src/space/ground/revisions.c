/* The revision of each tile and kind of change, in a tree of 4 x 4 branches. A change that covers a branch is noted
 * there, so it costs its outline. Where memory runs out it is noted for the whole branch, which only overstates it. */
#include "base/params/output.h"
#include "space/state.h"

enum { KINDS = 5, BRANCH_BITS = 2, SIDE = 1 << BRANCH_BITS, BRANCHES = SIDE * SIDE };
_Static_assert(TW_REVISION_ALL == (1 << KINDS) - 1 && (int)TW_TILE_CELLS == (int)TW__TILE, "as space.h says");

typedef struct tw__revision_node {
    uint64_t whole[KINDS];  /* of the latest change to all of its tiles */
    uint64_t latest[KINDS]; /* of the latest change to any */
    struct tw__revision_node* branches;
} node;

/* The cells that a node stands for. */
typedef struct square {
    int32_t x, z;
    int32_t bits; /* of its side */
} square;

static square root_square(const tw_world* world) {
    square root = {0, 0, TW__TILE_BITS};
    while (1 << root.bits < tw__maxi(world->columns, world->rows)) {
        root.bits += BRANCH_BITS;
    }
    return root;
}

static square branch_square(square parent, int32_t x, int32_t z) {
    const int32_t bits = parent.bits - BRANCH_BITS;
    return (square){parent.x + (x << bits), parent.z + (z << bits), bits};
}

static tw__cell_rect cells_of(square place) {
    return (tw__cell_rect){place.x, place.z, place.x + (1 << place.bits), place.z + (1 << place.bits)};
}

/* The branches of a square that a rectangle overlaps. */
static tw__cell_rect branches_under(square place, tw__cell_rect cells) {
    const int32_t bits = place.bits - BRANCH_BITS;
    cells = tw__common_cells(cells, cells_of(place));
    return (tw__cell_rect){(cells.x0 - place.x) >> bits, (cells.z0 - place.z) >> bits,
                           ((cells.x1 - 1 - place.x) >> bits) + 1, ((cells.z1 - 1 - place.z) >> bits) + 1};
}

static bool covers(tw__cell_rect cells, square place) {
    const tw__cell_rect own = cells_of(place);
    return place.bits == TW__TILE_BITS ||
           (cells.x0 <= own.x0 && cells.z0 <= own.z0 && cells.x1 >= own.x1 && cells.z1 >= own.z1);
}

/* Moves a rectangle onto the ground. One that reaches the far edge goes on to that of the root, to cover branches. */
static tw__cell_rect onto_ground(const tw_world* world, tw__cell_rect cells, square root) {
    const int32_t end = 1 << root.bits;
    return (tw__cell_rect){tw__maxi(tw__mini(cells.x0, world->columns - 1), 0),
                           tw__maxi(tw__mini(cells.z0, world->rows - 1), 0),
                           cells.x1 >= world->columns ? end : tw__maxi(cells.x1, 1),
                           cells.z1 >= world->rows ? end : tw__maxi(cells.z1, 1)};
}

static void stamp(uint64_t revisions[KINDS], uint32_t changes, uint64_t revision) {
    for (; changes != 0; changes &= changes - 1) {
        revisions[tw__lowest_bit(changes)] = revision;
    }
}

static uint64_t newest(const uint64_t revisions[KINDS], uint32_t changes, uint64_t revision) {
    for (; changes != 0; changes &= changes - 1) {
        const uint64_t other = revisions[tw__lowest_bit(changes)];
        revision = other > revision ? other : revision;
    }
    return revision;
}

/* A change that is over 32 tiles long is noted in larger squares, to bound its memory. */
static void revise(tw__host* host, node* at, square place, uint32_t changes, tw__cell_rect cells, int32_t length) {
    const bool is_covered = covers(cells, place) || 1 << place.bits < length / 8;
    stamp(at->latest, changes, host->revision);
    if (!is_covered && !at->branches) {
        at->branches = tw__allocate_zeroed(&host->memory, BRANCHES * sizeof *at);
    }
    if (is_covered || !at->branches) {
        stamp(at->whole, changes, host->revision);
        return;
    }
    const tw__cell_rect under = branches_under(place, cells);
    for (int32_t z = under.z0; z < under.z1; z++) {
        for (int32_t x = under.x0; x < under.x1; x++) {
            revise(host, &at->branches[z * SIDE + x], branch_square(place, x, z), changes, cells, length);
        }
    }
}

void tw__revise(tw_world* world, uint32_t changes, tw__cell_rect cells) {
    if (changes != 0 && !world->is_copy) {
        const square root = root_square(world);
        world->host->revision++;
        revise(world->host, world->host->revisions, root, changes, onto_ground(world, cells, root),
               tw__maxi(cells.x1 - cells.x0, cells.z1 - cells.z0));
    }
}

/* The latest revision under a rectangle, or `found` if none is later. */
static uint64_t search(const node* at, square place, uint32_t changes, tw__cell_rect cells, uint64_t found) {
    const uint64_t latest = newest(at->latest, changes, found);
    if (latest == found || !at->branches || covers(cells, place)) {
        return latest;
    }
    found = newest(at->whole, changes, found);
    const tw__cell_rect under = branches_under(place, cells);
    for (int32_t z = under.z0; z < under.z1; z++) {
        for (int32_t x = under.x0; x < under.x1; x++) {
            found = search(&at->branches[z * SIDE + x], branch_square(place, x, z), changes, cells, found);
        }
    }
    return found;
}

static uint64_t latest_in(const tw_world* world, uint32_t changes, tw__cell_rect cells, uint64_t since) {
    const square root = root_square(world);
    return search(world->host->revisions, root, changes, onto_ground(world, cells, root), since);
}

bool tw__has_changed(const tw_world* world, uint32_t changes, tw__cell_rect cells, uint64_t since) {
    return newest(world->host->revisions->latest, changes, since) > since &&
           latest_in(world, changes, cells, since) > since;
}

static uint32_t changes_after(const uint64_t revisions[KINDS], uint64_t since) {
    uint32_t changes = 0;
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        changes |= (uint32_t)(revisions[kind] > since) << kind;
    }
    return changes;
}

static void roll_back(node* at, uint64_t since, uint64_t revision) {
    const uint32_t changes = changes_after(at->latest, since);
    stamp(at->whole, changes_after(at->whole, since), revision);
    stamp(at->latest, changes, revision);
    for (uint32_t i = 0; changes != 0 && at->branches && i < BRANCHES; i++) {
        roll_back(&at->branches[i], since, revision);
    }
}

void tw__revisions_roll_back(tw_world* world, uint64_t revision) {
    if (world->host->revision > revision) {
        roll_back(world->host->revisions, revision, ++world->host->revision);
    }
}

static void free_branches(tw__memory* memory, node* at) {
    for (uint32_t i = 0; at->branches && i < BRANCHES; i++) {
        free_branches(memory, &at->branches[i]);
    }
    tw__free(memory, at->branches, BRANCHES * sizeof *at);
    at->branches = NULL;
}

void tw__revisions_reset(tw_world* world) {
    free_branches(tw__memory_of(world), world->host->revisions);
    tw__revise(world, TW_REVISION_ALL, tw__all_cells(world));
}

tw_result tw__revisions_create(tw_world* world) {
    if (!world->host->revisions) {
        world->host->revisions = tw__allocate_zeroed(tw__memory_of(world), sizeof(node));
    }
    return world->host->revisions ? TW_OK : tw__out_of_memory(world);
}

void tw__revisions_free(tw__host* host) {
    if (host->revisions) {
        free_branches(&host->memory, host->revisions);
        tw__free(&host->memory, host->revisions, sizeof(node));
    }
}

static tw_result check_changes(const tw_world* world, uint32_t changes) {
    if (changes > TW_REVISION_ALL) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "changes is %u; it must be TW_REVISION_* bits, from 0 to %d", changes,
                        TW_REVISION_ALL);
    }
    return world ? TW_OK : TW_ERROR_ARGUMENT;
}

tw_result tw_space_get_revision(const tw_world* world, const tw_cell_block* block, uint32_t changes,
                                uint64_t* out_revision) {
    TW__TRY(tw__require(world, out_revision, "out_revision"));
    TW__TRY(check_changes(world, changes));
    tw__cell_rect cells = tw__all_cells(world);
    if (block) {
        tw_cell_block whole;
        TW__TRY(tw__def_accept(world, &tw__cell_block_table, block, &whole));
        TW__TRY(tw__block_cells(world, &whole, &cells));
    }
    *out_revision = latest_in(world, changes, cells, 0);
    return TW_OK;
}

typedef struct listing {
    const tw_world* world;
    uint64_t since;
    uint32_t wanted;
    tw__listing page;
} listing;

/* `changes` are those that cover the whole square. */
static void list_changes(listing* job, const node* at, square place, uint32_t changes) {
    const tw__cell_rect cells = tw__common_cells(cells_of(place), tw__all_cells(job->world));
    if (!tw__has_cells(cells)) {
        return;
    }
    changes |= changes_after(at->whole, job->since) & job->wanted;
    if (changes_after(at->latest, job->since) & job->wanted & ~changes) {
        for (int32_t i = 0; i < BRANCHES; i++) {
            list_changes(job, &at->branches[i], branch_square(place, i % SIDE, i / SIDE), changes);
        }
    } else if (changes != 0) {
        const tw_changed_block block = {.column = (uint32_t)cells.x0,
                                        .row = (uint32_t)cells.z0,
                                        .columns = (uint32_t)(cells.x1 - cells.x0),
                                        .rows = (uint32_t)(cells.z1 - cells.z0),
                                        .changes = changes};
        tw__listing_offer(&job->page, &block);
    }
}

tw_result tw_space_read_changes(const tw_world* world, uint64_t revision, uint32_t changes, uint32_t first,
                                uint32_t capacity, tw_changed_block* blocks, uint32_t block_size, uint32_t* out_count) {
    TW__TRY(check_changes(world, changes));
    listing job = {.world = world, .since = revision, .wanted = changes};
    TW__TRY(tw__listing_begin(world, &job.page, first, capacity, blocks, block_size, sizeof *blocks));
    list_changes(&job, world->host->revisions, root_square(world), 0);
    return tw__listing_finish(&job.page, out_count);
}
