#pragma once

#include "learn/training.h"

namespace supple::learn {

// About the smallest model that keeps to the budget on the validation frames, as played by the runtime.
// Throws Error if none does.
TrainedModel smallest_within(const ErrorBudget& budget, const Dataset& data, Training& training, Progress& progress);

}  // namespace supple::learn
