/* The controls that run their children together, or choose among them. */
#include "tree/run/logic.h"

#include "tree/script/script.h"

/* A node that halts children it has just ticked would start them again in the next tick. */
static uint32_t finish(tw__tick_context* context, const tw__tree_node* node, uint32_t status) {
    context->is_unsettled |= tw__halt_children(context, node, NULL);
    memset(tw__node_state(context, node), 0, node->state_size);
    return status;
}

/* A negative threshold counts back from all the children. */
static bool read_threshold(tw__tick_context* context, const tw__tree_node* node, uint32_t link, int32_t* out_count,
                           bool* out_negative) {
    double given = 0;
    if (!tw__port_link_number(context, node, link, &given)) {
        return false;
    }
    if (given > node->child_count) {
        tw__node_fails(context, node, "its %s is %.0f, and it has only %u children",
                       context->program->texts + node->links[link].name, given, node->child_count);
        return false;
    }
    *out_negative = given < 0;
    *out_count = (int32_t)(given < 0 ? tw__max(node->child_count + given + 1, 0) : given);
    return true;
}

static const char* check_thresholds(const tw__tree_node* node, const tw__port_link* links, const char* texts) {
    (void)texts;
    for (uint32_t i = 0; i < node->link_count; i++) {
        if (links[i].form == TW__LITERAL && links[i].numbers[0] > node->child_count) {
            return "a count of successes or failures is greater than its number of children";
        }
    }
    return NULL;
}

typedef struct tally {
    int32_t successes;
    int32_t failures;
    int32_t skips;
    bool is_done_unsettled;
} tally;

/* The state has a byte for each child: its result in this run, or 0. */
static tally count_results(const tw__tick_context* context, const tw__tree_node* node) {
    tally results = {0};
    for (uint32_t i = 0; i < node->child_count; i++) {
        results.successes += tw__node_state(context, node)[i] == TW_STATUS_SUCCESS;
        results.failures += tw__node_state(context, node)[i] == TW_STATUS_FAILURE;
    }
    return results;
}

static void tick_unless_done(tw__tick_context* context, const tw__tree_node* child, uint8_t* result, tally* results) {
    if (*result == TW_STATUS_SUCCESS || *result == TW_STATUS_FAILURE) {
        return;
    }
    const bool was_unsettled = context->is_unsettled;
    const uint32_t status = tw__tick_child(context, child);
    results->successes += status == TW_STATUS_SUCCESS;
    results->failures += status == TW_STATUS_FAILURE;
    results->skips += status == TW_STATUS_SKIPPED;
    if (status == TW_STATUS_SUCCESS || status == TW_STATUS_FAILURE) {
        *result = (uint8_t)status;
        results->is_done_unsettled |= context->is_unsettled;
        context->is_unsettled = was_unsettled;
    }
}

/* Finished children are not ticked again until the next run, so they keep the agent awake only once this run ends. */
static uint32_t finish_parallel(tw__tick_context* context, const tw__tree_node* node, const tally* results,
                                uint32_t status) {
    context->is_unsettled |= results->is_done_unsettled;
    return finish(context, node, status);
}

static uint32_t tick_parallel(tw__tick_context* context, const tw__tree_node* node) {
    const int32_t count = node->child_count;
    int32_t successes = 0;
    int32_t failures = 0;
    bool skips_succeed = false;
    bool is_negative = false;
    if (!read_threshold(context, node, 0, &successes, &skips_succeed) ||
        !read_threshold(context, node, 1, &failures, &is_negative)) {
        return finish(context, node, TW_STATUS_FAILURE);
    }
    tally results = count_results(context, node);
    uint8_t* result = tw__node_state(context, node);
    for (const tw__tree_node* child = node + 1; child < tw__subtree_end(node); child = tw__next_sibling(child)) {
        tick_unless_done(context, child, result++, &results);
        if (results.successes + (skips_succeed ? results.skips : 0) >= successes) {
            return finish_parallel(context, node, &results, TW_STATUS_SUCCESS);
        }
        if (results.failures >= tw__maxi(failures, 1) || count - results.failures < successes) {
            return finish_parallel(context, node, &results, TW_STATUS_FAILURE);
        }
    }
    return results.skips == count ? TW_STATUS_SKIPPED : TW_STATUS_RUNNING;
}

