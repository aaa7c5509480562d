#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/geometry/geometry.h"
#include "runtime/key_weights.h"
#include "runtime/model.h"
#include "runtime/pose.h"
#include "runtime/surface.h"

namespace supple::runtime {

// Whole vectors are written past the end of each buffer; it must be this many elements longer than its extent.
constexpr size_t kScratchSlack = 16;
constexpr size_t kRowSlack = 3 * kScratchSlack;  // rows are also taken as whole vectors of triples

// The kernels that read weights come in two forms: for one instance, and for a whole group.
constexpr size_t kGroup = SUPPLE_BATCH_GROUP;
constexpr size_t kAlone = 0, kTogether = 1;

using Reading = std::array<float, 3>;

struct Scratch {
    int16_t* values;
    int16_t* columns;  // the spans of one product, end to end
    float* rows;       // its result
    float* motion;     // for a part with dynamics
};

// One frame of an instance, between the driver and the shapes.
struct Shown {
    int16_t* values = nullptr;  // that each patch of each part reads; zero for a shape that is left out
    float weight = 0, level = 0;
    bool turns = false;
    Axes turn{};  // applied to every delta
};

// Some of a part's layers or patches: those of a level that depend on some sources.
struct Choice {
    size_t first = 0, end = 0;
    size_t level = 0;
    SourceSet sources = kAllSources;

    bool takes(SourceSet theirs) const { return sources == kAllSources || (sources & theirs) != 0; }
};

enum class Writing : uint8_t {
    kAll,
    kChosen,  // the other patches' vertices are left alone
    kAdd,
    kByPlace,  // packed, in the order of the places, and with kRowSlack floats to spare
};

// How a part's deltas are written.
struct Output {
    Writing writing;
    size_t step;                      // from one vertex to the next, in floats
    const uint32_t* slots = nullptr;  // for kAdd: where each vertex is, if not in its own order
};

struct Target {
    const Shown* shown;
    float* rows;
    float* deltas;
};

// The hot loops, compiled for one instruction set.
struct Kernels {
    const char* name;
    // The trainer reads its poses with this too, so that both see the same numbers. The pose's stride is settled.
    // False if something read is not finite. A bone scaled to nothing, as games do to hide a limb, reads as at rest.
    bool (*read_sources)(std::span<const format::Source> sources, const supple_pose& pose, Reading* readings);
    // These take a scratch, a fade or a target for each instance. The fades may be null where no layer has key poses.
    void (*run_layers[2])(const supple_model& part, const Choice& layers, const Scratch* scratches, Fade* fades);
    void (*write_shapes[2])(const supple_model& part, const Choice& patches, const Output& output,
                            const Target* targets);
    // Copies what the patches read, to the part's share of the shown values.
    void (*show_values)(const supple_model& part, const Choice& patches, const int16_t* values, int16_t* shown);
    // Strides are settled. The bones must be within the pose.
    void (*skin)(const supple_skin_job& job, const supple_pose& pose);
    uint16_t (*highest)(const uint16_t* bones, size_t count);
    void (*find_frames)(const supple_surface& surface, const float* positions, size_t stride, Frames frames);
    // Strides are settled.
    void (*turn_by_surface)(const supple_surface& surface, const supple_surface_job& job, SurfaceWork work);
    // The stride is settled.
    void (*push_out)(const supple_push_job& job);
    // From packed positions in the order of the geometry's slots, with a float to spare. Strides are settled.
    void (*shade)(const supple_geometry& geometry, const float* positions, const supple_vertex_job& job);
};

// All that this processor can run, the fastest first.
std::span<const Kernels> supported_kernels();

inline const Kernels& best_kernels() { return supported_kernels().front(); }

// Lets tests and benchmarks reach the slower kernels too.
void choose_kernels(supple_instance& instance, const Kernels& kernels);

}  // namespace supple::runtime
