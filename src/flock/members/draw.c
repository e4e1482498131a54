/* Members as instances, between the sorted copy that the last step started from and the flock as it is now. */
#include "base/params/output.h"
#include "flock/kernel/lanes.h"
#include "flock/members/members.h"

enum { MATRIX_FLOATS = 12, BATCH = 64 };

typedef struct frame {
    const tw__flock* flock;
    const tw__sorted* sorted; /* may be null */
    tw__vec3 shift;
    float fraction;
    uint32_t stride;
    uint32_t count; /* to write */
} frame;

/* Some members at one moment, in columns. */
typedef struct batch {
    uint32_t count;
    float position[3][BATCH];
    float heading[3][BATCH];
    uint32_t look[BATCH];
    uint32_t motion[BATCH];
} batch;

TW__INLINE vectors between(vectors from, vectors to, float fraction) {
    return add3(to, scale3(subtract3(from, to), tw__splat(1 - fraction)));
}

TW__INLINE vectors unit_or(vectors a, vectors fallback) {
    return select3(tw__less(dot3(a, a), tw__splat(1e-12F)), fallback, unit3(a));
}

/* The phase only moves forward, and wraps. */
TW__INLINE tw__ints motion_between(tw__ints from, tw__ints to, float fraction) {
    const tw__ints low = tw__splat_int(0xFFFF);
    const tw__ints beat = tw__to_ints(times(tw__to_floats(tw__and(tw__subtract_halves(to, from), low)), fraction));
    const tw__floats bank =
        blend(tw__to_floats(tw__shift_right(from, 16)), tw__to_floats(tw__shift_right(to, 16)), tw__splat(fraction));
    return tw__xor(tw__and(tw__add_ints(from, beat), low), tw__shift_left(tw__to_ints(bank), 16));
}

static uint32_t look_of(const tw_flock_def* def, uint32_t id) {
    const float size = def->size * (1 + def->size_variation * tw__trait(id, BOIDS_TRAIT_SIZE));
    const uint32_t variant = (uint32_t)((uint64_t)(id * BOIDS_TRAIT_VARIANT) * def->variant_count >> 32);
    return variant | (uint32_t)(int32_t)(size * TW_FLOCK_SCALE_ONE + 0.5F) << 16;
}

/* Takes up to `most` members from `first` on. Those added since the step have no earlier state, and come last. */
static void fill_batch(const frame* view, uint32_t first, uint32_t most, batch* out) {
    const tw__flock* flock = view->flock;
    const bool has_earlier = view->sorted && first < view->sorted->count;
    const tw__members to = tw__members_from(&flock->members, first);
    const tw__members from = has_earlier ? tw__members_from(&view->sorted->members, first) : to;
    const uint32_t count = tw__minu(tw__minu(most, BATCH), has_earlier ? view->sorted->count - first : BATCH);
    float* const positions[3] = {out->position[0], out->position[1], out->position[2]};
    float* const headings[3] = {out->heading[0], out->heading[1], out->heading[2]};
    for (uint32_t i = 0; i < count; i += TW__LANES) {
        const vectors heading = load3(to.heading, i);
        store3(positions, i,
               add3(between(load3(from.position, i), load3(to.position, i), view->fraction), splat3(view->shift)));
        store3(headings, i, unit_or(between(load3(from.heading, i), heading, view->fraction), heading));
        tw__store_ints(out->motion + i,
                       motion_between(tw__load_ints(from.motion + i), tw__load_ints(to.motion + i), view->fraction));
    }
    for (uint32_t i = 0; i < BATCH; i++) {
        out->look[i] = i < count ? look_of(&flock->def, to.id[i]) : 0;
    }
    out->count = count;
}

/* Checks a call and gives its result. `view` comes with the caller's fraction and stride. */
static tw_result open_frame(const tw_world* world, tw_id flock, const double* origin, tw__listing* page, frame* view,
                            uint32_t* out_count) {
    TW__TRY(tw__require_members(world, flock, &view->flock));
    view->sorted = tw__sorted_of(world, view->flock);
    TW__TRY(tw__origin_shift(world, view->flock, origin, &view->shift));
    TW__TRY(tw__check_stride(world, &view->stride, page->item_size));
    if (!(view->fraction >= 0 && view->fraction <= 1)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "fraction is %g; it must be from 0 to 1", (double)view->fraction);
    }
    page->offered = tw__flock_sleeps(view->flock) ? 0 : view->flock->count;
    view->count = page->items ? tw__minu(page->offered - tw__minu(page->first, page->offered), page->capacity) : 0;
    return tw__listing_finish(page, out_count);
}

