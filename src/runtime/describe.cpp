#include <algorithm>

#include "runtime/instance.h"
#include "runtime/sized_struct.h"

using namespace supple::runtime;

namespace {

float blend_seconds(const supple_model* part) {
    float longest = 0;
    for (; part != nullptr; part = part->next_part) longest = std::max(longest, part->extents.blend_seconds);
    return longest;
}

}  // namespace

const char* supple_status_text(supple_status status) {
    switch (status) {
        case SUPPLE_OK:
            return "No error.";
        case SUPPLE_ERROR_ARGUMENT:
            return "An argument is null, or a count, stride, size or value does not fit.";
        case SUPPLE_ERROR_MEMORY:
            return "Out of memory.";
        case SUPPLE_ERROR_NOT_A_MODEL:
            return "This is not a Supple model.";
        case SUPPLE_ERROR_DAMAGED:
            return "The model is cut short or altered.";
        case SUPPLE_ERROR_TOO_NEW:
            return "The model needs a later version of the Supple runtime.";
        case SUPPLE_ERROR_POSE:
            return "A matrix or curve of the pose is not finite.";
        case SUPPLE_ERROR_MISMATCH:
            return "The mesh or the skeleton is not the one that the model was trained on.";
        case SUPPLE_ERROR_DEVICE:
            return "Vulkan refused a call.";
    }
    return "Unknown status.";
}

const char* supple_instruction_set(void) { return best_kernels().name; }

supple_stage supple_delta_stage(const supple_model* model) {
    return model != nullptr ? static_cast<supple_stage>(model->file.info[0].stage) : SUPPLE_STAGE_BEFORE_SKINNING;
}

int supple_has_state(const supple_model* model) {
    return blend_seconds(model) > 0 || (model != nullptr && model->file.info[0].steps_per_second > 0);
}

uint32_t supple_vertex_count(const supple_model* model) {
    return model != nullptr ? model->file.info[0].vertex_count : 0;
}

uint32_t supple_bone_count(const supple_model* model) {
    return model != nullptr ? static_cast<uint32_t>(model->file.bones.size()) : 0;
}

uint32_t supple_curve_count(const supple_model* model) {
    return model != nullptr ? static_cast<uint32_t>(model->file.curves.size()) : 0;
}

uint32_t supple_mesh_count(const supple_model* model) {
    return model != nullptr ? static_cast<uint32_t>(model->file.meshes.size()) : 0;
}

const char* supple_bone_name(const supple_model* model, uint32_t bone) {
    return bone < supple_bone_count(model) ? &model->file.text[model->file.bones[bone].name] : nullptr;
}

const char* supple_curve_name(const supple_model* model, uint32_t curve) {
    return curve < supple_curve_count(model) ? &model->file.text[model->file.curves[curve].name] : nullptr;
}

int32_t supple_bone_parent(const supple_model* model, uint32_t bone) {
    return bone < supple_bone_count(model) ? model->file.bones[bone].parent : -1;
}

supple_status supple_describe(const supple_model* model, supple_description* description) {
    if (model == nullptr || !has_size(description)) return SUPPLE_ERROR_ARGUMENT;
    const supple::format::Info& info = model->file.info[0];
    write_sized<supple_description>({.metres_per_unit = info.metres_per_unit,
                                     .right = static_cast<supple_axis>(info.right),
                                     .up = static_cast<supple_axis>(info.up),
                                     .front = static_cast<supple_axis>(info.front),
                                     .skinning = static_cast<supple_skinning>(info.skinning),
                                     .max_influences = info.max_influences,
                                     .weight_bits = info.weight_bits,
                                     .steps_per_second = info.steps_per_second,
                                     .blend_seconds = blend_seconds(model),
                                     .surface_smoothing = info.smoothing,
                                     .has_base = info.has_base,
                                     .model_bytes = allocated_bytes(*model),
                                     .instance_bytes = instance_bytes(*model)},
                                    *description);
    return SUPPLE_OK;
}

const void* supple_model_bytes(const supple_model* model, size_t* byte_count) {
    if (byte_count != nullptr) *byte_count = model != nullptr ? model->bytes.size() : 0;
    return model != nullptr ? model->bytes.data() : nullptr;
}

uint32_t supple_anchor_bone(const supple_model* model) { return model != nullptr ? model->file.info[0].anchor : 0; }

float supple_level_tolerance(const supple_model* model, uint32_t level) {
    float most = 0;
    for (const supple_model* part = model; part != nullptr; part = part->next_part)
        most = std::max(most, part->plan.tolerances[std::min<uint32_t>(level, SUPPLE_LOWEST_LEVEL)]);
    return most;
}

supple_status supple_find_pins(const supple_model* model, uint8_t* pinned) {
    if (model == nullptr || pinned == nullptr) return SUPPLE_ERROR_ARGUMENT;
    std::fill_n(pinned, supple_vertex_count(model), 1);
    for (const supple_model* part = model; part != nullptr; part = part->next_part) {
        const uint32_t* vertex = part->patch_vertices.data();
        for (const supple::format::Patch& patch : part->file.patches) {
            for (uint32_t row = 0; row < patch.product.rows; row += 3, ++vertex) {
                if (has_shapes(patch)) pinned[*vertex] = 0;
            }
        }
        for (const supple::format::Copy& copy : part->file.copies) pinned[*vertex++] &= pinned[copy.original];
    }
    return SUPPLE_OK;
}

supple_status supple_describe_mesh(const supple_model* model, uint32_t index, supple_mesh* mesh) {
    if (index >= supple_mesh_count(model) || !has_size(mesh)) return SUPPLE_ERROR_ARGUMENT;
    const supple::format::Mesh& record = model->file.meshes[index];
    write_sized<supple_mesh>({.name = &model->file.text[record.name],
                              .first_vertex = record.first_vertex,
                              .vertex_count = record.vertex_count,
                              .topology_fingerprint = record.topology_fingerprint,
                              .skin_fingerprint = record.skin_fingerprint},
                             *mesh);
    return SUPPLE_OK;
}
