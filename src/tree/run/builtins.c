/* The runtime's own node types. Their logic finds ports by their place in these lists. */
#include "tree/run/builtins.h"

#include "tree/blackboard/text.h"
#include "tree/run/logic.h"

#define PORTS(list) .ports = (list), .port_count = TW__COUNT(list)
#define MILLISECONDS(port, text) \
    { port, TW_VALUE_REAL, NULL, text, 0, 1e12, .is_required = true }
#define SECONDS(text) \
    { "seconds", TW_VALUE_REAL, NULL, text, 0, 1e9, .is_required = true }

static const tw__port parallel_ports[] = {
    {"success_count", TW_VALUE_INTEGER, "-1", .meaning = "Successes that make it succeed; -1 is all."},
    {"failure_count", TW_VALUE_INTEGER, "1", .meaning = "Failures that make it fail; -1 is all."},
};
static const tw__port parallel_all_ports[] = {
    {"max_failures", TW_VALUE_INTEGER, "1", .meaning = "Failures that make it fail; -1 is all."},
};
static const tw__port switch_ports[] = {
    {"variable", .meaning = "The value to compare with each case."},
    {"case_1", .meaning = "Picks the first child."},
    {"case_2", .meaning = "Picks the second child."},
    {"case_3", .meaning = "Picks the third child."},
    {"case_4", .meaning = "Picks the fourth child."},
    {"case_5", .meaning = "Picks the fifth child."},
    {"case_6", .meaning = "Picks the sixth child."},
};
static const tw__port try_catch_ports[] = {
    {"catch_on_halt", TW_VALUE_BOOL, "false", .meaning = "Whether a halt ticks the last child once."},
};
static const tw__port random_ports[] = {
    {"weights", TW_VALUE_TEXT, .meaning = "Each child's share of the draw, as in 3;1;1. Equal if left out."},
};
static const tw__port repeat_ports[] = {
    {"num_cycles", TW_VALUE_INTEGER, NULL, "Successes to reach; -1 is endless.", -4e9, 4e9, .is_required = true},
};
static const tw__port retry_ports[] = {
    {"num_attempts", TW_VALUE_INTEGER, NULL, "Tries in all; -1 is endless.", -4e9, 4e9, .is_required = true},
};
static const tw__port run_once_ports[] = {
    {"then_skip", TW_VALUE_BOOL, "true", .meaning = "Whether it is skipped afterward, or repeats the result."},
};
static const tw__port timeout_ports[] = {MILLISECONDS("msec", "Milliseconds allowed; 0 is no limit.")};
static const tw__port delay_ports[] = {MILLISECONDS("delay_msec", "Milliseconds to wait first.")};
static const tw__port sleep_ports[] = {MILLISECONDS("msec", "Milliseconds to wait.")};
static const tw__port cooldown_ports[] = {SECONDS("How long it fails after its child has run.")};
static const tw__port reevaluate_ports[] = {
    SECONDS("The time from one evaluation to the next."),
    {"interrupt", TW_VALUE_BOOL, "false", .meaning = "Whether a child that is still running is then started again."},
};
static const tw__port precondition_ports[] = {
    {"if", TW__PORT_SCRIPT, .meaning = "The script to test.", .is_required = true},
    {"else", TW__PORT_STATUS, "FAILURE", .meaning = "The answer when it is false."},
};
static const tw__port loop_ports[] = {
    {"queue", TW_VALUE_QUEUE, .meaning = "An entry to take items from, or a list such as 1;2;3.",
     .direction = TW_PORT_INOUT, .is_required = true},
    {"value", .meaning = "Gets each item.", .direction = TW_PORT_OUTPUT},
    {"if_empty", TW__PORT_STATUS, "SUCCESS", .meaning = "The answer when nothing is left."},
};
static const tw__port update_ports[] = {
    {"entry", TW__PORT_WATCHED_KEY, .meaning = "The entry to watch.", .is_required = true},
};
static const tw__port script_ports[] = {{"code", TW__PORT_SCRIPT, .meaning = "The script.", .is_required = true}};
static const tw__port set_ports[] = {
    {"output_key", TW__PORT_KEY, .meaning = "The key to write.", .direction = TW_PORT_OUTPUT, .is_required = true},
    {"value", .meaning = "A literal, or an entry to copy.", .is_required = true},
};
static const tw__port unset_ports[] = {
    {"key", TW__PORT_LOCAL_KEY, .meaning = "The key to remove.", .direction = TW_PORT_OUTPUT, .is_required = true},
};