tw_result tw_flock_read_instances(const tw_world* world, tw_id flock, const double* origin, float fraction,
                                  uint32_t first, uint32_t capacity, tw_flock_instance* instances, uint32_t stride,
                                  uint32_t* out_count) {
    tw__listing page = {(uint8_t*)instances, sizeof *instances, first, capacity, 0};
    frame view = {.fraction = fraction, .stride = stride};
    const tw_result result = open_frame(world, flock, origin, &page, &view, out_count);
    batch some;
    for (uint32_t done = 0; done < view.count; done += some.count) {
        fill_batch(&view, first + done, view.count - done, &some);
        for (uint32_t i = 0; i < some.count; i++) {
            /* Field by field, since a copy of a struct that was just filled would stall the CPU. */
            uint8_t* to = page.items + (size_t)(done + i) * view.stride;
            for (size_t axis = 0; axis < 3; axis++) {
                memcpy(to + offsetof(tw_flock_instance, position) + axis * 4, &some.position[axis][i], 4);
                memcpy(to + offsetof(tw_flock_instance, heading) + axis * 4, &some.heading[axis][i], 4);
            }
            memcpy(to + offsetof(tw_flock_instance, look), &some.look[i], 4);
            memcpy(to + offsetof(tw_flock_instance, motion), &some.motion[i], 4);
        }
    }
    return result;
}

/* Each member's x, y and z axes in the world, scaled: axes[3 * axis + coordinate]. */
static void fill_axes(const batch* some, float axes[9][BATCH]) {
    for (uint32_t i = 0; i < some->count; i += TW__LANES) {
        const tw__ints size = tw__and(tw__shift_right(tw__load_ints(some->look + i), 16), tw__splat_int(0xFFFF));
        const tw__floats scale = times(tw__to_floats(size), 1.0F / TW_FLOCK_SCALE_ONE);
        /* A series for the tangent of half the bank gives a sine and a cosine that always make a pure rotation. */
        const tw__floats half =
            times(tw__to_floats(tw__shift_right(tw__load_ints(some->motion + i), 16)), (float)(TW__PI / 65536));
        const tw__floats squared = tw__multiply(half, half);
        const tw__floats tangent = tw__divide(tw__multiply(half, plus(squared, -15)), plus(times(squared, 6), -15));
        const tw__floats sine =
            tw__divide(tw__multiply(times(scale, 2), tangent), plus(tw__multiply(tangent, tangent), 1));
        const tw__floats cosine = tw__subtract(scale, tw__multiply(sine, tangent));

        const vectors ahead = {tw__load(some->heading[0] + i), tw__load(some->heading[1] + i),
                               tw__load(some->heading[2] + i)};
        const vectors level_x =
            unit_or((vectors){ahead.z, tw__splat(0), times(ahead.x, -1)}, splat3((tw__vec3){1, 0, 0}));
        const vectors level_y = cross3(ahead, level_x);
        store3((float*[]){axes[0], axes[1], axes[2]}, i, subtract3(scale3(level_x, cosine), scale3(level_y, sine)));
        store3((float*[]){axes[3], axes[4], axes[5]}, i, add3(scale3(level_y, cosine), scale3(level_x, sine)));
        store3((float*[]){axes[6], axes[7], axes[8]}, i, scale3(ahead, scale));
    }
}

tw_result tw_flock_read_matrices(const tw_world* world, tw_id flock, const double* origin, float fraction,
                                 uint32_t first, uint32_t capacity, float* matrices, uint32_t stride,
                                 uint32_t* out_count) {
    tw__listing page = {(uint8_t*)matrices, MATRIX_FLOATS * sizeof(float), first, capacity, 0};
    frame view = {.fraction = fraction, .stride = stride};
    const tw_result result = open_frame(world, flock, origin, &page, &view, out_count);
    batch some;
    float axes[9][BATCH];
    for (uint32_t done = 0; done < view.count; done += some.count) {
        fill_batch(&view, first + done, view.count - done, &some);
        fill_axes(&some, axes);
        for (uint32_t i = 0; i < some.count; i++) {
            for (uint32_t row = 0; row < 3; row++) {
                const float values[4] = {axes[row][i], axes[3 + row][i], axes[6 + row][i], some.position[row][i]};
                memcpy(page.items + (size_t)(done + i) * view.stride + row * sizeof values, values, sizeof values);
            }
        }
    }
    return result;
}
