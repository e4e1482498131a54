/* The controls that tick their children in order. */
#include "tree/run/logic.h"

/* The state of one that resumes: where its next child lies from the first, and whether any was not skipped. */
enum { CURSOR_OFFSET = 0x7FFF, CURSOR_HAS_RUN = 0x8000 };

static uint16_t* cursor_of(const tw__tick_context* context, const tw__tree_node* node) {
    return (uint16_t*)(void*)tw__node_state(context, node);
}

static uint16_t cursor_at(const tw__tree_node* node, const tw__tree_node* child, bool has_run) {
    return (uint16_t)((uint32_t)(child - node - 1) | (has_run ? CURSOR_HAS_RUN : 0));
}

static bool is_valid_cursor(const uint8_t* state, const tw__tree_node* node) {
    uint16_t cursor = 0;
    memcpy(&cursor, state, sizeof cursor);
    const uint32_t offset = 1 + (cursor & (uint32_t)CURSOR_OFFSET);
    return offset < node->size && node[offset].parent == node->index;
}

/* The cursor follows its child. If that is gone, it moves to what now follows the last child before it. */
static void migrate_cursor(const uint8_t* old_block, const tw__tree_node* old, const uint32_t* successors,
                           uint8_t* state, const tw__tree_node* node) {
    uint16_t cursor = 0;
    memcpy(&cursor, old_block + old->state, sizeof cursor);
    if (cursor == 0 && old_block[old->status] != TW_STATUS_RUNNING) {
        return;
    }
    const tw__tree_node* current = old + 1 + (cursor & CURSOR_OFFSET);
    const tw__tree_node* next = node + 1;
    for (const tw__tree_node* child = old + 1; child <= current; child = tw__next_sibling(child)) {
        if (successors[child->index] != TW__ABSENT) {
            next = node + (successors[child->index] - node->index);
            next = child < current ? tw__next_sibling(next) : next;
        }
    }
    cursor = next < tw__subtree_end(node) ? cursor_at(node, next, cursor & CURSOR_HAS_RUN) : 0;
    memcpy(state, &cursor, sizeof cursor);
}

/* Goes through the children before `end` while they answer `goes_on`, and leaves the cursor at one that does not. */
TW__INLINE uint32_t tick_in_order(tw__tick_context* context, const tw__tree_node* node, const tw__tree_node* end,
                                  uint32_t goes_on) {
    uint16_t* cursor = cursor_of(context, node);
    const bool was_unsettled = context->is_unsettled;
    bool are_earlier_unsettled = false;
    bool has_run = (*cursor & CURSOR_HAS_RUN) && tw__node_is_running(context, node);
    const tw__tree_node* child = node + 1 + (*cursor & CURSOR_OFFSET);
    uint32_t status = goes_on;
    has_run |= child != node + 1 && !tw__node_is_running(context, node);
    while (child < end) {
        /* While this runs, the children before are not ticked again, so what they would do next does not matter. */
        are_earlier_unsettled |= context->is_unsettled;
        context->is_unsettled = was_unsettled;
        const bool is_fresh = !tw__node_is_running(context, child);
        status = tw__tick_node(context, child);
        if (status != goes_on && status != TW_STATUS_SKIPPED) {
            break;
        }
        has_run |= status == goes_on;
        child = tw__next_sibling(child);
        if (node->variant == TW__YIELDS && is_fresh && status == goes_on && child < end) {
            context->is_busy = true;
            status = TW_STATUS_RUNNING;
            break;
        }
    }
    context->is_unsettled |= are_earlier_unsettled && status != TW_STATUS_RUNNING;
    if (child < end) {
        *cursor = cursor_at(node, child, has_run && status == TW_STATUS_RUNNING);
        return status;
    }
    *cursor = 0;
    return has_run ? goes_on : TW_STATUS_SKIPPED;
}

TW__INLINE uint32_t tick_and_reset(tw__tick_context* context, const tw__tree_node* node, uint32_t goes_on) {
    const uint32_t status = tick_in_order(context, node, tw__subtree_end(node), goes_on);
    if (status != TW_STATUS_RUNNING) {
        *cursor_of(context, node) = 0;
    }
    return status;
}

