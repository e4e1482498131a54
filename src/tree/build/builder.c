/* Writing trees into a builder. */
#include "tree/build/document.h"

#include "base/math/random.h"
#include "base/params/output.h"
#include "tree/blackboard/text.h"

#include <string.h>

enum { MAX_TEXT_BYTES = 256 << 20, MAX_PATH_BYTES = 2 * TW_MESSAGE_SIZE - 1 };

tw_result tw_tree_builder_create(tw_world* world, tw_tree_builder** out_builder) {
    TW__TRY(tw__require(world, out_builder, "out_builder"));
    TW__TRY(tw__require(world, world, "world"));
    tw_tree_builder* builder = tw__allocate_zeroed(tw__memory_of(world), sizeof *builder);
    if (!builder) {
        return tw__out_of_memory(world);
    }
    builder->world = world;
    builder->open_tree = TW__ABSENT;
    builder->open_node = TW__ABSENT;
    if (!tw__bytes_append(tw__memory_of(world), &builder->texts, "", 1)) {
        tw_tree_builder_destroy(builder);
        return tw__out_of_memory(world);
    }
    *out_builder = builder;
    return TW_OK;
}

void tw_tree_builder_destroy(tw_tree_builder* builder) {
    if (!builder) {
        return;
    }
    tw__memory* memory = tw__memory_of(builder->world);
    TW__ARRAY_FREE(memory, &builder->texts);
    TW__ARRAY_FREE(memory, &builder->trees);
    TW__ARRAY_FREE(memory, &builder->nodes);
    TW__ARRAY_FREE(memory, &builder->attributes);
    TW__ARRAY_FREE(memory, &builder->types);
    TW__ARRAY_FREE(memory, &builder->ports);
    TW__ARRAY_FREE(memory, &builder->constants);
    TW__ARRAY_FREE(memory, &builder->problems);
    tw__map_free(memory, &builder->names);
    tw__free(memory, builder, sizeof *builder);
}

tw_result tw_tree_builder_get_error(const tw_tree_builder* builder, tw_error* error) {
    return builder ? tw_world_get_error(builder->world, error) : TW_ERROR_ARGUMENT;
}

tw_result tw_tree_builder_set_quiet(tw_tree_builder* builder, uint32_t is_quiet, uint32_t* out_was_quiet) {
    return builder ? tw_world_set_quiet(builder->world, is_quiet, out_was_quiet) : TW_ERROR_ARGUMENT;
}

uint64_t tw__name_key(tw__namespace space, const char* name) {
    return tw__combine(space == TW__TYPE_NAMES_ANY_CASE ? tw__hash_any_case(name) : tw__hash_text(name), space);
}

/* The name of what an index stands for in a namespace, or 0 if it stands for nothing there. */
static uint32_t name_at(const tw_tree_builder* builder, tw__namespace space, uint32_t index) {
    if (space == TW__TREE_NAMES) {
        return index < builder->trees.count ? builder->trees.items[index].name : 0;
    }
    if (space == TW__CONSTANT_NAMES) {
        return index < builder->constants.count ? builder->constants.items[index].name : 0;
    }
    if (index >= builder->types.count) {
        return 0;
    }
    const tw__declared_type* type = &builder->types.items[index];
    const bool is_model = type->kind == TW_NODE_SUBTREE;
    return space == TW__LAST_DECLARED || is_model == (space == TW__SUBTREE_MODELS) ? type->name : 0;
}

/* The map stores only hashes, and a crafted file can make two names collide, so the name is compared too. */
uint32_t tw__builder_find(const tw_tree_builder* builder, tw__namespace space, const char* name) {
    const uint32_t index = tw__map_get(&builder->names, tw__name_key(space, name));
    const uint32_t known = name_at(builder, space, index);
    return known && tw__is_same_name(tw__builder_text(builder, known), name) ? index : TW__ABSENT;
}

tw_result tw__builder_keep(tw_tree_builder* builder, const char* text, size_t limit, const char* what, uint32_t* out) {
    if (!text) {
        *out = 0;
        return TW_OK;
    }
    const size_t length = strlen(text);
    const uint32_t offset = builder->texts.count;
    if (length > limit) {
        return tw__fail(builder->world, TW_ERROR_LIMIT, "%s '%.40s...' is too long; it may have at most %u bytes", what,
                        text, (uint32_t)limit);
    }
    if (offset + length > MAX_TEXT_BYTES) {
        return tw__fail(builder->world, TW_ERROR_LIMIT, "the trees of one builder may hold at most 256 MB of text");
    }
    if (!tw__bytes_append(tw__memory_of(builder->world), &builder->texts, text, length + 1)) {
        return tw__out_of_memory(builder->world);
    }
    *out = offset;
    return TW_OK;
}

