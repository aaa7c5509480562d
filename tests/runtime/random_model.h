#pragma once

#include <span>
#include <string>
#include <vector>

#include "dataset/delta_space.h"
#include "runtime/format.h"
#include "scene/rig.h"
#include "supple/supple.hpp"

namespace supple::testing {

// A model of the tube, with one curve, that has every kind of source and layer in awkward sizes.
class RandomModel {
public:
    explicit RandomModel(uint32_t seed, const DeltaSpace& space = {});

    const Rig& rig() const { return rig_; }
    const std::string& bytes() const { return bytes_; }
    std::vector<Pose> poses(size_t count) const;

    // The same model in plain arithmetic, from the weights as they were before the file laid them out.
    std::vector<Point> plain_deltas(const Pose& pose) const;

private:
    struct Step {
        format::LayerKind kind = format::LayerKind::kLinear;
        std::vector<format::Span> read;
        size_t rows = 0;
        std::vector<int8_t> weights;
        std::vector<float> constants;
        std::vector<uint32_t> vertices;  // of a patch
    };

    Rig rig_;
    std::vector<format::Source> sources_;
    std::vector<format::Input> inputs_;
    std::vector<Step> layers_, patches_;
    std::vector<std::pair<uint32_t, uint32_t>> copies_;
    std::string bytes_;
};

// A loaded model and one instance of it.
class Loaded {
public:
    explicit Loaded(const std::string& bytes, const supple_load_options* options = nullptr);

    std::vector<Point> deltas(const Pose& pose);

    runtime::Model model;
    runtime::Instance instance;
};

inline std::span<const std::byte> bytes_of(const std::string& text) { return std::as_bytes(std::span(text)); }

}  // namespace supple::testing
