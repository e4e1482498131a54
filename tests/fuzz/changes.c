/* Packets of changes, past the checksum. Each comes twice, with a step between. */
#include "stored.h"
#include "world/world.h"

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    tw_world* world = create_sample_world();
    uint8_t* packet = memcpy(malloc(size), bytes, size);
    uint64_t acknowledgment = 0;
    tw__packet_seal(packet, size);
    if (tw_fire_apply_changes(world, packet, size) < 0) {
        tw_world_destroy(world);
    } else {
        require(tw_fire_get_acknowledgment(world, packet, size, &acknowledgment) == TW_OK);
        tw_world_step(world);
        tw_fire_apply_changes(world, packet, size);
        tw_fire_export_changes(world, acknowledgment, NULL, NULL, 0, &acknowledgment);
        use_and_destroy(world);
    }
    free(packet);
    return 0;
}
