/* Changing the spatial index. */
#include "space/objects/index_state.h"

#include <string.h>

enum { ROOT_SHIFT = 32, SPLIT_COUNT = 10, MERGE_COUNT = 5 };

/* The nodes from the root down to a leaf. */
typedef struct path {
    uint32_t nodes[ROOT_SHIFT - TW__INDEX_LEAST_SHIFT + 1];
    uint32_t depth;
} path;

static tw__index_entry* write_entry(const tw__index* index, uint32_t item) {
    tw__pages_touch(&index->entry_pages, item);
    return &index->entries.items[item];
}

static tw__index_node* write_node(const tw__index* index, uint32_t node) {
    tw__pages_touch(&index->node_pages, node);
    return &index->nodes.items[node];
}

static uint32_t quadrant(const uint32_t center[2], uint32_t child_shift) {
    return (center[0] >> child_shift & 1) | (center[1] >> child_shift & 1) << 1;
}

static void descend(const tw__index* index, const uint32_t center[2], path* way) {
    way->nodes[0] = 0;
    way->depth = 0;
    for (const tw__index_node* node = index->nodes.items; node->count == TW__INDEX_BRANCH;) {
        way->depth++;
        way->nodes[way->depth] = node->first + quadrant(center, ROOT_SHIFT - way->depth);
        node = &index->nodes.items[way->nodes[way->depth]];
    }
}

static void widen(tw__index_node* node, const uint32_t reach[2], uint32_t tags) {
    node->reach[0] = tw__maxu(node->reach[0], reach[0]);
    node->reach[1] = tw__maxu(node->reach[1], reach[1]);
    node->tags |= tags;
}

static void link_item(tw__index* index, tw__index_node* leaf, uint32_t shift, uint32_t link) {
    tw__index_entry* entry = write_entry(index, link - 1);
    entry->next = leaf->first;
    entry->previous = 0;
    entry->shift = shift;
    if (leaf->first != 0) {
        write_entry(index, leaf->first - 1)->previous = link;
    }
    leaf->first = link;
    leaf->count++;
    widen(leaf, entry->half, entry->tags);
}

/* The first of four empty nodes, or 0 if memory has run out. */
static uint32_t take_children(tw__memory* memory, tw__index* index) {
    uint32_t first = index->first_free;
    if (first != 0) {
        index->first_free = index->nodes.items[first].first;
    } else if (TW__RESERVE(memory, &index->nodes, (uint64_t)index->nodes.count + 4)) {
        first = index->nodes.count;
        index->nodes.count += 4;
    } else {
        return 0;
    }
    memset(&index->nodes.items[first], 0, 4 * sizeof *index->nodes.items);
    tw__pages_touch_range(&index->node_pages, first, 4);
    return first;
}

/* Without memory the leaf stays as it is, which is only slower. */
static void split_if_full(tw__memory* memory, tw__index* index, uint32_t leaf, uint32_t shift) {
    const bool is_full = index->nodes.items[leaf].count > SPLIT_COUNT && shift > TW__INDEX_LEAST_SHIFT;
    const uint32_t children = is_full ? take_children(memory, index) : 0;
    if (children == 0) {
        return;
    }
    tw__index_node* node = write_node(index, leaf);
    for (uint32_t link = node->first, next = 0; link != 0; link = next) {
        const tw__index_entry* entry = &index->entries.items[link - 1];
        next = entry->next;
        link_item(index, &index->nodes.items[children + quadrant(entry->center, shift - 1)], shift - 1, link);
    }
    node->first = children;
    node->count = TW__INDEX_BRANCH;
    for (uint32_t i = 0; i < 4; i++) {
        split_if_full(memory, index, children + i, shift - 1);
    }
}

static void merge(tw__index* index, tw__index_node* branch, uint32_t shift) {
    const uint32_t children = branch->first;
    *branch = (tw__index_node){0};
    for (uint32_t i = 0; i < 4; i++) {
        for (uint32_t link = index->nodes.items[children + i].first, next = 0; link != 0; link = next) {
            next = index->entries.items[link - 1].next;
            link_item(index, branch, shift, link);
        }
    }
    write_node(index, children)->first = index->first_free;
    index->first_free = children;
}

/* Narrows a branch to what its children hold, or merges them if that is little. Returns whether it changed. */
static bool shrink_branch(tw__index* index, tw__index_node* branch, uint32_t shift) {
    tw__index_node narrow = {.first = branch->first, .count = TW__INDEX_BRANCH};
    uint64_t count = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const tw__index_node* child = &index->nodes.items[branch->first + i];
        widen(&narrow, child->reach, child->tags);
        count += child->count;
    }
    if (count <= MERGE_COUNT) {
        merge(index, branch, shift);
        return true;
    }
    const bool has_changed = memcmp(&narrow, branch, sizeof narrow) != 0;
    *branch = narrow;
    return has_changed;
}

/* A leaf that is too small to split may hold any number of items, and then stays as wide as it was. */
static void shrink_leaf(const tw__index* index, tw__index_node* leaf) {
    if (leaf->count <= SPLIT_COUNT) {
        *leaf = (tw__index_node){.first = leaf->first, .count = leaf->count};
        for (uint32_t link = leaf->first; link != 0; link = index->entries.items[link - 1].next) {
            widen(leaf, index->entries.items[link - 1].half, index->entries.items[link - 1].tags);
        }
    }
}

