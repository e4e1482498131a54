#include "render/pipelines.h"

#include "render/shader_code.h"

enum { MAX_STREAMS = 2, MAX_FIELDS = 5 };

const pass_formats formats_of_pass[PASS_COUNT] = {[PASS_SHADOW] = {VK_FORMAT_UNDEFINED, VK_FORMAT_D16_UNORM},
                                                  [PASS_SCENE] = {VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_D32_SFLOAT},
                                                  [PASS_BLOOM] = {VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_UNDEFINED},
                                                  [PASS_SCREEN] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_UNDEFINED}};

typedef enum field { END, FLOAT1, FLOAT2, FLOAT3, FLOAT4, BYTES, WORD } field;

static const struct {
    VkFormat format;
    uint32_t size;
} field_types[] = {[FLOAT1] = {VK_FORMAT_R32_SFLOAT, 4},        [FLOAT2] = {VK_FORMAT_R32G32_SFLOAT, 8},
                   [FLOAT3] = {VK_FORMAT_R32G32B32_SFLOAT, 12}, [FLOAT4] = {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
                   [BYTES] = {VK_FORMAT_R8G8B8A8_UNORM, 4},     [WORD] = {VK_FORMAT_R32_UINT, 4}};

/* A buffer of structs whose fields, with no gaps, are a shader's inputs in order. */
typedef struct stream {
    uint32_t stride;
    bool per_instance;
    field fields[MAX_FIELDS + 1];
} stream;

static const stream ground_stream = {sizeof(vertex), false, {FLOAT3, FLOAT3}};
static const stream vertex_stream = {sizeof(vertex), false, {FLOAT3, FLOAT3, BYTES, FLOAT1}};
static const stream prop_stream = {sizeof(prop), true, {FLOAT4, FLOAT4, FLOAT4, BYTES, BYTES}};
static const stream animal_stream = {sizeof(tw_flock_instance), true, {FLOAT3, WORD, FLOAT3, WORD}};
static const stream particle_stream = {sizeof(particle), true, {FLOAT4, FLOAT4, FLOAT4, FLOAT3}};
static const stream line_stream = {sizeof(tw_debug_line), true, {FLOAT3, FLOAT3, BYTES}};
static const stream panel_stream = {sizeof(panel_vertex), false, {FLOAT2, FLOAT2, BYTES}};

typedef struct shader {
    const uint32_t* code;
    size_t size;
} shader;

#define SHADER(code) \
    { code, sizeof(code) }

enum { BLENDS = 1, STRIP = 2 };

typedef struct recipe {
    pass drawn_in;
    uint32_t flags;
    shader stages[2];
    const stream* streams[MAX_STREAMS];
} recipe;

static const recipe recipes[PIPELINE_COUNT] = {
    [PIPELINE_TERRAIN_SHADOW] = {PASS_SHADOW, 0, {SHADER(terrain_vert)}, {&ground_stream}},
    [PIPELINE_PROP_SHADOW] = {PASS_SHADOW, 0, {SHADER(prop_vert)}, {&vertex_stream, &prop_stream}},
    [PIPELINE_ANIMAL_SHADOW] = {PASS_SHADOW, 0, {SHADER(animal_vert)}, {&vertex_stream, &animal_stream}},
    [PIPELINE_TERRAIN] = {PASS_SCENE, 0, {SHADER(terrain_vert), SHADER(terrain_frag)}, {&ground_stream}},
    [PIPELINE_PROP] = {PASS_SCENE, 0, {SHADER(prop_vert), SHADER(prop_frag)}, {&vertex_stream, &prop_stream}},
    [PIPELINE_ANIMAL] = {PASS_SCENE, 0, {SHADER(animal_vert), SHADER(animal_frag)}, {&vertex_stream, &animal_stream}},
    [PIPELINE_SKY] = {PASS_SCENE, 0, {SHADER(screen_vert), SHADER(sky_frag)}, {NULL}},
    [PIPELINE_WATER] = {PASS_SCENE, BLENDS | STRIP, {SHADER(water_vert), SHADER(water_frag)}, {NULL}},
    [PIPELINE_PARTICLE] = {PASS_SCENE,
                           BLENDS | STRIP,
                           {SHADER(particle_vert), SHADER(particle_frag)},
                           {&particle_stream}},
    [PIPELINE_LINE] = {PASS_SCENE, BLENDS | STRIP, {SHADER(line_vert), SHADER(line_frag)}, {&line_stream}},
    [PIPELINE_BLOOM] = {PASS_BLOOM, 0, {SHADER(screen_vert), SHADER(bloom_frag)}, {NULL}},
    [PIPELINE_TONE] = {PASS_SCREEN, 0, {SHADER(screen_vert), SHADER(tone_frag)}, {NULL}},
    [PIPELINE_PANEL] = {PASS_SCREEN, BLENDS, {SHADER(panel_vert), SHADER(panel_frag)}, {&panel_stream}}};

static void create_layouts(gpu_device* gpu, pipelines* all) {
    const VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    VkDescriptorSetLayoutBinding bindings[1 + IMAGE_BINDINGS] = {
        {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, stages, NULL}};
    for (uint32_t index = 1; index <= IMAGE_BINDINGS; index++) {
        bindings[index] =
            (VkDescriptorSetLayoutBinding){index, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, stages, NULL};
    }
    const VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = COUNT_OF(bindings),
                                                 .pBindings = bindings};
    GPU_CHECK(vkCreateDescriptorSetLayout(gpu->handle, &set, NULL, &all->set_layout));
    const VkPushConstantRange pushed = {stages, 0, sizeof(draw_constants)};
    const VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &all->set_layout,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &pushed};
    GPU_CHECK(vkCreatePipelineLayout(gpu->handle, &layout, NULL, &all->layout));
}