static uint32_t tick_parallel_all(tw__tick_context* context, const tw__tree_node* node) {
    int32_t failures = 0;
    bool is_negative = false;
    if (!read_threshold(context, node, 0, &failures, &is_negative)) {
        return finish(context, node, TW_STATUS_FAILURE);
    }
    tally results = count_results(context, node);
    uint8_t* result = tw__node_state(context, node);
    for (const tw__tree_node* child = node + 1; child < tw__subtree_end(node); child = tw__next_sibling(child)) {
        tick_unless_done(context, child, result++, &results);
    }
    if (results.skips == node->child_count) {
        return TW_STATUS_SKIPPED;
    }
    if (results.successes + results.failures + results.skips < node->child_count) {
        return TW_STATUS_RUNNING;
    }
    const bool has_failed = results.failures >= tw__maxi(failures, 1);
    return finish_parallel(context, node, &results, has_failed ? TW_STATUS_FAILURE : TW_STATUS_SUCCESS);
}

/* The branch of a condition's answer, or null. */
static const tw__tree_node* branch_for(const tw__tree_node* node, uint32_t answer) {
    if (answer == TW_STATUS_SUCCESS) {
        return tw__child_at(node, 1);
    }
    return answer == TW_STATUS_FAILURE && node->child_count == 3 ? tw__child_at(node, 2) : NULL;
}

static uint32_t answer_without_branch(tw__tick_context* context, const tw__tree_node* node, uint32_t answer) {
    return answer == TW_STATUS_SKIPPED ? tw__node_fails(context, node, "its condition was skipped") : answer;
}

static uint32_t tick_if(tw__tick_context* context, const tw__tree_node* node) {
    for (const tw__tree_node* branch = tw__child_at(node, 1); branch < tw__subtree_end(node);
         branch = tw__next_sibling(branch)) {
        if (tw__node_is_running(context, branch)) {
            return tw__tick_child(context, branch);
        }
    }
    const uint32_t answer = tw__tick_child(context, node + 1);
    const tw__tree_node* branch = branch_for(node, answer);
    return branch ? tw__tick_child(context, branch) : answer_without_branch(context, node, answer);
}

static uint32_t tick_while(tw__tick_context* context, const tw__tree_node* node) {
    const uint32_t answer = tw__tick_child(context, node + 1);
    const tw__tree_node* branch = branch_for(node, answer);
    tw__halt_children(context, node, branch ? branch : node + 1);
    return branch ? tw__tick_child(context, branch) : answer_without_branch(context, node, answer);
}

static bool is_match(const tw__program* program, tw_value* variable, tw_value* wanted) {
    const uint32_t type = variable->type;
    if (type == wanted->type &&
        (type == TW_VALUE_ID ? variable->id == wanted->id
                             : type == TW_VALUE_TEXT && strcmp(variable->text, wanted->text) == 0)) {
        return true;
    }
    const bool are_numbers = tw__script_number(program, variable) && tw__script_number(program, wanted);
    variable->type = type;
    return are_numbers && fabs(variable->number - wanted->number) <= TW__SCRIPT_TOLERANCE;
}

static TW__NOINLINE uint32_t choose_case(tw__tick_context* context, const tw__tree_node* node) {
    const uint32_t last = node->child_count - 1U;
    tw_value variable;
    tw_value wanted;
    if (tw__port_link_read(context, node, &node->links[0], &variable) < 0) {
        return last;
    }
    for (uint32_t i = 0; i < last; i++) {
        if (tw__port_link_read(context, node, &node->links[1 + i], &wanted) == TW_OK &&
            is_match(context->program, &variable, &wanted)) {
            return i;
        }
    }
    return last;
}

static uint32_t tick_switch(tw__tick_context* context, const tw__tree_node* node) {
    const tw__tree_node* child = tw__child_at(node, choose_case(context, node));
    tw__halt_children(context, node, child);
    return tw__tick_child(context, child);
}

/* Takes the next weight of a list, or 1 if there is no list. Below 0 means that it is missing or bad. */
static double next_weight(const char* weights, uint32_t* offset) {
    tw_value item;
    if (!*weights) {
        return 1;
    }
    const bool is_good = tw__list_next(weights, offset, &item) && tw__tree_value_convert(&item, TW_VALUE_REAL);
    return is_good && item.number <= 1e9 ? item.number : -1;
}

