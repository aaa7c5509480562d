#include "learn/inputs/network_inputs.h"

#include <numeric>

namespace supple::learn {

std::vector<uint32_t> all_controls(const Examples& examples) {
    std::vector<uint32_t> controls(examples.controls.size());
    std::iota(controls.begin(), controls.end(), 0);
    return controls;
}

Index input_count(const Examples& examples, std::span<const uint32_t> controls) {
    Index count = 0;
    for (const uint32_t control : controls) count += examples.controls[control].values.cols();
    return count;
}

NetworkInputs gather_inputs(const Examples& examples, std::span<const uint32_t> controls) {
    const Index count = input_count(examples, controls);
    NetworkInputs inputs{Table(count_of(examples.holdout.frames), count), Column(), Column(count)};
    Index first = 0;
    for (const uint32_t index : controls) {
        const Control& control = examples.controls[index];
        inputs.values.middleCols(first, control.values.cols()) = control.values;
        inputs.scales.segment(first, control.values.cols()) = kInputSpread * control.spreads.cwiseInverse();
        first += control.values.cols();
    }
    inputs.centres = inputs.values.topRows(examples.training_count()).colwise().mean();
    return inputs;
}

}  // namespace supple::learn
