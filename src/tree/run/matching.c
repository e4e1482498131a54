/* Matches from the root down. Siblings are paired in passes, from the surest likeness to the loosest. */
#include "tree/run/matching.h"

#include "base/math/random.h"
#include "tree/run/logic.h"

enum { SAME_SUBTREE, SAME_NODE, SAME_NAME, SAME_TYPE, LIKENESS_COUNT };

/* What is known about a node of either tree. */
typedef struct candidate {
    uint64_t keys[LIKENESS_COUNT];
    uint32_t partner;
    uint32_t next_alike; /* a later sibling with the same key in this pass */
    uint32_t previous;   /* its sibling, or TW__ABSENT */
    uint32_t last_child;
} candidate;

typedef struct side {
    const tw__program* program;
    candidate* nodes;
} side;

typedef struct matcher {
    tw__memory* memory;
    side old;
    side edited;
    tw__map first_alike;
} matcher;

static void describe_nodes(const side* tree) {
    for (uint32_t i = tree->program->node_count; i-- > 0;) {
        const tw__tree_node* node = &tree->program->nodes[i];
        const uint64_t type = tw__hash_text(tree->program->texts + node->type_name);
        const uint64_t name = tw__combine(type, tw__hash_text(tree->program->texts + node->name));
        candidate* described = &tree->nodes[i];
        *described = (candidate){.keys = {node->digest, node->digest, name, type},
                                 .partner = TW__ABSENT,
                                 .previous = TW__ABSENT,
                                 .last_child = TW__ABSENT};
        for (const tw__tree_node* child = node + 1; child < tw__subtree_end(node); child = tw__next_sibling(child)) {
            described->keys[SAME_SUBTREE] =
                tw__combine(described->keys[SAME_SUBTREE], tree->nodes[child->index].keys[SAME_SUBTREE]);
            tree->nodes[child->index].previous = described->last_child;
            described->last_child = child->index;
        }
    }
}

/* Pairs two nodes unless one is taken, or the state of the one would mean something else to the other. */
static bool pair(const matcher* match, uint32_t old_index, uint32_t new_index, uint32_t likeness) {
    const tw__tree_node* old = &match->old.program->nodes[old_index];
    const tw__tree_node* node = &match->edited.program->nodes[new_index];
    candidate* from = &match->old.nodes[old_index];
    candidate* to = &match->edited.nodes[new_index];
    const bool fits =
        old->logic == node->logic && old->leaf == node->leaf && old->kind == node->kind &&
        (old->logic->has_child_list || (old->child_count == node->child_count && old->state_size == node->state_size));
    if (!fits || from->keys[likeness] != to->keys[likeness] || from->partner != TW__ABSENT ||
        to->partner != TW__ABSENT) {
        return false;
    }
    from->partner = new_index;
    to->partner = old_index;
    return true;
}

/* Pairs children that are alike and have the same position. With `stops`, only up to the first that is not. */
static void pair_in_step(const matcher* match, const tw__tree_node* old, const tw__tree_node* node, uint32_t likeness,
                         bool stops) {
    const tw__tree_node* from = old + 1;
    for (const tw__tree_node* to = node + 1; from < tw__subtree_end(old) && to < tw__subtree_end(node);
         to = tw__next_sibling(to)) {
        if (!pair(match, from->index, to->index, likeness) && stops) {
            return;
        }
        from = tw__next_sibling(from);
    }
}

static void pair_common_end(const matcher* match, const tw__tree_node* old, const tw__tree_node* node) {
    uint32_t from = match->old.nodes[old->index].last_child;
    uint32_t to = match->edited.nodes[node->index].last_child;
    while (from != TW__ABSENT && to != TW__ABSENT && pair(match, from, to, SAME_SUBTREE)) {
        from = match->old.nodes[from].previous;
        to = match->edited.nodes[to].previous;
    }
}

/* Gives each old child that is left the first new one that is alike. */
static bool pair_anywhere(matcher* match, const tw__tree_node* old, const tw__tree_node* node, uint32_t likeness) {
    const uint64_t pass = (uint64_t)node->index * LIKENESS_COUNT + likeness;
    if (!tw__map_reserve(match->memory, &match->first_alike, node->child_count + 1U)) {
        return false;
    }
    for (uint32_t to = match->edited.nodes[node->index].last_child; to != TW__ABSENT;
         to = match->edited.nodes[to].previous) {
        const uint64_t key = tw__combine(match->edited.nodes[to].keys[likeness], pass);
        if (match->edited.nodes[to].partner == TW__ABSENT) {
            match->edited.nodes[to].next_alike = tw__map_get(&match->first_alike, key);
            tw__map_put(match->memory, &match->first_alike, key, to);
        }
    }
    for (const tw__tree_node* from = old + 1; from < tw__subtree_end(old); from = tw__next_sibling(from)) {
        const uint64_t key = tw__combine(match->old.nodes[from->index].keys[likeness], pass);
        const uint32_t to = tw__map_get(&match->first_alike, key);
        /* A crafted file can make keys collide, so the parent is checked. */
        if (to != TW__ABSENT && match->edited.program->nodes[to].parent == node->index &&
            pair(match, from->index, to, likeness) && match->edited.nodes[to].next_alike != TW__ABSENT) {
            tw__map_put(match->memory, &match->first_alike, key, match->edited.nodes[to].next_alike);
        }
    }
    return true;
}

static bool pair_children(matcher* match, const tw__tree_node* old, const tw__tree_node* node) {
    if (!old->logic->has_child_list) {
        pair_in_step(match, old, node, SAME_TYPE, false);
        return true;
    }
    pair_in_step(match, old, node, SAME_SUBTREE, true);
    pair_common_end(match, old, node);
    for (uint32_t likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        if (old->child_count == node->child_count) {
            pair_in_step(match, old, node, likeness, false);
        }
        if (!pair_anywhere(match, old, node, likeness)) {
            return false;
        }
    }
    return true;
}

bool tw__match_nodes(tw__memory* memory, const tw__program* old, const tw__program* edited, uint32_t* successors) {
    const uint64_t size = ((uint64_t)old->node_count + edited->node_count + 1) * sizeof(candidate);
    candidate* nodes = tw__allocate(memory, size);
    if (!nodes) {
        return false;
    }
    matcher match = {.memory = memory, .old = {old, nodes}, .edited = {edited, nodes + old->node_count}};
    describe_nodes(&match.old);
    describe_nodes(&match.edited);
    if (old->node_count > 0 && edited->node_count > 0) {
        pair(&match, 0, 0, SAME_TYPE);
    }
    bool is_good = true;
    for (uint32_t i = 0; i < old->node_count && is_good; i++) {
        successors[i] = nodes[i].partner;
        is_good = successors[i] == TW__ABSENT || pair_children(&match, &old->nodes[i], &edited->nodes[successors[i]]);
    }
    tw__map_free(memory, &match.first_alike);
    tw__free(memory, nodes, size);
    return is_good;
}
