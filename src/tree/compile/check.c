/* Checks a builder's trees: first how they use each other, then each one as written, then the main one expanded. */
#include "tree/compile/compiler.h"

#include "tree/blackboard/text.h"

enum { UNVISITED, OPEN, MEASURED };

static void measure(tw_tree_builder* builder, tw__source_tree* tree, uint32_t depth);

/* Gives the subtree of a SubTree node if it can be expanded there. A missing one is the compiler's to report. */
static const tw__source_tree* measure_call(tw_tree_builder* builder, const tw__source_node* node, uint32_t depth) {
    const char* name = tw__subtree_id(builder, node);
    const uint32_t index = name ? tw__builder_find(builder, TW__TREE_NAMES, name) : TW__ABSENT;
    if (index == TW__ABSENT) {
        return NULL;
    }
    tw__source_tree* subtree = &builder->trees.items[index];
    if (subtree->visit == OPEN) {
        tw__builder_error(builder, node->source, "the subtree '%s' contains itself, directly or through others", name);
        return NULL;
    }
    if (subtree->visit == UNVISITED && depth < TW_MAX_TREE_DEPTH) {
        measure(builder, subtree, depth);
    }
    if (subtree->visit == UNVISITED || depth + subtree->expanded_depth > TW_MAX_TREE_DEPTH) {
        tw__builder_error(builder, node->source,
                          "the subtree '%s' is nested too deeply; with its subtrees, a tree may have at most %d levels",
                          name, TW_MAX_TREE_DEPTH);
        return NULL;
    }
    return subtree;
}

static bool is_subtree_call(const tw_tree_builder* builder, const tw__source_node* node) {
    const char* type = tw__builder_text(builder, node->type);
    return tw__is_same_name(type, "SubTree") && tw__builder_find(builder, TW__TYPE_NAMES, type) == TW__ABSENT;
}

static void measure(tw_tree_builder* builder, tw__source_tree* tree, uint32_t depth) {
    tree->visit = OPEN;
    tree->expanded_count = tree->node_count;
    tree->expanded_depth = 0;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        const tw__source_node* node = &builder->nodes.items[tree->root + i];
        const tw__source_tree* subtree =
            is_subtree_call(builder, node) ? measure_call(builder, node, depth + node->depth + 1) : NULL;
        tree->expanded_depth =
            tw__maxu(tree->expanded_depth, node->depth + 1 + (subtree ? subtree->expanded_depth : 0));
        tree->expanded_count += subtree ? subtree->expanded_count : 0;
    }
    if (tree->expanded_count > TW_MAX_TREE_NODES) {
        tw__builder_error(builder, tree->source,
                          "the tree '%s' has %u or more nodes with its subtrees; it may have at most %d",
                          tw__builder_text(builder, tree->name), tree->expanded_count, TW_MAX_TREE_NODES);
        tree->expanded_count = 0;
    }
    if (tree->node_count == 0) {
        tw__builder_error(builder, tree->source, "the tree '%s' is empty; it needs exactly one root node",
                          tw__builder_text(builder, tree->name));
    }
    tree->visit = MEASURED;
}

void tw__builder_measure(tw_tree_builder* builder, uint32_t tree) {
    if (builder->trees.items[tree].visit == UNVISITED) {
        measure(builder, &builder->trees.items[tree], 0);
    }
}

static void check_name(tw_tree_builder* builder, const tw__source_tree* tree) {
    const char* name = tw__builder_text(builder, tree->name);
    tw__node_type type;
    const bool is_type =
        tw__type_find(builder, name, &type) && type.origin == TW_ORIGIN_STANDARD && strcmp(type.name, name) == 0;
    if (is_type || strcmp(name, "root") == 0 || strcmp(name, "Root") == 0) {
        tw__builder_error(builder, tree->source, "a tree cannot be named '%s', which is %s", name,
                          is_type ? "a node type" : "reserved");
    }
}

static void compile_visited(tw_tree_builder* builder, uint32_t main_tree) {
    for (uint32_t i = 0; i < builder->trees.count; i++) {
        if (builder->trees.items[i].visit != UNVISITED && builder->trees.items[i].node_count > 0) {
            check_name(builder, &builder->trees.items[i]);
            tw__compile(builder, i, false, NULL, NULL);
        }
    }
    if (builder->error_count == 0 && main_tree != TW__ABSENT) {
        builder->mutes_warnings = true;
        tw__compile(builder, main_tree, true, NULL, NULL);
    }
}

static uint32_t find_main(const tw_tree_builder* builder, const char* name) {
    if (name) {
        return tw__builder_find(builder, TW__TREE_NAMES, name);
    }
    return builder->trees.count == 1 ? 0 : TW__ABSENT;
}

static const char* main_name(const tw_tree_builder* builder) {
    return builder->main_tree ? tw__builder_text(builder, builder->main_tree) : NULL;
}

tw_result tw_tree_builder_check(tw_tree_builder* builder, uint32_t flags) {
    if (!builder) {
        return TW_ERROR_ARGUMENT;
    }
    if (flags > TW_TREE_ALLOW_UNKNOWN) {
        return tw__fail(builder->world, TW_ERROR_ARGUMENT, "flags is %u; it must be 0 or TW_TREE_ALLOW_UNKNOWN", flags);
    }
    tw__problems_begin(builder, flags);
    builder->warns_of_bare_conditions = true;
    for (uint32_t i = 0; i < builder->trees.count; i++) {
        tw__builder_measure(builder, i);
    }
    const uint32_t main_tree = find_main(builder, main_name(builder));
    if (builder->main_tree && main_tree == TW__ABSENT) {
        tw__builder_unknown(builder, builder->main_source, "the main tree '%s' is not defined", main_name(builder));
    }
    compile_visited(builder, main_tree);
    return tw__problems_end(builder);
}

static void report_no_main(tw_tree_builder* builder, const char* name, tw__source_location source) {
    if (name) {
        tw__suggestion suggestion = {.wrong = name};
        for (uint32_t i = 0; i < builder->trees.count && tw__builder_may_suggest(builder); i++) {
            tw__suggestion_consider(&suggestion, tw__builder_text(builder, builder->trees.items[i].name));
        }
        tw__builder_error(builder, source, "there is no tree '%.255s'%s", name, suggestion.hint);
    } else if (builder->trees.count == 0) {
        tw__builder_error(builder, source, "there is no tree to run");
    } else {
        tw__builder_error(builder, builder->trees.items[1].source,
                          "there are %u trees; say which one to run, as main_tree_to_execute does",
                          builder->trees.count);
    }
}

tw_result tw__builder_check_tree(tw_tree_builder* builder, const char* name, uint32_t* out_tree) {
    tw__problems_begin(builder, 0);
    const tw__source_location source = name ? (tw__source_location){0} : builder->main_source;
    name = name ? name : main_name(builder);
    *out_tree = find_main(builder, name);
    if (*out_tree == TW__ABSENT) {
        report_no_main(builder, name, source);
    } else {
        tw__builder_measure(builder, *out_tree);
        compile_visited(builder, *out_tree);
    }
    return tw__problems_end(builder);
}
