/* Trees as objects of a world. */
#include "tree/objects.h"

#include "base/params/output.h"
#include "tree/blackboard/text.h"
#include "tree/blackboard/wake.h"
#include "tree/compile/baked.h"

static tw__pool* pool_of(const tw_world* world) {
    return &world->trees->pool;
}

static tw_result create_empty(tw_world* world, tw_id id, void* item) {
    (void)world;
    (void)id;
    tw__instances_init(item, &tw__empty_program);
    return TW_OK;
}

static tw_result remove_tree(tw_world* world, tw_id id, void* item) {
    (void)id;
    const tw__tree_instances* instances = item;
    if (instances->blocks.count > 0) {
        return tw__fail(world, TW_ERROR_STATE, "the tree '%s' cannot be destroyed while agents run it (%u do)",
                        instances->def.name, instances->blocks.count);
    }
    return TW_OK;
}

static void release_tree(tw_world* world, void* item) {
    tw__instances_free(tw__memory_of(world), item);
}

static const tw__row tree_rows[] = {{TW__NAME_ROW(tw_tree_def)}};

const tw__table tw__tree_table = {
    TW__TABLE("tree", tw_tree_def, tree_rows, "A behavior tree, which many agents can share."),
    .pool = pool_of,
    .limit = TW_MAX_TREES,
    .create = create_empty,
    .remove = remove_tree,
    .release = release_tree,
};

static void* settings_of(const tw_world* world) {
    return &world->trees->settings;
}

static void settings_changed(tw_world* world, void* item) {
    (void)item;
    tw__wake_all_instances(world);
}

static const tw__row settings_rows[] = {
    {TW__ROW("caching", BOOL, tw_tree_settings, caching,
             "Whether conditions are cached and agents sleep. It changes no result."),
     .initial = {1}},
};

const tw__table tw__tree_settings_table = {
    TW__TABLE("tree_settings", tw_tree_settings, settings_rows, "How all trees are run."),
    .single = settings_of,
    .changed = settings_changed,
};

tw_result tw_tree_settings_init(tw_tree_settings* settings, uint32_t size) {
    return tw__def_init(&tw__tree_settings_table, settings, size);
}

tw_result tw_tree_get_settings(const tw_world* world, tw_tree_settings* settings, uint32_t size) {
    return tw__object_get_def(world, &tw__tree_settings_table, 0, settings, size);
}

tw_result tw_tree_set_settings(tw_world* world, const tw_tree_settings* settings) {
    return tw__object_set_def(world, &tw__tree_settings_table, 0, settings, NULL);
}

static tw_result create_tree(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const tw__program* program = NULL;
    if (!tw__reserve_stack(world)) {
        return tw__out_of_memory(world);
    }
    TW__TRY(tw__program_load(world, arguments[1].data, arguments[1].count, &program));
    const tw_result result = tw__subscribe(world, program)
                                 ? tw__object_add(world, &tw__tree_table, arguments[0].data, out_id)
                                 : tw__out_of_memory(world);
    if (result < 0) {
        tw__shared_release(tw__memory_of(world), program);
        return result;
    }
    tw__instances_init(tw__pool_get(pool_of(world), *out_id), program);
    return TW_OK;
}

static tw_result replace_tree(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const tw__program* program = NULL;
    *out_id = arguments[0].integer;
    TW__TRY(tw__program_load(world, arguments[1].data, arguments[1].count, &program));
    return tw__instances_replace(world, TW__FIRST_TREE + tw__id_index(*out_id), program);
}

const tw__call_type tw__tree_create_call = {
    .name = "tw_tree_create_baked",
    .run = create_tree,
    .parameters = {TW__DEF("def", &tw__tree_table), TW__BYTES("bytes", 1)},
};

const tw__call_type tw__tree_replace_call = {
    .name = "tw_tree_replace_baked",
    .run = replace_tree,
    .parameters = {TW__ID("tree", &tw__tree_table), TW__BYTES("bytes", 1)},
};

static tw__value bytes_argument(const void* bytes, uint64_t size) {
    return (tw__value){.data = bytes, .count = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX};
}

tw_result tw_tree_create_baked(tw_world* world, const char* name, const void* bytes, uint64_t size, tw_id* out_tree) {
    tw_tree_def def = {.struct_size = sizeof def};
    if (name && strlen(name) >= sizeof def.name) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the name '%.40s...' is too long; it may have at most %d bytes", name,
                        TW_NAME_SIZE - 1);
    }
    tw__copy_text(def.name, sizeof def.name, name ? name : "");
    const tw__value arguments[] = {{.data = &def}, bytes_argument(bytes, size)};
    return tw__call(world, &tw__tree_create_call, arguments, out_tree);
}

tw_result tw_tree_replace_baked(tw_world* world, tw_id tree, const void* bytes, uint64_t size) {
    const tw__value arguments[] = {{.integer = tree}, bytes_argument(bytes, size)};
    return tw__call(world, &tw__tree_replace_call, arguments, NULL);
}

/* Bakes a builder's tree, and leaves any message in `world` too. */
static tw_result bake_for(tw_world* world, tw_tree_builder* builder, const char* built_tree, tw__bytes* baked) {
    TW__TRY(tw__require_idle(world));
    TW__TRY(tw__require(world, builder, "builder"));
    const tw_result result = tw__builder_bake(builder, built_tree, baked);
    if (result < 0) {
        TW__ARRAY_FREE(tw__memory_of(builder->world), baked);
    }
    tw_error error;
    if (result < 0 && builder->world != world && tw_tree_builder_get_error(builder, &error) == TW_OK) {
        tw__fail(world, result, "%s", error.message);
    }
    return result;
}

tw_result tw_tree_create(tw_world* world, const char* name, tw_tree_builder* builder, const char* built_tree,
                         tw_id* out_tree) {
    tw__bytes baked = {0};
    TW__TRY(bake_for(world, builder, built_tree, &baked));
    const tw_result result = tw_tree_create_baked(world, name, baked.items, baked.count, out_tree);
    TW__ARRAY_FREE(tw__memory_of(builder->world), &baked);
    return result;
}

tw_result tw_tree_replace(tw_world* world, tw_id tree, tw_tree_builder* builder, const char* built_tree) {
    tw__bytes baked = {0};
    TW__TRY(bake_for(world, builder, built_tree, &baked));
    const tw_result result = tw_tree_replace_baked(world, tree, baked.items, baked.count);
    TW__ARRAY_FREE(tw__memory_of(builder->world), &baked);
    return result;
}

tw_result tw_tree_destroy(tw_world* world, tw_id tree) {
    return tw__object_destroy(world, &tw__tree_table, tree);
}

static tw_result invalidate(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    uint32_t agent = 0;
    TW__TRY(tw__require_agent(world, arguments[0].integer, &agent));
    tw__force_instance(world->trees, agent);
    return TW_OK;
}

const tw__call_type tw__invalidate_call = {
    .name = "tw_agent_invalidate", .run = invalidate, .parameters = {TW__ID("agent", NULL)}};

tw_result tw_agent_invalidate(tw_world* world, tw_id agent) {
    const tw__value arguments[] = {{.integer = agent}};
    return tw__call(world, &tw__invalidate_call, arguments, NULL);
}
