#include "random_trees.h"

#define PICK(seed, ...) \
    ((const char*[]){__VA_ARGS__})[random_below(seed, sizeof((const char*[]){__VA_ARGS__}) / sizeof(const char*))]

uint32_t random_below(uint64_t* seed, uint32_t count) {
    return (uint32_t)(random_bits(seed) >> 33) % count;
}

static const char* pick_test(uint64_t* seed) {
    return PICK(seed, "x < 2", "y >= 1", "x == 1", "!y", "0 < x < 3", "x > y", "world.w != 1", "target.x < 2",
                "x + world.w > 2", "y != 2", "x >= 1 && x <= 2", "target.distance < 2", "missing", "x > 1 ? y := 2 : 0",
                "self.heading > 10", "target.visible");
}

static const char* pick_script(uint64_t* seed) {
    return PICK(seed, "x := 1", "y = y > 1 ? 0 : y + 1", "x = y", "world.w := x", "x = x", "y := 0", "x > 0");
}

static void add_guards(tw_tree_builder* builder, uint64_t* seed) {
    if (random_below(seed, 6) == 0) {
        const char* name = PICK(seed, "_failureIf", "_successIf", "_skipIf", "_while", "_while");
        assert_ok(tw_tree_builder_set_attribute(builder, name, pick_test(seed)));
    }
    if (random_below(seed, 16) == 0) {
        const char* name = PICK(seed, "_onSuccess", "_onFailure", "_post", "_onHalted");
        assert_ok(tw_tree_builder_set_attribute(builder, name, pick_script(seed)));
    }
}

/* The leaves of the layers above, which must report every change to what they read. */
static void open_built_in_leaf(tw_tree_builder* builder, uint64_t* seed) {
    const uint32_t choice = random_below(seed, 8);
    if (choice == 0) {
        OPEN(builder, "MoveTo", "goal", PICK(seed, "0.5;0;0", "0;0;1"), "speed", "{y}");
    } else if (choice == 1) {
        OPEN(builder, "Face", "heading", PICK(seed, "0", "40"));
    } else if (choice == 2) {
        OPEN(builder, "TargetInRange", "max", "{x}");
    } else if (choice == 3) {
        OPEN(builder, "Wait", "seconds", PICK(seed, "0.2", "{y}"));
    } else {
        OPEN(builder, PICK(seed, "HasTarget", "CanSeeTarget", "RemembersTarget", "TargetInView", "TargetFacingAway",
                           "MoveToTarget", "MoveToLastSeen", "FaceTarget"));
    }
}

static void open_leaf(tw_tree_builder* builder, uint64_t* seed, bool may_call) {
    const uint32_t choice = random_below(seed, 29);
    if (choice < 7) {
        OPEN(builder, "ScriptCondition", "code", pick_test(seed));
    } else if (choice < 11) {
        OPEN(builder, "Work", "ticks", PICK(seed, "1", "3", "9", "40", "{x}"));
    } else if (choice < 14) {
        OPEN(builder, "Host");
    } else if (choice < 16) {
        OPEN(builder, "Sleep", "msec", PICK(seed, "0", "50", "400"));
    } else if (choice < 19) {
        OPEN(builder, PICK(seed, "Declared", "Declared", "Undeclared", "y", "AlwaysSuccess", "AlwaysFailure"));
    } else if (choice == 19) {
        OPEN(builder, "WasEntryUpdated", "entry", PICK(seed, "x", "world.w", "target.x"));
    } else if (choice == 20) {
        OPEN(builder, "Script", "code", pick_script(seed));
    } else if (choice == 21) {
        OPEN(builder, "SetBlackboard", "output_key", "y", "value", PICK(seed, "1", "{x}"));
    } else if (may_call && choice == 22) {
        OPEN(builder, "SubTree", "ID", "Part", "x", PICK(seed, "{y}", "1"), "_autoremap", "true");
    } else if (choice == 23) {
        OPEN(builder, "UnsetBlackboard", "key", PICK(seed, "y", "world.w"));
    } else if (choice == 24) {
        OPEN(builder, "Await", "y", "{x}");
    } else {
        open_built_in_leaf(builder, seed);
    }
}

