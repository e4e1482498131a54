/* The memory of a flock's members, and removing them. */
#include "flock/members/members.h"

#include "base/math/sort.h"

enum {
    MEMBER_BYTES = TW__COLUMNS * 4,
    SORTED_BYTES = MEMBER_BYTES + sizeof(tw__packed_member) + TW__INDEX_WORDS * sizeof(uint32_t) + 3 * sizeof(int16_t)
};

/* An odd number of cache lines, so that the columns do not crowd into the same sets of the cache. */
static uint32_t stride_for(uint32_t count) {
    return ((count + TW__MEMBER_SLACK + 15) / 16 | 1) * 16;
}

static tw__members members_in(float* block, uint32_t stride) {
    tw__members members = {.position = {block}, .stride = stride};
    for (uint32_t axis = 0; axis < 3; axis++) {
        members.position[axis] = tw__column(&members, TW__COLUMN_POSITION + axis);
        members.heading[axis] = tw__column(&members, TW__COLUMN_HEADING + axis);
    }
    members.speed = tw__column(&members, TW__COLUMN_SPEED);
    members.id = tw__column(&members, TW__COLUMN_ID);
    members.motion = tw__column(&members, TW__COLUMN_MOTION);
    members.fear = tw__column(&members, TW__COLUMN_FEAR);
    members.route = tw__column(&members, TW__COLUMN_ROUTE);
    members.danger = tw__column(&members, TW__COLUMN_DANGER);
    return members;
}

tw__members tw__members_from(const tw__members* members, uint32_t first) {
    return members_in(members->position[0] + first, members->stride);
}

static void** block_of(const tw_world* world, const tw__flock* flock) {
    const uint32_t slot = tw__flock_slot(world, flock);
    tw__pages_touch(&world->flocks->block_pages, slot);
    tw__pool_touch(&world->flocks->flocks, slot);
    return &world->flocks->blocks.items[slot];
}

bool tw__members_reserve(tw_world* world, tw__flock* flock, uint32_t count) {
    void** block = block_of(world, flock);
    const bool has_room = count + TW__MEMBER_SLACK <= flock->members.stride;
    if (has_room && tw__shared_header_of(*block)->references == 1) {
        return true;
    }
    const uint32_t stride =
        has_room ? flock->members.stride : stride_for(tw__maxu(count, flock->count + flock->count / 16));
    float* own = has_room ? tw__shared_write(tw__memory_of(world), *block)
                          : tw__shared_create(tw__memory_of(world), (uint64_t)stride * MEMBER_BYTES);
    if (!own) {
        return false;
    }
    const tw__members moved = members_in(own, stride);
    if (!has_room && *block) {
        for (uint32_t column = 0; column < TW__COLUMNS; column++) {
            memcpy(tw__column(&moved, column), tw__column(&flock->members, column), (size_t)flock->count * 4);
        }
        tw__shared_release(tw__memory_of(world), *block);
    }
    *block = own;
    flock->members = moved;
    return true;
}

tw_result tw__members_own(tw_world* world, tw__flock* flock) {
    return tw__members_reserve(world, flock, flock->count) ? TW_OK : tw__out_of_memory(world);
}

void tw__sorted_free(tw__memory* memory, tw__sorted* sorted) {
    tw__free(memory, sorted->members.position[0], (uint64_t)sorted->members.stride * SORTED_BYTES);
    *sorted = (tw__sorted){.count = 0};
}

tw__sorted* tw__sorted_reserve(tw_world* world, const tw__flock* flock) {
    tw__memory* memory = tw__memory_of(world);
    while (!tw__sorted_of(world, flock)) {
        if (!TW__PUSH(memory, &world->flocks->sorted, (tw__sorted){.count = 0})) {
            return NULL;
        }
    }
    tw__sorted* sorted = tw__sorted_of(world, flock);
    const uint32_t stride = flock->members.stride + TW__COLUMN_SLACK;
    if (sorted->members.stride == stride) {
        return sorted;
    }
    tw__sorted_free(memory, sorted);
    float* block = tw__allocate_zeroed(memory, (uint64_t)stride * SORTED_BYTES);
    if (!block) {
        return NULL;
    }
    sorted->members = members_in(block, stride);
    sorted->packed = tw__column(&sorted->members, TW__COLUMNS);
    sorted->index = sorted->packed + stride;
    for (size_t axis = 0; axis < 3; axis++) {
        sorted->packed_position[axis] = (int16_t*)((uint32_t*)sorted->index + TW__INDEX_WORDS * stride) + axis * stride;
    }
    return sorted;
}

