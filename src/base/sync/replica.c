#include "base/sync/replica.h"

#include <string.h>

/* A record's flags. Each ending that has been raised keeps its own bit, and TW__CAUGHT is set while it burns.
 * KNOWN is set once `lit` is the server's. */
enum { KNOWN = 8, PAGE_COLUMNS = 1 << 15, PAGE_ROWS = 1 << 16, MOST_OTHER_BURNS = 1 << 16 };

bool tw__replica_create(tw_world* world) {
    world->replica = tw__allocate_zeroed(tw__memory_of(world), sizeof *world->replica);
    if (world->replica) {
        tw__tiles_init(&world->replica->pages, PAGE_COLUMNS, PAGE_ROWS);
    }
    return world->replica != NULL;
}

void tw__replica_destroy(tw_world* world) {
    if (world->replica) {
        tw__tiles_free(tw__memory_of(world), &world->replica->pages);
        TW__ARRAY_FREE(tw__memory_of(world), &world->replica->early_reports);
        TW__ARRAY_FREE(tw__memory_of(world), &world->replica->other_burns);
        tw__free(tw__memory_of(world), world->replica, sizeof *world->replica);
        world->replica = NULL;
    }
}

static void transfer_page(tw__archive* archive, void* page) {
    if (tw__archive_require(archive, tw__shared_size(page) == sizeof(tw__record_page), "a page has the wrong size")) {
        tw__archive_bytes(archive, page, sizeof(tw__record_page));
    }
}

void tw__replica_transfer(tw_world* world, tw__archive* archive) {
    bool is_client = world->replica != NULL;
    tw__archive_bool(archive, &is_client);
    if (is_client && tw__archive_loads(archive)) {
        tw__archive_allocated(archive, tw__replica_create(world));
    }
    tw__replica* replica = world->replica;
    if (replica) {
        TW__ARCHIVE_ARRAY(archive, &replica->early_reports, NULL);
        TW__ARCHIVE_ARRAY(archive, &replica->other_burns, NULL);
        tw__archive_u32(archive, &replica->forgotten_burns);
        tw__archive_u64(archive, &replica->former_origin);
        tw__archive_u64(archive, &replica->origin);
        tw__archive_u64(archive, &replica->serial);
        tw__archive_u64(archive, &replica->checksum);
        tw__archive_u64(archive, &replica->complete_serial);
        tw__archive_bytes(archive, replica->complete_cells, sizeof replica->complete_cells);
        tw__archive_u32(archive, &replica->complete_layers);
        tw__archive_tiles(archive, &replica->pages, sizeof(tw__record_page), transfer_page);
    }
}

const tw__burn_record* tw__find_record(const tw_world* world, uint32_t page, uint32_t index) {
    const tw__record_page* found =
        tw__tiles_read(&world->replica->pages, (int32_t)(page % PAGE_COLUMNS), (int32_t)(page / PAGE_COLUMNS));
    return found && found->records[index].flags != 0 ? &found->records[index] : NULL;
}

tw__record_page* tw__open_page(tw__packet_reader* in, uint32_t page) {
    tw__record_page* opened =
        tw__tiles_write(tw__memory_of(in->world), &in->world->replica->pages, (int32_t)(page % PAGE_COLUMNS),
                        (int32_t)(page / PAGE_COLUMNS), sizeof *opened);
    if (!opened) {
        in->is_partial = true;
        return NULL;
    }
    for (uint32_t i = 0; opened->origin != in->origin && i < TW__PAGE_RECORDS; i++) {
        opened->records[i].serial = 0;
    }
    opened->serial = opened->origin != in->origin || in->serial > opened->serial ? in->serial : opened->serial;
    opened->origin = in->origin;
    return opened;
}

/* Ages within the page are compared, so that the low bits of a serial are enough. */
bool tw__is_news(const tw__packet_reader* in, const tw__record_page* page, const tw__burn_record* record) {
    return record->serial == 0 || (uint32_t)page->serial - record->serial > page->serial - in->serial;
}