static void open_decorator(tw_tree_builder* builder, uint64_t* seed) {
    static const char* const ported[][3] = {
        {"Repeat", "num_cycles", "2"},     {"Repeat", "num_cycles", "{x}"},
        {"Repeat", "num_cycles", "-1"},    {"RetryUntilSuccessful", "num_attempts", "3"},
        {"RunOnce", "then_skip", "true"},  {"RunOnce", "then_skip", "false"},
        {"Timeout", "msec", "100"},        {"Delay", "delay_msec", "50"},
        {"Delay", "delay_msec", "0"},      {"Cooldown", "seconds", "0.1"},
        {"Cooldown", "seconds", "0"},      {"SkipUnlessUpdated", "entry", "y"},
        {"WaitValueUpdate", "entry", "x"}, {"WaitValueUpdate", "entry", "world.w"},
        {"Timeout", "msec", "{y}"},        {"Cooldown", "seconds", "{y}"},
        {"RunOnce", "then_skip", "{y}"},   {"WaitValueUpdate", "entry", "target.y"},
    };
    const uint32_t choice = random_below(seed, 30);
    if (choice < 18) {
        OPEN(builder, ported[choice][0], ported[choice][1], ported[choice][2]);
    } else if (choice < 21) {
        OPEN(builder, "Reevaluate", "seconds", "0.1", "interrupt", PICK(seed, "true", "false", "{x}"));
    } else if (choice < 23) {
        const char* test = pick_test(seed);
        OPEN(builder, "Precondition", "if", test, "else", PICK(seed, "FAILURE", "SUCCESS", "RUNNING", "SKIPPED"));
    } else if (choice == 23) {
        const char* queue = PICK(seed, "1;2", "{list}");
        OPEN(builder, "LoopInt", "queue", queue, "value", "{y}", "if_empty", PICK(seed, "SUCCESS", "RUNNING"));
    } else {
        OPEN(builder, PICK(seed, "Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure", "Gate"));
    }
}

static uint32_t open_control(tw_tree_builder* builder, uint64_t* seed) {
    const uint32_t choice = random_below(seed, 16);
    if (choice < 10) {
        OPEN(builder, PICK(seed, "Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "ReactiveSequence",
                           "ReactiveFallback", "SequenceWithMemory", "AsyncFallback", "ParallelAll"));
    } else if (choice == 10) {
        const char* successes = PICK(seed, "-1", "1", "2", "{x}");
        OPEN(builder, "Parallel", "success_count", successes, "failure_count", PICK(seed, "1", "2"));
    } else if (choice == 11) {
        OPEN(builder, "TryCatch", "catch_on_halt", PICK(seed, "true", "false"));
    } else if (choice == 12) {
        OPEN(builder, "Switch2", "variable", "{x}", "case_1", "0", "case_2", "{y}");
        return 3;
    } else {
        OPEN(builder, PICK(seed, "IfThenElse", "WhileDoElse", "IfThenElse", "WhileDoElse", "RandomChoice",
                           "RandomFallback", "RandomSequence"));
    }
    return 2 + random_below(seed, 2);
}

static void add_node(tw_tree_builder* builder, uint64_t* seed, uint32_t levels, bool may_call) {
    const uint32_t choice = levels == 0 ? 0 : random_below(seed, 2 + 2 * levels);
    uint32_t child_count = 0;
    if (choice < 2) {
        open_leaf(builder, seed, may_call);
    } else if (choice % 3 == 0) {
        open_decorator(builder, seed);
        child_count = 1;
    } else {
        child_count = open_control(builder, seed);
    }
    add_guards(builder, seed);
    for (uint32_t i = 0; i < child_count; i++) {
        add_node(builder, seed, levels - 1, may_call);
    }
    close_node(builder);
}

