/* Packets of changes from a server with the authority. Their frame is shorter than an envelope, since there are many:
 *
 *     "TW", the format, and a checksum of 32 bits
 *     the server's origin, moment and serial; its columns and rows; whether it is complete, and then its region
 *     the cells, the burnables, the fires that have ended, and the gases
 */
#include "world/world.h"

#include "base/math/random.h"
#include "base/params/output.h"
#include "base/serial/envelope.h"
#include "burnable/system.h"
#include "field/gas/system.h"
#include "fire/sync/changes.h"

/* s within which a client is taken to have confirmed a step. */
#define ROUND_TRIP 2.0

#define LAST_MOMENT ((1ULL << TW__MOMENT_BITS) - 1)

enum { FORMAT = 2, CHECKSUM_OFFSET = 3, FRAME_SIZE = 7 };

static const tw__blob_kind format_1_kind = {"TWCELLS\n", "list of fire changes"};

static uint32_t checksum_of(const uint8_t* packet, uint64_t size) {
    return (uint32_t)tw__hash_bytes(FORMAT, packet + FRAME_SIZE, (size_t)size - FRAME_SIZE);
}

void tw__packet_seal(uint8_t* packet, uint64_t size) {
    if (size >= FRAME_SIZE) {
        const uint32_t checksum = checksum_of(packet, size);
        memcpy(packet, (const uint8_t[]){'T', 'W', FORMAT}, CHECKSUM_OFFSET);
        memcpy(packet + CHECKSUM_OFFSET, &checksum, sizeof checksum);
    }
}

/* A bare step does not say on which side of a rollback it was. One that is just past, and well clear of both ends of
 * the rollback, is taken to be from after it, so that loading an early save does not make every packet complete for
 * long. */
static bool may_be_undone(const tw_world* world, uint64_t step) {
    const tw__history* history = &world->host->history;
    const uint64_t margin = tw__steps_for(world, ROUND_TRIP);
    const bool is_fresh =
        step + margin >= world->step && step > history->restored_step + margin && step + margin < history->undone_step;
    return step > world->step || step < history->restored_step || (step <= history->undone_step && !is_fresh);
}

/* `since` is a step, or an acknowledgment: an origin and a moment. */
static tw_result plan(const tw_world* world, uint64_t since, tw__packet_writer* out) {
    const tw__history* history = &world->host->history;
    const bool is_step = since <= LAST_MOMENT;
    if (is_step && since > world->step && since > history->undone_step) {
        return tw__fail(world, TW_ERROR_ARGUMENT,
                        "tw_fire_export_changes: since_step is %llu; it must be an acknowledgment, or at most %llu",
                        (unsigned long long)since, (unsigned long long)world->step);
    }
    const bool is_foreign = since >> TW__MOMENT_BITS != history->origin || (since & LAST_MOMENT) > history->moment;
    if (since == 0 || (!is_step && is_foreign)) {
        out->since = UINT64_MAX;
        out->scope = TW__SCOPE_EVERYTHING;
    } else if (is_step && may_be_undone(world, since)) {
        const uint64_t before = since < history->undone_step ? history->undone_step - since + 1 : 1;
        out->since = before < history->restored_moment ? history->restored_moment - before : 0;
        out->scope = TW__SCOPE_EVERYTHING;
    } else {
        out->since = is_step ? history->moment - (world->step - since) : since & LAST_MOMENT;
        out->steps = history->moment - out->since;
        if (out->since < history->restored_moment) {
            out->scope = out->since < history->tiles.complete_since ? TW__SCOPE_EVERYTHING : TW__SCOPE_ROLLBACK;
        }
    }
    return TW_OK;
}

static void write_header(tw__packet_writer* out, tw__cell_region region) {
    const tw_world* world = out->world;
    const tw__history* history = &world->host->history;
    const bool is_complete = out->scope == TW__SCOPE_EVERYTHING;
    tw__wire_put(&out->wire, history->origin);
    tw__wire_put(&out->wire, history->moment);
    tw__wire_put(&out->wire, history->serial);
    tw__wire_put(&out->wire, (uint64_t)world->columns);
    tw__wire_put(&out->wire, (uint64_t)world->rows);
    tw__wire_put(&out->wire, is_complete ? region.layers : 0);
    const int32_t edges[] = {region.cells.x0, region.cells.z0, region.cells.x1, region.cells.z1};
    for (uint32_t i = 0; is_complete && i < TW__COUNT(edges); i++) {
        tw__wire_put(&out->wire, (uint64_t)edges[i]);
    }
}

