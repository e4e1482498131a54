/* The kernels, which all share one layout, and each flock's descriptor set. */
#include "vulkan/gpu.h"

/* clang-format off */
static const uint32_t keys[] =
#include "keys.comp.inc"
;
static const uint32_t scan_cells[] =
#include "scan_cells.comp.inc"
;
static const uint32_t scan_blocks[] =
#include "scan_blocks.comp.inc"
;
static const uint32_t scatter[] =
#include "scatter.comp.inc"
;
static const uint32_t neighbors[] =
#include "neighbors.comp.inc"
;
static const uint32_t steer[] =
#include "steer.comp.inc"
;
static const uint32_t instances[] =
#include "instances.comp.inc"
;
/* clang-format on */

typedef struct program {
    const uint32_t* code;
    size_t size;
} program;

static const program programs[GPU_KERNELS] = {
    [GPU_KEYS] = {keys, sizeof keys},
    [GPU_SCAN_CELLS] = {scan_cells, sizeof scan_cells},
    [GPU_SCAN_BLOCKS] = {scan_blocks, sizeof scan_blocks},
    [GPU_SCATTER] = {scatter, sizeof scatter},
    [GPU_NEIGHBORS] = {neighbors, sizeof neighbors},
    [GPU_STEER] = {steer, sizeof steer},
    [GPU_INSTANCES] = {instances, sizeof instances},
    [GPU_STEER_ON_GROUND] = {steer, sizeof steer},
};

static const char* const doing = "building the kernels";

static VkDescriptorType type_of(uint32_t binding) {
    return binding == GPU_BINDING_STEP ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static tw_result create_layouts(tw_gpu* gpu, tw_error* error) {
    VkDescriptorSetLayoutBinding bindings[GPU_BINDINGS];
    for (uint32_t i = 0; i < GPU_BINDINGS; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){i, type_of(i), 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    }
    const VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = GPU_BINDINGS,
        .pBindings = bindings,
    };
    GPU_TRY(
        tw__gpu_check(vkCreateDescriptorSetLayout(gpu->def.device, &set_info, NULL, &gpu->set_layout), doing, error));
    const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(gpu_frame)};
    const VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &gpu->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &range,
    };
    return tw__gpu_check(vkCreatePipelineLayout(gpu->def.device, &info, NULL, &gpu->pipeline_layout), doing, error);
}

static tw_result create_pipeline(tw_gpu* gpu, uint32_t kernel, tw_error* error) {
    const VkShaderModuleCreateInfo module_info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = programs[kernel].size,
        .pCode = programs[kernel].code,
    };
    VkShaderModule module = VK_NULL_HANDLE;
    GPU_TRY(tw__gpu_check(vkCreateShaderModule(gpu->def.device, &module_info, NULL, &module), doing, error));

    const VkBool32 has_ground = VK_TRUE;
    const VkSpecializationMapEntry entry = {0, 0, sizeof has_ground};
    const VkSpecializationInfo on_ground = {1, &entry, sizeof has_ground, &has_ground};
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .stage.module = module,
        .stage.pName = "main",
        .stage.pSpecializationInfo = kernel == GPU_STEER_ON_GROUND ? &on_ground : NULL,
        .layout = gpu->pipeline_layout,
    };
    const VkResult result =
        vkCreateComputePipelines(gpu->def.device, VK_NULL_HANDLE, 1, &info, NULL, &gpu->pipelines[kernel]);
    vkDestroyShaderModule(gpu->def.device, module, NULL);
    return tw__gpu_check(result, doing, error);
}

tw_result tw__gpu_create_pipelines(tw_gpu* gpu, tw_error* error) {
    GPU_TRY(create_layouts(gpu, error));
    for (uint32_t kernel = 0; kernel < GPU_KERNELS; kernel++) {
        GPU_TRY(create_pipeline(gpu, kernel, error));
    }
    return TW_OK;
}

void tw__gpu_destroy_pipelines(tw_gpu* gpu) {
    for (uint32_t kernel = 0; kernel < GPU_KERNELS; kernel++) {
        vkDestroyPipeline(gpu->def.device, gpu->pipelines[kernel], NULL);
    }
    vkDestroyPipelineLayout(gpu->def.device, gpu->pipeline_layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->def.device, gpu->set_layout, NULL);
}

static void write_set(const tw_gpu* gpu, const gpu_flock* flock, const gpu_ground_store* store) {
    const VkDescriptorBufferInfo ground = {store->buffer.handle, 0, store->buffer.size};
    VkWriteDescriptorSet writes[GPU_BINDINGS];
    for (uint32_t i = 0; i < GPU_BINDINGS; i++) {
        writes[i] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = store->set,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = type_of(i),
            .pBufferInfo = i == GPU_BINDING_GROUND ? &ground : &flock->parts[i],
        };
    }
    vkUpdateDescriptorSets(gpu->def.device, GPU_BINDINGS, writes, 0, NULL);
}

tw_result tw__gpu_create_set(const tw_gpu* gpu, const gpu_flock* flock, gpu_ground_store* store, tw_error* error) {
    const char* making = "making a descriptor set";
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, GPU_BINDINGS - 1}};
    const VkDescriptorPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 2,
        .pPoolSizes = sizes,
    };
    GPU_TRY(tw__gpu_check(vkCreateDescriptorPool(gpu->def.device, &pool_info, NULL, &store->pool), making, error));
    const VkDescriptorSetAllocateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = store->pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &gpu->set_layout,
    };
    GPU_TRY(tw__gpu_check(vkAllocateDescriptorSets(gpu->def.device, &set_info, &store->set), making, error));
    write_set(gpu, flock, store);
    return TW_OK;
}