static const char* check_weight_list(const tw__tree_node* node, const char* weights) {
    uint32_t offset = 0;
    bool is_good = true;
    for (uint32_t i = 0; i < node->child_count; i++) {
        is_good &= next_weight(weights, &offset) >= 0;
    }
    tw_value item;
    return is_good && !tw__list_next(weights, &offset, &item)
               ? NULL
               : "weights must have one number from 0 to 1e9 for each child, as in \"3;1;0.5\"";
}

static const char* check_weights(const tw__tree_node* node, const tw__port_link* links, const char* texts) {
    return links[0].form == TW__LITERAL ? check_weight_list(node, texts + links[0].target) : NULL;
}

/* Draws among the children that have not been tried, whose bytes of state are 0. TW__ABSENT if there is none. */
static TW__NOINLINE uint32_t draw_child(tw__tick_context* context, const tw__tree_node* node, bool* out_is_bad) {
    tw_value weights = {.type = TW_VALUE_TEXT};
    *out_is_bad = node->links[0].form != TW__UNSET && !tw__port_link_value(context, node, 0, &weights);
    if (!*out_is_bad && node->links[0].form == TW__ENTRY && check_weight_list(node, weights.text)) {
        *out_is_bad = true;
        tw__node_fails(context, node, "%s", check_weight_list(node, weights.text));
    }
    /* Weighted reservoir sampling. */
    uint32_t chosen = TW__ABSENT;
    uint32_t offset = 0;
    double total = 0;
    for (uint32_t i = 0; i < node->child_count && !*out_is_bad; i++) {
        const double weight = next_weight(weights.text, &offset);
        if (weight > 0 && !tw__node_state(context, node)[i]) {
            total += weight;
            chosen = tw__tick_random(context) * total < weight || chosen == TW__ABSENT ? i : chosen;
        }
    }
    return chosen;
}

static uint32_t running_child(const tw__tick_context* context, const tw__tree_node* node) {
    uint32_t number = 0;
    for (const tw__tree_node* child = node + 1; child < tw__subtree_end(node);
         child = tw__next_sibling(child), number++) {
        if (tw__node_is_running(context, child)) {
            return number;
        }
    }
    return TW__ABSENT;
}

/* The variant is the answer after which it tries another child, or TW_STATUS_SKIPPED to try only one. */
static uint32_t tick_random(tw__tick_context* context, const tw__tree_node* node) {
    uint8_t* results = tw__node_state(context, node);
    bool is_bad = false;
    uint32_t number = running_child(context, node);
    while (number != TW__ABSENT || (number = draw_child(context, node, &is_bad)) != TW__ABSENT) {
        const uint32_t status = tw__tick_child(context, tw__child_at(node, number));
        if (status == TW_STATUS_RUNNING) {
            return status;
        }
        if (status != node->variant && status != TW_STATUS_SKIPPED) {
            return finish(context, node, status);
        }
        results[number] = (uint8_t)status;
        number = TW__ABSENT;
    }
    const uint32_t status = memchr(results, node->variant, node->child_count) ? node->variant : TW_STATUS_SKIPPED;
    return finish(context, node, is_bad ? TW_STATUS_FAILURE : status);
}

/* A child that was edited loses its result, and so runs again. */
static void migrate_results(const uint8_t* old_block, const tw__tree_node* old, const uint32_t* successors,
                            uint8_t* state, const tw__tree_node* node) {
    for (const tw__tree_node* child = old + 1; child < tw__subtree_end(old); child = tw__next_sibling(child)) {
        const tw__tree_node* successor =
            successors[child->index] == TW__ABSENT ? NULL : node + (successors[child->index] - node->index);
        if (successor && successor->digest == child->digest) {
            state[successor->rank] = old_block[old->state + child->rank];
        }
    }
}

#define HAS_RESULTS .migrate = migrate_results, .state_per_child = 1, .has_child_list = true, .resets_on_halt = true

const tw__node_logic tw__parallel_logic = {HAS_RESULTS, .tick = tick_parallel, .check = check_thresholds};
const tw__node_logic tw__parallel_all_logic = {HAS_RESULTS, .tick = tick_parallel_all, .check = check_thresholds};
const tw__node_logic tw__if_logic = {.tick = tick_if};
const tw__node_logic tw__while_logic = {.tick = tick_while, .flags = TW__IS_MEMORYLESS};
const tw__node_logic tw__switch_logic = {.tick = tick_switch, .flags = TW__IS_MEMORYLESS};
const tw__node_logic tw__random_logic = {HAS_RESULTS, .tick = tick_random, .check = check_weights};
