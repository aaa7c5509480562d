// The C API of supple.h with owners and spans, for C++20. It adds no behaviour, never throws, and supple.h remains the
// manual. It has a namespace of its own because the tools use `supple`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "supple/supple.h"

namespace supple::runtime {

// Three floats a vertex, such as an engine's own vector type or a struct that starts with one.
template <class Vertex>
concept FloatTriple = sizeof(Vertex) >= 3 * sizeof(float) && alignof(Vertex) % alignof(float) == 0;

// Packed matrices in the model's bone order. The pose points into both spans.
inline supple_pose make_pose(std::span<const float> matrices, supple_matrix_layout layout,
                             std::span<const float> curves = {}) noexcept {
    supple_pose pose{};
    pose.size = sizeof pose;
    pose.matrices = matrices.data();
    pose.bone_count = static_cast<uint32_t>(matrices.size() / (layout == SUPPLE_MATRIX_COLUMNS_4X4 ? 16 : 12));
    pose.layout = layout;
    pose.curves = curves.data();
    pose.curve_count = static_cast<uint32_t>(curves.size());
    return pose;
}

// Owns a model. It must outlive its instances.
class Model {
public:
    // Empty after a failure.
    [[nodiscard]] supple_status load(std::span<const std::byte> bytes,
                                     const supple_load_options* options = nullptr) noexcept {
        supple_model* loaded = nullptr;
        const supple_status status = supple_model_load(bytes.data(), bytes.size(), options, &loaded);
        model_.reset(loaded);
        return status;
    }

    // Becomes `model`, bound to the engine's mesh. Empty after a failure.
    [[nodiscard]] supple_status bind(const Model& model, const supple_binding& binding,
                                     supple_mismatch* mismatch = nullptr) noexcept {
        supple_model* bound = nullptr;
        const supple_status status = supple_bind(model.get(), &binding, &bound, mismatch);
        model_.reset(bound);
        return status;
    }

    std::span<const std::byte> bytes() const noexcept {
        size_t count = 0;
        const void* first = supple_model_bytes(get(), &count);
        return {static_cast<const std::byte*>(first), count};
    }

    explicit operator bool() const noexcept { return model_ != nullptr; }
    const supple_model* get() const noexcept { return model_.get(); }

    uint32_t vertex_count() const noexcept { return supple_vertex_count(get()); }
    uint32_t bone_count() const noexcept { return supple_bone_count(get()); }
    uint32_t curve_count() const noexcept { return supple_curve_count(get()); }
    uint32_t mesh_count() const noexcept { return supple_mesh_count(get()); }
    const char* bone_name(uint32_t bone) const noexcept { return supple_bone_name(get(), bone); }
    int32_t bone_parent(uint32_t bone) const noexcept { return supple_bone_parent(get(), bone); }
    const char* curve_name(uint32_t curve) const noexcept { return supple_curve_name(get(), curve); }
    supple_stage delta_stage() const noexcept { return supple_delta_stage(get()); }
    bool has_state() const noexcept { return supple_has_state(get()) != 0; }

    size_t state_bytes() const noexcept { return supple_state_bytes(get()); }

    // A span shorter than the model's vertices is refused.
    [[nodiscard]] supple_status find_pins(std::span<uint8_t> pinned) const noexcept {
        return pinned.size() < vertex_count() ? SUPPLE_ERROR_ARGUMENT : supple_find_pins(get(), pinned.data());
    }

    // Zeroed if the model is empty.
    supple_description description() const noexcept {
        supple_description result{};
        result.size = sizeof result;
        supple_describe(get(), &result);
        return result;
    }

    // Zeroed, with a null name, if the index is out of range.
    supple_mesh mesh(uint32_t index) const noexcept {
        supple_mesh result{};
        result.size = sizeof result;
        supple_describe_mesh(get(), index, &result);
        return result;
    }

private:
    struct Free {
        void operator()(supple_model* model) const noexcept { supple_model_free(model); }
    };
    std::unique_ptr<supple_model, Free> model_;
};

// Owns one character's instance of a model.
class Instance {
public:
    // Empty after a failure.
    [[nodiscard]] supple_status create(const Model& model) noexcept {
        supple_instance* created = nullptr;
        const supple_status status = supple_instance_create(model.get(), &created);
        instance_.reset(created);
        vertex_count_ = created != nullptr ? model.vertex_count() : 0;
        return status;
    }

    explicit operator bool() const noexcept { return instance_ != nullptr; }
    supple_instance* get() const noexcept { return instance_.get(); }

    [[nodiscard]] supple_status set_weight(float weight) noexcept { return supple_set_weight(get(), weight); }

    [[nodiscard]] supple_status set_level(float level) noexcept { return supple_set_level(get(), level); }

    float outside_training() const noexcept { return supple_outside_training(get()); }

