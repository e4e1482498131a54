/* Opening, closing and applying journals. */
#include "world/world.h"

#include "base/params/output.h"

static uint32_t place_of(const tw__world_owner* owner, uint32_t key) {
    uint32_t place = key % TW__CALL_PLACES;
    while (owner->calls[place] && owner->call_keys[place] != key) {
        place = (place + 1) % TW__CALL_PLACES;
    }
    return place;
}

void tw__index_calls(tw__world_owner* owner) {
    for (uint32_t i = 0; i < TW__SYSTEM_COUNT; i++) {
        for (const tw__call_type* const* type = tw__systems[i]->calls; type && *type; type++) {
            const uint32_t key = tw__call_key(*type);
            const uint32_t place = place_of(owner, key);
            owner->call_keys[place] = key;
            owner->calls[place] = *type;
        }
    }
}

const tw__call_type* tw__journal_next(const tw_world* world, tw__reader* journal,
                                      tw__value arguments[TW__MAX_PARAMETERS]) {
    const tw__world_owner* owner = tw__world_owner_of(world);
    uint32_t key = 0;
    tw__reader body;
    const tw__call_type* type = tw__record_next(journal, &key, &body) ? owner->calls[place_of(owner, key)] : NULL;
    return type && tw__record_read(body, type, arguments) ? type : NULL;
}

tw_result tw__journal_check(const tw_world* world, tw__reader journal, bool is_timed, uint64_t* out_steps) {
    const uint64_t size = journal.size;
    *out_steps = 0;
    while (journal.size > 0) {
        const unsigned long long offset = size - journal.size;
        tw__value arguments[TW__MAX_PARAMETERS];
        const tw__call_type* type = tw__journal_next(world, &journal, arguments);
        if (!type) {
            return tw__fail(world, TW_ERROR_DATA,
                            "the journal is damaged at byte %llu, or holds a call of a newer release there", offset);
        }
        if (is_timed &&
            (type == &tw__step_call || type == &tw__empty_advance_call || type == &tw__timeline_add_call ||
             type == &tw__timeline_clear_call || type == &tw__track_add_call || type == &tw__track_clear_call)) {
            return tw__fail(world, TW_ERROR_ARGUMENT, "a timeline cannot hold a call of %s", type->name);
        }
        *out_steps += type == &tw__step_call;
    }
    return TW_OK;
}

tw_result tw__journal_call(tw_world* world, const tw__call_type* type, const tw__value* arguments) {
    if (type == &tw__hashes_call) {
        return TW_OK;
    }
    const bool was_replaying = world->host->is_replaying;
    world->host->is_replaying = true;
    const tw_result result = tw__call(world, type, arguments, NULL);
    world->host->is_replaying = was_replaying;
    return result;
}

tw_result tw_journal_apply(tw_world* world, const void* bytes, uint64_t size) {
    TW__TRY(tw__require_idle(world));
    TW__TRY(size > 0 ? tw__require(world, bytes, "bytes") : TW_OK);
    tw__reader journal = {bytes, size};
    uint64_t steps = 0;
    TW__TRY(tw__journal_check(world, journal, false, &steps));
    tw_result result = TW_OK;
    tw__value arguments[TW__MAX_PARAMETERS];
    const tw__call_type* type = NULL;
    world->host->keeps_events = false;
    while ((type = tw__journal_next(world, &journal, arguments)) != NULL) {
        result = tw__journal_call(world, type, arguments) == TW_OK ? result : TW_PARTIAL;
    }
    return result;
}

tw_result tw_journal_start(tw_world* world, uint32_t mode) {
    TW__TRY(tw__require_direct(world, "tw_journal_start"));
    if (mode > TW_JOURNAL_DEFER) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "tw_journal_start: mode is %u; it must be from 0 to %d", mode,
                        TW_JOURNAL_DEFER);
    }
    tw__journal* journal = mode == TW_JOURNAL_DEFER ? &world->host->deferred : &world->host->recorded;
    if (journal->is_open) {
        return tw__fail(world, TW_ERROR_STATE, "a journal or a replay is already being recorded");
    }
    journal->is_open = true;
    tw__world_owner_of(world)->recording.serial += mode == TW_JOURNAL_RECORD;
    return TW_OK;
}

static tw_result require_open(const tw_world* world) {
    TW__TRY(tw__require_idle(world));
    if (!world->host->deferred.is_open && !world->host->recorded.is_open) {
        return tw__fail(world, TW_ERROR_STATE, "no journal has been started");
    }
    return TW_OK;
}

tw_result tw_journal_take(tw_world* world, void* bytes, uint64_t capacity, uint64_t* out_size) {
    TW__TRY(require_open(world));
    tw__world_owner* owner = tw__world_owner_of(world);
    const bool is_deferred = owner->host.deferred.is_open;
    if (!is_deferred && owner->recording.start.count > 0) {
        return tw__fail(world, TW_ERROR_STATE, "the journal belongs to a replay: use tw_replay_save");
    }
    tw__journal* journal = is_deferred ? &owner->host.deferred : &owner->host.recorded;
    TW__TRY(tw__give_size(world, journal->size, bytes, capacity, out_size));
    if (bytes) {
        tw__journal_copy(journal, bytes);
        journal->size = 0;
        owner->recording.serial += !is_deferred;
    }
    return journal->has_given_way ? TW_PARTIAL : TW_OK;
}

tw_result tw_journal_set_limit(tw_world* world, uint64_t size) {
    TW__TRY(tw__require_idle(world));
    if (size > TW__MAX_ARRAY_BYTES) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "tw_journal_set_limit: size is %llu; it must be from 0 to %d",
                        (unsigned long long)size, TW__MAX_ARRAY_BYTES);
    }
    world->host->recording_limit = (uint32_t)size;
    return TW_OK;
}

void tw__recording_end(tw_world* world) {
    tw__world_owner* owner = tw__world_owner_of(world);
    tw__journal_free(tw__memory_of(world), &owner->host.recorded);
    TW__ARRAY_FREE(tw__memory_of(world), &owner->recording.start);
    owner->recording = (tw__recording){.serial = owner->recording.serial + 1};
}

tw_result tw_journal_stop(tw_world* world) {
    TW__TRY(require_open(world));
    if (world->host->deferred.is_open) {
        tw__journal_free(tw__memory_of(world), &world->host->deferred);
    } else {
        tw__recording_end(world);
    }
    return TW_OK;
}
