/* Runs scripts. */
#include "tree/script/script.h"

#include "tree/blackboard/entries.h"
#include "tree/blackboard/errors.h"

typedef struct machine {
    tw__tick_context* context;
    const tw__tree_node* node;
    tw_value* stack;
    uint32_t count;
} machine;

static bool refuse(const machine* script, const char* cause) {
    tw__node_fails(script->context, script->node, "%s", cause);
    return false;
}

static tw_value* top(const machine* script, uint32_t below) {
    return &script->stack[script->count - 1 - below];
}

bool tw__script_number(const tw__program* program, tw_value* value) {
    if (value->type != TW_VALUE_TEXT || tw__tree_value_parse(value->text, TW_VALUE_REAL, value)) {
        return tw__is_number_type(value->type);
    }
    const uint64_t hash = tw__hash_text(value->text);
    for (uint32_t i = 0; i < program->constant_count; i++) {
        if (program->constants[i].hash == hash) {
            tw__tree_value_set_number(value, TW_VALUE_REAL, program->constants[i].value);
            return true;
        }
    }
    return false;
}

static bool truth_of(const machine* script, tw_value* value, bool* out_truth) {
    if (value->type == TW_VALUE_ID) {
        *out_truth = value->id != 0;
        return true;
    }
    if (!tw__script_number(script->context->program, value)) {
        return refuse(script, "a script needs true or false, and found a text, a vector or a queue");
    }
    *out_truth = value->number != 0;
    return true;
}

static bool compare_numbers(double left, double right, tw__comparison comparison) {
    switch (comparison) {
    case TW__LESS:
        return left < right;
    case TW__GREATER:
        return left > right;
    case TW__AT_MOST:
        return left <= right;
    case TW__AT_LEAST:
        return left >= right;
    default:
        return (left >= right - TW__SCRIPT_TOLERANCE && left <= right + TW__SCRIPT_TOLERANCE) ==
               (comparison == TW__EQUAL);
    }
}

/* It leaves `right` as it was, for the next link of a chain. */
static bool compare(const machine* script, tw_value* left, tw_value* right, tw__comparison comparison,
                    bool* out_answer) {
    const uint32_t right_type = right->type;
    if (left->type == TW_VALUE_TEXT && right_type == TW_VALUE_TEXT) {
        const int order = strcmp(left->text, right->text);
        *out_answer = compare_numbers(order, 0, comparison);
        return true;
    }
    if (left->type == right_type && comparison <= TW__UNEQUAL &&
        (right_type == TW_VALUE_ID || right_type == TW_VALUE_VECTOR)) {
        bool is_equal = right_type == TW_VALUE_VECTOR || left->id == right->id;
        for (int axis = 0; axis < 3 && right_type == TW_VALUE_VECTOR; axis++) {
            is_equal &= compare_numbers(left->vector[axis], right->vector[axis], TW__EQUAL);
        }
        *out_answer = is_equal == (comparison == TW__EQUAL);
        return true;
    }
    if (!tw__script_number(script->context->program, left) || !tw__script_number(script->context->program, right)) {
        return refuse(script, "a script compares values whose types cannot be compared");
    }
    right->type = right_type;
    *out_answer = compare_numbers(left->number, right->number, comparison);
    return true;
}

static void copy_value(tw_value* to, const tw_value* from) {
    if (tw__is_number_type(from->type)) {
        tw__tree_value_set_number(to, from->type, from->number);
    } else {
        *to = *from;
    }
}

static bool run_comparison(machine* script, const tw__instruction* instruction) {
    bool answer = false;
    if (!compare(script, top(script, 1), top(script, 0), instruction->operand, &answer)) {
        return false;
    }
    if (instruction->code == TW__CHAIN_NEXT) {
        copy_value(top(script, 1), top(script, 0));
        script->count--;
        answer &= top(script, 1)->number != 0;
    }
    tw__tree_value_set_number(top(script, 1), TW_VALUE_REAL, answer);
    script->count -= instruction->code == TW__COMPARE;
    return true;
}

static bool run_logic(const machine* script, tw__operation code, tw_value* left, tw_value* right) {
    bool first = false;
    bool second = false;
    if (!truth_of(script, left, &first) || !truth_of(script, right, &second)) {
        return false;
    }
    tw__tree_value_set_number(left, TW_VALUE_REAL, code == TW__BOTH ? first && second : first || second);
    return true;
}

static bool run_bits(const machine* script, tw__operation code, tw_value* left, const tw_value* right) {
    if (!tw__is_whole(left->number) || !tw__is_whole(right->number)) {
        return refuse(script, "a script uses a bit operator on a number that is not whole");
    }
    const uint64_t first = (uint64_t)(int64_t)left->number;
    const uint64_t second = (uint64_t)(int64_t)right->number;
    uint64_t bits = code == TW__BIT_AND ? first & second : first | second;
    bits = code == TW__BIT_XOR ? first ^ second : bits;
    tw__tree_value_set_number(left, TW_VALUE_REAL, (double)(int64_t)(code == TW__COMPLEMENT ? ~first : bits));
    return true;
}

static bool run_join(const machine* script, tw_value* left, tw_value* right) {
    if ((left->type != TW_VALUE_TEXT && right->type != TW_VALUE_TEXT) || !tw__tree_value_to_text(left) ||
        !tw__tree_value_to_text(right)) {
        return refuse(script, "in a script, .. joins a text with a text or a number");
    }
    const size_t length = strlen(left->text);
    const size_t added = strlen(right->text);
    if (length + added >= TW_TEXT_SIZE) {
        return refuse(script, "a script makes a text of more than 255 bytes");
    }
    memcpy(left->text + length, right->text, added + 1);
    return true;
}

