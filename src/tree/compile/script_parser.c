/* Parses a script by precedence climbing, and writes its instructions as it goes. */
#include "tree/compile/compiler.h"

#include "base/math/random.h"
#include "tree/blackboard/text.h"
#include "tree/script/script.h"

enum { MAX_NESTING = 48 };

typedef enum precedence { EITHER = 1, BOTH, COMPARISON, BIT_OR, BIT_AND, SUM, PRODUCT, PREFIX } precedence;

typedef struct symbol {
    const char* text;
    precedence level;
    uint32_t code; /* an operation, or a comparison */
} symbol;

/* Longer ones first. */
static const symbol operators[] = {
    {"||", EITHER, TW__EITHER},
    {"&&", BOTH, TW__BOTH},
    {"==", COMPARISON, TW__EQUAL},
    {"!=", COMPARISON, TW__UNEQUAL},
    {"<=", COMPARISON, TW__AT_MOST},
    {">=", COMPARISON, TW__AT_LEAST},
    {"..", SUM, TW__JOIN},
    {"<", COMPARISON, TW__LESS},
    {">", COMPARISON, TW__GREATER},
    {"|", BIT_OR, TW__BIT_OR},
    {"^", BIT_OR, TW__BIT_XOR},
    {"&", BIT_AND, TW__BIT_AND},
    {"+", SUM, TW__PLUS},
    {"-", SUM, TW__MINUS},
    {"*", PRODUCT, TW__TIMES},
    {"/", PRODUCT, TW__DIVIDE},
};

static const symbol assignments[] = {
    {":=", 0, TW__CREATE}, {"+=", 0, TW__PLUS},   {"-=", 0, TW__MINUS},
    {"*=", 0, TW__TIMES},  {"/=", 0, TW__DIVIDE}, {"=", 0, TW__ASSIGN},
};

typedef struct parser {
    tw__compiler* compiler;
    const char* where;
    const char* text;
    const char* at;
    uint32_t nesting;
    int32_t stack; /* values on it when the script runs */
    char word[TW_TEXT_SIZE];
} parser;

static bool refuse(parser* script, const char* complaint) {
    const uint32_t place = (uint32_t)(script->at - script->text) + 1;
    if (!*script->at) {
        return tw__node_error(script->compiler, "%s ends too soon: %s", script->where, complaint);
    }
    return tw__node_error(script->compiler, "in %s, at character %u ('%.20s'): %s", script->where, place, script->at,
                          complaint);
}

static void advance(parser* script, size_t length) {
    script->at = tw__skip_spaces(script->at + length);
}

static bool take(parser* script, char letter) {
    const bool is_there = *script->at == letter;
    advance(script, is_there);
    return is_there;
}

static const symbol* find_symbol(const char* text, const symbol* symbols, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (text[0] == symbols[i].text[0] && tw__starts_with(text, symbols[i].text)) {
            return &symbols[i];
        }
    }
    return NULL;
}

static const symbol* next_operator(const parser* script) {
    return find_symbol(script->at, operators, TW__COUNT(operators));
}

/* `effect` is what it adds to the stack, and `meaning` stands for an operand that depends on the layout. */
static bool emit_as(parser* script, tw__instruction instruction, int32_t effect, uint64_t meaning) {
    tw__digest_number(script->compiler, tw__combine(instruction.code, meaning));
    tw__digest_real(script->compiler, instruction.number);
    script->stack += effect;
    if (script->stack > TW__SCRIPT_STACK) {
        return refuse(script, "the expression is nested too deeply");
    }
    return tw__compiler_spend(script->compiler, 4) && TW__ADD(script->compiler, instructions, instruction);
}

static bool emit(parser* script, tw__operation code, uint32_t operand, int32_t effect) {
    return emit_as(script, (tw__instruction){.code = code, .operand = operand}, effect, operand);
}

static bool emit_number(parser* script, uint32_t type, double number) {
    return emit_as(script, (tw__instruction){.code = TW__PUSH_NUMBER, .operand = type, .number = number}, 1, type);
}

static bool emit_entry(parser* script, tw__operation code, uint32_t input) {
    if (input == TW__ABSENT) {
        return false;
    }
    const tw__tree_input entry = script->compiler->inputs.items[input];
    tw__note_read(script->compiler, input);
    return emit_as(script, (tw__instruction){.code = code, .operand = input}, code == TW__PUSH_ENTRY,
                   tw__input_key(entry.kind, entry.hash));
}

