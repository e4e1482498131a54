#include "probe.h"

#include "gpu/resources.h"

#include <string.h>

static const uint32_t glsl_code[] =
#include "probe.comp.inc"
    ;
static const uint32_t hlsl_code[] =
#include "probe.comp.hlsl.inc"
    ;

static struct {
    gpu_device gpu;
    gpu_buffer buffer;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipelines[2];
} rig;

static void create_set(VkDevice device) {
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT,
                                                  NULL};
    const VkDescriptorSetLayoutCreateInfo set_layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding};
    GPU_CHECK(vkCreateDescriptorSetLayout(device, &set_layout, NULL, &rig.set_layout));
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size};
    GPU_CHECK(vkCreateDescriptorPool(device, &pool, NULL, &rig.pool));
    const VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = rig.pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &rig.set_layout};
    GPU_CHECK(vkAllocateDescriptorSets(device, &set, &rig.set));
}

static VkPipeline create_pipeline(const uint32_t* code, size_t size) {
    const VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                              .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                        .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                        .module = gpu_shader_create(&rig.gpu, code, size),
                                                        .pName = "main"},
                                              .layout = rig.layout};
    VkPipeline pipeline;
    GPU_CHECK(vkCreateComputePipelines(rig.gpu.handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(rig.gpu.handle, info.stage.module, NULL);
    return pipeline;
}

int open_probes(void** state) {
    (void)state;
    gpu_open(&rig.gpu, NULL, true);
    create_set(rig.gpu.handle);
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &rig.set_layout};
    GPU_CHECK(vkCreatePipelineLayout(rig.gpu.handle, &layout, NULL, &rig.layout));
    rig.pipelines[GLSL] = create_pipeline(glsl_code, sizeof glsl_code);
    rig.pipelines[HLSL] = create_pipeline(hlsl_code, sizeof hlsl_code);
    return 0;
}

int close_probes(void** state) {
    (void)state;
    vkDestroyPipeline(rig.gpu.handle, rig.pipelines[GLSL], NULL);
    vkDestroyPipeline(rig.gpu.handle, rig.pipelines[HLSL], NULL);
    vkDestroyPipelineLayout(rig.gpu.handle, rig.layout, NULL);
    vkDestroyDescriptorPool(rig.gpu.handle, rig.pool, NULL);
    vkDestroyDescriptorSetLayout(rig.gpu.handle, rig.set_layout, NULL);
    gpu_buffer_destroy(&rig.gpu, &rig.buffer);
    gpu_close(&rig.gpu);
    if (rig.gpu.complaints > 0) {
        fail("the validation layers complained");
    }
    return 0;
}

void run_probes(language source, probe* probes, uint32_t count) {
    gpu_buffer_fill(&rig.gpu, &rig.buffer, probes, count * sizeof *probes);
    const VkDescriptorBufferInfo buffer = {rig.buffer.handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = rig.set,
                                        .descriptorCount = 1,
                                        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                        .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(rig.gpu.handle, 1, &write, 0, NULL);
    gpu_begin(&rig.gpu);
    vkCmdBindPipeline(rig.gpu.commands, VK_PIPELINE_BIND_POINT_COMPUTE, rig.pipelines[source]);
    vkCmdBindDescriptorSets(rig.gpu.commands, VK_PIPELINE_BIND_POINT_COMPUTE, rig.layout, 0, 1, &rig.set, 0, NULL);
    vkCmdDispatch(rig.gpu.commands, count, 1, 1);
    gpu_finish(&rig.gpu, VK_NULL_HANDLE);
    memcpy(probes, rig.buffer.bytes, count * sizeof *probes);
}
