/* The script language, as an action and as a condition, run against entries of every type. */
#include "fuzz.h"

static void add_script(tw_tree_builder* builder, const char* type, const char* code) {
    tw_tree_builder_begin_node(builder, type);
    tw_tree_builder_set_attribute(builder, "code", code);
    tw_tree_builder_end_node(builder);
}

static void run_tree(tw_world* world, tw_id tree) {
    tw_agent_def def;
    tw_id agent = 0;
    tw_agent_def_init(&def, sizeof def);
    def.tree = tree;
    if (tw_agent_create(world, &def, &agent) != TW_OK) {
        return;
    }
    tw_blackboard_set_integer(world, agent, "a", 3);
    tw_blackboard_set_real(world, agent, "b", -0.5);
    tw_blackboard_set_text(world, agent, "c", "text");
    tw_blackboard_set_bool(world, 0, "world.d", 1);
    tw_blackboard_set(world, agent, "e", &(tw_value){.type = TW_VALUE_VECTOR, .vector = {1, 2, 3}});
    for (int i = 0; i < 4; i++) {
        require(tw_world_step(world) >= 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    char* code = memcpy(calloc(size + 1, 1), bytes, size);
    uint64_t budget = 0;
    const tw_world_hooks hooks = hooks_with_budget(&budget);
    tw_world* world = NULL;
    require(tw_world_create(NULL, &hooks, &world, NULL) == TW_OK);
    for (int i = 0; i < 2; i++) {
        tw_tree_builder* builder = NULL;
        tw_id tree = 0;
        require(tw_tree_builder_create(world, &builder) == TW_OK);
        tw_tree_builder_begin_tree(builder, "Main");
        add_script(builder, i == 0 ? "Script" : "ScriptCondition", code);
        if (tw_tree_create(world, NULL, builder, NULL, &tree) == TW_OK) {
            run_tree(world, tree);
        }
        tw_tree_builder_destroy(builder);
    }
    tw_value value;
    tw_value_parse(code, (uint32_t)size % (TW_VALUE_QUEUE + 1), &value, NULL);
    tw_world_destroy(world);
    free(code);
    return 0;
}
