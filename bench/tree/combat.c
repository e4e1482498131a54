#include "combat.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct condition {
    const char* name;
    const char* script;
    const char* key; /* the same as a range of one entry */
    double least;
    double most;
} condition;

static const condition conditions[] = {
    {"IsDead", "hp <= 0", "hp", 0, 0},
    {"HealthLow", "hp < 30", "hp", 0, 29},
    {"DistNear", "distance < 3", "distance", 0, 2.95},
    {"DistMid", "3 <= distance <= 8", "distance", 3, 8},
    {"HasTarget", "target", "target", 1, 1},
    {"HasPotion", "potion", "potion", 1, 1},
    {"Stunned", "stunned", "stunned", 1, 1},
    {"FacingAway", "away", "away", 1, 1},
    {"Los", "los", "los", 1, 1},
};

static void require(const combat* fight, tw_result result) {
    tw_error error = {"out of memory, or combat.xml is missing"};
    if (result < 0) {
        tw_world_get_error(fight->world, &error);
        fprintf(stderr, "the tree benchmark failed: %s\n", error.message);
        exit(1);
    }
}

static uint32_t test_condition(const tw_node_call* call) {
    const condition* tested = call->user;
    double number = 0;
    tw_node_get_number(call, tested->key, &number);
    return number >= tested->least && number <= tested->most ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE;
}

static void note(const tw_node_call* call, uint64_t status) {
    combat* fight = call->user;
    fight->history =
        fight->history * 0x100000001B3ULL + (call->agent ^ call->step << 24) * 512 + call->node * 8 + status;
}

/* Runs until its `ticks`-th tick, which it keeps as a step. */
static uint32_t tick_act(const tw_node_call* call) {
    uint32_t* last_step = call->state;
    if (call->is_starting) {
        double ticks = 1;
        tw_node_get_number(call, "ticks", &ticks);
        *last_step = (uint32_t)call->step + (uint32_t)ticks - 1;
        ((combat*)call->user)->starts++;
        note(call, TW_STATUS_RUNNING);
    }
    if (call->step >= *last_step) {
        note(call, TW_STATUS_SUCCESS);
        return TW_STATUS_SUCCESS;
    }
    tw_node_wait(call, *last_step);
    return TW_STATUS_RUNNING;
}

static void halt_act(const tw_node_call* call) {
    note(call, TW_STATUS_HALTED);
}

static void declare_nodes(combat* fight, tw_tree_builder* builder, bool uses_code) {
    tw_node_type_def type;
    tw_node_type_def_init(&type, sizeof type);
    type.name = "Act";
    type.state_size = sizeof(uint32_t);
    tw_port_def port;
    tw_port_def_init(&port, sizeof port);
    port.name = "ticks";
    port.type = TW_VALUE_INTEGER;
    require(fight, tw_tree_builder_declare(builder, &type));
    require(fight, tw_tree_builder_declare_port(builder, "Act", &port));
    require(fight, tw_node_bind(fight->world, "Act", sizeof(uint32_t), tick_act, halt_act, fight));
    for (size_t i = 0; i < sizeof conditions / sizeof *conditions; i++) {
        tw_node_type_def_init(&type, sizeof type);
        type.name = conditions[i].name;
        type.kind = TW_NODE_CONDITION;
        type.script = uses_code ? NULL : conditions[i].script;
        type.reads = uses_code ? conditions[i].key : NULL;
        require(fight, tw_tree_builder_declare(builder, &type));
        if (uses_code) {
            require(fight, tw_node_bind(fight->world, type.name, 0, test_condition, NULL, (void*)&conditions[i]));
        }
    }
}

static uint32_t mix(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7FEB352DU;
    bits = (bits ^ bits >> 15) * 0x846CA68BU;
    return bits ^ bits >> 16;
}

static combat_inputs draw(uint32_t index, uint32_t step) {
    const uint32_t first = mix(index * 0x9E3779B1U + step);
    const uint32_t second = mix(first);
    return (combat_inputs){.hp = (int32_t)(first % 100),
                           .distance = (float)((second >> 8) % 120) / 10,
                           .target = (second & 7) != 0,
                           .potion = (second & 8) != 0,
                           .stunned = (second & 48) == 0,
                           .away = (second & 64) != 0,
                           .los = first >> 30 != 0};
}

/* Draws and writes the inputs of every `spacing`-th agent from `first`. */
static void write_inputs(combat* fight, uint32_t first, uint32_t spacing) {
    static const struct {
        const char* key;
        uint32_t format;
        size_t offset;
    } columns[] = {
        {"hp", TW_COLUMN_INT32, offsetof(combat_inputs, hp)},
        {"distance", TW_COLUMN_FLOAT, offsetof(combat_inputs, distance)},
        {"target", TW_COLUMN_BOOL, offsetof(combat_inputs, target)},
        {"potion", TW_COLUMN_BOOL, offsetof(combat_inputs, potion)},
        {"stunned", TW_COLUMN_BOOL, offsetof(combat_inputs, stunned)},
        {"away", TW_COLUMN_BOOL, offsetof(combat_inputs, away)},
        {"los", TW_COLUMN_BOOL, offsetof(combat_inputs, los)},
    };
    uint32_t count = 0;
    for (uint32_t index = first; index < fight->count; index += spacing, count++) {
        fight->chosen[count] = fight->agents[index];
        fight->inputs[count] = draw(index, fight->step);
    }
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
        require(fight,
                tw_blackboard_write_column(fight->world, columns[i].key, columns[i].format, fight->chosen, count,
                                           (const char*)fight->inputs + columns[i].offset, sizeof *fight->inputs));
    }
}

void combat_begin(combat* fight, uint32_t count, bool caches, bool uses_code) {
    *fight = (combat){.agents = malloc(count * sizeof(tw_id)),
                      .chosen = malloc(count * sizeof(tw_id)),
                      .inputs = malloc(count * sizeof(combat_inputs)),
                      .count = count};
    tw_loader* loader = NULL;
    tw_tree_builder* builder = NULL;
    require(fight, fight->agents && fight->chosen && fight->inputs ? TW_OK : TW_ERROR_MEMORY);
    require(fight, tw_world_create(NULL, NULL, &fight->world, NULL));
    const tw_tree_settings settings = {.struct_size = sizeof settings, .caching = caches};
    require(fight, tw_tree_set_settings(fight->world, &settings));
    require(fight, tw_loader_create(NULL, &loader));
    require(fight, tw_tree_builder_create(fight->world, &builder));
    declare_nodes(fight, builder, uses_code);
    require(fight, tw_tree_builder_add_file(builder, loader, COMBAT_FILE, 0));
    require(fight, tw_tree_create(fight->world, "combat", builder, NULL, &fight->tree));
    tw_tree_builder_destroy(builder);
    tw_loader_destroy(loader);

    tw_agent_def def;
    tw_agent_def_init(&def, sizeof def);
    def.tree = fight->tree;
    const double origin[3] = {0};
    require(fight, tw_agent_create_many(fight->world, &def, origin, NULL, 0, count, fight->agents));
    write_inputs(fight, 0, 1);
}

void combat_step(combat* fight) {
    write_inputs(fight, (COMBAT_PERIOD - fight->step % COMBAT_PERIOD) % COMBAT_PERIOD, COMBAT_PERIOD);
    require(fight, tw_world_step(fight->world));
    fight->step++;
}

void combat_end(combat* fight) {
    tw_world_destroy(fight->world);
    free(fight->agents);
    free(fight->chosen);
    free(fight->inputs);
}
