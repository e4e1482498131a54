/* Baked trees. After the envelope come records that repeat the builder's calls, so a load is checked exactly as a tree
 * that is built by hand. A record is a letter and its fields: 32-bit numbers, and texts with a final zero. */
#include "tree/compile/baked.h"

#include "base/params/output.h"
#include "base/serial/envelope.h"
#include "tree/compile/compiler.h"

static const tw__blob_kind baked_tree = {"TWTREE\r\n", "baked tree"};

enum { CONSTANT = 'C', TYPE = 'D', PORT = 'P', TREE = 'T', NODE = 'N', ATTRIBUTE = 'A', END = 'E', MAIN = 'M' };

typedef struct writer {
    const tw_tree_builder* builder;
    tw__bytes* bytes;
    bool has_failed;
} writer;

static void put(writer* out, const void* data, size_t size) {
    out->has_failed |= !tw__bytes_append(tw__memory_of(out->builder->world), out->bytes, data, size);
}

static void put_byte(writer* out, uint8_t byte) {
    put(out, &byte, 1);
}

static void put_number(writer* out, uint32_t number) {
    put(out, &number, sizeof number);
}

static void put_text(writer* out, uint32_t text) {
    const char* letters = tw__builder_text(out->builder, text);
    put(out, letters, strlen(letters) + 1);
}

static void put_optional_text(writer* out, uint32_t text) {
    put_byte(out, text != 0);
    put_text(out, text);
}

static void put_type(writer* out, const tw__declared_type* type) {
    put_byte(out, TYPE);
    put_text(out, type->name);
    put_number(out, type->kind);
    put_number(out, type->state_size);
    put_optional_text(out, type->reads);
    put_optional_text(out, type->script);
    for (uint32_t i = 0; i < type->port_count; i++) {
        const tw__declared_port* port = &out->builder->ports.items[type->first_port + i];
        put_byte(out, PORT);
        put_text(out, port->name);
        put_number(out, port->type);
        put_number(out, port->direction);
        put_optional_text(out, port->initial);
    }
}

static void put_tree(writer* out, const tw__source_tree* tree) {
    put_byte(out, TREE);
    put_text(out, tree->name);
    uint32_t open_nodes = 0;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        const tw__source_node* node = &out->builder->nodes.items[tree->root + i];
        for (; open_nodes > node->depth; open_nodes--) {
            put_byte(out, END);
        }
        open_nodes++;
        put_byte(out, NODE);
        put_text(out, node->type);
        for (uint32_t j = node->first_attribute; j < node->first_attribute + node->attribute_count; j++) {
            put_byte(out, ATTRIBUTE);
            put_text(out, out->builder->attributes.items[j].name);
            put_text(out, out->builder->attributes.items[j].value);
        }
    }
}

static void put_records(writer* out, uint32_t main_tree) {
    const tw_tree_builder* builder = out->builder;
    for (uint32_t i = 0; i < builder->constants.count; i++) {
        put_byte(out, CONSTANT);
        put_text(out, builder->constants.items[i].name);
        put_number(out, (uint32_t)builder->constants.items[i].value);
    }
    for (uint32_t i = 0; i < builder->types.count; i++) {
        if (builder->types.items[i].is_used) {
            put_type(out, &builder->types.items[i]);
        }
    }
    for (uint32_t i = 0; i < builder->trees.count; i++) {
        if (builder->trees.items[i].visit) {
            put_tree(out, &builder->trees.items[i]);
        }
    }
    put_byte(out, MAIN);
    put_text(out, builder->trees.items[main_tree].name);
}

tw_result tw__builder_bake(tw_tree_builder* builder, const char* name, tw__bytes* bytes) {
    uint32_t main_tree = 0;
    TW__TRY(tw__builder_check_tree(builder, name, &main_tree));
    TW__TRY(tw__envelope_begin(builder->world, bytes));
    writer out = {.builder = builder, .bytes = bytes};
    put_records(&out, main_tree);
    if (out.has_failed) {
        return tw__out_of_memory(builder->world);
    }
    tw__envelope_seal(&baked_tree, bytes->items, bytes->count);
    return TW_OK;
}

tw_result tw_tree_builder_bake(tw_tree_builder* builder, const char* tree, void* bytes, uint64_t capacity,
                               uint64_t* out_size) {
    if (!builder) {
        return TW_ERROR_ARGUMENT;
    }
    tw__bytes baked = {0};
    tw_result result = tw__builder_bake(builder, tree, &baked);
    if (result == TW_OK) {
        result = tw__give_bytes(builder->world, &baked, bytes, capacity, out_size);
    }
    TW__ARRAY_FREE(tw__memory_of(builder->world), &baked);
    return result;
}