void tw__sorted_forget(const tw_world* world, const tw__flock* flock) {
    tw__sorted* sorted = tw__sorted_of(world, flock);
    if (sorted) {
        sorted->count = sorted->entries = 0;
    }
}

void tw__members_free(tw_world* world, const tw__flock* flock) {
    void** block = block_of(world, flock);
    tw__shared_release(tw__memory_of(world), *block);
    *block = NULL;
    if (tw__sorted_of(world, flock)) {
        tw__sorted_free(tw__memory_of(world), tw__sorted_of(world, flock));
    }
}

static void measure(tw__flock* flock, uint32_t first) {
    const tw__members* members = &flock->members;
    flock->is_loose &= first > 0;
    flock->highest_fear = first > 0 ? flock->highest_fear : 0;
    for (int axis = 0; axis < 3; axis++) {
        const float start = flock->count > 0 ? members->position[axis][0] : 0;
        float least = first > 0 ? flock->box.least[axis] : start;
        float most = first > 0 ? flock->box.most[axis] : start;
        for (uint32_t i = first; i < flock->count; i++) {
            least = tw__minf(least, members->position[axis][i]);
            most = tw__maxf(most, members->position[axis][i]);
        }
        flock->box.least[axis] = least;
        flock->box.most[axis] = most;
    }
    for (uint32_t i = first; i < flock->count; i++) {
        flock->highest_fear = tw__maxf(members->fear[i], flock->highest_fear);
    }
}

void tw__members_measure(tw_world* world, tw__flock* flock, uint32_t first) {
    tw__pool_touch(&world->flocks->flocks, tw__flock_slot(world, flock));
    measure(flock, first);
    tw__flock_reindex(world, flock);
}

const tw__flock* tw__flock_measured(const tw__flock* flock, tw__flock* copy) {
    if (!flock->is_loose) {
        return flock;
    }
    *copy = *flock;
    measure(copy, 0);
    return copy;
}

void tw__members_reset(const tw_world* world, tw__flock* flock, const double origin[3]) {
    flock->count = 0;
    tw__sorted_forget(world, flock);
    memmove(flock->origin, origin, sizeof flock->origin);
}

static void copy_member(const tw__members* to, uint32_t to_index, const tw__members* from, uint32_t from_index) {
    for (uint32_t column = 0; column < TW__COLUMNS; column++) {
        memmove((uint32_t*)tw__column(to, column) + to_index, (uint32_t*)tw__column(from, column) + from_index, 4);
    }
}

/* The entry of the table by id that holds 1 + a member's index, or else the empty one where it would go. An entry
 * whose member has gone holds another's index, and is passed over. */
static uint32_t* entry_of(const tw__sorted* sorted, const tw__flock* flock, uint32_t id) {
    const uint32_t size = TW__INDEX_WORDS * sorted->members.stride;
    uint32_t* table = sorted->index;
    uint32_t place = (uint32_t)((uint64_t)(id * BOIDS_TRAIT_HEIGHT) * size >> 32);
    while (table[place] != 0 && (table[place] > sorted->mapped || flock->members.id[table[place] - 1] != id)) {
        place = place + 1 < size ? place + 1 : 0;
    }
    return &table[place];
}

/* The first search after a step builds the table, and later ones add the new members. */
static void map_members(tw__sorted* sorted, const tw__flock* flock) {
    if (sorted->entries == 0 || sorted->entries + flock->count - sorted->mapped > 2 * sorted->members.stride) {
        memset(sorted->index, 0, (size_t)TW__INDEX_WORDS * sorted->members.stride * sizeof(uint32_t));
        sorted->mapped = sorted->entries = 0;
    }
    while (sorted->mapped < flock->count) {
        *entry_of(sorted, flock, flock->members.id[sorted->mapped]) = sorted->mapped + 1;
        sorted->mapped++;
        sorted->entries++;
    }
}