enum { R = TW_STATUS_RUNNING, S = TW_STATUS_SUCCESS, F = TW_STATUS_FAILURE, K = TW_STATUS_SKIPPED };

#define CONTROL(name, logic, text) name, TW_NODE_CONTROL, &tw__##logic##_logic, .meaning = (text)
#define DECORATOR(name, logic, text) name, TW_NODE_DECORATOR, &tw__##logic##_logic, .meaning = (text)
#define ACTION(name, logic, text) name, TW_NODE_ACTION, &tw__##logic##_logic, .meaning = (text)
#define CONDITION(name, logic, text) name, TW_NODE_CONDITION, &tw__##logic##_logic, .meaning = (text)

#define SWITCH(cases)                                                                                     \
    CONTROL("Switch" #cases, switch, "Runs the child of the first matching case, or else the last one."), \
        .ports = switch_ports, .port_count = (cases) + 1, .least_children = (cases) + 1, .most_children = (cases) + 1
#define LOOP(name, type) \
    DECORATOR(name, loop, "Runs its child for each item of a queue."), PORTS(loop_ports), .variant = TW_VALUE_##type
#define RANDOM(name, goes_on, text)                                                                                    \
    CONTROL(name, random, text), PORTS(random_ports), .variant = (goes_on), .least_children = 1, .most_children = 255, \
                                                      .is_extra = true

static const tw__builtin builtins[] = {
    {CONTROL("Sequence", sequence, "Runs its children in order until one fails.")},
    {CONTROL("Fallback", fallback, "Runs its children in order until one succeeds.")},
    {CONTROL("ReactiveSequence", reactive_sequence, "A Sequence that starts at its first child on every tick.")},
    {CONTROL("ReactiveFallback", reactive_fallback, "A Fallback that starts at its first child on every tick.")},
    {CONTROL("AsyncSequence", sequence, "A Sequence that yields between children."), .variant = TW__YIELDS},
    {CONTROL("AsyncFallback", fallback, "A Fallback that yields between children."), .variant = TW__YIELDS},
    {CONTROL("SequenceWithMemory", memory_sequence, "A Sequence that resumes at the child that failed."),
     .variant = TW__YIELDS},
    {CONTROL("Parallel", parallel, "Runs its children together until enough have ended."), PORTS(parallel_ports)},
    {CONTROL("ParallelAll", parallel_all, "Runs all its children to their ends."), PORTS(parallel_all_ports)},
    {CONTROL("IfThenElse", if, "Its first child picks the second or the third, once."), .least_children = 2,
     .most_children = 3},
    {CONTROL("WhileDoElse", while, "Its first child picks the second or the third, on every tick."),
     .least_children = 2, .most_children = 3},
    {SWITCH(2)},
    {SWITCH(3)},
    {SWITCH(4)},
    {SWITCH(5)},
    {SWITCH(6)},
    {CONTROL("TryCatch", try_catch, "A Sequence that runs its last child only after a failure."),
     PORTS(try_catch_ports), .least_children = 2},
    {RANDOM("RandomChoice", K, "Runs one child, drawn at random.")},
    {RANDOM("RandomSequence", S, "A Sequence in a random order.")},
    {RANDOM("RandomFallback", F, "A Fallback in a random order.")},

    {DECORATOR("Inverter", mapping, "Exchanges success and failure."), .variant = TW__MAPPING(F, S, K)},
    {DECORATOR("ForceSuccess", mapping, "Succeeds when its child ends."), .variant = TW__MAPPING(S, S, K)},
    {DECORATOR("ForceFailure", mapping, "Fails when its child ends."), .variant = TW__MAPPING(F, F, K)},
    {DECORATOR("KeepRunningUntilFailure", mapping, "Runs its child again and again until it fails."),
     .variant = TW__MAPPING(R, F, R)},
    {DECORATOR("Repeat", repeat, "Runs its child again while it succeeds."), PORTS(repeat_ports), .variant = S},
    {DECORATOR("RetryUntilSuccessful", repeat, "Runs its child again while it fails."), PORTS(retry_ports),
     .variant = F},
    {DECORATOR("RunOnce", run_once, "Runs its child to its end only once."), PORTS(run_once_ports)},
    {DECORATOR("Timeout", timeout, "Halts a child that runs too long, and fails."), PORTS(timeout_ports)},
    {DECORATOR("Delay", delay, "Waits, and then runs its child."), PORTS(delay_ports)},
    {DECORATOR("Precondition", precondition, "Starts its child only if a script is true."), PORTS(precondition_ports)},
    {LOOP("LoopInt", INTEGER)},
    {LOOP("LoopBool", BOOL)},
    {LOOP("LoopDouble", REAL)},
    {LOOP("LoopString", TEXT)},
    {LOOP("LoopVector", VECTOR), .is_extra = true},
    {LOOP("LoopId", ID), .is_extra = true},
    {DECORATOR("SkipUnlessUpdated", update_gate, "Is skipped unless an entry has been written."), PORTS(update_ports),
     .variant = K},
    {DECORATOR("WaitValueUpdate", update_gate, "Waits until an entry is written."), PORTS(update_ports), .variant = R},
    {DECORATOR("Cooldown", cooldown, "Fails for a while after its child has run."), PORTS(cooldown_ports),
     .is_extra = true},
    {DECORATOR("Reevaluate", reevaluate, "Evaluates its child every so often, and holds its answer in between."),
     PORTS(reevaluate_ports), .is_extra = true},
    {"SubTree", TW_NODE_SUBTREE, &tw__mapping_logic, "Runs another tree.", .variant = TW__MAPPING(S, F, K)},

    {ACTION("AlwaysSuccess", constant, "Succeeds."), .variant = S},
    {ACTION("AlwaysFailure", constant, "Fails."), .variant = F},
    {ACTION("Script", script, "Runs a script."), PORTS(script_ports)},
    {CONDITION("ScriptCondition", script_condition, "Whether a script is true."), PORTS(script_ports)},
    {ACTION("SetBlackboard", set, "Writes an entry."), PORTS(set_ports)},
    {ACTION("UnsetBlackboard", unset, "Removes an entry."), PORTS(unset_ports)},
    {ACTION("Sleep", sleep, "Waits."), PORTS(sleep_ports)},
    {CONDITION("WasEntryUpdated", was_updated, "Whether an entry has been written since it last looked."),
     PORTS(update_ports)},
};

const tw__builtin* tw__builtin_at(uint32_t index) {
    return index < TW__COUNT(builtins) ? &builtins[index] : NULL;
}

uint32_t tw__builtin_count(void) {
    return TW__COUNT(builtins);
}

const char* tw__version_3_advice(const char* name) {
    static const char* const advice[][2] = {
        {"SequenceStar", "write SequenceWithMemory, which yields between children and keeps its place after a halt"},
        {"SubTreePlus", "write SubTree, and _autoremap for __autoremap"},
        {"RetryUntilSuccesful", "write RetryUntilSuccessful"},
        {"BlackboardCheckInt", "write <Precondition if=\"a == b\" else=\"FAILURE\">"},
        {"BlackboardCheckDouble", "write <Precondition if=\"a == b\" else=\"FAILURE\">"},
        {"BlackboardCheckString", "write <Precondition if=\"a == 'text'\" else=\"FAILURE\">"},
        {"BlackboardCheckBool", "write <Precondition if=\"a == true\" else=\"FAILURE\">"},
        {"ManualSelector", "write a Switch on an entry that the game sets"},
        {"success_threshold", "write success_count"},
        {"failure_threshold", "write failure_count"},
        {"__autoremap", "write _autoremap"},
        {"__shared_blackboard", "write _autoremap, which shares all keys but those that start with _"},
    };
    for (uint32_t i = 0; i < TW__COUNT(advice); i++) {
        if (tw__is_same_name(advice[i][0], name)) {
            return advice[i][1];
        }
    }
    return NULL;
}
