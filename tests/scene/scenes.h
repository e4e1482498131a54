/* Scenes from memory, for tests. */
#ifndef TW_TESTS_SCENES_H
#define TW_TESTS_SCENES_H

#include "support/support.h"

#include <tinderwild/files.h>

#include <stdio.h>

#define GROUND "terrain: {size: [50, 50]}\n"

/* A loader that never looks on the disk, and the scene at "maps/scene.yaml". */
typedef struct stage {
    tw_loader* loader;
    tw_scene* scene;
    tw_world* world;
    int logged; /* messages of the world since it was loaded */
    char messages[8192];
} stage;

stage* open_stage(void);
void close_stage(stage* set);
void add_text(stage* set, const char* path, const char* text);

/* Adds a small PNG, from four bytes a pixel. */
void add_png(stage* set, const char* path, uint32_t columns, uint32_t rows, const uint8_t* pixels);

/* Each first makes `text` the scene's file, unless it is null, and leaves the loader's messages in the stage. */
tw_result try_load(stage* set, const char* text);
tw_result try_reload(stage* set, const char* text);

/* These must succeed. */
void load(stage* set, const char* text);
void reload(stage* set, const char* text);
stage* stage_of(const char* text);

/* The hash of a scene after some steps. */
uint64_t hash_of_scene(const char* text, uint32_t steps);

void assert_has(const char* text, const char* words);

/* The scene must fail with just one error, which starts with `place`, such as "2:5", and has `words` in it. */
void assert_scene_error(const char* text, const char* place, const char* words);

/* An object's id, which is 0 if it is not there, and one number of a parameter. A single table takes a null name. */
tw_id id_of(const stage* set, const char* table, const char* name);
double number_of(const stage* set, const char* table, const char* name, const char* row, uint32_t index);
void set_number(stage* set, const char* table, const char* name, const char* row, uint32_t index, double number);
uint32_t count_of(const stage* set, const char* table);

/* The name of the material at a point, or "" in open air. It lasts until the next call. */
const char* material_at(const stage* set, double x, double z, uint32_t layer);
tw_fire_cell cell_at(const stage* set, double x, double z);

#endif
