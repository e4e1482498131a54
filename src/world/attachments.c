/* Attachments: named bytes that are saved and rolled back with a world, and mean nothing to the simulation. */
#include "world/world.h"

#include "base/params/output.h"

static uint32_t place_of(const tw_world* world, const char* name) {
    uint32_t place = 0;
    while (place < world->attachments.count && strcmp(world->attachments.items[place].name, name) != 0) {
        place++;
    }
    return place;
}

static tw_result check_name(const tw_world* world, const tw__value* arguments) {
    const size_t length = strlen(arguments[0].data);
    if (length == 0 || length >= TW_NAME_SIZE) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "an attachment's name must have 1 to %d bytes", TW_NAME_SIZE - 1);
    }
    return TW_OK;
}

static void detach(tw_world* world, uint32_t place) {
    tw__attachment* items = world->attachments.items;
    tw__shared_release(tw__memory_of(world), items[place].bytes);
    items[place] = items[--world->attachments.count];
}

static tw_result set_attachment(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw__memory* memory = tw__memory_of(world);
    const uint32_t place = place_of(world, arguments[0].data);
    tw__attachment added = {0};
    if (arguments[1].count > 0) {
        if (place == TW_MAX_ATTACHMENTS) {
            return tw__fail(world, TW_ERROR_LIMIT, "a world may have at most %d attachments", TW_MAX_ATTACHMENTS);
        }
        if (!TW__RESERVE(memory, &world->attachments, place + 1) ||
            !(added.bytes = tw__shared_allocate(memory, arguments[1].count))) {
            return tw__out_of_memory(world);
        }
        memcpy(added.name, arguments[0].data, strlen(arguments[0].data));
        memcpy(added.bytes, arguments[1].data, arguments[1].count);
    }
    if (place < world->attachments.count) {
        detach(world, place);
    }
    if (added.bytes) {
        world->attachments.items[world->attachments.count++] = added;
    }
    return TW_OK;
}

const tw__call_type tw__set_attachment_call = {
    .name = "tw_world_set_attachment",
    .run = set_attachment,
    .check = check_name,
    .parameters = {TW__TEXT("name"), TW__BYTES("bytes", 1)},
};

tw_result tw_world_set_attachment(tw_world* world, const char* name, const void* bytes, uint64_t size) {
    if (size > TW__MAX_ARRAY_BYTES) {
        return tw__fail(world, TW_ERROR_LIMIT, "tw_world_set_attachment: an attachment may have at most 2 GB");
    }
    const tw__value arguments[] = {{.data = name}, {.data = bytes, .count = (uint32_t)size}};
    return tw__call(world, &tw__set_attachment_call, arguments, NULL);
}

tw_result tw_world_get_attachment(const tw_world* world, const char* name, void* bytes, uint64_t capacity,
                                  uint64_t* out_size) {
    TW__TRY(tw__require(world, name, "name"));
    const uint32_t place = place_of(world, name);
    void* block = place < world->attachments.count ? world->attachments.items[place].bytes : NULL;
    const tw__bytes found = {.items = block, .count = block ? tw__shared_size(block) : 0};
    return tw__give_bytes(world, &found, bytes, capacity, out_size);
}

void tw__attachments_free(tw_world* world) {
    while (world->attachments.count > 0) {
        detach(world, 0);
    }
    TW__ARRAY_FREE(tw__memory_of(world), &world->attachments);
}

static void transfer_bytes(tw__archive* archive, void* bytes) {
    tw__archive_bytes(archive, bytes, tw__shared_size(bytes));
}

void tw__attachments_transfer(tw_world* world, tw__archive* archive) {
    const uint32_t count = tw__archive_count(archive, world->attachments.count, TW_MAX_ATTACHMENTS, TW_NAME_SIZE);
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        if (tw__archive_loads(archive) &&
            !tw__archive_allocated(archive, TW__PUSH(tw__memory_of(world), &world->attachments, (tw__attachment){0}))) {
            return;
        }
        tw__attachment* item = &world->attachments.items[i];
        tw__archive_bytes(archive, item->name, sizeof item->name);
        tw__archive_shared(archive, &item->bytes, tw__most_block_bytes(archive), transfer_bytes);
        tw__archive_require(archive, item->name[TW_NAME_SIZE - 1] == 0 && place_of(world, item->name) == i,
                            "an attachment's name is too long or repeats");
    }
}
