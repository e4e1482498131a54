/* The terrain's mesh: an even grid over the patch, whose squares then widen out to the horizon. */
#include "stage/land.h"

#include <stdlib.h>

enum { MAX_SQUARES = 256, SKIRT_SQUARES = 44 };

static const float widening = 1.13f;
static const float finest = 1.0f; /* m; also the least that the firelight at vertices needs */

typedef ARRAY(float) line_list;

static void place_lines(line_list* lines, float start, float length) {
    const uint32_t squares = (uint32_t)glm_clamp(ceilf(length / finest), 8, MAX_SQUARES);
    ARRAY_RESIZE(*lines, squares + 1 + 2 * SKIRT_SQUARES);
    float* inner = lines->items + SKIRT_SQUARES;
    for (uint32_t index = 0; index <= squares; index++) {
        inner[index] = start + length * (float)index / (float)squares;
    }
    float gap = length / (float)squares;
    for (uint32_t index = 1; index <= SKIRT_SQUARES; index++) {
        gap *= widening;
        inner[squares + index] = inner[squares + index - 1] + gap;
        *(inner - index) = *(inner - index + 1) - gap;
    }
}

static void add_normals(vertex* grid, uint32_t rows, uint32_t columns) {
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            vertex* here = &grid[row * columns + column];
            const vertex* west = column > 0 ? here - 1 : here;
            const vertex* east = column + 1 < columns ? here + 1 : here;
            const vertex* north = row > 0 ? here - columns : here;
            const vertex* south = row + 1 < rows ? here + columns : here;
            here->normal = glms_vec3_normalize(glms_vec3_cross(glms_vec3_sub(south->position, north->position),
                                                               glms_vec3_sub(east->position, west->position)));
        }
    }
}

void build_terrain(const land* ground, mesh* terrain) {
    line_list xs = {0};
    line_list zs = {0};
    place_lines(&xs, ground->corner.x, (float)ground->patch.width * ground->texel);
    place_lines(&zs, ground->corner.y, (float)ground->patch.height * ground->texel);
    ARRAY_RESIZE(terrain->vertices, xs.count * zs.count);
    vertex* next = terrain->vertices.items;
    for (uint32_t row = 0; row < zs.count; row++) {
        for (uint32_t column = 0; column < xs.count; column++) {
            const float x = xs.items[column];
            const float z = zs.items[row];
            *next++ = (vertex){.position = xyz(x, land_height(ground, x, z), z)};
        }
    }
    add_normals(terrain->vertices.items, zs.count, xs.count);
    terrain->indices.count = 0;
    mesh_join_grid(terrain, zs.count, xs.count);
    free(xs.items);
    free(zs.items);
}