tw_tree_builder* make_random_tree(tw_world* world, uint64_t seed) {
    tw_tree_builder* builder = make_builder(world);
    declare(builder, "Host", TW_NODE_ACTION, 0, NULL);
    declare(builder, "Work", TW_NODE_ACTION, sizeof(uint64_t), NULL);
    declare_port(builder, "Work", "ticks", TW_VALUE_INTEGER, TW_PORT_INPUT);
    declare(builder, "Await", TW_NODE_ACTION, 0, NULL);
    declare_port(builder, "Await", "y", TW_VALUE_NONE, TW_PORT_OUTPUT);
    declare(builder, "Gate", TW_NODE_DECORATOR, 0, "y");
    declare(builder, "Declared", TW_NODE_CONDITION, 0, "x, target.x, world.w");
    declare(builder, "Undeclared", TW_NODE_CONDITION, 0, NULL);
    declare(builder, "y", TW_NODE_CONDITION, 0, NULL);
    add_node(builder, &seed, 2 + random_below(&seed, 3), true);
    assert_ok(tw_tree_builder_begin_tree(builder, "Part"));
    add_node(builder, &seed, 2, false);
    return builder;
}

static uint32_t note(const tw_node_call* call, uint32_t status) {
    uint64_t* history = call->user;
    *history = (*history ^ call->agent ^ call->step << 8 ^ call->node << 20 ^ status << 28) * 0x100000001B3ULL;
    return status;
}

static void halt(const tw_node_call* call) {
    note(call, TW_STATUS_HALTED);
}

static double read_or_zero(const tw_node_call* call, const char* name) {
    double number = 0;
    tw_node_get_number(call, name, &number);
    return number;
}

static uint32_t tick_work(const tw_node_call* call) {
    uint64_t* end = call->state;
    if (call->is_starting) {
        *end = call->step + (uint64_t)fabs(read_or_zero(call, "ticks"));
        note(call, TW_STATUS_RUNNING);
    }
    if (call->step >= *end) {
        return note(call, (call->step + call->node) % 3 == 0 ? TW_STATUS_FAILURE : TW_STATUS_SUCCESS);
    }
    tw_node_wait(call, *end);
    return TW_STATUS_RUNNING;
}

static uint32_t tick_await(const tw_node_call* call) {
    tw_node_wait(call, 0);
    return read_or_zero(call, "y") == 2 ? note(call, TW_STATUS_SUCCESS) : TW_STATUS_RUNNING;
}

static uint32_t tick_gate(const tw_node_call* call) {
    uint32_t status = TW_STATUS_RUNNING;
    if (read_or_zero(call, "y") == 0) {
        assert_ok(tw_node_halt_child(call, 0));
    } else {
        assert_ok(tw_node_tick_child(call, 0, &status));
    }
    tw_node_wait(call, 0);
    return status;
}

static uint32_t tick_declared(const tw_node_call* call) {
    const bool holds = read_or_zero(call, "x") == 0 || read_or_zero(call, "target.x") > read_or_zero(call, "world.w");
    return holds ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE;
}

static uint32_t tick_undeclared(const tw_node_call* call) {
    return note(call, call->step / 7 % 2 ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE);
}

void bind_random_leaves(tw_world* world, uint64_t* history) {
    assert_ok(tw_node_bind(world, "Work", sizeof(uint64_t), tick_work, halt, history));
    assert_ok(tw_node_bind(world, "Await", 0, tick_await, halt, history));
    assert_ok(tw_node_bind(world, "Gate", 0, tick_gate, halt, history));
    assert_ok(tw_node_bind(world, "Declared", 0, tick_declared, NULL, history));
    assert_ok(tw_node_bind(world, "Undeclared", 0, tick_undeclared, NULL, history));
}