tw_result tw_fire_export_changes(const tw_world* world, uint64_t since_step, const tw_cell_block* block, void* bytes,
                                 uint64_t capacity, uint64_t* out_size) {
    tw__cell_region region;
    tw__packet_writer out = {.wire = {bytes, bytes ? capacity : 0, FRAME_SIZE}, .world = world};
    TW__TRY(tw__require(world, world, "world"));
    TW__TRY(tw__region_of(world, block, &region));
    TW__TRY(plan(world, since_step, &out));
    tw__relaxed_set(&world->host->history.is_served, 1);
    const uint64_t mode = tw__float_mode_enter();
    write_header(&out, region);
    tw__cells_export(&out, region);
    tw__burnables_export(&out, region.cells, region.layers);
    tw__fire_ends_export(&out);
    tw__gases_export(&out, block ? &region.cells : NULL);
    tw__float_mode_leave(mode);
    TW__TRY(tw__give_size(world, out.wire.size, bytes, capacity, out_size));
    if (bytes) {
        tw__packet_seal(bytes, out.wire.size);
    }
    return TW_OK;
}

typedef struct header {
    uint32_t checksum;
    uint64_t acknowledgment; /* 0 in format 1 */
    tw__cell_region region;  /* of a complete packet */
} header;

/* Leaves the reader after the serial. */
static tw_result open_frame(const tw_world* world, tw__packet_reader* in, header* out) {
    tw__reader* input = &in->wire.input;
    if (input->size < FRAME_SIZE || memcmp(input->bytes, "TW", 2) != 0 || input->bytes[2] >= 'A') {
        return tw__envelope_open(world, &format_1_kind, input, &(tw__envelope){.size = 0});
    }
    if (input->bytes[2] != FORMAT) {
        return tw__fail(world, TW_ERROR_VERSION,
                        "the fire changes are from a newer release: their format is %u, and this one reads 1 to %d",
                        input->bytes[2], FORMAT);
    }
    memcpy(&out->checksum, input->bytes + CHECKSUM_OFFSET, sizeof out->checksum);
    if (out->checksum != checksum_of(input->bytes, input->size)) {
        return tw__fail(world, TW_ERROR_DATA,
                        "the fire changes are cut short or damaged: their checksum does not match");
    }
    *input = (tw__reader){input->bytes + FRAME_SIZE, input->size - FRAME_SIZE};
    in->origin = (uint32_t)tw__wire_get(&in->wire, (1U << TW__ORIGIN_BITS) - 1);
    out->acknowledgment = (uint64_t)in->origin << TW__MOMENT_BITS | tw__wire_get(&in->wire, LAST_MOMENT);
    in->serial = tw__wire_get(&in->wire, UINT64_MAX);
    in->wire.is_damaged |= in->serial == 0;
    return TW_OK;
}

static tw_result read_header(const tw_world* world, tw__packet_reader* in, header* out) {
    TW__TRY(open_frame(world, in, out));
    const int32_t columns = (int32_t)tw__wire_get(&in->wire, TW__MAX_CELLS_A_SIDE);
    const int32_t rows = (int32_t)tw__wire_get(&in->wire, TW__MAX_CELLS_A_SIDE);
    if (columns != world->columns || rows != world->rows) {
        return tw__fail(world, TW_ERROR_DATA,
                        "the fire changes are for a ground of %d x %d cells, and this has %d x %d", columns, rows,
                        world->columns, world->rows);
    }
    const uint32_t layers = tw__wire_get_if(&in->wire, in->serial != 0, (1U << TW_MAX_LAYERS) - 1);
    in->is_complete = layers != 0;
    out->region.layers = layers;
    out->region.cells.x0 = (int32_t)tw__wire_get_if(&in->wire, layers, (uint32_t)columns);
    out->region.cells.z0 = (int32_t)tw__wire_get_if(&in->wire, layers, (uint32_t)rows);
    out->region.cells.x1 = (int32_t)tw__wire_get_if(&in->wire, layers, (uint32_t)columns);
    out->region.cells.z1 = (int32_t)tw__wire_get_if(&in->wire, layers, (uint32_t)rows);
    return TW_OK;
}