static VkAttachmentDescription attachment_of(VkFormat format) {
    return (VkAttachmentDescription){.format = format,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
}

static VkRenderPass create_pass(gpu_device* gpu, pass_formats formats) {
    const uint32_t colors = formats.color != VK_FORMAT_UNDEFINED;
    const uint32_t depths = formats.depth != VK_FORMAT_UNDEFINED;
    const VkAttachmentDescription attachments[] = {attachment_of(formats.color), attachment_of(formats.depth)};
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference depth = {colors, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = colors, .pColorAttachments = &color, .pDepthStencilAttachment = depths ? &depth : NULL};
    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = colors + depths,
                                         .pAttachments = attachments + 1 - colors,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass};
    VkRenderPass handle;
    GPU_CHECK(vkCreateRenderPass(gpu->handle, &info, NULL, &handle));
    return handle;
}

typedef struct inputs {
    VkVertexInputBindingDescription bindings[MAX_STREAMS];
    VkVertexInputAttributeDescription attributes[MAX_STREAMS * MAX_FIELDS];
    VkPipelineVertexInputStateCreateInfo state;
} inputs;

static void describe_inputs(const recipe* wanted, inputs* out) {
    uint32_t binding = 0;
    uint32_t location = 0;
    for (; binding < MAX_STREAMS && wanted->streams[binding] != NULL; binding++) {
        const stream* source = wanted->streams[binding];
        out->bindings[binding] = (VkVertexInputBindingDescription){binding, source->stride,
                                                                   source->per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE
                                                                                        : VK_VERTEX_INPUT_RATE_VERTEX};
        uint32_t offset = 0;
        for (const field* type = source->fields; *type != END; type++) {
            out->attributes[location] =
                (VkVertexInputAttributeDescription){location, binding, field_types[*type].format, offset};
            offset += field_types[*type].size;
            location++;
        }
    }
    out->state =
        (VkPipelineVertexInputStateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                               .vertexBindingDescriptionCount = binding,
                                               .pVertexBindingDescriptions = out->bindings,
                                               .vertexAttributeDescriptionCount = location,
                                               .pVertexAttributeDescriptions = out->attributes};
}

static uint32_t create_stages(gpu_device* gpu, const recipe* wanted, VkPipelineShaderStageCreateInfo* stages) {
    uint32_t count = 0;
    for (; count < COUNT_OF(wanted->stages) && wanted->stages[count].code != NULL; count++) {
        stages[count] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = count == 0 ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_FRAGMENT_BIT,
            .module = gpu_shader_create(gpu, wanted->stages[count].code, wanted->stages[count].size),
            .pName = "main"};
    }
    return count;
}

/* The state that is the same in every pipeline. */
static VkGraphicsPipelineCreateInfo common_state(void) {
    static const VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    static const VkPipelineDynamicStateCreateInfo dynamic = {.sType =
                                                                 VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                             .dynamicStateCount = COUNT_OF(changing),
                                                             .pDynamicStates = changing};
    static const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    static const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    static const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    return (VkGraphicsPipelineCreateInfo){.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDynamicState = &dynamic};
}

/* Depth is greatest at the eye, which keeps it precise far away, and colors are multiplied by their alpha. */
static VkPipeline create_pipeline(gpu_device* gpu, const pipelines* all, const recipe* wanted) {
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = wanted->flags & STRIP ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineDepthStencilStateCreateInfo depth = {.sType =
                                                             VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                         .depthTestEnable = VK_TRUE,
                                                         .depthWriteEnable = !(wanted->flags & BLENDS),
                                                         .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
    const VkPipelineColorBlendAttachmentState over = {.blendEnable = wanted->flags & BLENDS,
                                                      .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                      .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                      .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                      .colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend = {.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                       .attachmentCount = wanted->drawn_in != PASS_SHADOW,
                                                       .pAttachments = &over};
    inputs streams;
    describe_inputs(wanted, &streams);
    VkPipelineShaderStageCreateInfo stages[2];
    VkGraphicsPipelineCreateInfo info = common_state();
    info.stageCount = create_stages(gpu, wanted, stages);
    info.pStages = stages;
    info.pVertexInputState = &streams.state;
    info.pInputAssemblyState = &assembly;
    info.pDepthStencilState = &depth;
    info.pColorBlendState = &blend;
    info.layout = all->layout;
    info.renderPass = all->passes[wanted->drawn_in];
    VkPipeline handle;
    GPU_CHECK(vkCreateGraphicsPipelines(gpu->handle, VK_NULL_HANDLE, 1, &info, NULL, &handle));
    for (uint32_t index = 0; index < info.stageCount; index++) {
        vkDestroyShaderModule(gpu->handle, stages[index].module, NULL);
    }
    return handle;
}

void pipelines_create(gpu_device* gpu, pipelines* all) {
    create_layouts(gpu, all);
    for (pass index = 0; index < PASS_COUNT; index++) {
        all->passes[index] = create_pass(gpu, formats_of_pass[index]);
    }
    for (pipeline index = 0; index < PIPELINE_COUNT; index++) {
        all->handles[index] = create_pipeline(gpu, all, &recipes[index]);
    }
}

void pipelines_destroy(gpu_device* gpu, pipelines* all) {
    for (pipeline index = 0; index < PIPELINE_COUNT; index++) {
        vkDestroyPipeline(gpu->handle, all->handles[index], NULL);
    }
    for (pass index = 0; index < PASS_COUNT; index++) {
        vkDestroyRenderPass(gpu->handle, all->passes[index], NULL);
    }
    vkDestroyPipelineLayout(gpu->handle, all->layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->handle, all->set_layout, NULL);
}
