#pragma once

#include "runtime/model.h"

namespace supple::runtime {

// The engine's skeleton, curves, units and axes, as a bound file holds them.
class BoundRig {
public:
    // Both must outlive it. The binding's stride is settled.
    BoundRig(const supple_model& model, const supple_binding& binding) : model_(model), binding_(binding) {}

    supple_status prepare();
    // Sets the sections that describe the rig.
    void describe(Sections& file) const;

    // These take what a part reads to the engine's order and space. `file` then points into the lists.
    struct Senses {
        List<format::Source> sources;
        List<format::Input> inputs;
        List<format::Bearing> bearings;
        format::Dynamics dynamics{};
    };
    supple_status convert(Sections& file, Senses& senses);

    void convert_point(const float* point, float* to) const;
    float scale() const { return scale_; }
    // After SUPPLE_ERROR_MISMATCH.
    const char* missing_name() const { return missing_name_; }

private:
    bool find_space();
    bool copy_names();
    void turn(float* vector, float factor) const;
    bool find_bone(uint32_t& bone);
    bool find_curve(uint32_t& curve);
    bool convert(format::Source& source, std::span<format::Input> inputs);

    const supple_model& model_;
    const supple_binding& binding_;
    float turn_[9] = {}, scale_ = 1, handedness_ = 1;
    const char* missing_name_ = nullptr;

    format::Info info_{};
    format::Mesh mesh_{};
    format::Binding record_{};
    format::Landmark landmarks_[format::kLandmarks] = {};
    size_t landmark_count_ = 0;
    List<char> text_;
    List<format::Bone> bones_;
    List<format::Curve> curves_;
};

}  // namespace supple::runtime
