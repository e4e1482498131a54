#include "commands/commands.h"
#include "platform.h"
#include "session.h"

#include <inttypes.h>
#include <jansson.h>

static tw_result play(session* active, tw_replay_info* status) {
    tw_result result = tw_replay_get_info(active->world, status, sizeof *status);
    progress bar = progress_begin(active, status->last_step - status->first_step);
    for (uint64_t done = 1; result >= 0 && !status->is_finished; done++) {
        result = tw_replay_step(active->world);
        tw_replay_get_info(active->world, status, sizeof *status);
        progress_show(&bar, done < bar.total ? done : bar.total, platform_seconds());
    }
    progress_erase(active);
    return result;
}

static bool print_json(const tw_replay_info* status, const char* hash) {
    const bool has_diverged = status->diverged_system[0] != 0;
    json_t* divergence =
        has_diverged ? json_pack("{sIss}", "step", (json_int_t)status->diverged_step, "system", status->diverged_system)
                     : json_null();
    return print_json_and_free(json_pack("{sI sI sI sb ss so}", "first_step", (json_int_t)status->first_step,
                                         "last_step", (json_int_t)status->last_step, "hashes_checked",
                                         (json_int_t)status->hashes_checked, "exact", (int)status->is_exact, "hash",
                                         hash, "diverged", divergence));
}

static bool print_verdict(const arguments* given, tw_world* world, const tw_replay_info* status) {
    uint64_t number = 0;
    char hash[17];
    tw_world_hash(world, &number);
    snprintf(hash, sizeof hash, "%016" PRIx64, number);
    if (option_of(given, "--json")) {
        return print_json(status, hash);
    }
    if (status->diverged_system[0]) {
        printf("Diverged at step %" PRIu64 ", first in the system '%s'.\n", status->diverged_step,
               status->diverged_system);
        return true;
    }
    printf("Played steps %" PRIu64 " to %" PRIu64 ", and ended with the hash %s.\n", status->first_step,
           status->last_step, hash);
    if (status->hashes_checked > 0) {
        printf("All %" PRIu64 " recorded hashes agree.\n", status->hashes_checked);
    } else {
        printf("No hash was checked: %s.\n",
               status->is_exact ? "the replay holds none" : "another simulation version wrote it");
    }
    return true;
}

static int replay(const arguments* given) {
    session active = {0};
    if (would_overwrite_source(given, option_of(given, "--save")) || !session_read_options(&active, given)) {
        return STATUS_USAGE;
    }
    const char* snapshot = option_of(given, "--save");
    bool agrees = session_check_output(&active, snapshot) && session_create_empty(&active) &&
                  session_read_file(&active, operand_at(given, 0), tw_replay_open);
    if (agrees) {
        tw_replay_info status = {0};
        const tw_result result = play(&active, &status);
        agrees = result >= 0 || result == TW_ERROR_DIVERGED ? print_verdict(given, active.world, &status)
                                                            : complain_of_world(active.world);
        agrees = agrees && (!snapshot || session_save_snapshot(&active, snapshot)) && result >= 0;
    }
    session_close(&active);
    return agrees ? STATUS_OK : STATUS_FAILED;
}

const command replay_command = {
    .name = "replay",
    .operands = "REPLAY",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Play a replay, and name the first step and system whose hash differs.",
    .details =
        "A replay comes from 'tinderwild run --record' or tw_replay_save. If it diverges, the exit status is 1.\n",
    .examples = "tinderwild run scene.yaml --record game.replay\n"
                "tinderwild replay game.replay --simd scalar --threads 1\n",
    .options = {MACHINE_OPTIONS,
                {"--save", "SNAPSHOT", "write a snapshot of where it ends or diverges", false},
                {"--json", NULL, "print the result as one JSON object", false}},
    .run = replay,
};
