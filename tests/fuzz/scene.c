/* A scene is loaded and stepped, tuned and written, and then reloaded with whatever follows a form feed. */
#include "fuzz.h"

static void step(tw_world* world) {
    for (int i = 0; i < 3; i++) {
        require(tw_world_step(world) >= 0);
    }
}

static void write_tuned(const tw_scene* scene, tw_loader* loader, tw_world* world) {
    const tw_param_value value = {.numbers = {0.5}, .count = 1};
    tw_id flock = 0;
    uint32_t count = 0;
    uint64_t size = 0;
    tw_object_set_param(world, "wind", 0, "gust", &value);
    tw_object_list(world, "flock", 0, 1, &flock, &count);
    tw_object_set_param(world, "flock", flock, "fear.flee", &value);
    check_outcome(loader, tw_scene_write_tuned(scene, loader, world, NULL, 0, &size));
}

/* A reload reads into a world with the C library's memory, so it is given only what has loaded within the budget. */
static bool fits_budget(tw_loader* loader) {
    uint64_t budget = 0;
    const tw_world_hooks hooks = hooks_with_budget(&budget);
    tw_scene* scene = NULL;
    tw_world* world = NULL;
    require(tw_scene_create("scene.yaml", &scene) == TW_OK);
    const tw_result result = tw_scene_load(scene, loader, &hooks, &world);
    tw_world_destroy(world);
    tw_scene_destroy(scene);
    return result == TW_OK;
}

static void reload(tw_scene* scene, tw_loader* loader, tw_world* world) {
    const tw_result result = fits_budget(loader) ? tw_scene_reload(scene, loader, world) : TW_ERROR_MEMORY;
    check_outcome(loader, result);
    step(world);
}

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    static const char tree[] = "<root BTCPP_format='4'><BehaviorTree ID='A'><AlwaysSuccess/></BehaviorTree></root>";
    const uint8_t* mark = memchr(bytes, '\f', size);
    const size_t first_size = mark ? (size_t)(mark - bytes) : size;
    tw_loader* loader = loader_with("scene.yaml", bytes, first_size);
    tw_loader_add_file(loader, "a.xml", tree, sizeof tree - 1);
    tw_loader_add_file(loader, "a.raw", "az09AZ!~", 8);
    uint64_t budget = 0;
    const tw_world_hooks hooks = hooks_with_budget(&budget);
    tw_scene* scene = NULL;
    tw_world* world = NULL;
    require(tw_scene_create("scene.yaml", &scene) == TW_OK);
    if (size % 8 == 0) {
        tw_scene_override(scene, "flocks.a.home.1=2");
    }
    check_outcome(loader, tw_scene_load(scene, loader, &hooks, &world));
    if (world) {
        step(world);
        write_tuned(scene, loader, world);
    }
    if (world && mark) {
        tw_loader_add_file(loader, "scene.yaml", mark + 1, size - first_size - 1);
        reload(scene, loader, world);
    }
    if (world) {
        require_snapshot_loads(world);
    }
    tw_world_destroy(world);
    tw_scene_destroy(scene);
    tw_loader_destroy(loader);
    return 0;
}