    [[nodiscard]] supple_status drive(const supple_pose& pose) noexcept { return supple_drive(get(), &pose); }
    [[nodiscard]] supple_status step(const supple_pose& pose) noexcept { return supple_step(get(), &pose); }
    [[nodiscard]] supple_status reset(float settle_seconds = 0) noexcept { return supple_reset(get(), settle_seconds); }
    [[nodiscard]] supple_status teleport() noexcept { return supple_teleport(get()); }

    [[nodiscard]] supple_status save_state(std::span<std::byte> bytes) const noexcept {
        return supple_save_state(get(), bytes.data(), bytes.size());
    }

    [[nodiscard]] supple_status restore_state(std::span<const std::byte> bytes) noexcept {
        return supple_restore_state(get(), bytes.data(), bytes.size());
    }

    // Writes the first three floats of each vertex. A span shorter than the model's vertices is refused.
    template <FloatTriple Vertex>
    [[nodiscard]] supple_status evaluate(const supple_pose& pose, std::span<Vertex> deltas) noexcept {
        if (deltas.size() < vertex_count_) return SUPPLE_ERROR_ARGUMENT;
        return supple_evaluate(get(), &pose, reinterpret_cast<float*>(deltas.data()), sizeof(Vertex));
    }

    // Packed triples.
    [[nodiscard]] supple_status evaluate(const supple_pose& pose, std::span<float> deltas) noexcept {
        if (deltas.size() / 3 < vertex_count_) return SUPPLE_ERROR_ARGUMENT;
        return supple_evaluate(get(), &pose, deltas.data(), 0);
    }

    // The span still holds the last frame's.
    template <FloatTriple Vertex>
    [[nodiscard]] supple_status evaluate_changes(const supple_pose& pose, float tolerance, std::span<Vertex> deltas,
                                                 int* changed = nullptr) noexcept {
        if (deltas.size() < vertex_count_) return SUPPLE_ERROR_ARGUMENT;
        return supple_evaluate_changes(get(), &pose, tolerance, reinterpret_cast<float*>(deltas.data()), sizeof(Vertex),
                                       changed);
    }

    // Of the last frame, or the one before. No `vertices` stands for all.
    template <FloatTriple Vertex>
    [[nodiscard]] supple_status decode(std::span<Vertex> deltas, std::span<const uint32_t> vertices = {},
                                       bool previous = false) noexcept {
        if (deltas.size() < (vertices.empty() ? vertex_count_ : vertices.size()) || vertices.size() > UINT32_MAX)
            return SUPPLE_ERROR_ARGUMENT;
        const supple_decode_job job = {sizeof job,
                                       reinterpret_cast<float*>(deltas.data()),
                                       sizeof(Vertex),
                                       vertices.empty() ? nullptr : vertices.data(),
                                       static_cast<uint32_t>(vertices.size()),
                                       previous ? 1 : 0};
        return supple_decode(get(), &job);
    }

    // These two add to what the span holds.
    template <FloatTriple Vertex>
    [[nodiscard]] supple_status evaluate_add(const supple_pose& pose, std::span<Vertex> deltas) noexcept {
        if (deltas.size() < vertex_count_) return SUPPLE_ERROR_ARGUMENT;
        return supple_evaluate_add(get(), &pose, reinterpret_cast<float*>(deltas.data()), sizeof(Vertex));
    }

    [[nodiscard]] supple_status evaluate_add(const supple_pose& pose, std::span<float> deltas) noexcept {
        if (deltas.size() / 3 < vertex_count_) return SUPPLE_ERROR_ARGUMENT;
        return supple_evaluate_add(get(), &pose, deltas.data(), 0);
    }

private:
    struct Free {
        void operator()(supple_instance* instance) const noexcept { supple_instance_free(instance); }
    };
    std::unique_ptr<supple_instance, Free> instance_;
    uint32_t vertex_count_ = 0;
};

// Owns the surface that a model of SUPPLE_STAGE_SURFACE is applied on.
class Surface {
public:
    // Three corners a triangle. Empty after a failure.
    template <FloatTriple Vertex>
    [[nodiscard]] supple_status create(const Model& model, std::span<const Vertex> rest,
                                       std::span<const uint32_t> corners) noexcept {
        surface_.reset();
        vertex_count_ = model.vertex_count();
        if (rest.size() < vertex_count_ || corners.size() % 3 != 0 || corners.size() > UINT32_MAX)
            return SUPPLE_ERROR_ARGUMENT;
        const supple_surface_mesh mesh = {sizeof mesh, reinterpret_cast<const float*>(rest.data()), sizeof(Vertex),
                                          corners.data(), static_cast<uint32_t>(corners.size() / 3)};
        supple_surface* created = nullptr;
        const supple_status status = supple_surface_create(model.get(), &mesh, &created);
        surface_.reset(created);
        return status;
    }

    explicit operator bool() const noexcept { return surface_ != nullptr; }
    const supple_surface* get() const noexcept { return surface_.get(); }
    size_t scratch_floats() const noexcept { return supple_surface_scratch_floats(get()); }