static uint32_t tick_sequence(tw__tick_context* context, const tw__tree_node* node) {
    return tick_and_reset(context, node, TW_STATUS_SUCCESS);
}

static uint32_t tick_fallback(tw__tick_context* context, const tw__tree_node* node) {
    return tick_and_reset(context, node, TW_STATUS_FAILURE);
}

static TW__NOINLINE uint32_t tick_successes(tw__tick_context* context, const tw__tree_node* node,
                                            const tw__tree_node* end) {
    return tick_in_order(context, node, end, TW_STATUS_SUCCESS);
}

static uint32_t tick_memory_sequence(tw__tick_context* context, const tw__tree_node* node) {
    const uint16_t before = *cursor_of(context, node);
    const uint32_t status = tick_successes(context, node, tw__subtree_end(node));
    context->is_unsettled |= status != TW_STATUS_RUNNING && *cursor_of(context, node) != before;
    return status;
}

static uint32_t tick_try_catch(tw__tick_context* context, const tw__tree_node* node) {
    const tw__tree_node* handler = tw__child_at(node, node->child_count - 1U);
    if (!tw__node_is_running(context, handler)) {
        const uint32_t status = tick_successes(context, node, handler);
        if (status != TW_STATUS_FAILURE) {
            return status;
        }
        *cursor_of(context, node) = 0;
    }
    return tw__tick_child(context, handler) == TW_STATUS_RUNNING ? TW_STATUS_RUNNING : TW_STATUS_FAILURE;
}

static void halt_try_catch(tw__tick_context* context, const tw__tree_node* node) {
    const tw__tree_node* handler = tw__child_at(node, node->child_count - 1U);
    double catches = 0;
    if (!tw__node_is_running(context, handler) && tw__port_link_number(context, node, 0, &catches) && catches != 0) {
        tw__halt_children(context, node, NULL);
        tw__tick_child(context, handler);
    }
}

/* At most one child runs, so if the one that answers was running already there is nothing to halt. */
TW__INLINE uint32_t tick_reactive(tw__tick_context* context, const tw__tree_node* node, uint32_t goes_on) {
    const tw__tree_node* end = tw__subtree_end(node);
    uint32_t answer = TW_STATUS_SKIPPED;
    for (const tw__tree_node* child = node + 1; child < end; child = tw__next_sibling(child)) {
        const bool was_running = !(child->flags & TW__IS_RANGE_TEST) && tw__node_is_running(context, child);
        const uint32_t status = tw__tick_node(context, child);
        if (status == goes_on) {
            answer = goes_on;
        } else if (status != TW_STATUS_SKIPPED) {
            if (!was_running && tw__node_is_running(context, node)) {
                tw__halt_children(context, node, child);
            }
            return status;
        }
    }
    return answer;
}

static uint32_t tick_reactive_sequence(tw__tick_context* context, const tw__tree_node* node) {
    return tick_reactive(context, node, TW_STATUS_SUCCESS);
}

static uint32_t tick_reactive_fallback(tw__tick_context* context, const tw__tree_node* node) {
    return tick_reactive(context, node, TW_STATUS_FAILURE);
}

#define HAS_CURSOR .is_valid = is_valid_cursor, .migrate = migrate_cursor, .state_size = sizeof(uint16_t)

const tw__node_logic tw__sequence_logic = {HAS_CURSOR, .tick = tick_sequence, .has_child_list = true,
                                           .resets_on_halt = true};
const tw__node_logic tw__fallback_logic = {HAS_CURSOR, .tick = tick_fallback, .has_child_list = true,
                                           .resets_on_halt = true};
const tw__node_logic tw__memory_sequence_logic = {HAS_CURSOR, .tick = tick_memory_sequence, .has_child_list = true};
const tw__node_logic tw__try_catch_logic = {HAS_CURSOR, .tick = tick_try_catch, .halt = halt_try_catch,
                                            .resets_on_halt = true};
const tw__node_logic tw__reactive_sequence_logic = {
    .tick = tick_reactive_sequence, .flags = TW__IS_MEMORYLESS, .has_child_list = true};
const tw__node_logic tw__reactive_fallback_logic = {
    .tick = tick_reactive_fallback, .flags = TW__IS_MEMORYLESS, .has_child_list = true};
