#pragma once

#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "learn/examples/examples.h"
#include "learn/network/teacher.h"
#include "learn/options.h"

namespace supple::learn {

constexpr size_t kAnySize = std::numeric_limits<size_t>::max();

// What a kind works from. Inputs, masks, importance and the delta space are already in the examples.
struct Job {
    const Rig& rig;
    const Examples& examples;
    const TrainOptions& options;
    size_t max_bytes;
    Progress& progress;
    const Dataset* data = nullptr;  // while fitting
};

// What a kind has to say of its training. All of it may be left empty.
struct FitReport {
    std::vector<Checkpoint> curve;  // mean squared error a vertex, at kCheckpoints even intervals
    size_t region_count = 1;
    Column vertex_errors;                               // mean distances on training frames, before compression
    std::map<std::string, uint64_t> counts;             // such as "morphs"
    std::map<std::string, std::vector<double>> series;  // for --json
    Findings findings;
};

// A trained model in full precision.
class Fitted {
public:
    virtual ~Fitted() = default;

    virtual void fit(const Job& job, const Teacher& teacher, FitReport& report) = 0;
    // The bytes of a .supple file: at most job.max_bytes, or else the smallest that it can make.
    virtual std::string pack(const Job& job) const = 0;
    // Saves or loads what `fit` found, so that it can be packed again later.
    virtual void pass(Archive& archive) = 0;
};

struct ModelKind {
    std::string_view name;
    std::unique_ptr<Fitted> (*create)();
    // Set if the kind sizes its networks by the budget: that budget, where the user gives none.
    size_t (*default_bytes)(const Rig&) = nullptr;
    // Otherwise it is handed only the bones and curves that matter.
    bool picks_its_inputs = false;
    RotationInput rotation = RotationInput::kTwoAxes;
    // It learns from frames in order, and is validated on stretches of several seconds.
    bool has_inertia = false;
};

template <class Model>
std::unique_ptr<Fitted> create() {
    return std::make_unique<Model>();
}

std::span<const ModelKind> model_kinds();
// Throws Error.
const ModelKind& find_kind(std::string_view name);

}  // namespace supple::learn
