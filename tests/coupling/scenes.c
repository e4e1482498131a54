#include "scenes.h"

#include <tinderwild/files.h>

tw_world* load_shipped_scene(const char* path, const char* assignment, uint32_t* out_steps) {
    tw_loader* loader = NULL;
    tw_scene* scene = NULL;
    tw_world* world = NULL;
    assert_ok(tw_loader_create(NULL, &loader));
    assert_ok(tw_scene_create(path, &scene));
    if (assignment) {
        assert_ok(tw_scene_override(scene, assignment));
    }
    if (tw_scene_load(scene, loader, NULL, &world) != TW_OK) {
        char messages[4096] = "";
        tw_loader_format_messages(loader, messages, sizeof messages, NULL);
        fail_msg("%s", messages);
    }
    tw_scene_info info;
    tw_world_def def;
    assert_ok(tw_scene_get_info(scene, &info, sizeof info));
    assert_ok(tw_world_get_def(world, &def, sizeof def));
    *out_steps = (uint32_t)(info.duration * def.step_rate);
    tw_scene_destroy(scene);
    tw_loader_destroy(loader);
    return world;
}