    // Moves skinned positions by their deltas. Spans that are too short are refused.
    template <FloatTriple Vertex>
    [[nodiscard]] supple_status apply(std::span<const Vertex> deltas, std::span<Vertex> positions,
                                      std::span<float> scratch) const noexcept {
        if (deltas.size() < vertex_count_ || positions.size() < vertex_count_) return SUPPLE_ERROR_ARGUMENT;
        supple_surface_job job{};
        job.size = sizeof job;
        job.deltas = reinterpret_cast<const float*>(deltas.data());
        job.skinned = job.positions = reinterpret_cast<float*>(positions.data());
        job.skinned_stride = job.delta_stride = job.position_stride = sizeof(Vertex);
        job.scratch = scratch.data();
        job.scratch_floats = scratch.size();
        return supple_surface_apply(get(), &job);
    }

private:
    struct Free {
        void operator()(supple_surface* surface) const noexcept { supple_surface_free(surface); }
    };
    std::unique_ptr<supple_surface, Free> surface_;
    uint32_t vertex_count_ = 0;
};

// Owns the engine's mesh, as prepared for a model that must outlive it.
class Geometry {
public:
    // Empty after a failure.
    [[nodiscard]] supple_status create(const Model& model, const supple_geometry_mesh& mesh) noexcept {
        supple_geometry* created = nullptr;
        const supple_status status = supple_geometry_create(model.get(), &mesh, &created);
        geometry_.reset(created);
        vertex_count_ = model.vertex_count();
        return status;
    }

    explicit operator bool() const noexcept { return geometry_ != nullptr; }
    const supple_geometry* get() const noexcept { return geometry_.get(); }
    size_t scratch_floats() const noexcept { return supple_geometry_scratch_floats(get()); }

    [[nodiscard]] supple_status deform(Instance& instance, const supple_pose& pose,
                                       const supple_vertex_job& job) const noexcept {
        return supple_deform(get(), instance.get(), &pose, &job);
    }

    template <FloatTriple Vertex>
    [[nodiscard]] supple_status shade(std::span<const Vertex> positions, const supple_vertex_job& job) const noexcept {
        if (positions.size() < vertex_count_) return SUPPLE_ERROR_ARGUMENT;
        return supple_shade(get(), reinterpret_cast<const float*>(positions.data()), sizeof(Vertex), &job);
    }

    [[nodiscard]] supple_status find_bounds(const supple_pose& pose, float margin, supple_box& box) const noexcept {
        return supple_find_bounds(get(), &pose, margin, &box);
    }

private:
    struct Free {
        void operator()(supple_geometry* geometry) const noexcept { supple_geometry_free(geometry); }
    };
    std::unique_ptr<supple_geometry, Free> geometry_;
    uint32_t vertex_count_ = 0;
};

// Linear skinning of rest + deltas. `bones` and `weights` hold the same number of entries for each vertex.
// `deltas` may be empty, or `positions` itself. Spans whose sizes disagree are refused.
template <FloatTriple Vertex>
[[nodiscard]] supple_status skin(const supple_pose& pose, std::span<const uint16_t> bones,
                                 std::span<const float> weights, std::span<const Vertex> rest,
                                 std::span<const Vertex> deltas, std::span<Vertex> positions) noexcept {
    const size_t count = rest.size();
    if (count == 0 || count > UINT32_MAX || bones.size() % count != 0 || weights.size() != bones.size() ||
        positions.size() != count || (!deltas.empty() && deltas.size() != count)) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    supple_skin_job job{};
    job.size = sizeof job;
    job.vertex_count = static_cast<uint32_t>(count);
    job.influences = static_cast<uint32_t>(bones.size() / count);
    job.bones = bones.data();
    job.weights = weights.data();
    job.rest = reinterpret_cast<const float*>(rest.data());
    job.deltas = deltas.empty() ? nullptr : reinterpret_cast<const float*>(deltas.data());
    job.positions = reinterpret_cast<float*>(positions.data());
    job.rest_stride = job.delta_stride = job.position_stride = sizeof(Vertex);
    return supple_skin(&job, &pose);
}

// `pinned` is empty, or as long as `positions`.
template <FloatTriple Vertex>
[[nodiscard]] supple_status push_out(std::span<const supple_capsule> capsules, std::span<const uint8_t> pinned,
                                     std::span<Vertex> positions) noexcept {
    if (positions.size() > UINT32_MAX || capsules.size() > UINT32_MAX ||
        (!pinned.empty() && pinned.size() != positions.size())) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    supple_push_job job{};
    job.size = sizeof job;
    job.vertex_count = static_cast<uint32_t>(positions.size());
    job.positions = reinterpret_cast<float*>(positions.data());
    job.position_stride = sizeof(Vertex);
    job.pinned = pinned.empty() ? nullptr : pinned.data();
    job.capsules = capsules.data();
    job.capsule_count = static_cast<uint32_t>(capsules.size());
    return supple_push_out(&job);
}

}  // namespace supple::runtime
