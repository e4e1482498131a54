#include "stage/land.h"

#include <stdlib.h>
#include <string.h>

enum { PATCH_SIDE = 1024, MAX_CELLS_PER_TEXEL = 256 };

static const double origin_grid = 1024;   /* m; the shaders' noise repeats within it */
static const double patch_coverage = 3;   /* the least side of a patch, in camera distances */
static const double repaint_interval = 1; /* s between looks at what the timeline or a fire has changed */

void land_open(land* ground, const tw_world* world) {
    *ground = (land){.world = world};
    tw_world_get_def(world, &ground->def, sizeof ground->def);
}

void land_close(land* ground) {
    tw_burn_map_destroy(ground->burn_map);
    free(ground->materials.items);
    free(ground->cells.items);
    free(ground->blocks.items);
}

/* Folds any number into 0 to `length`, back and forth. */
static double mirror(double value, double length) {
    return value >= 0 && value <= length ? value : fabs(remainder(value, 2 * length));
}

float land_height(const land* ground, float x, float z) {
    if (!land_exists(ground)) {
        return NO_WATER;
    }
    const tw_world_def* def = &ground->def;
    float height = 0;
    tw_terrain_get_height(
        ground->world, def->origin[0] + mirror(ground->origin[0] + (double)x - def->origin[0], def->size[0]),
        def->origin[1] + mirror(ground->origin[2] + (double)z - def->origin[1], def->size[1]), &height);
    return height;
}

static uint32_t texel_at(float offset, float texel, uint32_t count) {
    return (uint32_t)fmin(mirror((double)(offset / texel), count), count - 1);
}

uint8_t land_material(const land* ground, float x, float z) {
    const uint32_t column = texel_at(x - ground->corner.x, ground->texel, ground->patch.width);
    const uint32_t row = texel_at(z - ground->corner.y, ground->texel, ground->patch.height);
    return ground->cells.items[row * ground->patch.width + column];
}

void land_read_patch(const land* ground, uint32_t layer, cell_reader* read, uint32_t argument, size_t size, void* out) {
    const tw_burn_map_def* patch = &ground->patch;
    tw_cell_block row;
    tw_cell_block_init(ground->world, &row, sizeof row);
    row.layer = layer;
    row.column = patch->column;
    row.columns = (patch->width - 1) * patch->cells_per_texel + 1;
    row.rows = 1;
    uint8_t* cells = allocate(row.columns, size);
    uint8_t* next = out;
    for (uint32_t y = 0; y < patch->height; y++) {
        row.row = patch->row + y * patch->cells_per_texel;
        read(ground->world, &row, argument, cells);
        for (uint32_t x = 0; x < patch->width; x++, next += size) {
            memcpy(next, cells + (size_t)x * patch->cells_per_texel * size, size);
        }
    }
    free(cells);
}

static void read_materials(const tw_world* world, const tw_cell_block* row, uint32_t argument, uint8_t* out) {
    (void)argument;
    tw_ground_read_cells(world, row, out, 0);
}

void land_read_materials(const land* ground, uint32_t layer, uint8_t* out) {
    land_read_patch(ground, layer, read_materials, 0, 1, out);
}

/* Places a patch along one axis, in eighths of its side so that it seldom moves. */
static void fit_axis(double focus_cell, uint32_t cells, uint32_t step, uint32_t* out_first, uint32_t* out_texels) {
    const uint32_t texels = (cells + step - 1) / step;
    *out_texels = texels < PATCH_SIDE ? texels : PATCH_SIDE;
    const double eighth = PATCH_SIDE / 8.0;
    const double first = round(focus_cell / step / eighth) * eighth - PATCH_SIDE / 2.0;
    *out_first = (uint32_t)fmin(fmax(first, 0), texels - *out_texels) * step;
}

static tw_burn_map_def choose_patch(const land* ground, const double* focus, float distance) {
    const tw_world_def* def = &ground->def;
    tw_cell_block whole;
    tw_cell_block_init(ground->world, &whole, sizeof whole);
    const double wanted = fmin(patch_coverage * (double)distance / def->cell_size, fmax(whole.columns, whole.rows));
    tw_burn_map_def patch;
    tw_burn_map_def_init(&patch, sizeof patch);
    while (patch.cells_per_texel < MAX_CELLS_PER_TEXEL && PATCH_SIDE * patch.cells_per_texel < wanted) {
        patch.cells_per_texel *= 2;
    }
    fit_axis((focus[0] - def->origin[0]) / def->cell_size, whole.columns, patch.cells_per_texel, &patch.column,
             &patch.width);
    fit_axis((focus[2] - def->origin[1]) / def->cell_size, whole.rows, patch.cells_per_texel, &patch.row,
             &patch.height);
    return patch;
}