/* Past the end it gives zeros and empty texts. */
typedef struct reader {
    const uint8_t* at;
    const uint8_t* end;
    const char* type; /* the one that ports belong to */
    bool has_failed;
} reader;

static uint32_t take_number(reader* in, size_t size) {
    uint32_t number = 0;
    in->has_failed |= (size_t)(in->end - in->at) < size;
    if (!in->has_failed) {
        memcpy(&number, in->at, size);
        in->at += size;
    }
    return number;
}

static const char* take_text(reader* in) {
    const char* text = (const char*)in->at;
    const uint8_t* zero = memchr(in->at, 0, (size_t)(in->end - in->at));
    in->has_failed |= !zero;
    in->at = zero ? zero + 1 : in->end;
    return zero ? text : "";
}

static const char* take_optional_text(reader* in) {
    const bool is_present = take_number(in, 1);
    const char* text = take_text(in);
    return is_present ? text : NULL;
}

static tw_result take_type(reader* in, tw_tree_builder* builder, const char* name) {
    tw_node_type_def def = {.struct_size = sizeof def, .name = name};
    def.kind = take_number(in, 4);
    def.state_size = take_number(in, 4);
    def.reads = take_optional_text(in);
    def.script = take_optional_text(in);
    in->type = name;
    return tw_tree_builder_declare(builder, &def);
}

static tw_result take_port(reader* in, tw_tree_builder* builder, const char* name) {
    tw_port_def def = {.struct_size = sizeof def, .name = name};
    def.type = take_number(in, 4);
    def.direction = take_number(in, 4);
    def.initial = take_optional_text(in);
    return tw_tree_builder_declare_port(builder, in->type, &def);
}

static tw_result take_record(reader* in, tw_tree_builder* builder) {
    const uint32_t letter = take_number(in, 1);
    const char* name = letter == END ? NULL : take_text(in);
    switch (letter) {
    case CONSTANT:
        return tw_tree_builder_declare_constant(builder, name, (int32_t)take_number(in, 4));
    case TYPE:
        return take_type(in, builder, name);
    case PORT:
        return take_port(in, builder, name);
    case TREE:
        return tw_tree_builder_begin_tree(builder, name);
    case NODE:
        return tw_tree_builder_begin_node(builder, name);
    case ATTRIBUTE:
        return tw_tree_builder_set_attribute(builder, name, take_text(in));
    case END:
        return tw_tree_builder_end_node(builder);
    case MAIN:
        return tw_tree_builder_set_main(builder, name);
    default:
        return TW_ERROR_DATA;
    }
}

static tw_result decode_and_compile(tw_tree_builder* builder, const tw__bytes* baked, const tw__program** out_program) {
    reader in = {.at = baked->items + sizeof(tw__envelope), .end = baked->items + baked->count};
    tw_result result = TW_OK;
    while (in.at < in.end && result == TW_OK && !in.has_failed) {
        result = take_record(&in, builder);
    }
    if (result == TW_ERROR_MEMORY) {
        return result;
    }
    const uint32_t tree = tw__builder_find(builder, TW__TREE_NAMES, tw__builder_text(builder, builder->main_tree));
    if (result < 0 || in.has_failed || tree == TW__ABSENT) {
        return tw__fail(builder->world, TW_ERROR_DATA, "the baked tree is damaged: its records are malformed");
    }
    tw__problems_begin(builder, 0);
    tw__builder_measure(builder, tree);
    if (builder->error_count == 0) {
        tw__compile(builder, tree, true, baked, out_program);
    }
    return tw__problems_end(builder);
}

tw_result tw__program_load(tw_world* world, const void* bytes, uint64_t size, const tw__program** out_program) {
    tw__reader blob = {bytes, size};
    tw__envelope envelope;
    TW__TRY(tw__envelope_open(world, &baked_tree, &blob, &envelope));
    tw_tree_builder* builder = NULL;
    TW__TRY(tw_tree_builder_create(world, &builder));
    builder->is_format_1 = envelope.format_version < 2;
    const tw__bytes baked = {.items = (uint8_t*)bytes, .count = (uint32_t)size};
    const tw_result result = decode_and_compile(builder, &baked, out_program);
    tw_tree_builder_destroy(builder);
    return result;
}
