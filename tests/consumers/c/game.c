/* Lights a field, and fails unless the fire spreads. */
#include <tinderwild/tinderwild.h>

#include <stddef.h>

#ifdef WITH_FILES
#include <tinderwild/files.h>

static tw_world* create_field(void) {
    static const char text[] = "terrain: {size: [50, 50]}";
    tw_loader* loader = NULL;
    tw_scene* scene = NULL;
    tw_world* world = NULL;
    tw_loader_create(NULL, &loader);
    tw_loader_add_file(loader, "field.yaml", text, sizeof text - 1);
    tw_scene_create("field.yaml", &scene);
    tw_scene_load(scene, loader, NULL, &world);
    tw_scene_destroy(scene);
    tw_loader_destroy(loader);
    return world;
}
#else
static tw_world* create_field(void) {
    tw_world_def def;
    tw_world* world = NULL;
    tw_world_def_init(&def, sizeof def);
    def.size[0] = 50;
    def.size[1] = 50;
    tw_world_create(&def, NULL, &world, NULL);
    return world;
}
#endif

int main(void) {
    tw_world* world = create_field();
    tw_shape spot;
    tw_shape_point(&spot, sizeof spot, 25, 25);
    tw_fire_ignite(world, &spot, NULL, NULL);
    tw_world_advance(world, 5, 300, NULL, NULL);
    tw_fire_stats stats = {0};
    tw_fire_get_stats(world, &stats, sizeof stats);
    tw_world_destroy(world);
    return stats.burning > 100 ? 0 : 1;
}
