#include "results.h"

#include <string.h>

/* As in a scene, the name may have any letter case. Gives 0 if there is no such flock. */
static tw_id find_flock(const tw_world* world, const char* assignment) {
    char name[TW_NAME_SIZE + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(assignment, "="), assignment);
    tw_id flock = 0;
    if (tw_object_find(world, "flock", name, &flock) == TW_OK) {
        return flock;
    }
    tw__buffer ids = {0};
    uint32_t count = 0;
    const tw_id* flocks = list_objects(world, "flock", &ids, &count);
    for (uint32_t i = 0; i < count && flock == 0; i++) {
        tw_flock_def def = {0};
        tw_flock_get_def(world, flocks[i], &def, sizeof def);
        flock = tw__is_same_name(def.name, name) ? flocks[i] : 0;
    }
    tw__buffer_free(&ids);
    return flock;
}

void warn_of_absent_flock(const tw_world* world, const char* assignment) {
    if (find_flock(world, assignment) == 0) {
        fprintf(stderr, "tinderwild: warning: --save-pose: there is no flock named '%.*s' at the start\n",
                (int)strcspn(assignment, "="), assignment);
    }
}

bool save_pose(tw_world* world, tw__batch* files, const char* assignment) {
    const size_t length = strcspn(assignment, "=");
    const tw_id flock = find_flock(world, assignment);
    if (flock == 0) {
        return complain("--save-pose: there is no flock named '%.*s'", (int)length, assignment);
    }
    tw__buffer pose = {0};
    uint64_t size = 0;
    bool is_made = tw_flock_save_pose(world, flock, NULL, 0, &size) >= 0;
    if (is_made && tw__buffer_add(&pose, NULL, (size_t)size)) {
        is_made = tw_flock_save_pose(world, flock, pose.bytes, size, &size) >= 0;
    }
    const bool is_saved = is_made ? batch_add(files, assignment + length + 1, &pose) : complain_of_world(world);
    tw__buffer_free(&pose);
    return is_saved;
}
