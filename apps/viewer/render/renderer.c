/* What the passes need on the device, kept in step with the frame. */
#include "render/renderer.h"

#include <string.h>

enum { SCENE_LEVELS = 8, TEXTURE_LEVELS = 9, BLOOM_DIVISOR = 4 };

#define FILL(painter, slot, array) \
    gpu_buffer_fill((painter)->gpu, &(painter)->buffers[slot], (array).items, (array).count * sizeof *(array).items)

static void create_samplers(renderer* painter) {
    for (sampler_kind kind = 0; kind < SAMPLER_COUNT; kind++) {
        const VkFilter filter = kind == SAMPLER_NEAREST ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
        const VkSamplerAddressMode edge =
            kind == SAMPLER_REPEAT ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
        const bool has_levels = kind == SAMPLER_CLAMP || kind == SAMPLER_REPEAT;
        const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                          .magFilter = filter,
                                          .minFilter = filter,
                                          .mipmapMode = has_levels ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                                   : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                          .addressModeU = edge,
                                          .addressModeV = edge,
                                          .compareEnable = kind == SAMPLER_SHADOW,
                                          .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
                                          .maxLod = has_levels ? VK_LOD_CLAMP_NONE : 0};
        GPU_CHECK(vkCreateSampler(painter->gpu->handle, &info, NULL, &painter->samplers[kind]));
    }
}

static void create_set(renderer* painter) {
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                          {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, IMAGE_BINDINGS}};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = COUNT_OF(sizes),
                                             .pPoolSizes = sizes};
    GPU_CHECK(vkCreateDescriptorPool(painter->gpu->handle, &pool, NULL, &painter->pool));
    const VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = painter->pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &painter->programs.set_layout};
    GPU_CHECK(vkAllocateDescriptorSets(painter->gpu->handle, &set, &painter->set));
}

static void upload_models(renderer* painter) {
    mesh all = {0};
    for (model kind = 0; kind < MODEL_COUNT; kind++) {
        mesh one = {0};
        add_plant_model(&one, kind);
        add_object_model(&one, kind);
        add_animal_model(&one, kind);
        painter->models[kind] = (model_range){all.vertices.count, all.indices.count, one.indices.count};
        memcpy(ARRAY_ADD(all.vertices, one.vertices.count), one.vertices.items, one.vertices.count * sizeof(vertex));
        memcpy(ARRAY_ADD(all.indices, one.indices.count), one.indices.items, one.indices.count * sizeof(uint32_t));
        mesh_free(&one);
    }
    FILL(painter, BUFFER_MODEL_VERTICES, all.vertices);
    FILL(painter, BUFFER_MODEL_INDICES, all.indices);
    mesh_free(&all);
}

void renderer_create(renderer* painter, gpu_device* gpu) {
    *painter = (renderer){.gpu = gpu};
    pipelines_create(gpu, &painter->programs);
    create_samplers(painter);
    create_set(painter);
    upload_models(painter);
}

static void destroy_target(gpu_device* gpu, render_target* target) {
    vkDestroyFramebuffer(gpu->handle, target->framebuffer, NULL);
    gpu_image_destroy(gpu, &target->color);
    gpu_image_destroy(gpu, &target->depth);
}

void renderer_destroy(renderer* painter) {
    gpu_device* gpu = painter->gpu;
    for (pass index = 0; index < PASS_COUNT; index++) {
        destroy_target(gpu, &painter->targets[index]);
    }
    for (buffer_slot slot = 0; slot < BUFFER_COUNT; slot++) {
        gpu_buffer_destroy(gpu, &painter->buffers[slot]);
    }
    for (texture_slot slot = 0; slot < TEXTURE_COUNT; slot++) {
        gpu_buffer_destroy(gpu, &painter->texels[slot]);
        gpu_image_destroy(gpu, &painter->textures[slot]);
    }
    for (sampler_kind kind = 0; kind < SAMPLER_COUNT; kind++) {
        vkDestroySampler(gpu->handle, painter->samplers[kind], NULL);
    }
    vkDestroyDescriptorPool(gpu->handle, painter->pool, NULL);
    pipelines_destroy(gpu, &painter->programs);
}

static void create_target(renderer* painter, pass index, uint32_t width, uint32_t height) {
    gpu_device* gpu = painter->gpu;
    render_target* target = &painter->targets[index];
    const pass_formats formats = formats_of_pass[index];
    destroy_target(gpu, target);
    target->extent = (VkExtent2D){width, height};
    VkImageView views[2];
    uint32_t count = 0;
    if (formats.color != VK_FORMAT_UNDEFINED) {
        gpu_image_create(gpu, &target->color, formats.color, width, height, index == PASS_SCENE ? SCENE_LEVELS : 1);
        views[count++] = target->color.target;
    }
    if (formats.depth != VK_FORMAT_UNDEFINED) {
        gpu_image_create(gpu, &target->depth, formats.depth, width, height, 1);
        views[count++] = target->depth.target;
    }
    const VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                          .renderPass = painter->programs.passes[index],
                                          .attachmentCount = count,
                                          .pAttachments = views,
                                          .width = width,
                                          .height = height,
                                          .layers = 1};
    GPU_CHECK(vkCreateFramebuffer(gpu->handle, &info, NULL, &target->framebuffer));
}

static void resize(renderer* painter, render_size size) {
    const uint32_t longest = size.samples * (size.width > size.height ? size.width : size.height);
    if (longest > painter->gpu->properties.limits.maxImageDimension2D) {
        fail("%u x %u pixels is more than this device can draw", size.width, size.height);
    }
    painter->size = size;
    create_target(painter, PASS_SHADOW, SHADOW_SIDE, SHADOW_SIDE);
    create_target(painter, PASS_SCENE, size.width * size.samples, size.height * size.samples);
    create_target(painter, PASS_BLOOM, size.width / BLOOM_DIVISOR + 1, size.height / BLOOM_DIVISOR + 1);
    create_target(painter, PASS_SCREEN, size.width, size.height);
}

