/* Sensors, which raise an event when the heat around them crosses a threshold. */
#include "fire/query/query.h"

#include "base/params/output.h"
#include "space/ground/terrain.h"

#define HYSTERESIS 0.9F

enum { LARGEST_RADIUS = 64 }; /* cells */

#define ROW(key, kind, text) TW__ROW(#key, kind, tw_heat_sensor_def, key, text)

static const tw__row rows[] = {
    {TW__NAME_ROW(tw_heat_sensor_def)},
    {ROW(layer, UINT32, "0 for the ground, or a floor's layer."), .maximum = TW_MAX_LAYERS - 1},
    {ROW(point, DOUBLE, "Where it is, along x and z."), .unit = "m", .minimum = -TW__REACH, .maximum = TW__REACH},
    {ROW(user, UINT64, "Yours. Its events give it back.")},
    {ROW(radius, FLOAT, "It reads the hottest cell in sight within this, at most 64 cells."), .unit = "m",
     .maximum = 6400, .initial = {1}},
    {ROW(threshold, FLOAT, "The heat at which it raises an event."), .minimum = 0.001, .maximum = TW_MAX_HEAT,
     .initial = {1}},
};

static tw_result check(const tw_world* world, const void* given) {
    const tw_heat_sensor_def* def = given;
    const float largest = (float)(LARGEST_RADIUS * world->def.cell_size);
    if (def->radius > largest) {
        return tw__fail(world, TW_ERROR_ARGUMENT,
                        "heat_sensor radius is %g; it must be at most %d cells, which is %g m", (double)def->radius,
                        LARGEST_RADIUS, (double)largest);
    }
    return TW_OK;
}

static tw__pool* pool_of(const tw_world* world) {
    return &world->fire->sensors;
}

static tw_result change(tw_world* world, void* item, const void* def) {
    (void)item;
    return tw__require_layer(world, ((const tw_heat_sensor_def*)def)->layer);
}

static void changed(tw_world* world, void* item) {
    const tw_heat_sensor_def* def = item;
    const uint32_t index =
        (uint32_t)((const tw__heat_sensor*)item - (const tw__heat_sensor*)tw__pool_at(pool_of(world), 0));
    tw__index_put(tw__memory_of(world), &world->fire->sensor_index, index, def->point[0], def->point[1], def->radius,
                  def->radius, 1U << def->layer);
    tw__forget_sensor_view(world, index);
}

static bool make_room(tw_world* world) {
    tw__fire* fire = world->fire;
    const uint32_t count = fire->sensors.slots.count;
    if (!tw__index_reserve(tw__memory_of(world), &fire->sensor_index, count) ||
        !TW__RESERVE(tw__memory_of(world), &fire->watched, count / 64 + 1)) {
        return false;
    }
    while (fire->watched.count <= count / 64) {
        fire->watched.items[fire->watched.count++] = 0;
    }
    return true;
}

static tw_result create(tw_world* world, tw_id id, void* item) {
    (void)id;
    TW__TRY(change(world, item, item));
    if (!make_room(world)) {
        return tw__out_of_memory(world);
    }
    changed(world, item);
    return TW_OK;
}

static tw_result remove_sensor(tw_world* world, tw_id id, void* item) {
    (void)item;
    tw__index_remove(&world->fire->sensor_index, tw__id_index(id));
    return TW_OK;
}

const tw__table tw__heat_sensor_table = {
    TW__TABLE("heat_sensor", tw_heat_sensor_def, rows, "Raises an event when the heat around it crosses a threshold."),
    .check = check,
    .pool = pool_of,
    .limit = TW_MAX_HEAT_SENSORS,
    .create = create,
    .change = change,
    .changed = changed,
    .remove = remove_sensor,
};

static tw__hottest sense(const tw_world* world, const tw_heat_sensor_def* def) {
    float peak = 0;
    tw__hottest hottest = tw__find_hottest(world, def->layer, def->point, (double)def->radius, &peak);
    hottest.heat = peak;
    return hottest;
}

