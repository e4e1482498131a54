/* The spots where a pattern has had a flame: a hash table of points in millimeters, by squares as wide as the gap. */
#include "base/math/random.h"
#include "pattern/state.h"

/* Added to each coordinate, so that none is negative and zeros mean an empty slot. */
enum { BIAS = 1 << 29, LEAST_SLOTS = 64, MOST_SLOTS = 4 * TW_MAX_FLAMES };

typedef struct mark {
    uint32_t x, z;
} mark;

struct tw__trail {
    uint32_t count;
    uint32_t gap;
    mark slots[];
};

static uint32_t slot_count_of(const tw__trail* trail) {
    return (uint32_t)((tw__shared_size(trail) - sizeof *trail) / sizeof(mark));
}

static uint32_t first_slot(const tw__trail* trail, uint32_t column, uint32_t row) {
    return tw__random_below(tw__mix((uint64_t)row << 32 | column), slot_count_of(trail));
}

static void insert(tw__trail* trail, mark point) {
    uint32_t slot = first_slot(trail, point.x / trail->gap, point.z / trail->gap);
    while (trail->slots[slot].x != 0) {
        slot = (slot + 1) % slot_count_of(trail);
    }
    trail->slots[slot] = point;
    trail->count++;
}

bool tw__trail_prepare(tw_world* world, tw__trail** trail, uint32_t extra, float gap) {
    tw__memory* memory = tw__memory_of(world);
    const tw__trail* before = *trail;
    const uint32_t millimeters = (uint32_t)(gap * 1000);
    const uint32_t wanted = tw__minu(2 * ((before ? before->count : 0) + extra), MOST_SLOTS);
    if (before && before->gap == millimeters && wanted <= slot_count_of(before)) {
        tw__trail* own = tw__shared_write(memory, before);
        *trail = own ? own : *trail;
        return own != NULL;
    }
    uint32_t slot_count = LEAST_SLOTS;
    while (slot_count < wanted) {
        slot_count *= 2;
    }
    tw__trail* larger = tw__shared_create(memory, sizeof *larger + slot_count * sizeof(mark));
    if (!larger) {
        return false;
    }
    larger->gap = millimeters;
    for (uint32_t slot = 0; before && slot < slot_count_of(before); slot++) {
        if (before->slots[slot].x != 0) {
            insert(larger, before->slots[slot]);
        }
    }
    tw__shared_release(memory, before);
    *trail = larger;
    return true;
}

static bool is_within_gap(const tw__trail* trail, mark a, mark b) {
    const double x = (double)a.x - b.x;
    const double z = (double)a.z - b.z;
    return x * x + z * z < (double)trail->gap * trail->gap;
}

bool tw__trail_claim(tw__trail* trail, const double point[2]) {
    const mark wanted = {(uint32_t)(point[0] * 1000 + BIAS), (uint32_t)(point[1] * 1000 + BIAS)};
    if (trail->count >= TW_MAX_FLAMES) {
        return false;
    }
    for (uint32_t i = 0; i < 9; i++) {
        uint32_t slot = first_slot(trail, wanted.x / trail->gap + i % 3 - 1, wanted.z / trail->gap + i / 3 - 1);
        for (; trail->slots[slot].x != 0; slot = (slot + 1) % slot_count_of(trail)) {
            if (is_within_gap(trail, wanted, trail->slots[slot])) {
                return false;
            }
        }
    }
    insert(trail, wanted);
    return true;
}

static void transfer_trail(tw__archive* archive, void* item) {
    tw__trail* trail = item;
    const uint32_t size = tw__shared_size(trail);
    if (!tw__archive_require(archive, size > sizeof *trail && size % sizeof(mark) == 0, "a trail has the wrong size")) {
        return;
    }
    tw__archive_bytes(archive, trail, size);
    if (tw__archive_checks(archive)) {
        uint32_t count = 0;
        for (uint32_t slot = 0; slot < slot_count_of(trail); slot++) {
            count += trail->slots[slot].x != 0;
        }
        tw__archive_require(archive, trail->gap > 0 && count == trail->count && 2 * count <= slot_count_of(trail),
                            "a trail does not add up");
    }
}

void tw__archive_trail(tw__archive* archive, tw__trail** trail) {
    void* block = *trail;
    tw__archive_shared(archive, &block, sizeof(tw__trail) + MOST_SLOTS * sizeof(mark), transfer_trail);
    *trail = block;
}
