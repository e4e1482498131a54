/* The controls that run their children together, or choose among them. */
#include "tree/logic.h"

#include "tree/script.h"

/* A node that halts children it has just ticked would start them again in the next tick. */
static uint32_t finish(tw__mind* mind, const tw__node* node, uint32_t status) {
    mind->is_restless |= tw__halt_children(mind, node, NULL);
    memset(tw__state_of(mind, node), 0, node->state_size);
    return status;
}

/* A negative threshold counts back from all the children. */
static bool read_threshold(tw__mind* mind, const tw__node* node, uint32_t link, int32_t* out_count,
                           bool* out_negative) {
    double given = 0;
    if (!tw__link_number(mind, node, link, &given)) {
        return false;
    }
    if (given > node->child_count) {
        tw__node_fails(mind, node, "its %s is %.0f, and it has only %u children",
                       mind->program->texts + node->links[link].name, given, node->child_count);
        return false;
    }
    *out_negative = given < 0;
    *out_count = (int32_t)(given < 0 ? tw__max(node->child_count + given + 1, 0) : given);
    return true;
}

static const char* check_thresholds(const tw__node* node, const tw__link* links, const char* texts) {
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
    bool is_done_restless;
} tally;

/* The state has a byte for each child: its result in this run, or 0. */
static tally count_results(const tw__mind* mind, const tw__node* node) {
    tally results = {0};
    for (uint32_t i = 0; i < node->child_count; i++) {
        results.successes += tw__state_of(mind, node)[i] == TW_STATUS_SUCCESS;
        results.failures += tw__state_of(mind, node)[i] == TW_STATUS_FAILURE;
    }
    return results;
}

static void tick_unless_done(tw__mind* mind, const tw__node* child, uint8_t* result, tally* results) {
    if (*result == TW_STATUS_SUCCESS || *result == TW_STATUS_FAILURE) {
        return;
    }
    const bool was_restless = mind->is_restless;
    const uint32_t status = tw__tick_child(mind, child);
    results->successes += status == TW_STATUS_SUCCESS;
    results->failures += status == TW_STATUS_FAILURE;
    results->skips += status == TW_STATUS_SKIPPED;
    if (status == TW_STATUS_SUCCESS || status == TW_STATUS_FAILURE) {
        *result = (uint8_t)status;
        results->is_done_restless |= mind->is_restless;
        mind->is_restless = was_restless;
    }
}

/* Children that are done are not ticked again until the next run, so only then does their restlessness matter. */
static uint32_t finish_parallel(tw__mind* mind, const tw__node* node, const tally* results, uint32_t status) {
    mind->is_restless |= results->is_done_restless;
    return finish(mind, node, status);
}

static uint32_t tick_parallel(tw__mind* mind, const tw__node* node) {
    const int32_t count = node->child_count;
    int32_t successes = 0;
    int32_t failures = 0;
    bool skips_succeed = false;
    bool is_negative = false;
    if (!read_threshold(mind, node, 0, &successes, &skips_succeed) ||
        !read_threshold(mind, node, 1, &failures, &is_negative)) {
        return finish(mind, node, TW_STATUS_FAILURE);
    }
    tally results = count_results(mind, node);
    uint8_t* result = tw__state_of(mind, node);
    for (const tw__node* child = node + 1; child < tw__end_of(node); child = tw__sibling_of(child)) {
        tick_unless_done(mind, child, result++, &results);
        if (results.successes + (skips_succeed ? results.skips : 0) >= successes) {
            return finish_parallel(mind, node, &results, TW_STATUS_SUCCESS);
        }
        if (results.failures >= tw__maxi(failures, 1) || count - results.failures < successes) {
            return finish_parallel(mind, node, &results, TW_STATUS_FAILURE);
        }
    }
    return results.skips == count ? TW_STATUS_SKIPPED : TW_STATUS_RUNNING;
}

static uint32_t tick_parallel_all(tw__mind* mind, const tw__node* node) {
    int32_t failures = 0;
    bool is_negative = false;
    if (!read_threshold(mind, node, 0, &failures, &is_negative)) {
        return finish(mind, node, TW_STATUS_FAILURE);
    }
    tally results = count_results(mind, node);
    uint8_t* result = tw__state_of(mind, node);
    for (const tw__node* child = node + 1; child < tw__end_of(node); child = tw__sibling_of(child)) {
        tick_unless_done(mind, child, result++, &results);
    }
    if (results.skips == node->child_count) {
        return TW_STATUS_SKIPPED;
    }
    if (results.successes + results.failures + results.skips < node->child_count) {
        return TW_STATUS_RUNNING;
    }
    const bool has_failed = results.failures >= tw__maxi(failures, 1);
    return finish_parallel(mind, node, &results, has_failed ? TW_STATUS_FAILURE : TW_STATUS_SUCCESS);
}

/* The branch of a condition's answer, or null. */
static const tw__node* branch_for(const tw__node* node, uint32_t answer) {
    if (answer == TW_STATUS_SUCCESS) {
        return tw__child_at(node, 1);
    }
    return answer == TW_STATUS_FAILURE && node->child_count == 3 ? tw__child_at(node, 2) : NULL;
}

static uint32_t answer_without_branch(tw__mind* mind, const tw__node* node, uint32_t answer) {
    return answer == TW_STATUS_SKIPPED ? tw__node_fails(mind, node, "its condition was skipped") : answer;
}

