/* An edition: the lasting part of a plan, as bytes. A world carries the one that it follows through checkpoints and
 * snapshots, so a reload always compares the file with what that very world was given. One function for each structure
 * both writes and reads it. What is read comes from a snapshot, and is not trusted. */
#include "files/scene/reader.h"

#include <string.h>

enum { EDITION_VERSION = 1, MOST_LITERALS = 128, SHORTEST_RUN = 3, LONGEST_RUN = 130 };

typedef struct stream {
    tw__plan* plan;
    tw__buffer* output; /* null while reading */
    const uint8_t* input;
    size_t left;
    tw_result result;
    uint8_t last_def[TW_MAX_DEF_SIZE];
} stream;

static bool require(stream* flow, bool condition, tw_result failure) {
    flow->result = flow->result == TW_OK && !condition ? failure : flow->result;
    return flow->result == TW_OK;
}

static void transfer_bytes(stream* flow, void* bytes, size_t size) {
    if (flow->output) {
        require(flow, tw__buffer_add(flow->output, bytes, size) != NULL, TW_ERROR_MEMORY);
    } else if (require(flow, size <= flow->left, TW_ERROR_DATA)) {
        memcpy(bytes, flow->input, size);
        flow->input += size;
        flow->left -= size;
    }
}

static bool transfer_flag(stream* flow, bool flag) {
    uint8_t byte = flag;
    transfer_bytes(flow, &byte, 1);
    return byte != 0 && flow->result == TW_OK;
}

static size_t run_at(const uint8_t* bytes, size_t left) {
    size_t length = 1;
    while (length < left && length < LONGEST_RUN && bytes[length] == bytes[0]) {
        length++;
    }
    return length;
}

/* Definitions and painted images are mostly runs of one byte. A token below MOST_LITERALS is followed by bytes as they
 * are, and any other by one byte to repeat. */
static void pack(stream* flow, const uint8_t* bytes, size_t size) {
    for (size_t length = 0; size > 0; bytes += length, size -= length) {
        length = run_at(bytes, size);
        const bool is_run = length >= SHORTEST_RUN;
        while (!is_run && length < size && length < MOST_LITERALS &&
               run_at(bytes + length, size - length) < SHORTEST_RUN) {
            length++;
        }
        uint8_t token = (uint8_t)(is_run ? MOST_LITERALS + length - SHORTEST_RUN : length - 1);
        transfer_bytes(flow, &token, 1);
        transfer_bytes(flow, (void*)bytes, is_run ? 1 : length);
    }
}

static void unpack(stream* flow, uint8_t* bytes, size_t size) {
    for (size_t length = 0; size > 0; bytes += length, size -= length) {
        uint8_t token = 0;
        transfer_bytes(flow, &token, 1);
        const bool is_run = token >= MOST_LITERALS;
        length = is_run ? (size_t)token - MOST_LITERALS + SHORTEST_RUN : (size_t)token + 1;
        if (!require(flow, length <= size, TW_ERROR_DATA)) {
            return;
        }
        transfer_bytes(flow, bytes, is_run ? 1 : length);
        memset(bytes, bytes[0], is_run ? length : 0);
    }
}

static void* allocate(stream* flow, size_t size) {
    void* bytes = flow->result == TW_OK ? tw__arena_copy(&flow->plan->arena, NULL, size) : NULL;
    require(flow, bytes != NULL, TW_ERROR_MEMORY);
    return bytes;
}

/* A block that is read lasts as long as the plan, and has a final zero. It is empty after a failure. */
static tw__calls transfer_block(stream* flow, const void* bytes, size_t size) {
    uint32_t length = (uint32_t)size;
    transfer_bytes(flow, &length, sizeof length);
    if (flow->output) {
        pack(flow, bytes, size);
        return (tw__calls){bytes, size};
    }
    uint8_t* block = require(flow, length / LONGEST_RUN <= flow->left, TW_ERROR_DATA) ? allocate(flow, length) : NULL;
    if (block) {
        unpack(flow, block, length);
    }
    return flow->result == TW_OK ? (tw__calls){block, length} : (tw__calls){"", 0};
}

static const char* transfer_text(stream* flow, const char* text) {
    return transfer_block(flow, text, text ? strlen(text) : 0).bytes;
}

/* A definition is stored as its difference from the one before, which is mostly zeros. Rows that a later release has
 * added get their defaults. */
static void* transfer_def(stream* flow, const char* table, const void* def) {
    uint8_t difference[TW_MAX_DEF_SIZE] = {0};
    for (uint32_t i = 0; def && i < tw__size_of_def(def); i++) {
        difference[i] = flow->last_def[i] ^ ((const uint8_t*)def)[i];
    }
    const tw__calls block = transfer_block(flow, difference, def ? tw__size_of_def(def) : 0);
    const uint32_t size = def ? tw__size_of_def(def) : tw__table_def_size(table);
    if (!require(flow, block.size >= sizeof size && block.size <= size, TW_ERROR_DATA)) {
        return (void*)def;
    }
    for (size_t i = 0; i < block.size; i++) {
        flow->last_def[i] ^= ((const uint8_t*)block.bytes)[i];
    }
    char* whole = def ? NULL : allocate(flow, size);
    if (whole) {
        tw_def_init(table, whole, size);
        memcpy(whole + sizeof size, flow->last_def + sizeof size, block.size - sizeof size);
    }
    return def ? (void*)def : whole;
}

