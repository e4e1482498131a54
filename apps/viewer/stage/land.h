/* The ground: its mesh, and maps of the patch of cells around the camera's focus. A small world is one patch. Beyond
 * its edge the ground is mirrored, so that it reaches the horizon. */
#ifndef VIEWER_LAND_H
#define VIEWER_LAND_H

#include "camera.h"
#include "render/frame.h"

/* A wall, or a piece of a floor. */
typedef struct block {
    vec3s center;
    vec3s half_size;
    uint32_t layer;
    uint8_t material;
    bool is_foliage;
} block;

typedef struct land {
    const tw_world* world;
    tw_world_def def;
    double origin[3];      /* of everything that is drawn */
    tw_burn_map_def patch; /* its width is 0 if there is no ground */
    vec2s corner;          /* of the patch, from the origin */
    float texel;           /* m */
    tw_burn_map* burn_map;
    ARRAY(tw_material_def) materials;
    ARRAY(uint8_t) cells; /* the material of each texel */
    ARRAY(block) blocks;
    uint64_t changes; /* the world's ground_changes, when it was last read */
    uint32_t edits;   /* of the session, in the last frame */
    double read_at;   /* s */
} land;

void land_open(land* ground, const tw_world* world);
void land_close(land* ground);

/* Follows the camera and the world, and updates the frame's terrain, material map and burn map. */
void land_update(land* ground, const session* run, const camera* lens, frame* picture);

static inline bool land_exists(const land* ground) {
    return ground->def.size[0] > 0 && ground->def.size[1] > 0;
}

/* These take meters from the origin. The material is its place in `materials`. */
float land_height(const land* ground, float x, float z);
uint8_t land_material(const land* ground, float x, float z);

/* Reads one row of cells, `size` bytes each. */
typedef void cell_reader(const tw_world* world, const tw_cell_block* row, uint32_t argument, uint8_t* out);

/* Fills one item for each texel of the patch from the first cell of that texel. */
void land_read_patch(const land* ground, uint32_t layer, cell_reader* read, uint32_t argument, size_t size, void* out);

/* The materials of a layer, with TW_PAINT_KEEP for open air. */
void land_read_materials(const land* ground, uint32_t layer, uint8_t* out);

/* In terrain.c and blocks.c. */
void build_terrain(const land* ground, mesh* terrain);
void build_blocks(land* ground);
void draw_blocks(const land* ground, uint32_t top_layer, frame* picture);

#endif
