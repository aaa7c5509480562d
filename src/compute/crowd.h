#pragma once

#include <memory>

#include "compute/buffer.h"
#include "supple/supple_vulkan.h"

namespace supple::compute {

// Characters of one model on a GPU, with the buffers that an engine would own. The device and the geometry must
// outlive it. Throws Error.
class Crowd {
public:
    // `layout` says what a vertex holds; its counts and work are filled in.
    Crowd(const Device& device, const supple_geometry& geometry, uint32_t slots, const supple_gpu_job& layout);

    static supple_gpu_job deltas();
    static supple_gpu_job positions_and_normals();

    const Buffer& vertices() const { return vertices_; }

    // Sets the record of this index, and gives it the slot of the same.
    void pose(uint32_t index, supple_instance* instance, const supple_pose& pose) const;
    // Uploads the first `count` records and deforms them.
    void record(VkCommandBuffer commands, uint32_t count) const;
    // The same, and waits. Returns the seconds that the GPU took.
    double play(uint32_t count) const;

private:
    template <auto kFree>
    struct Free {
        void operator()(auto* object) const { kFree(object); }
    };

    const Device& device_;
    std::unique_ptr<supple_gpu_model, Free<supple_gpu_model_free>> model_;
    supple_gpu_sizes sizes_;
    supple_gpu_job job_;
    Buffer model_data_, staged_frames_, frames_, work_, state_, vertices_;
    std::unique_ptr<supple_vulkan, Free<supple_vulkan_free>> vulkan_;
    std::unique_ptr<supple_vulkan_buffers, Free<supple_vulkan_buffers_free>> set_;
};

// What a model would take on a GPU. It needs none.
supple_gpu_sizes gpu_sizes(const supple_geometry& geometry);

}  // namespace supple::compute