static void transfer_setup_calls(stream* flow, tw__setup_call** link) {
    while (transfer_flag(flow, *link != NULL) && (*link || (*link = allocate(flow, sizeof **link)) != NULL)) {
        tw__setup_call* setup = *link;
        transfer_bytes(flow, setup->digest, sizeof setup->digest - 1);
        setup->key = transfer_text(flow, setup->key);
        setup->undo = transfer_block(flow, setup->undo.bytes, setup->undo.size);
        require(flow, flow->output || tw__lookup_put(&flow->plan->done, setup->digest, setup), TW_ERROR_MEMORY);
        link = &setup->next;
    }
}

static void transfer_later_defs(stream* flow, const char* table, tw__later_def** link) {
    while (transfer_flag(flow, *link != NULL) && (*link || (*link = allocate(flow, sizeof **link)) != NULL)) {
        (*link)->def = transfer_def(flow, table, (*link)->def);
        link = &(*link)->earlier;
    }
}

static void transfer_declaration(stream* flow, tw__declaration* declaration) {
    const char* table = transfer_text(flow, declaration ? declaration->table : NULL);
    const char* name = transfer_text(flow, declaration ? declaration->name : NULL);
    if (!declaration && require(flow, strlen(name) < TW_NAME_SIZE, TW_ERROR_DATA)) {
        declaration = tw__plan_add(flow->plan, table, name, name);
    }
    if (!declaration) {
        require(flow, false, TW_ERROR_MEMORY);
        return;
    }
    declaration->is_group = transfer_flag(flow, declaration->is_group);
    declaration->is_unnamed = transfer_flag(flow, declaration->is_unnamed);
    declaration->is_replaced = transfer_flag(flow, declaration->is_replaced);
    declaration->def = transfer_def(flow, table, declaration->def);
    if (declaration->is_group) {
        const size_t pose_size = sizeof *declaration->members;
        const tw__calls members = transfer_block(flow, declaration->members, declaration->member_count * pose_size);
        declaration->members = members.bytes;
        declaration->member_count = (uint32_t)(members.size / pose_size);
        transfer_bytes(flow, &declaration->spawn_digest, sizeof declaration->spawn_digest);
    }
    transfer_later_defs(flow, table, &declaration->later);
    transfer_setup_calls(flow, &declaration->setup_calls);
}

static void transfer_declarations(stream* flow) {
    for (uint32_t i = 0; flow->output && i < flow->plan->declarations.count; i++) {
        tw__declaration* declaration = flow->plan->declarations.entries[i].value;
        if (declaration->def && transfer_flag(flow, true)) {
            transfer_declaration(flow, declaration);
        }
    }
    while (transfer_flag(flow, false)) {
        transfer_declaration(flow, NULL);
    }
}

static void transfer_areas(stream* flow) {
    tw__buffer* areas = &flow->plan->areas;
    for (size_t offset = 0; transfer_flag(flow, offset < areas->size); offset += sizeof(tw__area)) {
        if (require(flow, offset < areas->size || tw__buffer_add(areas, NULL, sizeof(tw__area)), TW_ERROR_MEMORY)) {
            tw__area* area = (void*)(areas->bytes + offset);
            transfer_bytes(flow, area->bounds, sizeof area->bounds);
            transfer_bytes(flow, &area->layer, sizeof area->layer);
            area->has_fuel = transfer_flag(flow, area->has_fuel);
            area->calls = transfer_block(flow, area->calls.bytes, area->calls.size);
        }
    }
}

static tw_result transfer_plan(stream* flow) {
    uint32_t version = EDITION_VERSION;
    transfer_bytes(flow, &version, sizeof version);
    require(flow, version == EDITION_VERSION, TW_ERROR_DATA);
    transfer_bytes(flow, &flow->plan->terrain, sizeof flow->plan->terrain);
    transfer_bytes(flow, &flow->plan->timeline, sizeof flow->plan->timeline);
    transfer_areas(flow);
    transfer_setup_calls(flow, &flow->plan->setup_calls);
    transfer_declarations(flow);
    return flow->result;
}

bool tw__attach_edition(tw__scene_reader* reader, tw_world* world) {
    tw__buffer* edition = &reader->edition;
    if (transfer_plan(&(stream){.plan = reader->plan, .output = edition}) < 0) {
        return tw__loader_out_of_memory(reader->loader);
    }
    return tw__accepted(reader, world, (tw__location){reader->path, 0, 0},
                        tw_world_set_attachment(world, TW__EDITION_ATTACHMENT, edition->bytes, edition->size));
}

tw_result tw__read_edition(const void* bytes, size_t size, tw__plan** out_plan) {
    *out_plan = tw__plan_create();
    const tw_result result =
        *out_plan ? transfer_plan(&(stream){.plan = *out_plan, .input = bytes, .left = size}) : TW_ERROR_MEMORY;
    if (result < 0) {
        tw__plan_destroy(*out_plan);
        *out_plan = NULL;
    }
    return result;
}