static void read_parts(tw__packet_reader* in, tw__cell_region region) {
    tw__cells_apply(in, region);
    if (in->serial != 0) {
        tw__burnables_apply(in);
        tw__fire_ends_apply(in);
        tw__gases_apply(in);
    }
    in->wire.is_damaged |= in->wire.input.size > 0;
}

/* Two packets of one serial are for different blocks, unless one is the other again. */
static void note_arrival(tw__packet_reader* in, const header* head) {
    tw__replica* replica = in->world->replica;
    if (replica->origin != in->origin) {
        TW__ARRAY_FREE(tw__memory_of(in->world), &replica->early_reports);
        *replica = (tw__replica){.pages = replica->pages,
                                 .other_burns = replica->other_burns,
                                 .forgotten_burns = replica->forgotten_burns,
                                 .former_origin = replica->origin,
                                 .origin = in->origin};
    }
    in->is_latest =
        in->serial > replica->serial || (in->serial == replica->serial && head->checksum != replica->checksum);
    if (in->is_latest) {
        replica->serial = in->serial;
        replica->checksum = head->checksum;
    }
}

static bool is_of_former_server(const tw_world* world, const tw__packet_reader* in) {
    return world && world->replica && in->origin != 0 && in->origin == world->replica->former_origin;
}

/* False means out of memory, and nothing has changed. */
static bool become_client(tw__packet_reader* in) {
    if (!tw__replica_create(in->world) || !tw__cells_adopt(in) || !tw__burnables_adopt(in)) {
        tw__replica_destroy(in->world);
        return false;
    }
    tw__fires_adopt(in->world);
    return true;
}

static tw_result apply_changes(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    tw__packet_reader in = {.wire.input = {arguments[0].data, arguments[0].count}, .world = world};
    header head = {0};
    (void)out_id;
    TW__TRY(read_header(world, &in, &head));
    tw__packet_reader checking = in;
    read_parts(&checking, head.region);
    if (checking.wire.is_damaged) {
        return tw__fail(world, TW_ERROR_DATA, "the fire changes are malformed, or name a floor that this world lacks");
    }
    /* Only a complete packet takes a client back to a server that it has left. */
    if (is_of_former_server(world, &in) && !in.is_complete) {
        return TW_OK;
    }
    in.applies = tw__map_reserve(tw__memory_of(world), &in.stand_ins, world->fire->records.live_count) &&
                 (in.serial == 0 || world->replica || become_client(&in));
    if (in.applies && in.serial != 0) {
        note_arrival(&in, &head);
    }
    if (in.applies) {
        tw__stand_ins_list(&in);
        read_parts(&in, head.region);
    }
    tw__map_free(tw__memory_of(world), &in.stand_ins);
    if (!in.applies) {
        return tw__out_of_memory(world);
    }
    return in.is_partial ? TW_PARTIAL : TW_OK;
}

const tw__call_type tw__apply_changes_call = {
    .name = "tw_fire_apply_changes",
    .run = apply_changes,
    .parameters = {TW__BYTES("bytes", 1)},
};

tw_result tw_fire_apply_changes(tw_world* world, const void* bytes, uint64_t size) {
    if (size > TW__MAX_ARRAY_BYTES) {
        return tw__fail(world, TW_ERROR_LIMIT, "tw_fire_apply_changes: size is %llu; it must be at most %d",
                        (unsigned long long)size, TW__MAX_ARRAY_BYTES);
    }
    const tw__value arguments[] = {{.data = bytes, .count = (uint32_t)size}};
    return tw__call(world, &tw__apply_changes_call, arguments, NULL);
}

tw_result tw_fire_get_acknowledgment(const tw_world* world, const void* bytes, uint64_t size,
                                     uint64_t* out_acknowledgment) {
    TW__TRY(tw__require(world, bytes, "bytes"));
    TW__TRY(tw__require(world, out_acknowledgment, "out_acknowledgment"));
    tw__packet_reader in = {.wire.input = {bytes, size}};
    header head = {0};
    TW__TRY(open_frame(world, &in, &head));
    *out_acknowledgment = is_of_former_server(world, &in) ? 0 : head.acknowledgment;
    return TW_OK;
}