static size_t name_length(const char* text) {
    const char* end = text + (*text == '@');
    if (!tw__starts_name(*end)) {
        return 0;
    }
    while (tw__starts_name(*end) || tw__is_digit(*end) || (*end == '.' && tw__starts_name(end[1]) && end[-1] != '.')) {
        end++;
    }
    return (size_t)(end - text);
}

/* An overlong name is truncated, but to more than a key's limit, so it is still rejected. */
static void take_name(parser* script, size_t length) {
    tw__copy_trimmed(script->word, sizeof script->word, script->at, length < TW_TEXT_SIZE ? length : TW_TEXT_SIZE - 1);
    advance(script, length);
}

static bool parse_name(parser* script) {
    const tw_tree_builder* builder = script->compiler->builder;
    const size_t length = name_length(script->at);
    if (script->at[length] == '(') {
        return refuse(script, "scripts have no functions");
    }
    take_name(script, length);
    if (tw__is_bool_word(script->word)) {
        return emit_number(script, TW_VALUE_REAL, tw__is_same_name(script->word, "true"));
    }
    const uint32_t constant = tw__builder_find(builder, TW__CONSTANT_NAMES, script->word);
    if (constant != TW__ABSENT) {
        return emit_number(script, TW_VALUE_REAL, builder->constants.items[constant].value);
    }
    return emit_entry(script, TW__PUSH_ENTRY, tw__resolve_key(script->compiler, script->word));
}

static bool parse_number(parser* script) {
    double number = 0;
    bool is_integer = false;
    const char* end = tw__scan_number(script->at, &number, &is_integer);
    if (!end || tw__starts_name(*end) || (end[0] == '.' && end[1] != '.')) {
        return refuse(script, "this is not a number such as 12, 0x1F, 1.5 or 2e3");
    }
    advance(script, (size_t)(end - script->at));
    return emit_number(script, is_integer ? TW_VALUE_INTEGER : TW_VALUE_REAL, number);
}

static bool parse_text(parser* script) {
    const char* end = strchr(script->at + 1, *script->at);
    if (!end || end - script->at > TW_TEXT_SIZE) {
        return refuse(script, "a text needs a closing quote, within 255 bytes");
    }
    const size_t length = (size_t)(end - script->at) - 1;
    memcpy(script->word, script->at + 1, length);
    script->word[length] = 0;
    advance(script, length + 2);
    const tw__instruction push = {.code = TW__PUSH_TEXT, .operand = tw__compiler_text(script->compiler, script->word)};
    return emit_as(script, push, 1, tw__hash_text(script->word));
}

static bool parse_expression(parser* script);
static bool parse_operand(parser* script);

static bool parse_prefixed(parser* script, tw__operation code) {
    tw__compiler* compiler = script->compiler;
    const uint32_t first = compiler->instructions.count;
    if (++script->nesting > MAX_NESTING) {
        return refuse(script, "the expression is nested too deeply");
    }
    if (!parse_operand(script)) {
        return false;
    }
    script->nesting--;
    tw__instruction* operand = &compiler->instructions.items[first];
    if (code == TW__NEGATE && compiler->instructions.count == first + 1 && operand->code == TW__PUSH_NUMBER) {
        *operand = (tw__instruction){.code = TW__PUSH_NUMBER, .operand = TW_VALUE_REAL, .number = -operand->number};
        tw__digest_number(compiler, code);
        return true;
    }
    return emit(script, code, 0, 0);
}

static bool parse_operand(parser* script) {
    if (take(script, '(')) {
        return parse_expression(script) && (take(script, ')') || refuse(script, "a ')' is missing"));
    }
    if (take(script, '-')) {
        return parse_prefixed(script, TW__NEGATE);
    }
    if (take(script, '~')) {
        return parse_prefixed(script, TW__COMPLEMENT);
    }
    if (take(script, '!')) {
        return parse_prefixed(script, TW__NOT);
    }
    if (*script->at == '\'' || *script->at == '"') {
        return parse_text(script);
    }
    if (tw__is_digit(*script->at)) {
        return parse_number(script);
    }
    if (name_length(script->at) > 0) {
        return parse_name(script);
    }
    return refuse(script, *script->at == '{' ? "a script names an entry without braces" : "a value is expected");
}

static bool parse_binary(parser* script, precedence lowest);