static void move_patch(land* ground, const tw_burn_map_def* patch) {
    const tw_world_def* def = &ground->def;
    const double x = def->origin[0] + patch->column * def->cell_size;
    const double z = def->origin[1] + patch->row * def->cell_size;
    ground->patch = *patch;
    ground->origin[0] = round(x / origin_grid) * origin_grid;
    ground->origin[2] = round(z / origin_grid) * origin_grid;
    ground->corner = (vec2s){{(float)(x - ground->origin[0]), (float)(z - ground->origin[2])}};
    ground->texel = (float)(patch->cells_per_texel * def->cell_size);
    tw_burn_map_destroy(ground->burn_map);
    if (tw_burn_map_create(ground->world, patch, &ground->burn_map) != TW_OK) {
        fail("out of memory");
    }
}

static void read_paint(land* ground, frame* picture) {
    id_list ids = {0};
    list_objects(ground->world, "material", &ids);
    ARRAY_RESIZE(ground->materials, ids.count);
    uint32_t colors[UINT8_MAX + 1] = {0};
    for (uint32_t index = 0; index < ids.count; index++) {
        tw_material_def* material = &ground->materials.items[index];
        tw_material_get_def(ground->world, ids.items[index], material, sizeof *material);
        colors[index] = rgba(hex_of(material->color), (float)material->is_water);
    }
    free(ids.items);

    ARRAY_RESIZE(ground->cells, ground->patch.width * ground->patch.height);
    land_read_materials(ground, 0, ground->cells.items);
    uint32_t* texels = frame_edit_texture(picture, TEXTURE_MATERIALS, ground->patch.width, ground->patch.height);
    for (uint32_t index = 0; index < ground->cells.count; index++) {
        texels[index] = colors[ground->cells.items[index]];
    }
    build_blocks(ground);
}

static void read_burn(land* ground, frame* picture) {
    tw_burn_map_update(ground->burn_map);
    ARRAY(tw_texel_rect) dirty = {0};
    READ_LIST(dirty, tw_burn_map_read_dirty, ground->burn_map);
    const uint32_t width = ground->patch.width;
    for (uint32_t index = 0; index < dirty.count; index++) {
        const tw_texel_rect* rect = &dirty.items[index];
        uint32_t* texels = frame_edit_texture(picture, TEXTURE_BURN, width, ground->patch.height);
        tw_burn_map_read(ground->burn_map, rect, (tw_burn_texel*)&texels[rect->y * width + rect->x],
                         width * (uint32_t)sizeof *texels);
    }
    free(dirty.items);
}

/* With no ground, the origin follows the camera's focus. */
static void float_free(land* ground, const double* focus, frame* picture) {
    ground->origin[0] = round(focus[0] / origin_grid) * origin_grid;
    ground->origin[2] = round(focus[2] / origin_grid) * origin_grid;
    picture->terrain.indices.count = 0;
    picture->constants.map_size = (vec2s){{(float)origin_grid, (float)origin_grid}};
}

void land_update(land* ground, const session* run, const camera* lens, frame* picture) {
    double focus[3];
    camera_focus(lens, focus);
    if (!land_exists(ground)) {
        float_free(ground, focus, picture);
        return;
    }
    const tw_burn_map_def patch = choose_patch(ground, focus, lens->distance);
    const bool moved = memcmp(&patch, &ground->patch, sizeof patch) != 0;
    const uint64_t changes = world_stats(ground->world).ground_changes;
    const bool is_due = run->chosen->output != OUTPUT_WINDOW ||
                        fabs(session_time(run) - ground->read_at) > repaint_interval * patch.cells_per_texel;
    if (moved) {
        move_patch(ground, &patch);
    }
    if (moved || (changes != ground->changes && (is_due || ground->edits != run->edits))) {
        build_terrain(ground, &picture->terrain);
        picture->terrain_version++;
        read_paint(ground, picture);
        ground->changes = changes;
        ground->read_at = session_time(run);
    }
    ground->edits = run->edits;
    read_burn(ground, picture);
    picture->constants.map_corner = ground->corner;
    picture->constants.map_size = (vec2s){{(float)patch.width * ground->texel, (float)patch.height * ground->texel}};
}