static void upload_texture(renderer* painter, texture_slot slot, const texture* source) {
    gpu_image* image = &painter->textures[slot];
    if (image->width != source->width || image->height != source->height) {
        const uint32_t levels = slot == TEXTURE_OVERLAY || slot == TEXTURE_FONT ? 1 : TEXTURE_LEVELS;
        gpu_image_create(painter->gpu, image, VK_FORMAT_R8G8B8A8_UNORM, source->width, source->height, levels);
    }
    gpu_buffer_fill(painter->gpu, &painter->texels[slot], source->texels.items,
                    source->texels.count * sizeof(uint32_t));
    gpu_image_write(painter->gpu, image, &painter->texels[slot]);
    gpu_image_shrink(painter->gpu, image);
    painter->texture_versions[slot] = source->version;
}

static void upload_props(renderer* painter, const frame* picture) {
    size_t total = 0;
    for (model kind = 0; kind < MODEL_COUNT; kind++) {
        total += picture->props[kind].count;
    }
    gpu_buffer_reserve(painter->gpu, &painter->buffers[BUFFER_PROPS], total * sizeof(prop));
    prop* next = painter->buffers[BUFFER_PROPS].bytes;
    for (model kind = 0; kind < MODEL_COUNT; kind++) {
        if (picture->props[kind].count > 0) {
            memcpy(next, picture->props[kind].items, picture->props[kind].count * sizeof(prop));
            next += picture->props[kind].count;
        }
    }
}

static void upload(renderer* painter, const frame* picture) {
    for (texture_slot slot = 0; slot < TEXTURE_COUNT; slot++) {
        if (painter->texture_versions[slot] != picture->textures[slot].version) {
            upload_texture(painter, slot, &picture->textures[slot]);
        }
    }
    if (painter->terrain_version != picture->terrain_version) {
        painter->terrain_version = picture->terrain_version;
        FILL(painter, BUFFER_TERRAIN_VERTICES, picture->terrain.vertices);
        FILL(painter, BUFFER_TERRAIN_INDICES, picture->terrain.indices);
    }
    gpu_buffer_fill(painter->gpu, &painter->buffers[BUFFER_CONSTANTS], &picture->constants, sizeof picture->constants);
    upload_props(painter, picture);
    FILL(painter, BUFFER_ANIMALS, picture->animals);
    FILL(painter, BUFFER_PARTICLES, picture->particles);
    FILL(painter, BUFFER_LINES, picture->lines);
    FILL(painter, BUFFER_PANEL_VERTICES, picture->panel_vertices);
    FILL(painter, BUFFER_PANEL_INDICES, picture->panel_indices);
}

static void update_set(renderer* painter) {
    const struct {
        const gpu_image* image;
        sampler_kind sampler;
    } bound[IMAGE_BINDINGS] = {
        {&painter->textures[TEXTURE_NOISE], SAMPLER_REPEAT},  {&painter->textures[TEXTURE_MATERIALS], SAMPLER_CLAMP},
        {&painter->textures[TEXTURE_BURN], SAMPLER_CLAMP},    {&painter->textures[TEXTURE_OVERLAY], SAMPLER_NEAREST},
        {&painter->textures[TEXTURE_FONT], SAMPLER_CLAMP},    {&painter->targets[PASS_SHADOW].depth, SAMPLER_SHADOW},
        {&painter->targets[PASS_SCENE].color, SAMPLER_CLAMP}, {&painter->targets[PASS_BLOOM].color, SAMPLER_CLAMP}};
    const VkDescriptorBufferInfo constants = {painter->buffers[BUFFER_CONSTANTS].handle, 0, sizeof(frame_constants)};
    VkDescriptorImageInfo images[IMAGE_BINDINGS];
    VkWriteDescriptorSet writes[1 + IMAGE_BINDINGS] = {{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                                        .dstSet = painter->set,
                                                        .descriptorCount = 1,
                                                        .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                                        .pBufferInfo = &constants}};
    for (uint32_t index = 0; index < IMAGE_BINDINGS; index++) {
        images[index] = (VkDescriptorImageInfo){painter->samplers[bound[index].sampler], bound[index].image->view,
                                                VK_IMAGE_LAYOUT_GENERAL};
        writes[index + 1] = writes[0];
        writes[index + 1].dstBinding = index + 1;
        writes[index + 1].descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        writes[index + 1].pImageInfo = &images[index];
    }
    vkUpdateDescriptorSets(painter->gpu->handle, COUNT_OF(writes), writes, 0, NULL);
}

const gpu_image* renderer_draw(renderer* painter, const frame* picture, render_size size) {
    gpu_begin(painter->gpu);
    if (memcmp(&painter->size, &size, sizeof size) != 0) {
        resize(painter, size);
    }
    upload(painter, picture);
    update_set(painter);
    record_passes(painter, picture);
    gpu_finish(painter->gpu, VK_NULL_HANDLE);
    return &painter->targets[PASS_SCREEN].color;
}

const uint8_t* renderer_read_pixels(renderer* painter) {
    const gpu_image* image = &painter->targets[PASS_SCREEN].color;
    gpu_buffer* pixels = &painter->buffers[BUFFER_PIXELS];
    gpu_buffer_reserve(painter->gpu, pixels, (size_t)image->width * image->height * 4);
    gpu_begin(painter->gpu);
    gpu_image_read(painter->gpu, image, pixels);
    gpu_finish(painter->gpu, VK_NULL_HANDLE);
    return pixels->bytes;
}
