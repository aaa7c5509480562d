#include "compute/crowd.h"

#include <algorithm>

#include "base/error.h"
#include "runtime/geometry/geometry.h"

namespace supple::compute {
namespace {

constexpr size_t kMostWorkBytes = 256'000'000;

void check(supple_status status) {
    if (status != SUPPLE_OK)
        throw Error("gpu_failed", "the GPU runtime refused a call", supple_status_text(status), "");
}

supple_gpu_model* pack(const supple_geometry& geometry) {
    supple_gpu_model* model = nullptr;
    check(supple_gpu_model_create(&geometry, &model));
    return model;
}

supple_gpu_sizes sizes_of(const supple_gpu_model* model) {
    supple_gpu_sizes sizes = {sizeof sizes};
    supple_gpu_describe(model, &sizes);
    return sizes;
}

size_t work_bytes(const Device& device, size_t each, size_t slots) {
    const size_t group = SUPPLE_BATCH_GROUP * each;
    const size_t room = std::min<size_t>(kMostWorkBytes, device.limits().maxStorageBufferRange) / group;
    return group * std::max<size_t>(1, std::min(room, (slots + SUPPLE_BATCH_GROUP - 1) / SUPPLE_BATCH_GROUP));
}

}  // namespace

supple_gpu_sizes gpu_sizes(const supple_geometry& geometry) {
    supple_gpu_model* model = pack(geometry);
    const supple_gpu_sizes sizes = sizes_of(model);
    supple_gpu_model_free(model);
    return sizes;
}

supple_gpu_job Crowd::deltas() {
    return {sizeof(supple_gpu_job), 0, 0, 0, 12, 0, SUPPLE_GPU_ABSENT, SUPPLE_GPU_ABSENT, 0, 1};
}

supple_gpu_job Crowd::positions_and_normals() {
    return {sizeof(supple_gpu_job), 0, 0, 0, 24, 0, 12, SUPPLE_GPU_ABSENT};
}

Crowd::Crowd(const Device& device, const supple_geometry& geometry, uint32_t slots, const supple_gpu_job& layout)
    : device_(device),
      model_(pack(geometry)),
      sizes_(sizes_of(model_.get())),
      job_(layout),
      model_data_(device, sizes_.model_bytes),
      staged_frames_(device, slots * sizes_.frame_bytes, Buffer::Home::kHost),
      frames_(device, staged_frames_.size()),
      work_(device, work_bytes(device, sizes_.work_bytes, slots)),
      state_(device, slots * sizes_.state_bytes),
      vertices_(device, slots * geometry.slots.size() * layout.vertex_stride) {
    job_.work_bytes = work_.size();
    model_data_.write(0, {static_cast<const std::byte*>(supple_gpu_model_data(model_.get())), sizes_.model_bytes});
    const supple_vulkan_options options = {sizeof options, device.get(), SUPPLE_VK(device, vkGetDeviceProcAddr)};
    supple_vulkan* vulkan = nullptr;
    check(supple_vulkan_create(&options, &vulkan));
    vulkan_.reset(vulkan);
    const VkDescriptorBufferInfo buffers[] = {model_data_.whole(), frames_.whole(), work_.whole(), state_.whole(),
                                              vertices_.whole()};
    supple_vulkan_buffers* set = nullptr;
    check(supple_vulkan_buffers_create(vulkan, buffers, &set));
    set_.reset(set);
}

void Crowd::pose(uint32_t index, supple_instance* instance, const supple_pose& pose) const {
    check((index + size_t{1}) * sizes_.frame_bytes <= staged_frames_.size()
              ? supple_gpu_write_frame(model_.get(), instance, &pose, index,
                                       staged_frames_.mapped() + index * sizes_.frame_bytes)
              : SUPPLE_ERROR_ARGUMENT);
}

void Crowd::record(VkCommandBuffer commands, uint32_t count) const {
    staged_frames_.record_copy(commands, frames_, {0, 0, std::min(frames_.size(), count * sizes_.frame_bytes)});
    device_.barrier(commands);
    supple_gpu_job job = job_;
    job.record_count = count;
    check(supple_vulkan_record(set_.get(), model_.get(), &job, commands));
}

double Crowd::play(uint32_t count) const {
    return device_.time([&](VkCommandBuffer commands) { record(commands, count); });
}

}  // namespace supple::compute
