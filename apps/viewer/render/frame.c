#include "render/frame.h"

#include <stdlib.h>
#include <string.h>

void frame_init(frame* picture) {
    memset(picture, 0, sizeof *picture);
    for (texture_slot slot = 0; slot < TEXTURE_COUNT; slot++) {
        *frame_edit_texture(picture, slot, 1, 1) = 0;
    }
    make_noise(frame_edit_texture(picture, TEXTURE_NOISE, NOISE_SIZE, NOISE_SIZE));
}

void frame_free(frame* picture) {
    for (texture_slot slot = 0; slot < TEXTURE_COUNT; slot++) {
        free(picture->textures[slot].texels.items);
    }
    for (model kind = 0; kind < MODEL_COUNT; kind++) {
        free(picture->props[kind].items);
    }
    mesh_free(&picture->terrain);
    free(picture->animals.items);
    free(picture->groups.items);
    free(picture->particles.items);
    free(picture->lines.items);
    free(picture->panel_vertices.items);
    free(picture->panel_indices.items);
    free(picture->panel_batches.items);
}

void frame_clear(frame* picture) {
    for (model kind = 0; kind < MODEL_COUNT; kind++) {
        picture->props[kind].count = 0;
    }
    picture->animals.count = 0;
    picture->groups.count = 0;
    picture->particles.count = 0;
    picture->lines.count = 0;
    picture->panel_vertices.count = 0;
    picture->panel_indices.count = 0;
    picture->panel_batches.count = 0;
}

uint32_t* frame_edit_texture(frame* picture, texture_slot slot, uint32_t width, uint32_t height) {
    texture* edited = &picture->textures[slot];
    ARRAY_RESIZE(edited->texels, width * height);
    edited->width = width;
    edited->height = height;
    edited->version++;
    return edited->texels.items;
}

prop* frame_add_prop(frame* picture, model kind, vec3s position, vec3s scale, float heading, uint32_t tint) {
    prop* added = ARRAY_ADD(picture->props[kind], 1);
    *added = (prop){.position = position,
                    .scale = glms_vec3_maxv(scale, xyz(0.01f, 0.01f, 0.01f)),
                    .rotation = {0, sinf(heading / 2), 0, cosf(heading / 2)},
                    .tint = tint};
    return added;
}

void frame_add_particle(frame* picture, particle added) {
    if (added.opacity > 0.004f && frame_sees(picture, added.position, added.radius + glms_vec3_norm(added.axis))) {
        added.depth = glms_vec3_dot(added.position, picture->constants.forward);
        *ARRAY_ADD(picture->particles, 1) = added;
    }
}

void frame_add_line(frame* picture, vec3s from, vec3s to, uint32_t color) {
    tw_debug_line* line = ARRAY_ADD(picture->lines, 1);
    memcpy(line->from, from.raw, sizeof line->from);
    memcpy(line->to, to.raw, sizeof line->to);
    memcpy(line->color, &color, sizeof line->color);
}

static bool within(float offset, float depth, float tangent, float radius) {
    return fabsf(offset) - depth * tangent < radius * sqrtf(1 + tangent * tangent);
}

bool frame_sees(const frame* picture, vec3s center, float radius) {
    const frame_constants* view = &picture->constants;
    const vec3s offset = glms_vec3_sub(center, view->eye);
    const float depth = glms_vec3_dot(offset, view->forward);
    return depth > -radius && within(glms_vec3_dot(offset, view->right), depth, view->half_width, radius) &&
           within(glms_vec3_dot(offset, view->up), depth, view->half_height, radius);
}