tw__burn_record* tw__adopt_burn(tw__packet_reader* in, uint32_t page, uint32_t index, uint32_t fire) {
    tw__record_page* opened = tw__open_page(in, page);
    if (!opened) {
        return NULL;
    }
    opened->records[index] = (tw__burn_record){.fire = (uint16_t)fire, .flags = TW__CAUGHT};
    return &opened->records[index];
}

typedef enum recollection { RECALLED, NEVER_HEARD, MAYBE_FORGOTTEN } recollection;

/* Makes a record stand for the burn that was lit at some time, if it has heard of that one. */
static recollection recall_burn(const tw__replica* replica, tw__burn_record* record, uint32_t lit) {
    if (record->lit == lit) {
        return RECALLED;
    }
    for (uint32_t number = record->other, limit = replica->other_burns.count; number != 0;) {
        const uint32_t index = number - 1 - replica->forgotten_burns;
        if (index >= limit) {
            return MAYBE_FORGOTTEN;
        }
        tw__burn_record* other = &replica->other_burns.items[index];
        if (other->lit == lit) {
            const tw__burn_record found = *other;
            *other = (tw__burn_record){0, record->lit, found.other, record->fire, record->flags, 0};
            *record =
                (tw__burn_record){record->serial, lit, record->other, found.fire, found.flags, record->generation};
            return RECALLED;
        }
        number = other->other;
        limit = index;
    }
    return NEVER_HEARD;
}

static void begin_burn(tw_world* world, tw__burn_record* record, uint32_t lit) {
    tw__replica* replica = world->replica;
    if (replica->other_burns.count >= MOST_OTHER_BURNS) {
        replica->forgotten_burns += MOST_OTHER_BURNS / 2;
        replica->other_burns.count = MOST_OTHER_BURNS / 2;
        memcpy(replica->other_burns.items, replica->other_burns.items + MOST_OTHER_BURNS / 2,
               MOST_OTHER_BURNS / 2 * sizeof *record);
    }
    if (record->flags != KNOWN) {
        const bool is_kept = TW__PUSH(tw__memory_of(world), &replica->other_burns, *record);
        record->other = is_kept ? replica->forgotten_burns + replica->other_burns.count : UINT32_MAX;
    }
    record->lit = lit;
    record->flags = KNOWN | TW__CAUGHT;
}

/* After a rollback of the server a burn may be told again, and then raises only what it has not raised yet. */
uint32_t tw__take_report(tw_world* world, tw__burn_record* record, tw__burn_report report, uint32_t local) {
    if (!(record->flags & KNOWN)) {
        local = record->flags & TW__CAUGHT ? TW__CAUGHT : local;
        record->lit = local != TW__NOT_LIT ? report.lit : 0;
        record->flags = (uint8_t)(KNOWN | local);
    }
    if (report.phase == TW__NOT_LIT) {
        return 0;
    }
    const recollection memory = recall_burn(world->replica, record, report.lit);
    if (memory == MAYBE_FORGOTTEN && report.is_ending && report.lit < record->lit) {
        return 0;
    }
    const bool is_new =
        memory != RECALLED && (report.lit > record->lit || report.is_ending || report.phase == TW__CAUGHT);
    if (is_new) {
        begin_burn(world, record, report.lit);
    }
    uint32_t events = is_new ? TW__CAUGHT : 0;
    if (report.phase == TW__CAUGHT) {
        record->flags |= TW__CAUGHT;
    } else if (report.is_ending || (record->flags & TW__CAUGHT)) {
        events |= report.phase & ~(uint32_t)record->flags;
        record->flags = (uint8_t)((record->flags | report.phase) & ~(uint32_t)TW__CAUGHT);
    }
    return events;
}

uint32_t tw__last_lit(const tw__burn_record* record) {
    return record->lit + !(record->flags & (TW__CAUGHT | TW__BURNT_OUT));
}
