/* A player throws a fire bottle on a windy day. The game hears what follows as events, which name the thrower. */
#include "example.h"

enum { PLAYER = 7, PAGE = 64 };

static void set_the_stage(tw_world* world) {
    tw_wind_def wind;
    tw_wind_def_init(&wind, sizeof wind);
    wind.velocity[0] = 3;
    wind.gust = 0.4F;
    tw_wind_set_def(world, &wind);

    tw_heat_sensor_def door;
    tw_heat_sensor_def_init(&door, sizeof door);
    door.point[0] = 28;
    door.point[1] = 50;
    tw_heat_sensor_create(world, &door, NULL);
}

static void throw_bottle(tw_world* world, double x, double z) {
    tw_shape splash;
    tw_shape_circle(&splash, sizeof splash, x, z, 1.5);
    tw_ground_paint(world, &splash, tw_id_from_name("oil"));

    tw_fire_def fire;
    tw_fire_def_init(&fire, sizeof fire);
    fire.owner = PLAYER;
    fire.max_area = 400;
    tw_fire_ignite(world, &splash, &fire, NULL);
}

/* Returns the area that the fire burned once it has ended, and 0 until then. */
static float hear_events(const tw_world* world, double time) {
    tw_fire_event events[PAGE];
    uint32_t count = PAGE;
    float area = 0;
    for (uint32_t first = 0; count == PAGE; first += PAGE) {
        tw_fire_read_events(world, first, PAGE, events, sizeof *events, &count);
        for (const tw_fire_event* event = events; event < events + count; event++) {
            if (event->kind == TW_FIRE_EVENT_SENSOR_HOT) {
                printf("%4.1f s: player %d's fire opens the door\n", time, (int)event->owner);
            } else if (event->kind == TW_FIRE_EVENT_ENDED) {
                printf("%4.1f s: player %d's fire ends, after %.0f m2\n", time, (int)event->owner,
                       (double)event->value);
                area = event->value;
            }
        }
    }
    return area;
}

int main(void) {
    tw_world* world = create_world(100);
    set_the_stage(world);
    throw_bottle(world, 20, 50);
    float area = 0;
    for (int step = 1; step <= 120 * 60 && area == 0; step++) {
        tw_world_step(world);
        area = hear_events(world, step / 60.0);
    }
    tw_world_destroy(world);
    return area > 100 && area <= 400 ? 0 : 1;
}
