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

static tw__checkpoint* find(const tw__keeper* keeper, uint32_t slot) {
    return slot < keeper->checkpoints.count ? keeper->checkpoints.items[slot] : NULL;
}

static tw__checkpoint* find_or_add(tw__keeper* keeper, uint32_t slot) {
    tw__memory* memory = &keeper->host.memory;
    while (keeper->checkpoints.count <= slot) {
        if (!TW__PUSH(memory, &keeper->checkpoints, NULL)) {
            return NULL;
        }
    }
    if (!keeper->checkpoints.items[slot]) {
        keeper->checkpoints.items[slot] = tw__allocate_zeroed(memory, sizeof(tw__checkpoint));
    }
    return keeper->checkpoints.items[slot];
}

static void drop(tw__keeper* keeper, uint32_t slot) {
    tw__checkpoint* checkpoint = find(keeper, slot);
    if (checkpoint) {
        tw__image_free(&keeper->host.memory, &checkpoint->image);
        tw__free(&keeper->host.memory, checkpoint, sizeof *checkpoint);
        keeper->checkpoints.items[slot] = NULL;
    }
}

/* While a slot is filled, the copies of pages are shared with it, and freeing them would only end the sharing. */
void tw__checkpoints_trim(tw_world* world) {
    tw__keeper* keeper = tw__keeper_of(world);
    tw__image_free(tw__memory_of(world), &keeper->spare_image);
    for (uint32_t slot = 0; slot < keeper->checkpoints.count; slot++) {
        if (find(keeper, slot)) {
            return;
        }
    }
    tw__state_free_pages(world);
}

void tw__checkpoints_free(tw__keeper* keeper) {
    for (uint32_t slot = 0; slot < keeper->checkpoints.count; slot++) {
        drop(keeper, slot);
    }
    TW__ARRAY_FREE(&keeper->host.memory, &keeper->checkpoints);
    tw__image_free(&keeper->host.memory, &keeper->spare_image);
}

/* It saves into a spare image and swaps, so that a failure keeps what the slot held. */
tw_result tw_checkpoint_save(tw_world* world, uint32_t slot) {
    TW__TRY(check_slot(world, slot, "tw_checkpoint_save"));
    tw__keeper* keeper = tw__keeper_of(world);
    tw__checkpoint* checkpoint = find_or_add(keeper, slot);
    if (!checkpoint) {
        return tw__out_of_memory(world);
    }
    keeper->host.memory.rolls_back = true;
    const uint64_t mode = tw__float_mode_enter();
    const tw_result result = tw__image_save(world, TW__SYSTEM_COUNT, &keeper->spare_image);
    tw__float_mode_leave(mode);
    TW__TRY(result);
    const tw__image older = checkpoint->image;
    *checkpoint = (tw__checkpoint){
        .image = keeper->spare_image,
        .recording = keeper->recording.serial,
        .recorded_length = keeper->host.recorded.bytes.count,
        .playing = keeper->playback.serial,
        .played_length = keeper->playback.played_length,
        .replay_status = keeper->playback.status,
        .ground_changes = keeper->host.ground_changes,
        .revision = keeper->host.revision,
    };
    keeper->spare_image = older;
    tw__image_empty(&keeper->host.memory, &keeper->spare_image);
    return TW_OK;
}

/* Later checkpoints are then on a branch that the recording no longer holds. */
static void cut_recording(tw__keeper* keeper, const tw__checkpoint* restored) {
    if (!keeper->host.recorded.is_open) {
        return;
    }
    if (restored->recording != keeper->recording.serial) {
        keeper->host.recorded.bytes.count = 0;
        keeper->recording.serial++;
        return;
    }
    keeper->host.recorded.bytes.count = restored->recorded_length;
    for (uint32_t slot = 0; slot < keeper->checkpoints.count; slot++) {
        tw__checkpoint* other = keeper->checkpoints.items[slot];
        if (other && other->recorded_length > restored->recorded_length) {
            other->recording = 0;
        }
    }
}

static void rewind_playback(tw_world* world, const tw__checkpoint* restored) {
    tw__playback* playback = &tw__keeper_of(world)->playback;
    if (restored->playing == playback->serial) {
        playback->played_length = restored->played_length;
        playback->status = restored->replay_status;
    } else if (playback->is_open) {
        tw__playback_end(world);
    }
}

tw_result tw_checkpoint_restore(tw_world* world, uint32_t slot) {
    TW__TRY(check_slot(world, slot, "tw_checkpoint_restore"));
    tw__keeper* keeper = tw__keeper_of(world);
    tw__checkpoint* checkpoint = find(keeper, slot);
    if (!checkpoint || checkpoint->image.system_count == 0) {
        return tw__fail(world, TW_ERROR_NOT_FOUND, "checkpoint slot %u is empty", slot);
    }
    if (keeper->recording.start.count > 0 && checkpoint->recording != keeper->recording.serial) {
        return tw__fail(world, TW_ERROR_STATE,
                        "checkpoint slot %u is not a moment of the replay that is being recorded: stop that first",
                        slot);
    }
    tw_world fresh;
    const uint64_t mode = tw__float_mode_enter();
    const tw_result result = tw__image_restore(world, &checkpoint->image, &fresh);
    tw__float_mode_leave(mode);
    TW__TRY(result);
    cut_recording(keeper, checkpoint);
    rewind_playback(world, checkpoint);
    tw__world_replace(world, &fresh, checkpoint);
    return TW_OK;
}

tw_result tw_checkpoint_clear(tw_world* world, uint32_t slot) {
    TW__TRY(check_slot(world, slot, "tw_checkpoint_clear"));
    drop(tw__keeper_of(world), slot);
    return TW_OK;
}
