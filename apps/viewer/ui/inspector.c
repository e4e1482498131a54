#include "ui/inspector.h"

#include "ui/sliders.h"
#include "ui/widgets.h"

#include <stdlib.h>

enum { MAX_NODES_SHOWN = 1000, VALUE_COLUMN = 120 };

#define FACT(label, ...) (ui_text(rgba(0xa8a29a, 1), "%s", label), ui_same_line(VALUE_COLUMN), ui_text(0, __VA_ARGS__))

static uint32_t color_of(uint32_t status) {
    switch (status) {
    case TW_STATUS_RUNNING:
        return rgba(0xffd040, 1);
    case TW_STATUS_SUCCESS:
        return rgba(0x70d878, 1);
    case TW_STATUS_FAILURE:
        return rgba(0xf07060, 1);
    default:
        return rgba(0x8c8882, 1);
    }
}

static void show_tree(const tw_world* world, tw_id agent, const tw_agent_tree_info* state) {
    ARRAY(tw_node_info) nodes = {0};
    READ_LIST(nodes, tw_tree_list_nodes, world, state->tree);
    uint8_t* statuses = allocate(nodes.count, 1);
    uint32_t count = 0;
    tw_agent_read_statuses(world, agent, 0, nodes.count, statuses, &count);
    if (state->reason > TW_REASON_NEW_RUN && state->reason_node < count) {
        ui_text(0, "Since step %llu: %s %s %s", (unsigned long long)state->reason_step,
                nodes.items[state->reason_node].name, state->reason == TW_REASON_CONDITION ? "changed" : "ended",
                state->reason_input);
    }
    for (uint32_t index = 0; index < count && index < MAX_NODES_SHOWN; index++) {
        const tw_node_info* node = &nodes.items[index];
        ui_text(color_of(statuses[index]), "%-7s %*s%s", tw_status_name(statuses[index]), 2 * (int)node->depth, "",
                node->name);
        ui_tooltip(node->type);
    }
    free(statuses);
    free(nodes.items);
}

static void show_blackboard(const tw_world* world, tw_id agent) {
    ARRAY(tw_blackboard_entry) entries = {0};
    READ_LIST(entries, tw_blackboard_list, world, agent);
    for (uint32_t index = 0; index < entries.count; index++) {
        char text[TW_TEXT_SIZE];
        tw_value_format(&entries.items[index].value, text, sizeof text);
        ui_text(0, "%s = %s", entries.items[index].key, text);
    }
    free(entries.items);
}

bool inspect_agent(const tw_world* world, tw_id agent) {
    tw_agent_info state;
    tw_agent_tree_info tree;
    if (tw_agent_get_info(world, agent, &state, sizeof state) != TW_OK ||
        tw_agent_get_tree_info(world, agent, &tree, sizeof tree) != TW_OK) {
        return false;
    }
    char name[TW_NAME_SIZE];
    describe_object(world, "agent", agent, name);
    FACT("agent", "%s, team %u%s", name, state.team, tree.is_asleep ? ", asleep" : "");
    FACT("position", "%.1f, %.1f, %.1f", state.position[0], state.position[1], state.position[2]);
    describe_object(world, "agent", state.target, name);
    FACT("target", "%s%s", name, state.sight == TW_SIGHT_VISIBLE ? ", in sight" : "");
    if (tree.tree != 0 && ui_header("Tree", true)) {
        show_tree(world, agent, &tree);
    }
    if (ui_header("Blackboard", true)) {
        show_blackboard(world, agent);
        show_blackboard(world, 0);
    }
    return true;
}

static void show_air(const tw_world* world, const tw_fire_cell* cell) {
    float wind[2] = {0, 0};
    tw_wind_get_velocity(world, cell->position[0], cell->position[2], wind);
    FACT("wind", "%.1f, %.1f m/s", (double)wind[0], (double)wind[1]);
    const double head[3] = {cell->position[0], cell->position[1] + 1.5, cell->position[2]};
    id_list gases = {0};
    list_objects(world, "gas", &gases);
    for (uint32_t index = 0; index < gases.count; index++) {
        char name[TW_NAME_SIZE];
        float density = 0;
        describe_object(world, "gas", gases.items[index], name);
        tw_gas_get_density(world, gases.items[index], head, &density);
        FACT(name, "%.3f at 1.5 m", (double)density);
    }
    free(gases.items);
}

void inspect_cell(const tw_world* world, const double* position, uint32_t layer) {
    static const char* const states[] = {"idle", "burning", "cooling", "burnt"};
    tw_fire_cell cell;
    tw_id material = 0;
    if (tw_fire_get_cell(world, position[0], position[2], layer, &cell, sizeof cell) != TW_OK ||
        tw_ground_get_material(world, position[0], position[2], layer, &material) != TW_OK) {
        return;
    }
    char name[TW_NAME_SIZE];
    describe_object(world, "material", material, name);
    FACT("cell", "%u, %u on layer %u", cell.column, cell.row, cell.layer);
    FACT("position", "%.2f, %.2f, %.2f", cell.position[0], cell.position[1], cell.position[2]);
    FACT("material", "%s", name);
    FACT("state", "%s%s", states[cell.state % COUNT_OF(states)], cell.is_protected ? ", protected" : "");
    FACT("heat", "%.2f", (double)cell.heat);
    FACT("flame", "%.2f", (double)cell.flame);
    FACT("fuel", "%.2f", (double)cell.fuel);
    FACT("wetness", "%.2f", (double)cell.wetness);
    if (cell.ignited_at >= 0) {
        FACT("ignited at", "%.2f s", cell.ignited_at);
    }
    if (cell.fire != 0) {
        FACT("owner", "%llu", (unsigned long long)cell.owner);
    }
    show_air(world, &cell);
}