static bool run_binary(const machine* script, tw__operation code, tw_value* left, tw_value* right) {
    if (code == TW__EITHER || code == TW__BOTH) {
        return run_logic(script, code, left, right);
    }
    if (code == TW__JOIN || (code == TW__PLUS && left->type == TW_VALUE_TEXT && right->type == TW_VALUE_TEXT)) {
        return run_join(script, left, right);
    }
    const tw__program* program = script->context->program;
    if (!tw__script_number(program, left) || !tw__script_number(program, right)) {
        return refuse(script, "a script does arithmetic on something that is not a number");
    }
    left->type = TW_VALUE_REAL;
    switch (code) {
    case TW__PLUS:
        left->number += right->number;
        break;
    case TW__MINUS:
        left->number -= right->number;
        break;
    case TW__TIMES:
        left->number *= right->number;
        break;
    case TW__DIVIDE:
        left->number /= right->number;
        break;
    default:
        return run_bits(script, code, left, right);
    }
    /* The bits of a NaN differ between CPUs. */
    return !isnan(left->number) || refuse(script, "a script's arithmetic has no result, as in 0/0");
}

static bool run_prefix(const machine* script, tw__operation code, tw_value* value) {
    bool truth = false;
    if (code == TW__NOT) {
        const bool is_good = truth_of(script, value, &truth);
        tw__tree_value_set_number(value, TW_VALUE_REAL, !truth);
        return is_good;
    }
    if (!tw__script_number(script->context->program, value)) {
        return refuse(script, "a script does arithmetic on something that is not a number");
    }
    if (code == TW__COMPLEMENT) {
        return run_bits(script, code, value, value);
    }
    tw__tree_value_set_number(value, TW_VALUE_REAL, -value->number);
    return true;
}

static bool push_entry(machine* script, const tw__tree_input* input) {
    if (tw__input_read(script->context, input, &script->stack[script->count++])) {
        return true;
    }
    /* Having no target is normal, so it fails without a warning. */
    const tw__trees* trees = script->context->trees;
    const bool lacks_target = !tw__is_attached(trees, trees->records.items[script->context->agent].target);
    if (!input->fact && !(input->kind == TW__INPUT_TARGET_ENTRY && lacks_target)) {
        tw__node_fails(script->context, script->node, "a script reads '%s', which has no value",
                       script->context->program->texts + input->name);
    }
    return false;
}

static bool store(const machine* script, const tw__tree_input* input, bool may_create) {
    tw__tick_context* context = script->context;
    tw__entry_ref entry = tw__entry_of(context, input);
    tw_value* value = top(script, 0);
    if (!may_create && tw__entry_type(&entry) == TW_VALUE_NONE) {
        tw__node_fails(context, script->node, "a script assigns to '%s', which has no value yet; := creates an entry",
                       context->program->texts + input->name);
        return false;
    }
    if (value->type == TW_VALUE_QUEUE) {
        return refuse(script, "a script cannot copy a queue; SetBlackboard can");
    }
    if (tw__is_number_type(tw__entry_type(&entry))) {
        tw__script_number(context->program, value);
    }
    return tw__check_write(context, script->node, &entry, tw__entry_write(context->world, context, &entry, value));
}

static bool run_instruction(machine* script, const tw__instruction* instruction) {
    const tw__program* program = script->context->program;
    switch (instruction->code) {
    case TW__PUSH_NUMBER:
        tw__tree_value_set_number(&script->stack[script->count++], instruction->operand, instruction->number);
        return true;
    case TW__PUSH_TEXT:
        return tw__tree_value_parse(program->texts + instruction->operand, TW_VALUE_TEXT,
                                    &script->stack[script->count++]);
    case TW__PUSH_ENTRY:
        return push_entry(script, &program->inputs[instruction->operand]);
    case TW__DROP:
        script->count--;
        return true;
    case TW__CREATE:
    case TW__ASSIGN:
        return store(script, &program->inputs[instruction->operand], instruction->code == TW__CREATE);
    case TW__NEGATE:
    case TW__COMPLEMENT:
    case TW__NOT:
        return run_prefix(script, instruction->code, top(script, 0));
    case TW__COMPARE:
    case TW__CHAIN_FIRST:
    case TW__CHAIN_NEXT:
        return run_comparison(script, instruction);
    default:
        script->count--;
        return run_binary(script, instruction->code, top(script, 0), &script->stack[script->count]);
    }
}

static bool run(machine* script, uint32_t next) {
    const tw__instruction* instructions = script->context->program->instructions;
    while (instructions[next].code != TW__END) {
        const tw__instruction* instruction = &instructions[next++];
        bool stays = false;
        if (instruction->code == TW__JUMP_UNLESS && !truth_of(script, &script->stack[--script->count], &stays)) {
            return false;
        }
        if (instruction->code == TW__JUMP || instruction->code == TW__JUMP_UNLESS) {
            next = stays ? next : instruction->operand;
        } else if (!run_instruction(script, instruction)) {
            return false;
        }
    }
    return true;
}

bool tw__script_run(tw__tick_context* context, const tw__tree_node* node, uint32_t script) {
    machine running = {.context = context, .node = node, .stack = context->trees->stack};
    return run(&running, script);
}

uint32_t tw__script_test(tw__tick_context* context, const tw__tree_node* node, uint32_t script) {
    machine running = {.context = context, .node = node, .stack = context->trees->stack};
    bool truth = false;
    if (!run(&running, script) || !truth_of(&running, top(&running, 0), &truth)) {
        return TW__MEMO_ERROR;
    }
    return truth ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE;
}
