/* The library as a host meets it: its own command buffers, what is refused, and the life of a flock. */
#include "rig.h"

enum { COUNT = 200, FRAMES = 3 };

static tw_error error;

#define assert_fails(call, result, words)              \
    do {                                               \
        assert_int_equal((call), (result));            \
        assert_non_null(strstr(error.message, words)); \
    } while (0)

static tw_id add_school(uint32_t count) {
    const tw_flock_def def = cosmetic_flock(TW_FLOCK_FREE, count, ALOFT);
    return add_flock(rig.world, &def);
}

static uint32_t drawn_count(tw_id flock) {
    uint32_t count = 0;
    assert_ok(tw_gpu_read_instances(rig.gpu, flock, NULL, 1, 0, 0, NULL, 0, &count, NULL));
    return count;
}

static VkCommandBuffer begin_frame(void) {
    VkCommandBuffer commands = NULL;
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, rig.pool, 0, 1};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    assert_int_equal(vkAllocateCommandBuffers(rig.def.device, &info, &commands), VK_SUCCESS);
    assert_int_equal(vkBeginCommandBuffer(commands, &begin), VK_SUCCESS);
    return commands;
}

static void* make_mapped_buffer(uint64_t size, VkBuffer* buffer, VkDeviceMemory* memory) {
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    const VkMemoryPropertyFlags flags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties types;
    assert_int_equal(vkCreateBuffer(rig.def.device, &info, NULL, buffer), VK_SUCCESS);
    vkGetBufferMemoryRequirements(rig.def.device, *buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(rig.def.physical_device, &types);
    VkMemoryAllocateInfo wanted = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, 0};
    while (!(needs.memoryTypeBits >> wanted.memoryTypeIndex & 1) ||
           (types.memoryTypes[wanted.memoryTypeIndex].propertyFlags & flags) != flags) {
        wanted.memoryTypeIndex++;
    }
    void* mapped = NULL;
    assert_int_equal(vkAllocateMemory(rig.def.device, &wanted, NULL, memory), VK_SUCCESS);
    assert_int_equal(vkBindBufferMemory(rig.def.device, *buffer, *memory, 0), VK_SUCCESS);
    assert_int_equal(vkMapMemory(rig.def.device, *memory, 0, size, 0, &mapped), VK_SUCCESS);
    return mapped;
}

/* A copy stands for the draw. It has no barrier but the library's. */
static void record_frame(VkCommandBuffer commands, tw_id flock, VkBuffer copies, uint32_t frame) {
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                                     VK_ACCESS_HOST_READ_BIT};
    tw_gpu_instances instances;
    assert_ok(tw_gpu_record_steps(rig.gpu, commands, 2, NULL));
    assert_ok(tw_gpu_record_instances(rig.gpu, commands, NULL, 1, NULL));
    assert_ok(tw_gpu_get_instances(rig.gpu, flock, &instances, sizeof instances));
    assert_int_equal(instances.count, COUNT);
    const uint64_t size = COUNT * sizeof(tw_flock_instance);
    vkCmdCopyBuffer(commands, instances.buffer, copies, 1, &(VkBufferCopy){instances.offset, frame * size, size});
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL,
                         0, NULL);
}

static void assert_frame_shows(const tw_flock_instance* instances, school all) {
    for (uint32_t i = 0; i < all.count; i++) {
        double nearest = INFINITY;
        for (uint32_t k = 0; k < COUNT; k++) {
            nearest = fmin(nearest, distance_between(instances[k].position, all.members[i].position));
        }
        assert_near(nearest, 0, 1e-3);
    }
}

static void run_frame_of_world(tw_id flock, uint32_t frame) {
    assert_ok(tw_flock_move_home(rig.world, flock, (double[]){30.0 * frame, ALOFT, 100 - 40.0 * frame}));
    run_steps(rig.world, 2);
}

/* The layers check synchronization within a command buffer, so the frames are also recorded into a single one. */
static void check_frames(uint32_t buffer_count) {
    VkBuffer copies = VK_NULL_HANDLE;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkCommandBuffer buffers[FRAMES];
    const tw_flock_instance* seen = make_mapped_buffer(sizeof *seen * FRAMES * COUNT, &copies, &memory);
    const tw_id flock = add_school(COUNT);
    const tw_id other = add_school(70);
    assert_ok(tw_checkpoint_save(rig.world, 0));
    add_to_gpu(flock);
    add_to_gpu(other);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        buffers[frame] = frame < buffer_count ? begin_frame() : buffers[0];
        run_frame_of_world(flock, frame);
        record_frame(buffers[frame], flock, copies, frame);
    }
    for (uint32_t i = 0; i < buffer_count; i++) {
        assert_int_equal(vkEndCommandBuffer(buffers[i]), VK_SUCCESS);
    }
    const VkSubmitInfo all = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = buffer_count, .pCommandBuffers = buffers};
    assert_int_equal(vkQueueSubmit(rig.def.queue, 1, &all, VK_NULL_HANDLE), VK_SUCCESS);
    take_from_gpu(other, 0);
    take_from_gpu(flock, 0);

    assert_ok(tw_checkpoint_restore(rig.world, 0));
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        run_frame_of_world(flock, frame);
        assert_frame_shows(seen + frame * COUNT, read_school(rig.world, flock, 0));
    }
    vkFreeCommandBuffers(rig.def.device, rig.pool, buffer_count, buffers);
    vkDestroyBuffer(rig.def.device, copies, NULL);
    vkFreeMemory(rig.def.device, memory, NULL);
}

