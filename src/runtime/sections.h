#pragma once

#include <cstddef>
#include <span>

#include "runtime/format.h"
#include "supple/supple.h"

namespace supple::runtime {

// Views of a model file's bytes.
struct Sections {
    std::span<const format::Info> info;
    std::span<const char> text;
    std::span<const format::Bone> bones;
    std::span<const format::Curve> curves;
    std::span<const format::Mesh> meshes;
    std::span<const format::Source> sources;
    std::span<const format::Input> inputs;
    std::span<const format::Span> spans;
    std::span<const format::Layer> layers;
    std::span<const format::Patch> patches;
    std::span<const uint8_t> vertex_runs;
    std::span<const format::Copy> copies;
    std::span<const float> constants;
    std::span<const int8_t> weights;
    std::span<const std::byte> parts;
    std::span<const uint16_t> narrow_shapes;
    std::span<const format::Dynamics> dynamics;
    std::span<const format::Bearing> bearings;
    std::span<const format::Gauge> gauges;
    std::span<const format::Mode> modes;
    std::span<const format::Landmark> landmarks;
    std::span<const format::Binding> binding;
    std::span<const format::Guard> guards;
};

// Calls visit(tag, member) for each section, of Sections or of any struct with the same member names.
template <class AnySections, class Visit>
void for_each_section(AnySections& sections, Visit visit) {
    using format::Tag;
    visit(Tag::kInfo, sections.info);
    visit(Tag::kText, sections.text);
    visit(Tag::kBones, sections.bones);
    visit(Tag::kCurves, sections.curves);
    visit(Tag::kMeshes, sections.meshes);
    visit(Tag::kLandmarks, sections.landmarks);
    visit(Tag::kBinding, sections.binding);
    visit(Tag::kSources, sections.sources);
    visit(Tag::kInputs, sections.inputs);
    visit(Tag::kSpans, sections.spans);
    visit(Tag::kLayers, sections.layers);
    visit(Tag::kPatches, sections.patches);
    visit(Tag::kNarrowShapes, sections.narrow_shapes);
    visit(Tag::kVertexRuns, sections.vertex_runs);
    visit(Tag::kCopies, sections.copies);
    visit(Tag::kDynamics, sections.dynamics);
    visit(Tag::kBearings, sections.bearings);
    visit(Tag::kGauges, sections.gauges);
    visit(Tag::kModes, sections.modes);
    visit(Tag::kGuards, sections.guards);
    visit(Tag::kConstants, sections.constants);
    visit(Tag::kWeights, sections.weights);
    visit(Tag::kParts, sections.parts);
}

// `patch` is one of the file's.
inline size_t narrow_columns(const Sections& file, const format::Patch& patch) {
    return file.narrow_shapes.empty() ? 0 : file.narrow_shapes[&patch - file.patches.data()];
}

// The index of the value that the first layer writes.
inline size_t first_output(const Sections& file) {
    return 1 + file.inputs.size() + file.gauges.size() + 2 * file.modes.size();
}

// The index of the first layer that is not for the Stepper to run.
inline size_t first_driver_layer(const Sections& file) {
    return file.dynamics.empty() ? 0 : file.dynamics[0].step_layers + (file.guards.empty() ? 0 : 1);
}

// Gives a part the sections that describe the rig, which a file holds once.
inline void share_rig(const Sections& from, Sections& part) {
    part.info = from.info;
    part.text = from.text;
    part.bones = from.bones;
    part.curves = from.curves;
    part.meshes = from.meshes;
    part.landmarks = from.landmarks;
    part.binding = from.binding;
}

// Checks the magic, length, checksum and version, at any alignment.
supple_status check_header(std::span<const std::byte> file);

// `file` is aligned and has passed check_header.
supple_status find_sections(std::span<const std::byte> file, Sections& sections);

// The file that holds these sections. Empty ones are left out.
size_t file_size(const Sections& sections);
void write_file(const Sections& sections, std::byte* file);

}  // namespace supple::runtime
