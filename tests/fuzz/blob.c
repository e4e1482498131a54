/* Baked trees, poses and the exported cells of format 1, past the checksum. Each reader refuses the others' blobs. */
#include "stored.h"

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    tw_world* world = create_sample_world();
    uint8_t* blob = resealed(bytes, size);
    tw_id tree = 0;
    tw_object_list(world, "tree", 0, 1, &tree, NULL);
    const bool is_taken = tw_tree_replace_baked(world, tree, blob, size) >= 0 ||
                          tw_flock_load_pose(world, tw_id_from_name("birds"), blob, size, NULL, 1) >= 0 ||
                          tw_fire_apply_changes(world, blob, size) >= 0;
    free(blob);
    if (is_taken) {
        use_and_destroy(world);
    } else {
        tw_world_destroy(world);
    }
    return 0;
}
