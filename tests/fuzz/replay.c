/* Replays and journals. The input is the journal of a replay whose snapshot is sound. */
#include "stored.h"

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    tw_world* world = create_sample_world();
    uint64_t start = 0;
    require(tw_replay_record(world, 0) == TW_OK && tw_replay_save(world, NULL, 0, &start) == TW_OK);
    uint8_t* joined = malloc(start + size);
    require(tw_replay_save(world, joined, start, NULL) == TW_OK);
    memcpy(joined + start, bytes, size);
    uint8_t* replay = resealed(joined, start + size);
    tw_replay_open(world, replay, start + size);
    for (int step = 0; step < 8; step++) {
        tw_replay_step(world);
    }
    free(replay);
    free(joined);
    use_and_destroy(world);
    return 0;
}
