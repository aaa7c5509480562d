/* Records the passes of supple_gpu.h into the caller's Vulkan command buffer. It needs Vulkan 1.0 and no extension or
 * feature, links to no loader, allocates no device memory and submits nothing. */
#ifndef SUPPLE_SUPPLE_VULKAN_H
#define SUPPLE_SUPPLE_VULKAN_H

#include <vulkan/vulkan_core.h>

#include "supple/supple_gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The pipelines, for all models on one device. */
typedef struct supple_vulkan supple_vulkan;

typedef struct supple_vulkan_options {
    size_t size;
    VkDevice device;
    PFN_vkGetDeviceProcAddr get_device_proc_addr;
    /* Both are optional. The callbacks serve this library too, and must outlive it. */
    const VkAllocationCallbacks* allocator;
    VkPipelineCache pipeline_cache;
} supple_vulkan_options;

/* On failure `*vulkan` is null. */
supple_status supple_vulkan_create(const supple_vulkan_options* options, supple_vulkan** vulkan);

/* Free its buffer sets first. Null is allowed. */
void supple_vulkan_free(supple_vulkan* vulkan);

/* A descriptor set of the five buffers. Make one for each frame in flight. */
typedef struct supple_vulkan_buffers supple_vulkan_buffers;

/* `buffers` has SUPPLE_GPU_BUFFERS ranges with their true lengths, not VK_WHOLE_SIZE. On failure `*set` is null. */
supple_status supple_vulkan_buffers_create(const supple_vulkan* vulkan, const VkDescriptorBufferInfo* buffers,
                                           supple_vulkan_buffers** set);

/* Once the GPU is done with it. Null is allowed. */
void supple_vulkan_buffers_free(supple_vulkan_buffers* set);

/* Outside a render pass. It refuses records that pass the end of buffer 1, and the shaders leave out slots that pass
 * the end of buffer 3 or 4. It replaces the bound compute pipeline, set 0 and the push constants. The caller adds the
 * barriers after its uploads, and between these compute writes and its own use of the vertices. Never allocates. */
supple_status supple_vulkan_record(const supple_vulkan_buffers* set, const supple_gpu_model* model,
                                   const supple_gpu_job* job, VkCommandBuffer commands);

#ifdef __cplusplus
}
#endif

#endif