TEST(each_frame_in_flight_sees_the_world_as_it_was_when_recorded) {
    check_frames(FRAMES);
    check_frames(1);
}

TEST(what_needs_members_is_refused_until_the_flock_is_removed) {
    const tw_id flock = add_school(COUNT);
    const uint64_t hash = hash_of(rig.world);
    uint32_t count = 0;
    uint64_t size = 0;
    add_to_gpu(flock);
    assert_int_equal(hash_of(rig.world), hash);
    assert_refused(
        rig.world,
        tw_flock_find_members(rig.world, flock, (double[3]){0}, 5, 0, 0, NULL, sizeof(tw_flock_member), &count),
        TW_ERROR_STATE, "GPU");
    assert_refused(rig.world, tw_flock_remove_members(rig.world, flock, (tw_id[]){1}, 1), TW_ERROR_STATE, "GPU");
    assert_refused(rig.world, tw_flock_save_pose(rig.world, flock, NULL, 0, &size), TW_ERROR_STATE, "GPU");
    assert_int_equal(take_from_gpu(flock, 0).count, COUNT);
    assert_ok(tw_flock_remove_members(rig.world, flock, (tw_id[]){1}, 1));
}

TEST(a_pose_is_read_back_and_the_flock_stays) {
    static uint8_t bytes[2][COUNT * 64];
    uint64_t sizes[2] = {0};
    const tw_id flock = add_school(COUNT);
    add_to_gpu(flock);
    run_on_gpu(10);
    assert_fails(tw_gpu_save_pose(rig.gpu, flock, bytes[0], 10, &sizes[0], &error), TW_ERROR_LIMIT, "");
    assert_true(info_of(rig.world, flock).is_external);
    assert_ok(tw_gpu_save_pose(rig.gpu, flock, bytes[0], sizeof bytes[0], &sizes[0], NULL));
    assert_true(info_of(rig.world, flock).is_external);
    take_from_gpu(flock, 0);
    assert_ok(tw_flock_save_pose(rig.world, flock, bytes[1], sizeof bytes[1], &sizes[1]));
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(bytes[0], bytes[1], sizes[0]);
}

TEST(a_flock_whose_bounds_are_unseen_sleeps) {
    tw_flock_def def = cosmetic_flock(TW_FLOCK_FREE, COUNT, ALOFT);
    memcpy(def.bounds, (double[]){0, 50, 0, GROUND_SIZE, 150, GROUND_SIZE}, sizeof def.bounds);
    const tw_id flock = add_flock(rig.world, &def);
    const tw_flock_member before = member_of(rig.world, flock, 1);
    add_to_gpu(flock);
    tw_flock_camera camera;
    assert_ok(tw_flock_camera_init(&camera, sizeof camera));
    camera.distance = 40;
    assert_ok(tw_flock_cull(rig.world, &camera, 1));
    run_on_gpu(5);
    assert_int_equal(drawn_count(flock), 0);

    camera.distance = 60;
    assert_ok(tw_flock_cull(rig.world, &camera, 1));
    assert_int_equal(drawn_count(flock), COUNT);
    assert_near(distance_between(take_from_gpu(flock, 0).members[0].position, before.position), 0, 1e-5);
}

TEST(a_flock_outlasts_a_rollback_and_may_be_empty_or_destroyed) {
    const tw_id flock = add_school(COUNT);
    const tw_id empty = add_school(0);
    assert_ok(tw_checkpoint_save(rig.world, 0));
    add_to_gpu(flock);
    add_to_gpu(empty);
    assert_ok(tw_checkpoint_restore(rig.world, 0));
    run_on_gpu(1);
    assert_true(info_of(rig.world, flock).is_external);
    assert_int_equal(drawn_count(empty), 0);
    assert_int_equal(take_from_gpu(empty, 0).count, 0);

    assert_ok(tw_flock_destroy(rig.world, flock));
    run_on_gpu(1);
    assert_ok(tw_gpu_remove_flock(rig.gpu, flock, NULL));
    tw_gpu_info info;
    assert_ok(tw_gpu_get_info(rig.gpu, &info, sizeof info));
    assert_true(info.flock_count == 0 && info.device_bytes == 0 && info.device_name[0] != 0);
}