static uint32_t tick_if(tw__mind* mind, const tw__node* node) {
    for (const tw__node* branch = tw__child_at(node, 1); branch < tw__end_of(node); branch = tw__sibling_of(branch)) {
        if (tw__is_running(mind, branch)) {
            return tw__tick_child(mind, branch);
        }
    }
    const uint32_t answer = tw__tick_child(mind, node + 1);
    const tw__node* branch = branch_for(node, answer);
    return branch ? tw__tick_child(mind, branch) : answer_without_branch(mind, node, answer);
}

static uint32_t tick_while(tw__mind* mind, const tw__node* node) {
    const uint32_t answer = tw__tick_child(mind, node + 1);
    const tw__node* branch = branch_for(node, answer);
    tw__halt_children(mind, node, branch ? branch : node + 1);
    return branch ? tw__tick_child(mind, branch) : answer_without_branch(mind, node, answer);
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

static TW__NOINLINE uint32_t choose_case(tw__mind* mind, const tw__node* node) {
    const uint32_t last = node->child_count - 1U;
    tw_value variable;
    tw_value wanted;
    if (tw__link_read(mind, node, &node->links[0], &variable) < 0) {
        return last;
    }
    for (uint32_t i = 0; i < last; i++) {
        if (tw__link_read(mind, node, &node->links[1 + i], &wanted) == TW_OK &&
            is_match(mind->program, &variable, &wanted)) {
            return i;
        }
    }
    return last;
}

static uint32_t tick_switch(tw__mind* mind, const tw__node* node) {
    const tw__node* child = tw__child_at(node, choose_case(mind, node));
    tw__halt_children(mind, node, child);
    return tw__tick_child(mind, child);
}

/* Takes the next weight of a list, or 1 if there is no list. Below 0 means that it is missing or bad. */
static double next_weight(const char* weights, uint32_t* offset) {
    tw_value item;
    if (!*weights) {
        return 1;
    }
    const bool is_good = tw__list_next(weights, offset, &item) && tw__value_convert(&item, TW_VALUE_REAL);
    return is_good && item.number <= 1e9 ? item.number : -1;
}

static const char* check_weight_list(const tw__node* node, const char* weights) {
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

static const char* check_weights(const tw__node* node, const tw__link* links, const char* texts) {
    return links[0].form == TW__LITERAL ? check_weight_list(node, texts + links[0].target) : NULL;
}

/* Draws among the children that have not been tried, whose bytes of state are 0. TW__ABSENT if there is none. */
static TW__NOINLINE uint32_t draw_child(tw__mind* mind, const tw__node* node, bool* out_is_bad) {
    tw_value weights = {.type = TW_VALUE_TEXT};
    *out_is_bad = node->links[0].form != TW__UNSET && !tw__link_value(mind, node, 0, &weights);
    if (!*out_is_bad && node->links[0].form == TW__ENTRY && check_weight_list(node, weights.text)) {
        *out_is_bad = true;
        tw__node_fails(mind, node, "%s", check_weight_list(node, weights.text));
    }
    /* Each child replaces the choice so far with its share of the weight so far. */
    uint32_t chosen = TW__ABSENT;
    uint32_t offset = 0;
    double total = 0;
    for (uint32_t i = 0; i < node->child_count && !*out_is_bad; i++) {
        const double weight = next_weight(weights.text, &offset);
        if (weight > 0 && !tw__state_of(mind, node)[i]) {
            total += weight;
            chosen = tw__draw(mind) * total < weight || chosen == TW__ABSENT ? i : chosen;
        }
    }
    return chosen;
}

static uint32_t running_child(const tw__mind* mind, const tw__node* node) {
    uint32_t number = 0;
    for (const tw__node* child = node + 1; child < tw__end_of(node); child = tw__sibling_of(child), number++) {
        if (tw__is_running(mind, child)) {
            return number;
        }
    }
    return TW__ABSENT;
}

/* The variant is the answer after which it tries another child, or TW_STATUS_SKIPPED to try only one. */
static uint32_t tick_random(tw__mind* mind, const tw__node* node) {
    uint8_t* results = tw__state_of(mind, node);
    bool is_bad = false;
    uint32_t number = running_child(mind, node);
    while (number != TW__ABSENT || (number = draw_child(mind, node, &is_bad)) != TW__ABSENT) {
        const uint32_t status = tw__tick_child(mind, tw__child_at(node, number));
        if (status == TW_STATUS_RUNNING) {
            return status;
        }
        if (status != node->variant && status != TW_STATUS_SKIPPED) {
            return finish(mind, node, status);
        }
        results[number] = (uint8_t)status;
        number = TW__ABSENT;
    }
    const uint32_t status = memchr(results, node->variant, node->child_count) ? node->variant : TW_STATUS_SKIPPED;
    return finish(mind, node, is_bad ? TW_STATUS_FAILURE : status);
}

const tw__logic tw__parallel_logic = {
    .tick = tick_parallel, .check = check_thresholds, .state_per_child = 1, .resets_on_halt = true};
const tw__logic tw__parallel_all_logic = {
    .tick = tick_parallel_all, .check = check_thresholds, .state_per_child = 1, .resets_on_halt = true};
const tw__logic tw__if_logic = {.tick = tick_if};
const tw__logic tw__while_logic = {.tick = tick_while, .flags = TW__IS_MEMORYLESS};
const tw__logic tw__switch_logic = {.tick = tick_switch, .flags = TW__IS_MEMORYLESS};
const tw__logic tw__random_logic = {
    .tick = tick_random, .check = check_weights, .state_per_child = 1, .resets_on_halt = true};
