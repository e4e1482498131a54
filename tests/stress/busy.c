#include "stress/busy.h"

#include <tinderwild/files.h>

static void override_each_line(tw_scene* scene, const char* lines) {
    while (lines && *lines) {
        char assignment[256] = "";
        const size_t length = strcspn(lines, "\n");
        assert_true(length < sizeof assignment);
        assert_ok(tw_scene_override(scene, memcpy(assignment, lines, length)));
        lines += length + (lines[length] == '\n');
    }
}

tw_world* load_world(const char* path, const char* assignments, const tw_world_hooks* hooks) {
    tw_loader* loader = NULL;
    tw_scene* scene = NULL;
    tw_world* world = NULL;
    assert_ok(tw_loader_create(NULL, &loader));
    assert_ok(tw_scene_create(path, &scene));
    override_each_line(scene, assignments);
    const tw_world_hooks whole = with_a_log(hooks);
    if (tw_scene_load(scene, loader, &whole, &world) < 0) {
        char messages[8192] = "";
        tw_loader_format_messages(loader, messages, sizeof messages, NULL);
        fail_msg("%s", messages);
    }
    tw_scene_destroy(scene);
    tw_loader_destroy(loader);
    return world;
}

tw_world* load_busy_world(const tw_world_hooks* hooks) {
    return load_world(TW_SOURCE_DIR "/tests/stress/busy.yaml", NULL, hooks);
}

tw_world* make_busy_world(const tw_world_hooks* hooks) {
    tw_world* world = load_busy_world(hooks);
    run_seconds(world, 2);
    return world;
}
