#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/key_weights.h"
#include "runtime/model.h"
#include "runtime/pose.h"
#include "runtime/surface.h"

namespace supple::runtime {

// Whole vectors are written past the end of each buffer; it must be this many elements longer than its extent.
constexpr size_t kScratchSlack = 16;
constexpr size_t kRowSlack = 3 * kScratchSlack;  // rows are also taken as whole vectors of triples

using Reading = std::array<float, 3>;

struct Scratch {
    Reading* readings;
    int16_t* values;
    int16_t* columns;  // the spans of one product, end to end
    float* rows;       // its result
    float* motion;     // for a part with dynamics
};

// Where and how a part's deltas are written. The stride is settled.
struct Output {
    float* deltas;
    size_t stride;
    float weight;
    const Axes* turn;  // applied to every delta, unless it is null
};

// The hot loops, compiled for one instruction set.
struct Kernels {
    const char* name;
    // The trainer reads its poses with this too, so that both see the same numbers. The pose's stride is settled.
    // False if something read is not finite. A bone scaled to nothing, as games do to hide a limb, reads as at rest.
    bool (*read_sources)(std::span<const format::Source> sources, const supple_pose& pose, Reading* readings);
    // Computes the values of some consecutive layers, from index `first` on.
    void (*run_layers)(const supple_model& model, std::span<const format::Layer> layers, size_t first,
                       const Scratch& scratch, Fade& fade);
    void (*sum_shapes)(const supple_model& model, const Scratch& scratch, const Output& output);
    void (*add_shapes)(const supple_model& model, const Scratch& scratch, const Output& output);
    // Strides are settled. False, with nothing written, if a bone index is outside the pose.
    bool (*skin)(const supple_skin_job& job, const supple_pose& pose);
    void (*find_frames)(const supple_surface& surface, const float* positions, size_t stride, Frames frames);
    // Strides are settled.
    void (*turn_by_surface)(const supple_surface& surface, const supple_surface_job& job, SurfaceWork work);
    // The stride is settled.
    void (*push_out)(const supple_push_job& job);
};

// All that this processor can run, the fastest first.
std::span<const Kernels> supported_kernels();

inline const Kernels& best_kernels() { return supported_kernels().front(); }

// Lets tests and benchmarks reach the slower kernels too.
void choose_kernels(supple_instance& instance, const Kernels& kernels);

}  // namespace supple::runtime
