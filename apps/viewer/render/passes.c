/* The commands of one frame. */
#include "render/renderer.h"

/* A pass that is being recorded. */
typedef struct recorder {
    const renderer* painter;
    const frame* picture;
    VkCommandBuffer commands;
    draw_constants constants;
} recorder;

static void push(const recorder* pen) {
    vkCmdPushConstants(pen->commands, pen->painter->programs.layout,
                       VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof pen->constants,
                       &pen->constants);
}

static void use(const recorder* pen, pipeline program) {
    vkCmdBindPipeline(pen->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pen->painter->programs.handles[program]);
}

static void bind_stream(const recorder* pen, uint32_t binding, buffer_slot slot) {
    const VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(pen->commands, binding, 1, &pen->painter->buffers[slot].handle, &start);
}

static void bind_mesh(const recorder* pen, buffer_slot vertices, buffer_slot indices, VkIndexType type) {
    bind_stream(pen, 0, vertices);
    vkCmdBindIndexBuffer(pen->commands, pen->painter->buffers[indices].handle, 0, type);
}

static void begin_pass(recorder* pen, pass index) {
    const render_target* target = &pen->painter->targets[index];
    const VkClearValue zeros[2] = {{.color = {{0}}}, {.color = {{0}}}};
    const VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                        .renderPass = pen->painter->programs.passes[index],
                                        .framebuffer = target->framebuffer,
                                        .renderArea.extent = target->extent,
                                        .clearValueCount = COUNT_OF(zeros),
                                        .pClearValues = zeros};
    const VkViewport viewport = {0, 0, (float)target->extent.width, (float)target->extent.height, 0, 1};
    gpu_barrier(pen->painter->gpu);
    vkCmdBeginRenderPass(pen->commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(pen->commands, 0, 1, &viewport);
    vkCmdSetScissor(pen->commands, 0, 1, &info.renderArea);
    pen->constants.for_shadow = index == PASS_SHADOW;
    push(pen);
}

static void draw_model(const recorder* pen, model kind, uint32_t first, uint32_t count) {
    const model_range* range = &pen->painter->models[kind];
    if (count > 0) {
        vkCmdDrawIndexed(pen->commands, range->index_count, count, range->first_index, (int32_t)range->first_vertex,
                         first);
    }
}

static void draw_props(const recorder* pen, pipeline program) {
    use(pen, program);
    bind_mesh(pen, BUFFER_MODEL_VERTICES, BUFFER_MODEL_INDICES, VK_INDEX_TYPE_UINT32);
    bind_stream(pen, 1, BUFFER_PROPS);
    uint32_t first = 0;
    for (model kind = 0; kind < MODEL_COUNT; kind++) {
        /* Grass is finer than a texel of the shadow map. */
        if (kind != MODEL_TUFT || !pen->constants.for_shadow) {
            draw_model(pen, kind, first, pen->picture->props[kind].count);
        }
        first += pen->picture->props[kind].count;
    }
}

static void draw_animals(recorder* pen, pipeline program) {
    use(pen, program);
    bind_mesh(pen, BUFFER_MODEL_VERTICES, BUFFER_MODEL_INDICES, VK_INDEX_TYPE_UINT32);
    bind_stream(pen, 1, BUFFER_ANIMALS);
    for (uint32_t index = 0; index < pen->picture->groups.count; index++) {
        const animal_group* group = &pen->picture->groups.items[index];
        pen->constants.species = group->kind - MODEL_FISH;
        pen->constants.shows_fear = group->shows_fear;
        push(pen);
        draw_model(pen, group->kind, group->first, group->count);
    }
}

static void draw_terrain(const recorder* pen, pipeline program) {
    if (pen->picture->terrain.indices.count > 0) {
        use(pen, program);
        bind_mesh(pen, BUFFER_TERRAIN_VERTICES, BUFFER_TERRAIN_INDICES, VK_INDEX_TYPE_UINT32);
        vkCmdDrawIndexed(pen->commands, pen->picture->terrain.indices.count, 1, 0, 0, 0);
    }
}

static void cover_target(const recorder* pen, pipeline program) {
    use(pen, program);
    vkCmdDraw(pen->commands, 3, 1, 0, 0);
}

static void draw_quads(const recorder* pen, pipeline program, buffer_slot slot, uint32_t count) {
    if (count > 0) {
        use(pen, program);
        bind_stream(pen, 0, slot);
        vkCmdDraw(pen->commands, 4, count, 0, 0);
    }
}

static void draw_water(const recorder* pen) {
    if (pen->picture->constants.water_level > NO_WATER) {
        use(pen, PIPELINE_WATER);
        vkCmdDraw(pen->commands, 4, 1, 0, 0);
    }
}

static void draw_panels(const recorder* pen) {
    use(pen, PIPELINE_PANEL);
    bind_mesh(pen, BUFFER_PANEL_VERTICES, BUFFER_PANEL_INDICES, VK_INDEX_TYPE_UINT16);
    for (uint32_t index = 0; index < pen->picture->panel_batches.count; index++) {
        const ui_batch* batch = &pen->picture->panel_batches.items[index];
        const float left = fmaxf(batch->clip[0], 0);
        const float top = fmaxf(batch->clip[1], 0);
        const float right = fminf(batch->clip[2], (float)pen->painter->size.width);
        const float bottom = fminf(batch->clip[3], (float)pen->painter->size.height);
        if (right > left && bottom > top) {
            const VkRect2D clip = {{(int32_t)left, (int32_t)top}, {(uint32_t)(right - left), (uint32_t)(bottom - top)}};
            vkCmdSetScissor(pen->commands, 0, 1, &clip);
            vkCmdDrawIndexed(pen->commands, batch->index_count, 1, batch->first_index, (int32_t)batch->first_vertex, 0);
        }
    }
}

void record_passes(const renderer* painter, const frame* picture) {
    recorder pen = {.painter = painter,
                    .picture = picture,
                    .commands = painter->gpu->commands,
                    .constants.pixel = {1.0f / (float)painter->size.width, 1.0f / (float)painter->size.height}};
    vkCmdBindDescriptorSets(pen.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, painter->programs.layout, 0, 1,
                            &painter->set, 0, NULL);

    begin_pass(&pen, PASS_SHADOW);
    draw_props(&pen, PIPELINE_PROP_SHADOW);
    draw_animals(&pen, PIPELINE_ANIMAL_SHADOW);
    draw_terrain(&pen, PIPELINE_TERRAIN_SHADOW);
    vkCmdEndRenderPass(pen.commands);

    begin_pass(&pen, PASS_SCENE);
    draw_animals(&pen, PIPELINE_ANIMAL);
    draw_props(&pen, PIPELINE_PROP);
    draw_terrain(&pen, PIPELINE_TERRAIN);
    cover_target(&pen, PIPELINE_SKY);
    draw_water(&pen);
    draw_quads(&pen, PIPELINE_PARTICLE, BUFFER_PARTICLES, picture->particles.count);
    draw_quads(&pen, PIPELINE_LINE, BUFFER_LINES, picture->lines.count);
    vkCmdEndRenderPass(pen.commands);
    gpu_image_shrink(painter->gpu, &painter->targets[PASS_SCENE].color);

    begin_pass(&pen, PASS_BLOOM);
    cover_target(&pen, PIPELINE_BLOOM);
    vkCmdEndRenderPass(pen.commands);

    begin_pass(&pen, PASS_SCREEN);
    cover_target(&pen, PIPELINE_TONE);
    draw_panels(&pen);
    vkCmdEndRenderPass(pen.commands);
}
