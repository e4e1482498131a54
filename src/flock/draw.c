/* Members as instances, between the sorted copy that the last step started from and the flock as it is now. */
#include "base/output.h"
#include "flock/state.h"

enum { MATRIX_FLOATS = 12 };

typedef struct frame {
    const tw__flock* flock;
    tw__vec3 shift;
    float fraction;
    uint32_t stride;
    uint32_t count; /* to write */
} frame;

static tw__vec3 between(float* const from[3], float* const to[3], uint32_t index, float fraction) {
    const tw__vec3 end = tw__column_vector(to, index);
    return tw__add3(end, tw__scale3(tw__subtract3(tw__column_vector(from, index), end), 1 - fraction));
}

/* The phase only moves forward, and wraps. */
static uint32_t motion_between(uint32_t from, uint32_t to, float fraction) {
    const uint32_t phase = from + (uint32_t)(int32_t)((float)((to - from) & 0xFFFF) * fraction);
    const int32_t bank = (int32_t)tw__lerpf((float)(int16_t)(from >> 16), (float)(int16_t)(to >> 16), fraction);
    return (phase & 0xFFFF) | (uint32_t)bank << 16;
}

static uint32_t look_of(const tw_flock_def* def, uint32_t id) {
    const float size = def->size * (1 + def->size_variation * tw__trait(id, TW__TRAIT_SIZE));
    const uint32_t variant = (uint32_t)((uint64_t)(id * TW__TRAIT_VARIANT) * def->variant_count >> 32);
    return variant | (uint32_t)(int32_t)(size * TW_FLOCK_SCALE_ONE + 0.5F) << 16;
}

TW__INLINE tw_flock_instance instance_at(const frame* view, uint32_t index) {
    const tw__members* to = &view->flock->members;
    const tw__members* from = index < view->flock->sorted.count ? &view->flock->sorted.members : to;
    const tw__vec3 position = tw__add3(between(from->position, to->position, index, view->fraction), view->shift);
    const tw__vec3 heading = tw__normalize3(between(from->heading, to->heading, index, view->fraction),
                                            tw__column_vector(to->heading, index));
    return (tw_flock_instance){
        .position = {position.x, position.y, position.z},
        .look = look_of(&view->flock->def, to->id[index]),
        .heading = {heading.x, heading.y, heading.z},
        .motion = motion_between(from->motion[index], to->motion[index], view->fraction),
    };
}

/* Checks a call and gives its result. `view` comes with the caller's fraction and stride. */
static tw_result open_frame(const tw_world* world, tw_id flock, const double* origin, tw__page* page, frame* view,
                            uint32_t* out_count) {
    TW__TRY(tw__require_members(world, flock, &view->flock));
    TW__TRY(tw__origin_shift(world, view->flock, origin, &view->shift));
    TW__TRY(tw__check_stride(world, &view->stride, page->item_size));
    if (!(view->fraction >= 0 && view->fraction <= 1)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "fraction is %g; it must be from 0 to 1", (double)view->fraction);
    }
    page->offered = tw__flock_sleeps(view->flock) ? 0 : view->flock->count;
    view->count = page->items ? tw__minu(page->offered - tw__minu(page->first, page->offered), page->capacity) : 0;
    return tw__page_finish(page, out_count);
}

tw_result tw_flock_read_instances(const tw_world* world, tw_id flock, const double* origin, float fraction,
                                  uint32_t first, uint32_t capacity, tw_flock_instance* instances, uint32_t stride,
                                  uint32_t* out_count) {
    tw__page page = {(uint8_t*)instances, sizeof *instances, first, capacity, 0};
    frame view = {.fraction = fraction, .stride = stride};
    const tw_result result = open_frame(world, flock, origin, &page, &view, out_count);
    for (uint32_t i = 0; i < view.count; i++) {
        const tw_flock_instance instance = instance_at(&view, first + i);
        memcpy(page.items + (size_t)i * view.stride, &instance, sizeof instance);
    }
    return result;
}

static void fill_matrix(const tw_flock_instance* instance, float matrix[MATRIX_FLOATS]) {
    const float scale = (float)(instance->look >> 16) / TW_FLOCK_SCALE_ONE;
    const float bank = (float)(int16_t)(instance->motion >> 16) * (float)(TW__PI / 32768);
    /* A series for the tangent of half the bank gives a sine and a cosine that always make a pure rotation. */
    const float half = bank / 2;
    const float tangent = half * (15 - half * half) / (15 - 6 * half * half);
    const float sine = scale * 2 * tangent / (1 + tangent * tangent);
    const float cosine = scale - sine * tangent;

    const tw__vec3 ahead = {instance->heading[0], instance->heading[1], instance->heading[2]};
    const tw__vec3 level_x = tw__normalize3((tw__vec3){ahead.z, 0, -ahead.x}, (tw__vec3){1, 0, 0});
    const tw__vec3 level_y = tw__cross3(ahead, level_x);
    const tw__vec3 x = tw__subtract3(tw__scale3(level_x, cosine), tw__scale3(level_y, sine));
    const tw__vec3 y = tw__add3(tw__scale3(level_y, cosine), tw__scale3(level_x, sine));
    const tw__vec3 z = tw__scale3(ahead, scale);
    const float* at = instance->position;
    const float rows[MATRIX_FLOATS] = {x.x, y.x, z.x, at[0], x.y, y.y, z.y, at[1], x.z, y.z, z.z, at[2]};
    memcpy(matrix, rows, sizeof rows);
}

tw_result tw_flock_read_matrices(const tw_world* world, tw_id flock, const double* origin, float fraction,
                                 uint32_t first, uint32_t capacity, float* matrices, uint32_t stride,
                                 uint32_t* out_count) {
    tw__page page = {(uint8_t*)matrices, MATRIX_FLOATS * sizeof(float), first, capacity, 0};
    frame view = {.fraction = fraction, .stride = stride};
    const tw_result result = open_frame(world, flock, origin, &page, &view, out_count);
    for (uint32_t i = 0; i < view.count; i++) {
        const tw_flock_instance instance = instance_at(&view, first + i);
        float matrix[MATRIX_FLOATS];
        fill_matrix(&instance, matrix);
        memcpy(page.items + (size_t)i * view.stride, matrix, sizeof matrix);
    }
    return result;
}
