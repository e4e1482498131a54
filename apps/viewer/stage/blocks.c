/* Walls and floors, as a box for each cell. */
#include "stage/land.h"

#include <stdlib.h>

enum { MAX_BLOCKS = 200000, MAX_RUN = 4 };

static const float floor_thickness = 0.2f; /* m */
static const float crown_spacing = 2.5f;   /* m */

static void add_block(land* ground, const tw_floor_def* level, uint32_t column, uint32_t row, uint32_t run,
                      uint8_t index) {
    const tw_material_def* material = &ground->materials.items[index];
    const float x = ground->corner.x + ((float)column + (float)run / 2) * ground->texel;
    const float z = ground->corner.y + ((float)row + 0.5f) * ground->texel;
    const float surface = land_height(ground, x, z) + level->elevation;
    const float top = surface + (material->blocks ? material->height : 0);
    const float bottom = surface - (level->layer == 0 ? ground->texel : floor_thickness);
    *ARRAY_ADD(ground->blocks, 1) =
        (block){.center = xyz(x, (top + bottom) / 2, z),
                .half_size = xyz((float)run * ground->texel / 2, (top - bottom) / 2, ground->texel / 2),
                .layer = level->layer,
                .material = index,
                .is_foliage = !level->solid && !material->blocks};
}

static void add_row(land* ground, const tw_floor_def* level, uint32_t row, const uint8_t* cells) {
    const uint32_t crown_stride = (uint32_t)ceilf(crown_spacing / ground->texel);
    uint32_t run = 1;
    for (uint32_t column = 0; column < ground->patch.width && ground->blocks.count < MAX_BLOCKS; column += run) {
        run = 1;
        if (cells[column] == TW_PAINT_KEEP) {
            continue;
        }
        const tw_material_def* material = &ground->materials.items[cells[column]];
        const bool is_crown = row % crown_stride == 0 && column % crown_stride == 0;
        if (!material->blocks && (level->layer == 0 || (!level->solid && !is_crown))) {
            continue;
        }
        /* Cells that cannot burn all look alike, so they share a box. */
        while (!material->flammable && run < MAX_RUN && column + run < ground->patch.width &&
               cells[column + run] == cells[column]) {
            run++;
        }
        add_block(ground, level, column, row, run, cells[column]);
    }
}

static void add_layer(land* ground, const tw_floor_def* level, const uint8_t* cells) {
    for (uint32_t row = 0; row < ground->patch.height; row++) {
        add_row(ground, level, row, cells + (size_t)row * ground->patch.width);
    }
}

void build_blocks(land* ground) {
    ground->blocks.count = 0;
    add_layer(ground, &(tw_floor_def){.solid = 1}, ground->cells.items);
    id_list floors = {0};
    list_objects(ground->world, "floor", &floors);
    uint8_t* cells = allocate(ground->cells.count, 1);
    for (uint32_t index = 0; index < floors.count; index++) {
        tw_floor_def level;
        tw_object_get_def(ground->world, "floor", floors.items[index], &level, sizeof level);
        land_read_materials(ground, level.layer, cells);
        add_layer(ground, &level, cells);
    }
    free(cells);
    free(floors.items);
}

static tw_fire_cell cell_of(const land* ground, const block* piece) {
    tw_fire_cell cell = {0};
    tw_fire_get_cell(ground->world, ground->origin[0] + (double)piece->center.x,
                     ground->origin[2] + (double)piece->center.z, piece->layer, &cell, sizeof cell);
    return cell;
}

static void add_trunk(const land* ground, vec3s top, frame* picture) {
    const float half_height = (top.y - land_height(ground, top.x, top.z)) / 2;
    frame_add_prop(picture, MODEL_CYLINDER, xyz(top.x, top.y - half_height, top.z), xyz(0.2f, half_height, 0.2f), 0,
                   rgba(0x40342a, 0));
}

void draw_blocks(const land* ground, uint32_t top_layer, frame* picture) {
    for (uint32_t index = 0; index < ground->blocks.count; index++) {
        const block* piece = &ground->blocks.items[index];
        if (piece->layer > top_layer || !frame_sees(picture, piece->center, SHADOW_MARGIN)) {
            continue;
        }
        const tw_material_def* material = &ground->materials.items[piece->material];
        const tw_fire_cell cell = material->flammable ? cell_of(ground, piece) : (tw_fire_cell){.ignited_at = -1};
        /* A wall or a floor that has burnt out stops nothing. Crowns stay, as bare trees. */
        if (cell.state == TW_CELL_BURNT && !piece->is_foliage) {
            continue;
        }
        uint32_t seed = mix_seed(index, 0);
        const uint32_t tint = rgba(hex_of(material->color), random_unit(&seed));
        const vec3s size = piece->is_foliage ? xyz(crown_spacing, crown_spacing, crown_spacing) : piece->half_size;
        prop* drawn = frame_add_prop(picture, piece->is_foliage ? MODEL_BUSH : MODEL_BOX, piece->center, size,
                                     piece->is_foliage ? (float)index : 0, tint);
        drawn->burn = burn_texel(cell.heat, cell.ignited_at >= 0 ? 1 - cell.fuel : 0, cell.wetness, cell.flame);
        if (piece->is_foliage && random_unit(&seed) < 0.3f) {
            add_trunk(ground, piece->center, picture);
        }
    }
}
