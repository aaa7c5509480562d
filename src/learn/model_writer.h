#pragma once

#include <span>
#include <string>
#include <vector>

#include "dataset/delta_space.h"
#include "runtime/format.h"
#include "scene/rig.h"

namespace supple::learn {

// Lays out a .supple file for any kind of model. Add all inputs before any layer. Each step returns the values that it
// computes, for later steps to read. Weights are given one row after another, with a column for each value read.
class ModelWriter {
public:
    static constexpr format::Span kConstant = {0, 1};

    // Records the rig's names, meshes, units and skinning.
    explicit ModelWriter(const Rig& rig, const DeltaSpace& space = {});

    format::Span add_inputs(std::span<const format::Source> sources, std::span<const format::Input> inputs);
    // After the inputs, and before any layer. Returns the gauges' values, the places and the speeds, end to end.
    format::Span add_dynamics(const format::Dynamics& dynamics, float steps_per_second,
                              std::span<const format::Bearing> bearings, std::span<const format::Gauge> gauges,
                              std::span<const format::Mode> modes);
    format::Span add_copy(const std::vector<format::Span>& read);
    format::Span add_layer(format::LayerKind kind, const std::vector<format::Span>& read,
                           std::span<const int8_t> weights, std::span<const float> constants);
    // A vertex belongs to at most one patch; one that is in none, and is no copy, never moves. `vertices` rise.
    // The last `narrow` columns must be as format::narrow_twin says.
    void add_patch(std::span<const uint32_t> vertices, uint32_t region, const std::vector<format::Span>& read,
                   std::span<const int8_t> weights, float scale, uint16_t narrow = 0);

    // In rising order. The frames of SUPPLE_STAGE_SURFACE are joined across these, so give all that the dataset shares.
    void add_copied_vertex(uint32_t vertex, uint32_t original);
    void set_guards(std::span<const format::Guard> guards) { file_.guards.assign(guards.begin(), guards.end()); }
    void set_has_base(bool has_base) { file_.info[0].has_base = has_base ? 1 : 0; }
    void set_weight_bits(uint32_t bits) { file_.info[0].weight_bits = static_cast<uint8_t>(bits); }

    std::string finish() const;

private:
    struct Sections {
        std::vector<format::Info> info;
        std::vector<char> text;
        std::vector<format::Bone> bones;
        std::vector<format::Curve> curves;
        std::vector<format::Mesh> meshes;
        std::vector<format::Source> sources;
        std::vector<format::Input> inputs;
        std::vector<format::Span> spans;
        std::vector<format::Layer> layers;
        std::vector<format::Patch> patches;
        std::vector<format::Copy> copies;
        std::vector<float> constants;
        std::vector<int8_t> weights;
        std::vector<format::Dynamics> dynamics;
        std::vector<format::Bearing> bearings;
        std::vector<format::Gauge> gauges;
        std::vector<format::Mode> modes;
        std::vector<format::Landmark> landmarks;
        std::vector<format::Guard> guards;
    };
    // The loader checks that products use spans and weights in order, layers before patches.
    struct Matrix {
        std::vector<format::Span> read;
        std::vector<int8_t> weights;
        std::vector<uint32_t> vertices;  // of a patch
        uint16_t narrow = 0;
    };

    uint32_t add_text(const std::string& name);
    format::Span add_values(uint32_t count);
    static void place(const Matrix& matrix, format::Product& product, Sections& file);

    Sections file_;
    std::vector<Matrix> layer_matrices_, patch_matrices_;
    std::vector<uint32_t> patch_of_;
    uint32_t value_count_ = 1;
};

}  // namespace supple::learn