static void announce(tw_world* world, tw_id id, const tw__heat_sensor* sensor, tw__hottest hottest) {
    const tw_heat_sensor_def* def = &sensor->def;
    const uint32_t kind = sensor->is_hot ? TW_FIRE_EVENT_SENSOR_HOT : TW_FIRE_EVENT_SENSOR_COOL;
    const float height = tw__surface_at(world, def->layer, def->point[0], def->point[1]);
    const tw_fire_event event = {
        .identity = tw__event_identity(world, kind, id),
        .fire = hottest.fire,
        .owner = tw__fire_owner(world, hottest.fire),
        .object = id,
        .user = def->user,
        .position = {def->point[0], (double)height, def->point[1]},
        .kind = kind,
        .layer = def->layer,
        .value = hottest.heat,
    };
    tw__fire_raise(world, &event);
}

static bool watch(void* fire, uint32_t index) {
    ((tw__fire*)fire)->watched.items[index / 64] |= 1ULL << index % 64;
    return false;
}

bool tw__index_sensors(tw_world* world) {
    if (pool_of(world)->live_count > 0 && !make_room(world)) {
        return false;
    }
    TW__POOL_EACH (pool_of(world), index) {
        changed(world, tw__pool_at(pool_of(world), index));
        watch(world->fire, index);
    }
    return true;
}

static void watch_near_tiles(tw_world* world) {
    tw__fire* fire = world->fire;
    for (uint32_t i = 0; i < tw__fire_tile_count(fire); i++) {
        tw__fire_tile* tile = tw__fire_tile_at(fire, i);
        double least[2];
        double most[2];
        tile->peak_heat = -1;
        tw__bounds_of_cells(world, tw__cells_of_tile(tile->x, tile->z), least, most);
        tw__index_search(&fire->sensor_index, least, most, 1U << tile->layer, watch, fire);
    }
}

/* Returns whether it is hot. */
static bool read_sensor(tw_world* world, uint32_t index) {
    const tw__pool* sensors = pool_of(world);
    tw__heat_sensor* sensor = tw__pool_at(sensors, index);
    if (tw__sensor_feels(world, index, sensor->def.threshold * (sensor->is_hot ? HYSTERESIS : 1)) != sensor->is_hot) {
        sensor->is_hot = !sensor->is_hot;
        tw__pool_touch(sensors, index);
        announce(world, tw__pool_id(sensors, index), sensor, sense(world, &sensor->def));
    }
    return sensor->is_hot;
}

/* Only the hot ones and those near an active tile can change. */
void tw__read_sensors(tw_world* world) {
    tw__fire* fire = world->fire;
    if (fire->is_forecast || fire->sensors.live_count == 0) {
        return;
    }
    watch_near_tiles(world);
    for (uint32_t word = 0; word < fire->watched.count; word++) {
        const uint64_t watched = fire->watched.items[word];
        fire->watched.items[word] = 0;
        for (uint32_t bit = 0; bit < 64 && watched >> bit != 0; bit++) {
            const uint32_t index = word * 64 + bit;
            if ((watched >> bit & 1) && tw__pool_is_live(&fire->sensors, index) && read_sensor(world, index)) {
                watch(fire, index);
            }
        }
    }
    if (!tw__fire_is_active(world)) {
        tw__free_sensor_views(world);
    }
}

tw_result tw_heat_sensor_def_init(tw_heat_sensor_def* def, uint32_t size) {
    return tw__def_init(&tw__heat_sensor_table, def, size);
}

tw_result tw_heat_sensor_create(tw_world* world, const tw_heat_sensor_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__heat_sensor_table, def, out_id);
}

tw_result tw_heat_sensor_get_def(const tw_world* world, tw_id sensor, tw_heat_sensor_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__heat_sensor_table, sensor, def, size);
}

tw_result tw_heat_sensor_set_def(tw_world* world, tw_id sensor, const tw_heat_sensor_def* def) {
    return tw__object_set_def(world, &tw__heat_sensor_table, sensor, def, NULL);
}

tw_result tw_heat_sensor_destroy(tw_world* world, tw_id sensor) {
    return tw__object_destroy(world, &tw__heat_sensor_table, sensor);
}

tw_result tw_heat_sensor_get_heat(const tw_world* world, tw_id sensor, float* out_heat) {
    TW__TRY(tw__require(world, out_heat, "out_heat"));
    const tw_heat_sensor_def* def = tw__object_require(world, &tw__heat_sensor_table, &sensor);
    if (!def) {
        return TW_ERROR_NOT_FOUND;
    }
    *out_heat = sense(world, def).heat;
    return TW_OK;
}
