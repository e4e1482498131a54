/* Checkpoints: images of the state in numbered slots. */
#include "world/world.h"

static tw_result check_slot(const tw_world* world, uint32_t slot, const char* function) {
    TW__TRY(tw__require_direct(world, function));
    if (slot >= TW_MAX_CHECKPOINTS) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "%s: slot is %u; it must be from 0 to %d", function, slot,
                        TW_MAX_CHECKPOINTS - 1);
    }
    return TW_OK;
}

static tw__checkpoint* find(const tw__world_owner* owner, uint32_t slot) {
    return slot < owner->checkpoints.count ? owner->checkpoints.items[slot] : NULL;
}

static tw__checkpoint* find_or_add(tw__world_owner* owner, uint32_t slot) {
    tw__memory* memory = &owner->host.memory;
    while (owner->checkpoints.count <= slot) {
        if (!TW__PUSH(memory, &owner->checkpoints, NULL)) {
            return NULL;
        }
    }
    if (!owner->checkpoints.items[slot]) {
        owner->checkpoints.items[slot] = tw__allocate_zeroed(memory, sizeof(tw__checkpoint));
    }
    return owner->checkpoints.items[slot];
}

static void drop(tw__world_owner* owner, uint32_t slot) {
    tw__checkpoint* checkpoint = find(owner, slot);
    if (checkpoint) {
        tw__image_free(&owner->host.memory, &checkpoint->image);
        tw__free(&owner->host.memory, checkpoint, sizeof *checkpoint);
        owner->checkpoints.items[slot] = NULL;
    }
}

/* A filled slot shares the saved pages, so they are worth freeing only when every slot is empty. */
void tw__checkpoints_trim(tw_world* world) {
    tw__world_owner* owner = tw__world_owner_of(world);
    tw__image_free(tw__memory_of(world), &owner->spare_image);
    for (uint32_t slot = 0; slot < owner->checkpoints.count; slot++) {
        if (find(owner, slot)) {
            return;
        }
    }
    tw__state_free_pages(world);
}

void tw__checkpoints_free(tw__world_owner* owner) {
    for (uint32_t slot = 0; slot < owner->checkpoints.count; slot++) {
        drop(owner, slot);
    }
    TW__ARRAY_FREE(&owner->host.memory, &owner->checkpoints);
    tw__image_free(&owner->host.memory, &owner->spare_image);
}

/* It saves into a spare image and swaps, so that a failure keeps what the slot held. */
tw_result tw_checkpoint_save(tw_world* world, uint32_t slot) {
    TW__TRY(check_slot(world, slot, "tw_checkpoint_save"));
    tw__world_owner* owner = tw__world_owner_of(world);
    tw__checkpoint* checkpoint = find_or_add(owner, slot);
    if (!checkpoint) {
        return tw__out_of_memory(world);
    }
    owner->host.memory.rolls_back = true;
    const uint64_t mode = tw__float_mode_enter();
    const tw_result result = tw__image_save(world, TW__SYSTEM_COUNT, &owner->spare_image);
    tw__float_mode_leave(mode);
    TW__TRY(result);
    const tw__image older = checkpoint->image;
    *checkpoint = (tw__checkpoint){
        .image = owner->spare_image,
        .recording = owner->recording.serial,
        .recorded_length = owner->host.recorded.size,
        .had_given_way = owner->host.recorded.has_given_way,
        .hid_events = owner->host.hides_events,
        .playing = owner->playback.serial,
        .played_length = owner->playback.played_length,
        .replay_status = owner->playback.status,
        .ground_changes = owner->host.ground_changes,
        .revision = owner->host.revision,
        .moment = owner->host.history.moment,
    };
    owner->spare_image = older;
    tw__image_empty(&owner->host.memory, &owner->spare_image);
    return TW_OK;
}

/* Cuts the recording back to a checkpoint. Checkpoints that were saved after it no longer belong to the recording. */
static void cut_recording(tw__world_owner* owner, const tw__checkpoint* restored) {
    tw__journal* journal = &owner->host.recorded;
    const bool belongs = restored->recording == owner->recording.serial;
    if (!journal->is_open || (journal->has_given_way && !belongs)) {
        return;
    }
    if (!belongs) {
        journal->size = 0;
        owner->recording.serial++;
        return;
    }
    journal->size = restored->recorded_length;
    journal->has_given_way = restored->had_given_way;
    for (uint32_t slot = 0; slot < owner->checkpoints.count; slot++) {
        tw__checkpoint* other = owner->checkpoints.items[slot];
        if (other && other->recorded_length > restored->recorded_length) {
            other->recording = 0;
        }
    }
}

static void rewind_playback(tw_world* world, const tw__checkpoint* restored) {
    tw__playback* playback = &tw__world_owner_of(world)->playback;
    if (restored->playing == playback->serial) {
        playback->played_length = restored->played_length;
        playback->status = restored->replay_status;
    } else if (playback->is_open) {
        tw__playback_end(world);
    }
}

tw_result tw_checkpoint_restore(tw_world* world, uint32_t slot) {
    TW__TRY(check_slot(world, slot, "tw_checkpoint_restore"));
    tw__world_owner* owner = tw__world_owner_of(world);
    tw__checkpoint* checkpoint = find(owner, slot);
    if (!checkpoint || checkpoint->image.system_count == 0) {
        return tw__fail(world, TW_ERROR_NOT_FOUND, "checkpoint slot %u is empty", slot);
    }
    if (owner->recording.start.count > 0 && !owner->host.recorded.has_given_way &&
        checkpoint->recording != owner->recording.serial) {
        return tw__fail(world, TW_ERROR_STATE,
                        "checkpoint slot %u is not a moment of the replay that is being recorded: stop that first",
                        slot);
    }
    tw_world fresh;
    const uint64_t mode = tw__float_mode_enter();
    const tw_result result = tw__image_restore(world, &checkpoint->image, &fresh);
    tw__float_mode_leave(mode);
    TW__TRY(result);
    cut_recording(owner, checkpoint);
    rewind_playback(world, checkpoint);
    tw__world_replace(world, &fresh, checkpoint);
    return TW_OK;
}

tw_result tw_checkpoint_clear(tw_world* world, uint32_t slot) {
    TW__TRY(check_slot(world, slot, "tw_checkpoint_clear"));
    drop(tw__world_owner_of(world), slot);
    return TW_OK;
}