static void find_top(tw__index* index) {
    index->top = 0;
    index->top_corner[0] = 0;
    index->top_corner[1] = 0;
    index->top_shift = ROOT_SHIFT;
    while (index->nodes.items[index->top].count == TW__INDEX_BRANCH) {
        const uint32_t first = index->nodes.items[index->top].first;
        uint32_t filled = 0;
        for (uint32_t i = 0; i < 4; i++) {
            filled |= (uint32_t)(index->nodes.items[first + i].count != 0) << i;
        }
        if (filled & (filled - 1)) {
            return;
        }
        const uint32_t only = tw__lowest_bit(filled);
        index->top = first + only;
        index->top_shift--;
        index->top_corner[0] |= (only & 1) << index->top_shift;
        index->top_corner[1] |= (only >> 1) << index->top_shift;
    }
}

static void unlink_item(tw__index* index, tw__index_entry* entry) {
    path way;
    descend(index, entry->center, &way);
    tw__index_node* leaf = write_node(index, way.nodes[way.depth]);
    *(entry->previous ? &write_entry(index, entry->previous - 1)->next : &leaf->first) = entry->next;
    if (entry->next != 0) {
        write_entry(index, entry->next - 1)->previous = entry->previous;
    }
    entry->shift = 0;
    leaf->count--;
    shrink_leaf(index, leaf);
    while (way.depth-- > 0 && shrink_branch(index, write_node(index, way.nodes[way.depth]), ROOT_SHIFT - way.depth)) {
    }
}

void tw__index_remove(tw__index* index, uint32_t item) {
    if (item < index->entries.count && index->entries.items[item].shift != 0) {
        unlink_item(index, write_entry(index, item));
        find_top(index);
    }
}

static TW__NOINLINE void relink(tw__memory* memory, tw__index* index, uint32_t item, const tw__index_entry* wanted) {
    tw__index_entry* entry = &index->entries.items[item];
    if (entry->shift != 0) {
        unlink_item(index, entry);
    }
    *entry = *wanted;
    path way;
    descend(index, entry->center, &way);
    for (uint32_t depth = 0; depth < way.depth; depth++) {
        widen(write_node(index, way.nodes[depth]), entry->half, entry->tags);
    }
    link_item(index, write_node(index, way.nodes[way.depth]), ROOT_SHIFT - way.depth, item + 1);
    split_if_full(memory, index, way.nodes[way.depth], ROOT_SHIFT - way.depth);
    find_top(index);
}

void tw__index_move(tw__memory* memory, tw__index* index, uint32_t item, double x, double z) {
    tw__index_entry* entry = write_entry(index, item);
    const uint32_t center[2] = {tw__index_coordinate(x), tw__index_coordinate(z)};
    const uint64_t moved = (center[0] ^ entry->center[0]) | (center[1] ^ entry->center[1]);
    if (moved >> entry->shift == 0) {
        entry->center[0] = center[0];
        entry->center[1] = center[1];
    } else {
        relink(memory, index, item,
               &(tw__index_entry){{center[0], center[1]}, {entry->half[0], entry->half[1]}, .tags = entry->tags});
    }
}

void tw__index_put(tw__memory* memory, tw__index* index, uint32_t item, double x, double z, float half_x, float half_z,
                   uint32_t tags) {
    const tw__index_entry* entry = &index->entries.items[item];
    const uint32_t half[2] = {tw__index_length((double)half_x), tw__index_length((double)half_z)};
    if (entry->shift != 0 && half[0] == entry->half[0] && half[1] == entry->half[1] && tags == entry->tags) {
        tw__index_move(memory, index, item, x, z);
    } else {
        tw__pages_touch(&index->entry_pages, item);
        relink(
            memory, index, item,
            &(tw__index_entry){{tw__index_coordinate(x), tw__index_coordinate(z)}, {half[0], half[1]}, .tags = tags});
    }
}

bool tw__index_reserve(tw__memory* memory, tw__index* index, uint32_t count) {
    if (count <= index->entries.count) {
        return true;
    }
    if (!TW__RESERVE(memory, &index->entries, count) ||
        (index->nodes.count == 0 && !TW__PUSH(memory, &index->nodes, (tw__index_node){0}))) {
        return false;
    }
    memset(&index->entries.items[index->entries.count], 0, (count - index->entries.count) * sizeof(tw__index_entry));
    tw__pages_touch_range(&index->entry_pages, index->entries.count, count - index->entries.count);
    index->entries.count = count;
    return true;
}

void tw__index_free(tw__memory* memory, tw__index* index) {
    TW__ARRAY_FREE(memory, &index->entries);
    TW__ARRAY_FREE(memory, &index->nodes);
    tw__pages_free(memory, &index->entry_pages);
    tw__pages_free(memory, &index->node_pages);
    *index = (tw__index){0};
}

void tw__archive_index(tw__archive* archive, tw__index* index) {
    TW__ARCHIVE_PAGED(archive, &index->entries, &index->entry_pages, NULL);
    TW__ARCHIVE_PAGED(archive, &index->nodes, &index->node_pages, NULL);
    tw__archive_u32(archive, &index->first_free);
    tw__archive_u32(archive, &index->top);
    tw__archive_bytes(archive, index->top_corner, sizeof index->top_corner);
    tw__archive_u32(archive, &index->top_shift);
}
