/* The weather and the budgets that hold for every fire of a world. */
#include "fire/control/control.h"

#define ROW(key, kind, text) TW__ROW(#key, kind, tw_fire_settings, key, text)

static const tw__row rows[] = {
    {ROW(moisture, FLOAT, "All fire spreads at 1 - moisture times its speed."), .maximum = 1},
    {ROW(rain, FLOAT, "How hard it rains. Rain slows fire in the open, and then ends it."), .maximum = 1},
    {ROW(soak_time, FLOAT, "The time in which a rain of 1 ends every fire in the open."), .unit = "s", .minimum = 0.1,
     .maximum = 86400, .initial = {30}},
    {ROW(dry_time, FLOAT, "The time in which soaked ground dries after the rain."), .unit = "s", .minimum = 0.1,
     .maximum = 86400, .initial = {120}},
    {ROW(cooling_rate, FLOAT, "The heat that a cell loses when nothing heats it."), .unit = "1/s", .minimum = 0.01,
     .maximum = 100, .initial = {0.25}},
    {ROW(climb_speed, FLOAT, "How fast fire climbs to the floor above."), .unit = "m/s", .minimum = 0.01,
     .maximum = 100, .initial = {2}},
    {ROW(descent_speed, FLOAT, "How fast fire comes down to the floor below."), .unit = "m/s", .minimum = 0.01,
     .maximum = 100, .initial = {0.3}},
    {ROW(climb_reach, FLOAT, "The farthest that flames climb through open air."), .unit = "m", .maximum = 1000,
     .initial = {10}},
    {ROW(max_burning, UINT32, "The most cells that burn at once, or 0 for no cap. Further ignitions wait their turn.")},
    {ROW(max_embers, UINT32, "The most embers in the air at once."), .maximum = 1e6, .initial = {4096}},
    {ROW(max_events, UINT32, "The most events of single cells that are kept from one step. The default keeps all."),
     .initial = {UINT32_MAX}},
    {ROW(cell_events, BOOL, "Whether single cells raise events."), .initial = {1}},
    {ROW(mask, UINT32, "The walls, floors and solids whose masks share a bit with this stop fire and its splashes."),
     .initial = {UINT32_MAX}},
};

static void* settings_of(const tw_world* world) {
    return &world->fire->settings;
}

static tw_result change(tw_world* world, void* item, const void* def) {
    world->fire->has_new_mask = ((const tw_fire_settings*)item)->mask != ((const tw_fire_settings*)def)->mask;
    return TW_OK;
}

static void changed(tw_world* world, void* item) {
    (void)item;
    if (world->fire->has_new_mask) {
        tw__fire_mask_changed(world);
    }
    for (uint32_t i = 0; i < tw__fire_tile_count(world->fire); i++) {
        tw__fire_tile_at(world->fire, i)->wants_weather = true;
    }
}

const tw__table tw__fire_settings_table = {
    TW__TABLE("fire_settings", tw_fire_settings, rows, "The weather and the budgets of all fires."),
    .single = settings_of,
    .change = change,
    .changed = changed,
};

tw_result tw_fire_settings_init(tw_fire_settings* settings, uint32_t size) {
    return tw__def_init(&tw__fire_settings_table, settings, size);
}

tw_result tw_fire_get_settings(const tw_world* world, tw_fire_settings* settings, uint32_t size) {
    return tw__object_get_def(world, &tw__fire_settings_table, 0, settings, size);
}

tw_result tw_fire_set_settings(tw_world* world, const tw_fire_settings* settings) {
    return tw__object_set_def(world, &tw__fire_settings_table, 0, settings, NULL);
}