/* 1 < x < 5 tests both pairs. */
static bool parse_comparisons(parser* script, const symbol* comparison) {
    for (uint32_t link = 0;; link++) {
        advance(script, strlen(comparison->text));
        if (!parse_binary(script, BIT_OR)) {
            return false;
        }
        const symbol* next = next_operator(script);
        const bool goes_on = next && next->level == COMPARISON;
        if (link == 0 && !goes_on) {
            return emit(script, TW__COMPARE, comparison->code, -1);
        }
        if (!emit(script, link == 0 ? TW__CHAIN_FIRST : TW__CHAIN_NEXT, comparison->code, link == 0 ? 0 : -1)) {
            return false;
        }
        if (!goes_on) {
            return emit(script, TW__DROP, 0, -1);
        }
        comparison = next;
    }
}

static bool parse_binary(parser* script, precedence lowest) {
    bool is_good = parse_operand(script);
    for (const symbol* next = NULL; is_good && (next = next_operator(script)) != NULL && next->level >= lowest;) {
        if (next->level == COMPARISON) {
            is_good = parse_comparisons(script, next);
        } else {
            advance(script, strlen(next->text));
            is_good = parse_binary(script, next->level + 1) && emit(script, next->code, 0, -1);
        }
    }
    return is_good;
}

static bool parse_choice(parser* script) {
    tw__compiler* compiler = script->compiler;
    const uint32_t test = compiler->instructions.count;
    if (!emit(script, TW__JUMP_UNLESS, 0, -1) || !parse_expression(script)) {
        return false;
    }
    const uint32_t jump = compiler->instructions.count;
    if (!take(script, ':')) {
        return refuse(script, "the ':' of a '?' is missing");
    }
    if (!emit(script, TW__JUMP, 0, -1) || !parse_expression(script)) {
        return false;
    }
    compiler->instructions.items[test].operand = jump + 1;
    compiler->instructions.items[jump].operand = compiler->instructions.count;
    tw__digest_number(compiler, compiler->instructions.count - jump);
    return true;
}

static bool parse_assignment(parser* script, size_t length, const symbol* assignment) {
    tw__compiler* compiler = script->compiler;
    take_name(script, length);
    if (tw__is_bool_word(script->word) ||
        tw__builder_find(compiler->builder, TW__CONSTANT_NAMES, script->word) != TW__ABSENT) {
        return refuse(script, "a constant cannot be assigned to");
    }
    const uint32_t input = tw__resolve_key(compiler, script->word);
    const bool is_plain = assignment->code == TW__CREATE || assignment->code == TW__ASSIGN;
    advance(script, strlen(assignment->text));
    if (input == TW__ABSENT || !tw__require_writable(compiler, input)) {
        return false;
    }
    if (is_plain) {
        return parse_expression(script) && emit_entry(script, assignment->code, input);
    }
    return emit_entry(script, TW__PUSH_ENTRY, input) && parse_expression(script) &&
           emit(script, assignment->code, 0, -1) && emit_entry(script, TW__ASSIGN, input);
}

static bool parse_expression(parser* script) {
    if (++script->nesting > MAX_NESTING) {
        return refuse(script, "the expression is nested too deeply");
    }
    const size_t length = name_length(script->at);
    const char* after = tw__skip_spaces(script->at + length);
    const symbol* assignment =
        length > 0 && !tw__starts_with(after, "==") ? find_symbol(after, assignments, TW__COUNT(assignments)) : NULL;
    const bool is_good = assignment ? parse_assignment(script, length, assignment)
                                    : parse_binary(script, EITHER) && (!take(script, '?') || parse_choice(script));
    script->nesting--;
    return is_good;
}

/* Statements need nothing between them, but words such as "and" are probably a mistake. */
static bool check_next_statement(parser* script) {
    static const char* const words[] = {"and ", "or ", "not ", "AND ", "OR "};
    for (uint32_t i = 0; i < TW__COUNT(words); i++) {
        if (tw__starts_with(script->at, words[i])) {
            return refuse(script, "the logical operators are &&, || and !");
        }
    }
    return true;
}

static bool parse_statements(parser* script) {
    if (!*script->at) {
        return tw__node_error(script->compiler, "%s is empty", script->where);
    }
    while (check_next_statement(script) && parse_expression(script)) {
        while (take(script, ';')) {
        }
        if (!*script->at) {
            return emit(script, TW__END, 0, 0);
        }
        if (!emit(script, TW__DROP, 0, -1)) {
            return false;
        }
    }
    return false;
}

uint32_t tw__compile_script(tw__compiler* compiler, const char* where, const char* text) {
    parser script = {.compiler = compiler, .where = where, .text = text, .at = tw__skip_spaces(text)};
    const uint32_t first = compiler->instructions.count;
    return parse_statements(&script) ? first : TW__ABSENT;
}
