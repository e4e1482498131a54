/* The nodes that follow the world's time. Each keeps a step, and wakes the agent then. */
#include "tree/run/logic.h"

static uint64_t* deadline_of(const tw__tick_context* context, const tw__tree_node* node) {
    return (uint64_t*)(void*)tw__node_state(context, node);
}

/* Sets the deadline from the node's first port, which counts in `units` to the second. */
static bool start_clock(tw__tick_context* context, const tw__tree_node* node, double units) {
    double duration = 0;
    const bool is_good = tw__port_link_number(context, node, 0, &duration);
    *deadline_of(context, node) = is_good ? context->world->step + tw__steps_for(context->world, duration / units) : 0;
    return is_good;
}

static bool is_waiting(tw__tick_context* context, const tw__tree_node* node) {
    const uint64_t deadline = *deadline_of(context, node);
    if (context->world->step < deadline) {
        tw__wake_at(context, deadline);
    }
    return context->world->step < deadline;
}

/* A deadline left behind would depend on when the node was last ticked, and so on whether the agent slept. */
static uint32_t stop_clock_unless_running(const tw__tick_context* context, const tw__tree_node* node, uint32_t status) {
    if (status != TW_STATUS_RUNNING) {
        *deadline_of(context, node) = 0;
    }
    return status;
}

static uint32_t tick_sleep(tw__tick_context* context, const tw__tree_node* node) {
    if (!tw__node_is_running(context, node) && !start_clock(context, node, 1000)) {
        return TW_STATUS_FAILURE;
    }
    return stop_clock_unless_running(context, node, is_waiting(context, node) ? TW_STATUS_RUNNING : TW_STATUS_SUCCESS);
}

static uint32_t tick_timeout(tw__tick_context* context, const tw__tree_node* node) {
    uint64_t* deadline = deadline_of(context, node);
    if (!tw__node_is_running(context, node)) {
        if (!start_clock(context, node, 1000)) {
            return TW_STATUS_FAILURE;
        }
        *deadline = *deadline == context->world->step ? UINT64_MAX : *deadline;
    }
    if (context->world->step >= *deadline) {
        tw__note_reason(context, node, TW_REASON_FINISHED);
        tw__halt_node(context, node + 1);
        return stop_clock_unless_running(context, node, TW_STATUS_FAILURE);
    }
    const uint32_t status = tw__tick_child(context, node + 1);
    if (status == TW_STATUS_RUNNING) {
        tw__wake_at(context, *deadline);
    }
    return stop_clock_unless_running(context, node, status);
}

static uint32_t tick_delay(tw__tick_context* context, const tw__tree_node* node) {
    if (!tw__node_is_running(context, node)) {
        const bool has_started = start_clock(context, node, 1000);
        tw__wake_at(context, *deadline_of(context, node));
        return has_started ? TW_STATUS_RUNNING : TW_STATUS_FAILURE;
    }
    if (is_waiting(context, node)) {
        return TW_STATUS_RUNNING;
    }
    return stop_clock_unless_running(context, node, tw__tick_child(context, node + 1));
}

/* A child that fails or is skipped at once has done nothing, so it starts no cooldown. */
static uint32_t tick_cooldown(tw__tick_context* context, const tw__tree_node* node) {
    const bool was_running = tw__node_is_running(context, node);
    if (!was_running && is_waiting(context, node)) {
        return TW_STATUS_FAILURE;
    }
    const uint32_t status = tw__tick_child(context, node + 1);
    if (status == TW_STATUS_SUCCESS || (was_running && status != TW_STATUS_RUNNING)) {
        start_clock(context, node, 1);
        context->is_unsettled = true;
    }
    return status;
}

static void halt_cooldown(tw__tick_context* context, const tw__tree_node* node) {
    start_clock(context, node, 1);
}

enum { REEVALUATE_INTERRUPT = 1, HELD_ANSWER = sizeof(uint64_t) };

static uint32_t tick_reevaluate(tw__tick_context* context, const tw__tree_node* node) {
    uint8_t* held = tw__node_state(context, node) + HELD_ANSWER;
    const bool is_running = tw__node_is_running(context, node + 1);
    const bool is_due = context->is_forced || context->world->step >= *deadline_of(context, node);
    double interrupts = 0;
    if (!is_due && !is_running && *held >= TW_STATUS_SUCCESS && *held <= TW_STATUS_SKIPPED) {
        tw__wake_at(context, *deadline_of(context, node));
        return *held;
    }
    const bool is_good = tw__port_link_number(context, node, REEVALUATE_INTERRUPT, &interrupts);
    if (!is_good || !is_running || (is_due && interrupts != 0)) {
        tw__halt_node(context, node + 1);
        if (!is_good || !start_clock(context, node, 1)) {
            *held = TW_STATUS_IDLE;
            return TW_STATUS_FAILURE;
        }
    }
    *held = (uint8_t)tw__tick_child(context, node + 1);
    if (*held != TW_STATUS_RUNNING || interrupts != 0) {
        tw__wake_at(context, *deadline_of(context, node));
    }
    return *held;
}

const tw__node_logic tw__sleep_logic = {.tick = tick_sleep, .state_size = sizeof(uint64_t), .resets_on_halt = true};
const tw__node_logic tw__timeout_logic = {.tick = tick_timeout, .state_size = sizeof(uint64_t), .resets_on_halt = true};
const tw__node_logic tw__delay_logic = {.tick = tick_delay, .state_size = sizeof(uint64_t), .resets_on_halt = true};
const tw__node_logic tw__cooldown_logic = {
    .tick = tick_cooldown, .halt = halt_cooldown, .state_size = sizeof(uint64_t)};
const tw__node_logic tw__reevaluate_logic = {
    .tick = tick_reevaluate, .state_size = 2 * sizeof(uint64_t), .resets_on_halt = true};
