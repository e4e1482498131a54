/* The render passes and pipelines, which all share one descriptor set and one block of push constants. */
#ifndef VIEWER_PIPELINES_H
#define VIEWER_PIPELINES_H

#include "gpu/resources.h"
#include "render/frame.h"

typedef enum pass { PASS_SHADOW, PASS_SCENE, PASS_BLOOM, PASS_SCREEN, PASS_COUNT } pass;

typedef enum pipeline {
    PIPELINE_TERRAIN_SHADOW,
    PIPELINE_PROP_SHADOW,
    PIPELINE_ANIMAL_SHADOW,
    PIPELINE_TERRAIN,
    PIPELINE_PROP,
    PIPELINE_ANIMAL,
    PIPELINE_SKY,
    PIPELINE_WATER,
    PIPELINE_PARTICLE,
    PIPELINE_LINE,
    PIPELINE_BLOOM,
    PIPELINE_TONE,
    PIPELINE_PANEL,
    PIPELINE_COUNT
} pipeline;

/* Binding 0 is the frame's constants. Its textures follow, and then what each pass but the last has drawn. */
enum { IMAGE_BINDINGS = TEXTURE_COUNT + PASS_COUNT - 1 };

/* Mirrors Draw in shaders/frame.glsl. */
typedef struct draw_constants {
    float pixel[2];
    uint32_t for_shadow;
    uint32_t species;
    uint32_t shows_fear;
} draw_constants;

/* What a pass draws to. Either may be undefined. */
typedef struct pass_formats {
    VkFormat color;
    VkFormat depth;
} pass_formats;

extern const pass_formats formats_of_pass[PASS_COUNT];

typedef struct pipelines {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkRenderPass passes[PASS_COUNT];
    VkPipeline handles[PIPELINE_COUNT];
} pipelines;

void pipelines_create(gpu_device* gpu, pipelines* all);
void pipelines_destroy(gpu_device* gpu, pipelines* all);

#endif
