#include <cmath>
#include <cstring>

#include "runtime/dynamics.h"
#include "runtime/instance.h"

namespace supple::runtime {
namespace {

// The instance's floats follow it.
struct SavedHead {
    uint32_t model_checksum;
    Pending pending;
};

bool fits(const supple_instance* instance, const void* bytes, size_t byte_count) {
    return instance != nullptr && bytes != nullptr && byte_count == supple_state_bytes(instance->model);
}

}  // namespace

size_t state_floats(const supple_model& model) {
    size_t count = 0;
    for (const supple_model* part = &model; part != nullptr; part = part->next_part)
        count += part->extents.faded + state_floats(part->file);
    return count;
}

}  // namespace supple::runtime

using namespace supple::runtime;

supple_status supple_reset(supple_instance* instance, float settle_seconds) {
    if (instance == nullptr || !(settle_seconds >= 0 && settle_seconds <= SUPPLE_MOST_SETTLE_SECONDS))
        return SUPPLE_ERROR_ARGUMENT;
    instance->pending = {.settle_seconds = settle_seconds};
    instance->follows_on = false;
    std::memset(instance->state, 0, state_floats(*instance->model) * sizeof(float));
    return SUPPLE_OK;
}

supple_status supple_teleport(supple_instance* instance) {
    if (instance == nullptr) return SUPPLE_ERROR_ARGUMENT;
    instance->pending.teleports = 1;
    return SUPPLE_OK;
}

size_t supple_state_bytes(const supple_model* model) {
    return model != nullptr ? sizeof(SavedHead) + state_floats(*model) * sizeof(float) : 0;
}

supple_status supple_save_state(const supple_instance* instance, void* bytes, size_t byte_count) {
    if (!fits(instance, bytes, byte_count)) return SUPPLE_ERROR_ARGUMENT;
    const SavedHead head = {instance->model->checksum, instance->pending};
    std::memcpy(bytes, &head, sizeof head);
    std::memcpy(static_cast<std::byte*>(bytes) + sizeof head, instance->state, byte_count - sizeof head);
    return SUPPLE_OK;
}

supple_status supple_restore_state(supple_instance* instance, const void* bytes, size_t byte_count) {
    if (!fits(instance, bytes, byte_count)) return SUPPLE_ERROR_ARGUMENT;
    const auto* saved = static_cast<const std::byte*>(bytes);
    SavedHead head{};
    std::memcpy(&head, saved, sizeof head);
    if (head.model_checksum != instance->model->checksum) return SUPPLE_ERROR_ARGUMENT;
    for (size_t offset = sizeof head.model_checksum; offset < byte_count; offset += sizeof(float)) {
        float number = 0;
        std::memcpy(&number, saved + offset, sizeof number);
        if (!std::isfinite(number)) return SUPPLE_ERROR_DAMAGED;
    }
    instance->pending = head.pending;
    instance->follows_on = false;
    std::memcpy(instance->state, saved + sizeof head, byte_count - sizeof head);
    return SUPPLE_OK;
}
