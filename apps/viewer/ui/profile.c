#include "ui/profile.h"

#include "ui/widgets.h"

#include <stdlib.h>

void profile_record(profile* times, const tw_world* world) {
    const uint64_t step = world_stats(world).step;
    if (step == times->step) {
        return;
    }
    times->step = step;
    tw_world_read_profile(world, 0, MAX_PHASES, times->phases, sizeof *times->phases, &times->phase_count);
    for (uint32_t phase = 0; phase < times->phase_count; phase++) {
        times->milliseconds[times->bars % PROFILE_BARS][phase] = (float)(times->phases[phase].seconds * 1000);
    }
    times->bars++;
}

static void show_counters(const tw_world* world) {
    ARRAY(tw_debug_counter) counters = {0};
    READ_LIST(counters, tw_debug_read_counters, world);
    for (uint32_t index = 0; index < counters.count; index++) {
        ui_text(0, "%-22s %llu", counters.items[index].name, (unsigned long long)counters.items[index].value);
    }
    free(counters.items);
}

void profile_show(const profile* times, const tw_world* world) {
    static const uint32_t palette[] = {0x9aa0a6, 0xb08968, 0x8fd14f, 0xff7a30, 0xffc24a, 0xe85aa0,
                                       0xc8c8d8, 0xf04848, 0x9c7cf0, 0x40b8f0, 0x40d8a8, 0x707880};
    const uint32_t bars = times->bars < PROFILE_BARS ? times->bars : PROFILE_BARS;
    float means[MAX_PHASES] = {0};
    float mean = 0;
    float top = 0.001f;
    for (uint32_t bar = 0; bar < bars; bar++) {
        float total = 0;
        for (uint32_t phase = 0; phase < times->phase_count; phase++) {
            total += times->milliseconds[bar][phase];
            means[phase] += times->milliseconds[bar][phase] / (float)bars;
        }
        mean += total / (float)bars;
        top = fmaxf(top, total);
    }
    uint32_t colors[MAX_PHASES];
    for (uint32_t phase = 0; phase < MAX_PHASES; phase++) {
        colors[phase] = rgba(palette[phase % COUNT_OF(palette)], 1);
    }
    ui_text(0, "step: mean %.3f ms, most %.3f", (double)mean, (double)top);
    ui_stacked_graph(times->milliseconds[0], MAX_PHASES, times->phase_count, colors, PROFILE_BARS, times->bars, top);
    for (uint32_t phase = 0; phase < times->phase_count; phase++) {
        if (phase % 2 == 1) {
            ui_same_line(140);
        }
        ui_text(colors[phase], "%-10.10s %.3f", times->phases[phase].name, (double)means[phase]);
    }
    if (ui_begin_branch("counters")) {
        show_counters(world);
        ui_end_branch();
    }
}
