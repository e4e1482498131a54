#include "stage/blaze.h"

#include <stdlib.h>

enum { MAX_PUFFS = 500, PLANKTON = 500 };

static const double column_width = 2; /* m */
static const float faintest = 0.02f;  /* density */

/* A wide cloud is drawn from every second or fourth column, with larger puffs. */
static void draw_gas(const land* ground, tw_id gas, float share, frame* picture) {
    tw_gas_def def;
    tw_gas_get_def(ground->world, gas, &def, sizeof def);
    ARRAY(tw_gas_column) columns = {0};
    READ_LIST(columns, tw_gas_read_columns, ground->world, gas, faintest);
    uint32_t stride = 1;
    while (columns.count > MAX_PUFFS * stride * stride) {
        stride *= 2;
    }
    const frame_constants* light = &picture->constants;
    const vec3s daylight = along(glms_vec3_lerp(light->zenith, light->horizon, 0.5f), light->sunlight, 0.15f);
    const vec3s color = glms_vec3_mul(glms_vec3_mul(vector_of(def.color), vector_of(def.color)), daylight);
    for (const tw_gas_column* column = columns.items; column < columns.items + columns.count; column++) {
        const uint32_t x = (uint32_t)(int32_t)floor(column->position[0] / column_width);
        const uint32_t z = (uint32_t)(int32_t)floor(column->position[2] / column_width);
        if (x % stride != 0 || z % stride != 0) {
            continue;
        }
        uint32_t seed = mix_seed(x, z);
        const float width = (float)column_width * (float)stride;
        vec3s middle = along(relative_to(ground->origin, column->position), xyz(0, 1, 0), column->height / 2);
        middle.x += random_range(&seed, -0.4f, 0.4f) * width;
        middle.z += random_range(&seed, -0.4f, 0.4f) * width;
        const float thickness = fminf(width, column->height) * 0.4f * share;
        frame_add_particle(picture,
                           (particle){.position = middle,
                                      .radius = width * 1.3f,
                                      .axis = xyz(0, column->height * 1.3f, 0),
                                      .ground = land_height(ground, middle.x, middle.z),
                                      .color = color,
                                      .opacity = 1 - expf(-def.opacity * (column->density - faintest) * thickness),
                                      .kind = PARTICLE_SMOKE,
                                      .seed = random_unit(&seed),
                                      .age = light->time});
    }
    free(columns.items);
}

void draw_gases(const land* ground, float smoke_share, frame* picture) {
    tw_id smoke = 0;
    tw_object_find(ground->world, "gas", "smoke", &smoke);
    id_list gases = {0};
    list_objects(ground->world, "gas", &gases);
    for (uint32_t index = 0; index < gases.count; index++) {
        draw_gas(ground, gases.items[index], gases.items[index] == smoke ? smoke_share : 1, picture);
    }
    free(gases.items);
}

/* One box of specks repeats through the sea, and the copy of each that is nearest to the eye is drawn. */
void draw_plankton(frame* picture) {
    const float side = 24;
    const vec3s eye = picture->constants.eye;
    uint32_t seed = 1;
    for (uint32_t index = 0; index < PLANKTON; index++) {
        vec3s offset;
        for (int axis = 0; axis < 3; axis++) {
            const float start = random_unit(&seed) * side;
            offset.raw[axis] =
                remainderf(start + random_range(&seed, -0.1f, 0.1f) * picture->constants.time - eye.raw[axis], side);
        }
        const float distance = glms_vec3_norm(offset);
        if (distance < side / 2) {
            frame_add_particle(picture, (particle){.position = glms_vec3_add(eye, offset),
                                                   .radius = 0.012f + 0.001f * distance,
                                                   .color = xyz(0.3f, 0.5f, 0.55f),
                                                   .opacity = fminf(1 - distance / (side / 2), 0.3f * (distance - 1)),
                                                   .kind = PARTICLE_SPARK});
        }
    }
}