const char* tw__attribute_of(const tw_tree_builder* builder, const tw__source_node* node, const char* name) {
    for (uint32_t i = 0; i < node->attribute_count; i++) {
        const tw__node_attribute* attribute = &builder->attributes.items[node->first_attribute + i];
        if (tw__is_same_name(tw__builder_text(builder, attribute->name), name)) {
            return tw__builder_text(builder, attribute->value);
        }
    }
    return NULL;
}

static const char* exact_attribute(const tw_tree_builder* builder, const tw__source_node* node, const char* name) {
    for (uint32_t i = 0; i < node->attribute_count && !builder->is_format_1; i++) {
        const tw__node_attribute* attribute = &builder->attributes.items[node->first_attribute + i];
        if (strcmp(tw__builder_text(builder, attribute->name), name) == 0) {
            return tw__builder_text(builder, attribute->value);
        }
    }
    return NULL;
}

const char* tw__subtree_id(const tw_tree_builder* builder, const tw__source_node* node) {
    const char* id = exact_attribute(builder, node, "ID");
    return id ? id : tw__attribute_of(builder, node, "ID");
}

const char* tw__node_name(const tw_tree_builder* builder, const tw__source_node* node, bool may_be_port) {
    const char* name = exact_attribute(builder, node, "name");
    return name || (may_be_port && !builder->is_format_1) ? name : tw__attribute_of(builder, node, "name");
}

static tw_result require_text(const tw_tree_builder* builder, const char* text, const char* name) {
    return builder ? tw__require(builder->world, text, name) : TW_ERROR_ARGUMENT;
}

tw_result tw_tree_builder_set_place(tw_tree_builder* builder, const char* file, uint32_t line, uint32_t column) {
    TW__TRY(require_text(builder, file, "file"));
    if (strcmp(file, tw__builder_text(builder, builder->source.file)) != 0) {
        TW__TRY(tw__builder_keep(builder, file, MAX_PATH_BYTES, "the path", &builder->source.file));
    }
    builder->source.line = line;
    builder->source.column = column;
    return TW_OK;
}

tw_result tw_tree_builder_begin_tree(tw_tree_builder* builder, const char* name) {
    TW__TRY(require_text(builder, name, "name"));
    tw__memory* memory = tw__memory_of(builder->world);
    tw__source_tree tree = {.source = builder->source, .root = builder->nodes.count};
    TW__TRY(tw__builder_keep(builder, name, TW_TEXT_SIZE - 1, "the tree's name", &tree.name));
    uint32_t index = tw__builder_find(builder, TW__TREE_NAMES, name);
    if (index == TW__ABSENT) {
        index = builder->trees.count;
        if (!TW__RESERVE(memory, &builder->trees, index + 1) ||
            !tw__map_put(memory, &builder->names, tw__name_key(TW__TREE_NAMES, name), index)) {
            return tw__out_of_memory(builder->world);
        }
        builder->trees.count++;
    }
    builder->trees.items[index] = tree;
    builder->open_tree = index;
    builder->open_node = TW__ABSENT;
    return TW_OK;
}

static tw_result check_room_for_node(const tw_tree_builder* builder, const char* type) {
    const tw_world* world = builder->world;
    if (builder->open_tree == TW__ABSENT) {
        return tw__fail(world, TW_ERROR_STATE, "the node '%.80s' is outside any tree; begin a tree first", type);
    }
    const tw__source_tree* tree = &builder->trees.items[builder->open_tree];
    const char* tree_name = tw__builder_text(builder, tree->name);
    if (builder->open_node == TW__ABSENT && tree->node_count > 0) {
        return tw__fail(world, TW_ERROR_STATE,
                        "'%.80s' would be a second root of the tree '%s'; put both inside a control such as Sequence",
                        type, tree_name);
    }
    if (builder->open_node != TW__ABSENT && builder->nodes.items[builder->open_node].depth + 1 >= TW_MAX_TREE_DEPTH) {
        return tw__fail(world, TW_ERROR_LIMIT, "'%.80s' is nested too deeply; a tree may have at most %d levels", type,
                        TW_MAX_TREE_DEPTH);
    }
    if (tree->node_count >= TW_MAX_TREE_NODES || builder->nodes.count >= TW_MAX_BUILDER_NODES) {
        return tw__fail(world, TW_ERROR_LIMIT,
                        "the tree '%s' is too large; a tree may have at most %d nodes, and all trees together %d",
                        tree_name, TW_MAX_TREE_NODES, TW_MAX_BUILDER_NODES);
    }
    return TW_OK;
}

