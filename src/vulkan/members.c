/* Copying members between the world and the device. */
#include "vulkan/gpu.h"

enum { PAGE = 128 };

/* The three columns of a flock's members, in mapped memory. */
typedef struct columns {
    gpu_floats4* positions;
    gpu_floats4* headings;
    gpu_words4* words;
} columns;

static columns columns_in(const gpu_buffer* staging, size_t count) {
    return (columns){staging->mapped, (gpu_floats4*)staging->mapped + count, (gpu_words4*)staging->mapped + 2 * count};
}

static void pack_member(const tw_flock_member* member, const columns* to, uint32_t index) {
    const uint32_t bank = (uint32_t)lroundf(member->bank * BOIDS_BANK_PER_RADIAN);
    memcpy(to->positions[index], member->position, sizeof member->position);
    memcpy(to->headings[index], member->heading, sizeof member->heading);
    to->positions[index][3] = member->speed;
    to->headings[index][3] = member->fear;
    to->words[index][0] = (uint32_t)member->id;
    to->words[index][1] = ((uint32_t)(member->phase * 65536) & 0xFFFF) | bank << 16;
    to->words[index][2] =
        member->waypoint | member->route << BOIDS_ROUTE_SHIFT | member->route_flags << BOIDS_ROUTE_FLAGS_SHIFT;
    to->words[index][3] = 0;
}

/* A device rounds as it likes, so what has a range is held to it. */
static tw_flock_member unpack_member(const columns* from, uint32_t index) {
    const gpu_word* words = from->words[index];
    tw_flock_member member = {
        .id = words[0],
        .speed = fmaxf(from->positions[index][3], 0),
        .fear = (float)gpu_clamp((double)from->headings[index][3], 0, 1),
        .phase = (float)(words[1] & 0xFFFF) / 65536,
        .bank = (float)(int16_t)(words[1] >> 16) / BOIDS_BANK_PER_RADIAN,
        .route = words[2] >> BOIDS_ROUTE_SHIFT & (GPU_ROUTES - 1),
        .waypoint = words[2] & 0xFFFF,
        .route_flags = words[2] >> BOIDS_ROUTE_FLAGS_SHIFT,
    };
    memcpy(member.position, from->positions[index], sizeof member.position);
    memcpy(member.heading, from->headings[index], sizeof member.heading);
    return member;
}

static tw_result stage_members(const tw_gpu* gpu, const gpu_flock* flock, const gpu_buffer* staging) {
    const columns to = columns_in(staging, flock->count);
    tw_flock_member page[PAGE];
    for (uint32_t first = 0, count = 0; first < flock->count; first += PAGE) {
        GPU_TRY(tw_flock_read_members(gpu->world, flock->id, flock->origin, first, PAGE, page, sizeof *page, &count));
        for (uint32_t i = 0; i < count; i++) {
            pack_member(&page[i], &to, first + i);
        }
    }
    return TW_OK;
}

/* The sorted copy gets the members too, for instances before the first step. The first grid is a cube. */
static tw_result send_members(tw_gpu* gpu, const gpu_flock* flock, const gpu_buffer* staging, tw_error* error) {
    const VkDescriptorBufferInfo* parts = flock->parts;
    const VkBufferCopy regions[] = {{0, parts[GPU_BINDING_MEMBERS].offset, staging->size},
                                    {0, parts[GPU_BINDING_SORTED].offset, staging->size}};
    const gpu_word side = (gpu_word)cbrt(flock->cell_count / 2.0);
    const gpu_words4 strides = {2 * side, 2 * side * side, 2 * side, 2 * side * side};
    VkBuffer buffer = flock->buffer.handle;
    GPU_TRY(tw__gpu_begin_commands(gpu, error));
    vkCmdCopyBuffer(gpu->commands, staging->handle, buffer, 2, regions);
    vkCmdFillBuffer(gpu->commands, buffer, parts[GPU_BINDING_COUNTS].offset, parts[GPU_BINDING_COUNTS].range, 0);
    vkCmdUpdateBuffer(gpu->commands, buffer, parts[GPU_BINDING_GRID].offset, sizeof strides, strides);
    tw__gpu_barrier(gpu->commands);
    return tw__gpu_finish_commands(gpu, error);
}

tw_result tw__gpu_upload_members(tw_gpu* gpu, gpu_flock* flock, tw_error* error) {
    gpu_buffer staging;
    GPU_TRY(tw__gpu_create_buffer(gpu, gpu_member_bytes(flock), true, &staging, error));
    tw_result result = tw__gpu_check_world(gpu, stage_members(gpu, flock, &staging), error);
    if (result == TW_OK) {
        result = send_members(gpu, flock, &staging, error);
    }
    tw__gpu_destroy_buffer(gpu, &staging);
    return result;
}

static tw_result give_members(const tw_gpu* gpu, const gpu_flock* flock, const gpu_buffer* staging, tw_error* error) {
    const uint64_t size = (uint64_t)flock->count * sizeof(tw_flock_member);
    tw_flock_member* members = tw__gpu_allocate(&gpu->def, size);
    if (!members) {
        return tw__gpu_fail(error, TW_ERROR_MEMORY, "out of memory");
    }
    const columns from = columns_in(staging, flock->count);
    for (uint32_t i = 0; i < flock->count; i++) {
        members[i] = unpack_member(&from, i);
    }
    const tw_result result =
        tw_flock_write_members(gpu->world, flock->id, flock->origin, members, sizeof *members, flock->count);
    tw__gpu_free(&gpu->def, members, size);
    return tw__gpu_check_world(gpu, result, error);
}

tw_result tw__gpu_download_members(tw_gpu* gpu, const gpu_flock* flock, tw_error* error) {
    if (flock->count == 0) {
        return TW_OK;
    }
    gpu_buffer staging;
    GPU_TRY(tw__gpu_create_buffer(gpu, gpu_member_bytes(flock), true, &staging, error));
    tw_result result =
        tw__gpu_copy(gpu, &flock->buffer, flock->parts[GPU_BINDING_MEMBERS].offset, staging.size, &staging, error);
    if (result == TW_OK) {
        result = give_members(gpu, flock, &staging, error);
    }
    tw__gpu_destroy_buffer(gpu, &staging);
    return result;
}
