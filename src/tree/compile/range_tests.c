/* Most conditions compare one entry with numbers. Those become a test of a range, which needs no stack machine. */
#include "tree/compile/compiler.h"

#include "tree/script/script.h"

typedef struct range_test {
    double low;
    double high;
    uint32_t input;
    bool is_inverted;
} range_test;

/* The next double above or below a finite one. */
static double beside(double number, bool is_above) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    if (number == 0) {
        bits = is_above ? 1 : 1 | 1ULL << 63;
    } else {
        bits = (number > 0) == is_above ? bits + 1 : bits - 1;
    }
    memcpy(&number, &bits, sizeof bits);
    return number;
}

/* Narrows the range by "entry OP number", or by "number OP entry". */
static bool narrow(range_test* test, tw__comparison comparison, double number, bool is_number_first) {
    if (comparison == TW__EQUAL || comparison == TW__UNEQUAL) {
        test->low = number - TW__SCRIPT_TOLERANCE;
        test->high = number + TW__SCRIPT_TOLERANCE;
        test->is_inverted = comparison == TW__UNEQUAL;
        return !is_number_first;
    }
    const bool is_strict = comparison == TW__LESS || comparison == TW__GREATER;
    if ((comparison == TW__LESS || comparison == TW__AT_MOST) != is_number_first) {
        test->high = tw__min(test->high, is_strict ? beside(number, false) : number);
    } else {
        test->low = tw__max(test->low, is_strict ? beside(number, true) : number);
    }
    return true;
}

static bool matches(const tw__instruction* code, const tw__operation* pattern) {
    for (; code->code == *pattern; code++, pattern++) {
        if (*pattern == TW__END) {
            return true;
        }
    }
    return false;
}

#define MATCHES(code, ...) matches(code, (const tw__operation[]){__VA_ARGS__, TW__END})

static bool find_range(const tw__instruction* code, range_test* test) {
    test->input = code[code[0].code == TW__PUSH_NUMBER].operand;
    if (MATCHES(code, TW__PUSH_ENTRY) || MATCHES(code, TW__PUSH_ENTRY, TW__NOT)) {
        test->low = 0;
        test->high = 0;
        test->is_inverted = code[1].code == TW__END;
        return true;
    }
    if (MATCHES(code, TW__PUSH_ENTRY, TW__PUSH_NUMBER, TW__COMPARE)) {
        return narrow(test, code[2].operand, code[1].number, false);
    }
    if (MATCHES(code, TW__PUSH_NUMBER, TW__PUSH_ENTRY, TW__COMPARE)) {
        return narrow(test, code[2].operand, code[0].number, true);
    }
    if (MATCHES(code, TW__PUSH_NUMBER, TW__PUSH_ENTRY, TW__CHAIN_FIRST, TW__PUSH_NUMBER, TW__CHAIN_NEXT, TW__DROP)) {
        return code[4].operand >= TW__LESS && narrow(test, code[2].operand, code[0].number, true) &&
               narrow(test, code[4].operand, code[3].number, false);
    }
    if (MATCHES(code, TW__PUSH_ENTRY, TW__PUSH_NUMBER, TW__COMPARE, TW__PUSH_ENTRY, TW__PUSH_NUMBER, TW__COMPARE,
                TW__BOTH)) {
        return code[3].operand == test->input && code[2].operand >= TW__LESS && code[5].operand >= TW__LESS &&
               narrow(test, code[2].operand, code[1].number, false) &&
               narrow(test, code[5].operand, code[4].number, false);
    }
    return false;
}

void tw__try_range_test(const tw__compiler* compiler, uint32_t script, tw__draft_node* draft) {
    range_test test = {.low = -HUGE_VAL, .high = HUGE_VAL};
    if (!find_range(&compiler->instructions.items[script], &test) ||
        compiler->inputs.items[test.input].kind != TW__INPUT_OWN_ENTRY) {
        return;
    }
    draft->tested_input = test.input;
    draft->node.low = test.low;
    draft->node.high = test.high;
    draft->node.results[test.is_inverted] = TW_STATUS_FAILURE;
    draft->node.results[!test.is_inverted] = TW_STATUS_SUCCESS;
    draft->node.flags |= TW__IS_RANGE_TEST;
}