tw_result tw_tree_builder_begin_node(tw_tree_builder* builder, const char* type) {
    TW__TRY(require_text(builder, type, "type"));
    TW__TRY(check_room_for_node(builder, type));
    tw__source_node node = {
        .source = builder->source, .parent = builder->open_node, .first_attribute = builder->attributes.count};
    node.depth = node.parent == TW__ABSENT ? 0 : builder->nodes.items[node.parent].depth + 1;
    TW__TRY(tw__builder_keep(builder, type, TW_TEXT_SIZE - 1, "the node type", &node.type));
    if (!TW__PUSH(tw__memory_of(builder->world), &builder->nodes, node)) {
        return tw__out_of_memory(builder->world);
    }
    if (node.parent != TW__ABSENT) {
        builder->nodes.items[node.parent].child_count++;
    }
    builder->trees.items[builder->open_tree].node_count++;
    builder->open_node = builder->nodes.count - 1;
    return TW_OK;
}

tw_result tw_tree_builder_set_attribute(tw_tree_builder* builder, const char* name, const char* value) {
    TW__TRY(require_text(builder, name, "name"));
    TW__TRY(require_text(builder, value, "value"));
    if (builder->open_node == TW__ABSENT || builder->open_node != builder->nodes.count - 1) {
        return tw__fail(builder->world, TW_ERROR_STATE,
                        "the attribute '%.80s' must come after its node is opened, and before that node's children",
                        name);
    }
    tw__source_node* node = &builder->nodes.items[builder->open_node];
    if (node->attribute_count >= TW_MAX_NODE_PORTS) {
        return tw__fail(builder->world, TW_ERROR_LIMIT, "%s has too many attributes; it may have at most %d",
                        tw__builder_text(builder, node->type), TW_MAX_NODE_PORTS);
    }
    tw__node_attribute attribute;
    TW__TRY(tw__builder_keep(builder, name, TW_TEXT_SIZE - 1, "the attribute", &attribute.name));
    TW__TRY(tw__builder_keep(builder, value, TW_MAX_SCRIPT_SIZE, "the value", &attribute.value));
    if (!TW__PUSH(tw__memory_of(builder->world), &builder->attributes, attribute)) {
        return tw__out_of_memory(builder->world);
    }
    node->attribute_count++;
    return TW_OK;
}

tw_result tw_tree_builder_end_node(tw_tree_builder* builder) {
    if (!builder) {
        return TW_ERROR_ARGUMENT;
    }
    if (builder->open_node == TW__ABSENT) {
        return tw__fail(builder->world, TW_ERROR_STATE, "there is no open node to end");
    }
    builder->open_node = builder->nodes.items[builder->open_node].parent;
    return TW_OK;
}

tw_result tw_tree_builder_set_main(tw_tree_builder* builder, const char* name) {
    TW__TRY(require_text(builder, name, "name"));
    TW__TRY(tw__builder_keep(builder, name, TW_TEXT_SIZE - 1, "the tree's name", &builder->main_tree));
    builder->main_source = builder->source;
    return TW_OK;
}

tw_result tw_tree_builder_list_trees(const tw_tree_builder* builder, uint32_t first, uint32_t capacity,
                                     tw_built_tree* trees, uint32_t tree_size, uint32_t* out_count) {
    if (!builder) {
        return TW_ERROR_ARGUMENT;
    }
    tw__listing page;
    TW__TRY(tw__listing_begin(builder->world, &page, first, capacity, trees, tree_size, sizeof *trees));
    page.offered = first;
    for (uint32_t i = first; i < builder->trees.count && i - first < page.capacity; i++) {
        tw_built_tree tree = {.node_count = builder->trees.items[i].node_count};
        tw__copy_text(tree.name, sizeof tree.name, tw__builder_text(builder, builder->trees.items[i].name));
        tw__listing_offer(&page, &tree);
    }
    page.offered = builder->trees.count;
    return tw__listing_finish(&page, out_count);
}