/* The last member takes its place, here and in the sorted copy that drawing interpolates from. */
static void remove_at(const tw_world* world, tw__flock* flock, uint32_t index) {
    tw__sorted* sorted = tw__sorted_of(world, flock);
    const uint32_t last = --flock->count;
    if (sorted->entries > 0) {
        *entry_of(sorted, flock, flock->members.id[last]) = index + 1;
        sorted->mapped = last;
    }
    if (index < sorted->count) {
        copy_member(&sorted->members, index, last < sorted->count ? &sorted->members : &flock->members, last);
        sorted->count = tw__minu(sorted->count, flock->count);
    }
    copy_member(&flock->members, index, &flock->members, last);
}

void tw__members_trim(tw_world* world, tw__flock* flock, uint32_t count) {
    uint64_t* ids = tw__sorted_of(world, flock)->index;
    tw__sorted_of(world, flock)->entries = 0;
    for (uint32_t i = 0; i < flock->count; i++) {
        ids[i] = flock->members.id[i];
    }
    tw__sort_keys(ids, flock->count);
    const uint64_t first_to_go = ids[count];
    for (uint32_t i = flock->count; i-- > 0;) {
        if (flock->members.id[i] >= first_to_go) {
            remove_at(world, flock, i);
        }
    }
    tw__members_measure(world, flock, 0);
}

tw_result tw__find_members(tw_world* world, tw__flock* flock, const tw__value* ids, tw__member_list* found) {
    TW__TRY(tw__refuse_external(world, flock));
    TW__TRY(tw__members_own(world, flock));
    tw__sorted* sorted = tw__sorted_reserve(world, flock);
    if (!sorted || !TW__RESERVE(tw__memory_of(world), found, ids->count)) {
        return tw__out_of_memory(world);
    }
    map_members(sorted, flock);
    tw_id id = 0;
    for (uint32_t i = ids->count; i-- > 0;) {
        tw__element(ids, i, &id, sizeof id);
        const uint32_t entry = id <= TW__LAST_MEMBER_ID ? *entry_of(sorted, flock, (uint32_t)id) : 0;
        found->items[found->count] = entry - 1;
        found->count += entry != 0;
    }
    if (found->count == 0 && ids->count > 0) {
        TW__ARRAY_FREE(tw__memory_of(world), found);
        return tw__fail(world, TW_ERROR_NOT_FOUND, "the flock '%s' has no member %llu%s; it may have been removed",
                        flock->def.name, (unsigned long long)id,
                        ids->count > 1 ? ", nor any other of those given" : "");
    }
    tw__sort_keys(found->items, found->count);
    return found->count < ids->count ? TW_PARTIAL : TW_OK;
}

static tw_result remove_members(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw__flock* flock = arguments[0].item;
    tw__member_list found = {0};
    const tw_result result = tw__find_members(world, flock, &arguments[1], &found);
    TW__TRY(result);
    for (uint32_t i = found.count; i-- > 0;) {
        if (i == 0 || found.items[i] != found.items[i - 1]) {
            remove_at(world, flock, (uint32_t)found.items[i]);
        }
    }
    TW__ARRAY_FREE(tw__memory_of(world), &found);
    flock->is_loose = true;
    tw__flock_reindex(world, flock);
    return result;
}

const tw__call_type tw__flock_remove_call = {
    .name = "tw_flock_remove_members",
    .run = remove_members,
    .parameters = {TW__ID("flock", &tw__flock_table), TW__BYTES("ids", sizeof(tw_id))},
};

tw_result tw_flock_remove_members(tw_world* world, tw_id flock, const tw_id* ids, uint32_t count) {
    const tw__value arguments[] = {{.integer = flock}, {.data = ids, .count = count}};
    return tw__call(world, &tw__flock_remove_call, arguments, NULL);
}
