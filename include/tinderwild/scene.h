/* Scenes: YAML files that describe a world and what happens in it. Part of tinderwild-files. */
#ifndef TINDERWILD_SCENE_H
#define TINDERWILD_SCENE_H

#include "loader.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Remembers where a scene came from, and its overrides. It keeps no pointer to its loader or its world, and serves one
 * thread at a time. */
typedef struct tw_scene tw_scene;

/* What a scene says that is not part of its world. All but `duration` are hints from its "viewer" section. */
typedef struct tw_scene_info {
    double duration;           /* s that it is meant to run, default 10 */
    double picture_time;       /* s to run before a picture is taken, default 0 */
    double camera_position[3]; /* m, where to look from */
    double camera_target[3];   /* m, what to look at */
    uint32_t has_camera;       /* 0 if the scene leaves those two to the viewer */
    float field_of_view;       /* radians from the bottom of the picture to its top, default 50 degrees */
    float sun_azimuth;         /* radians, where the sun stands, from +z toward +x; default 225 degrees */
    float sun_elevation;       /* radians above the horizon, default 35 degrees */
    float haze;                /* m, how far one sees through air or water; the default of 0 leaves it to the viewer */
    uint32_t reserved;
} tw_scene_info;

/* Creates a scene that will be read from `path`, and reads nothing yet. */
TW_API tw_result tw_scene_create(const char* path, tw_scene** out_scene);

/* Frees a scene. Null is ignored. */
TW_API void tw_scene_destroy(tw_scene* scene);

/* Overrides a key of the file in every later load and reload, as in "flocks.fish.count=500". The value is YAML, and a
 * number in the path picks an item of a list, from 0. Mistakes in it are reported by the load. */
TW_API tw_result tw_scene_override(tw_scene* scene, const char* assignment);

/* Reads the scene and creates its world, which is yours to destroy. `hooks` may be null. If it fails, the loader has
 * every error that was found; the log hook also hears those that the world itself raised. */
TW_API tw_result tw_scene_load(tw_scene* scene, tw_loader* loader, const tw_world_hooks* hooks, tw_world** out_world);

/* Reads the scene again and applies to a running world what differs from the files that this world last followed, which
 * after a rollback or a load may be older ones: parameters, objects, materials, painted areas, the terrain, trees, and
 * the scene's timeline from now on. All else keeps its id and its state. If the files have errors, or the scene's is
 * caught empty or cut short, nothing changes, and the loader has the messages. TW_PARTIAL means that some change needs
 * a new world, such as the cell size, and a warning names it. */
TW_API tw_result tw_scene_reload(tw_scene* scene, tw_loader* loader, tw_world* world);

/* Copies out what the last successful load or reload found. */
TW_API tw_result tw_scene_get_info(const tw_scene* scene, tw_scene_info* info, uint32_t size);

/* Writes the scene's file again, as UTF-8 with no final zero, with each parameter that was tuned in `world` changed or
 * added and all else, comments included, as it was. Parameters that the timeline or the simulation moves are left
 * alone. So, with a warning, is one that has been edited in the file meanwhile, or that only some members of a group
 * have. Sizes are as in tw_file_load. Pass the text to tw_file_save to keep what was tuned. */
TW_API tw_result tw_scene_write_tuned(const tw_scene* scene, tw_loader* loader, const tw_world* world, char* text,
                                      uint64_t capacity, uint64_t* out_size);

/* Writes the JSON Schema of scene files with a final zero. Sizes are as in tw_loader_format_messages. */
TW_API tw_result tw_scene_write_schema(char* text, uint64_t capacity, uint64_t* out_size);

#ifdef __cplusplus
}
#endif
#endif
