/* A client's fires. Each stands for one of the server's, and ends when the server says that that has. */
#include "fire/sync/changes.h"

/* s that a stand-in outlasts its flames, in case the word of its end never comes. */
#define PATIENCE 60

/* What burns when the first packet comes was loaded from the server's snapshot, or lit by the same scene. */
void tw__fires_adopt(tw_world* world) {
    TW__POOL_EACH (&world->fire->records, index) {
        tw__fire_record* record = tw__fire_record_at(world, index);
        record->remote = record->remote != 0 ? record->remote : tw__fire_id(world, index);
        record->is_stopped = true;
        tw__fire_keep(world, tw__fire_id(world, index), PATIENCE);
    }
}

void tw__stand_ins_list(tw__packet_reader* in) {
    tw_world* world = in->world;
    TW__POOL_EACH (&world->fire->records, index) {
        const uint64_t remote = tw__fire_record_at(world, index)->remote;
        if (remote != 0) {
            tw__map_put(tw__memory_of(world), &in->stand_ins, remote, index);
        }
    }
}

tw_id tw__fire_stand_in(tw__packet_reader* in, const double origin[2], double seconds) {
    tw_world* world = in->world;
    tw_id id = tw__fire_id(world, tw__map_get(&in->stand_ins, in->fire));
    const bool is_new = id == 0;
    if (is_new) {
        if (!tw__map_reserve(tw__memory_of(world), &in->stand_ins, 1) || tw__fire_begin(world, NULL, origin, &id) < 0) {
            in->is_partial = true;
            return 0;
        }
        tw__map_put(tw__memory_of(world), &in->stand_ins, in->fire, tw__id_index(id));
    }
    tw__fire_record* record = tw__fire_record_at(world, tw__id_index(id));
    record->remote = in->fire;
    record->def.owner = in->owner;
    record->is_stopped = true;
    if (in->serial != 0 && (is_new || in->is_latest)) {
        tw__fire_keep(world, id, seconds + PATIENCE);
    }
    return id;
}

tw_id tw__fire_stand_in_at(const tw_world* world, uint32_t index) {
    const tw__fire_record* record = tw__fire_record_at(world, index);
    return record && record->remote != 0 ? tw__fire_id(world, index) : 0;
}

/* Where the list of endings may not reach back far enough, or not be true any more, the live fires are listed instead.
 */
void tw__fire_ends_export(tw__packet_writer* out) {
    const tw__history* history = &out->world->host->history;
    const bool lists_live = out->scope != TW__SCOPE_CHANGES;
    tw__wire_put(&out->wire, lists_live);
    if (lists_live) {
        TW__POOL_EACH (&out->world->fire->records, index) {
            tw__wire_put(&out->wire, tw__fire_id(out->world, index));
        }
    } else {
        for (uint32_t i = tw__first_ending(history, out->since); i < history->endings.count; i++) {
            const tw__ending* ending = &history->endings.items[i];
            tw__wire_put_if(&out->wire, ending->kind == TW__ENDING_OF_FIRE, ending->fire);
        }
    }
    tw__wire_put(&out->wire, 0);
}

/* The word of a fire's end may overtake that of its last cells, whose events need its owner. */
static void end_soon(tw_world* world, uint32_t index) {
    tw__fire_record* record = tw__fire_record_at(world, index);
    const uint64_t before = record->kept_until;
    record->kept_until = 0;
    tw__fire_keep(world, tw__fire_id(world, index), (double)TW__OVERTAKING / TW__TIMESTAMP_RATE);
    record->kept_until = before < record->kept_until ? before : record->kept_until;
}

void tw__fire_ends_apply(tw__packet_reader* in) {
    tw_world* world = in->world;
    const bool lists_live = tw__wire_get(&in->wire, 1);
    if (lists_live && in->applies && in->is_latest) {
        TW__POOL_EACH (&world->fire->records, index) {
            tw__fire_record* record = tw__fire_record_at(world, index);
            record->kept_until = record->remote != 0 ? 0 : record->kept_until;
        }
    }
    for (tw_id fire = 0; (fire = tw__wire_get(&in->wire, UINT64_MAX)) != 0;) {
        const uint32_t index = in->applies ? tw__map_get(&in->stand_ins, fire) : TW__ABSENT;
        if (index != TW__ABSENT && !lists_live) {
            end_soon(world, index);
        } else if (index != TW__ABSENT && in->is_latest) {
            tw__fire_keep(world, tw__fire_id(world, index), PATIENCE);
        }
    }
}