TEST(too_many_threats_are_refused_until_the_flock_is_added_again) {
    const tw_id flock = add_school(10);
    add_to_gpu(flock);
    for (int i = 0; i < 4100; i++) {
        add_threat(rig.world, i == 4099 ? GROUND_SIZE / 2 : 1000, ALOFT, GROUND_SIZE / 2.0, 20);
    }
    assert_fails(tw_gpu_run_steps(rig.gpu, 1, &error), TW_ERROR_LIMIT, "add it again");
    assert_true(take_from_gpu(flock, 0).members[0].fear == 0);
    add_to_gpu(flock);
    run_on_gpu(1);
    assert_true(take_from_gpu(flock, 0).members[0].fear > 0);
}

TEST(bad_calls_say_what_is_wrong) {
    const tw_flock_def in_hash = flock_of(TW_FLOCK_FREE, 5);
    const tw_id flock = add_school(5);
    uint32_t count = 0;
    assert_fails(tw_gpu_add_flock(rig.gpu, add_flock(rig.world, &in_hash), &error), TW_ERROR_STATE, "cosmetic");
    assert_fails(tw_gpu_add_flock(rig.gpu, 12345, &error), TW_ERROR_NOT_FOUND, "flock");
    assert_fails(tw_gpu_remove_flock(rig.gpu, flock, &error), TW_ERROR_NOT_FOUND, "tw_gpu_add_flock");
    add_to_gpu(flock);
    assert_fails(tw_gpu_add_flock(rig.gpu, flock, &error), TW_ERROR_STATE, "already");
    assert_fails(tw_gpu_record_steps(rig.gpu, NULL, 1, &error), TW_ERROR_ARGUMENT, "commands");
    assert_fails(tw_gpu_run_steps(rig.gpu, 1001, &error), TW_ERROR_LIMIT, "1000");
    assert_fails(tw_gpu_run_steps(NULL, 1, &error), TW_ERROR_ARGUMENT, "gpu");
    assert_fails(tw_gpu_read_instances(rig.gpu, flock, NULL, NAN, 0, 0, NULL, 0, &count, &error), TW_ERROR_ARGUMENT,
                 "fraction");

    tw_gpu* none = NULL;
    tw_gpu_def def = rig.def;
    def.queue = NULL;
    assert_fails(tw_gpu_create(rig.world, &def, &none, &error), TW_ERROR_ARGUMENT, "queue");
    def = rig.def;
    def.queue_family = 99;
    assert_fails(tw_gpu_create(rig.world, &def, &none, &error), TW_ERROR_UNSUPPORTED, "family 99");
    def.struct_size = 1000;
    assert_fails(tw_gpu_create(rig.world, &def, &none, &error), TW_ERROR_ARGUMENT, "tw_gpu_def_init");
    assert_null(none);
}

TEST(running_out_of_memory_leaves_the_flock_where_it_was) {
    counting_allocator allocator = {.allowed = -1};
    const tw_world_hooks hooks = hooks_with_allocator(&allocator);
    tw_gpu_def def = rig.def;
    def.allocate = hooks.allocate;
    def.free = hooks.free;
    def.memory_user = hooks.memory_user;
    tw_gpu* gpu = NULL;
    const tw_id flock = add_school(COUNT);
    assert_ok(tw_gpu_create(rig.world, &def, &gpu, NULL));
    for (int allowed = 0; allocator.allowed = allowed, tw_gpu_add_flock(gpu, flock, NULL) == TW_ERROR_MEMORY;
         allowed++) {
        assert_false(info_of(rig.world, flock).is_external);
    }
    assert_true(allocator.refusals > 0);
    assert_int_equal(tw_gpu_remove_flock(gpu, flock, NULL), TW_ERROR_MEMORY);
    assert_true(info_of(rig.world, flock).is_external);
    tw_gpu_destroy(gpu);
    assert_int_equal(read_school(rig.world, flock, 0).count, COUNT);
    assert_int_equal(allocator.live_bytes, 0);
}

TEST(the_profile_times_each_kernel) {
    tw_phase_time phases[16];
    uint32_t count = 0;
    const tw_id flock = add_school(COUNT);
    add_to_gpu(flock);
    run_on_gpu(1);
    drawn_count(flock);
    assert_ok(tw_gpu_read_profile(rig.gpu, 0, 16, phases, sizeof *phases, &count, NULL));
    assert_int_equal(count, 8);
    assert_string_equal(phases[5].name, "neighbors");
    assert_true(phases[5].seconds > 0 && phases[5].seconds < 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_frame_in_flight_sees_the_world_as_it_was_when_recorded),
        RIG_TEST(what_needs_members_is_refused_until_the_flock_is_removed),
        RIG_TEST(a_pose_is_read_back_and_the_flock_stays),
        RIG_TEST(a_flock_whose_bounds_are_unseen_sleeps),
        RIG_TEST(a_flock_outlasts_a_rollback_and_may_be_empty_or_destroyed),
        RIG_TEST(too_many_threats_are_refused_until_the_flock_is_added_again),
        RIG_TEST(bad_calls_say_what_is_wrong),
        RIG_TEST(running_out_of_memory_leaves_the_flock_where_it_was),
        RIG_TEST(the_profile_times_each_kernel),
    };
    return cmocka_run_group_tests(tests, open_rig, close_rig);
}
