/* Draws a frame into an image: sun shadows, the scene in high dynamic range, bloom, and then tone and panels. */
#ifndef VIEWER_RENDERER_H
#define VIEWER_RENDERER_H

#include "render/pipelines.h"

typedef enum buffer_slot {
    BUFFER_CONSTANTS,
    BUFFER_MODEL_VERTICES,
    BUFFER_MODEL_INDICES,
    BUFFER_TERRAIN_VERTICES,
    BUFFER_TERRAIN_INDICES,
    BUFFER_PROPS,
    BUFFER_ANIMALS,
    BUFFER_PARTICLES,
    BUFFER_LINES,
    BUFFER_PANEL_VERTICES,
    BUFFER_PANEL_INDICES,
    BUFFER_PIXELS,
    BUFFER_COUNT
} buffer_slot;

typedef struct render_size {
    uint32_t width; /* pixels */
    uint32_t height;
    uint32_t samples; /* along each side of a pixel: 1 or 2 */
} render_size;

typedef struct render_target {
    gpu_image color;
    gpu_image depth;
    VkFramebuffer framebuffer;
    VkExtent2D extent;
} render_target;

typedef struct model_range {
    uint32_t first_vertex;
    uint32_t first_index;
    uint32_t index_count;
} model_range;

typedef enum sampler_kind {
    SAMPLER_CLAMP,
    SAMPLER_REPEAT,
    SAMPLER_NEAREST,
    SAMPLER_SHADOW,
    SAMPLER_COUNT
} sampler_kind;

typedef struct renderer {
    gpu_device* gpu;
    pipelines programs;
    VkSampler samplers[SAMPLER_COUNT];
    VkDescriptorPool pool;
    VkDescriptorSet set;
    render_size size;
    render_target targets[PASS_COUNT];
    gpu_buffer buffers[BUFFER_COUNT];
    gpu_buffer texels[TEXTURE_COUNT];
    gpu_image textures[TEXTURE_COUNT];
    uint32_t texture_versions[TEXTURE_COUNT];
    uint32_t terrain_version;
    model_range models[MODEL_COUNT];
} renderer;

void renderer_create(renderer* painter, gpu_device* gpu);
void renderer_destroy(renderer* painter);

/* Draws and waits. The image lasts until the next call. */
const gpu_image* renderer_draw(renderer* painter, const frame* picture, render_size size);

/* The RGBA pixels of the last image, from the top down. They last until the next call. */
const uint8_t* renderer_read_pixels(renderer* painter);

/* Records the passes, once everything is uploaded. */
void record_passes(const renderer* painter, const frame* picture);

#endif
