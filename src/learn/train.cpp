#include "learn/train.h"

#include <algorithm>

#include "learn/error_budget.h"
#include "learn/training.h"

namespace supple {

using learn::Training;

std::vector<std::string> model_kind_names() {
    std::vector<std::string> names;
    for (const learn::ModelKind& kind : learn::model_kinds()) names.emplace_back(kind.name);
    return names;
}

bool has_inertia(std::string_view kind) { return learn::find_kind(kind).has_inertia; }

TrainedModel train(const Dataset& data, const TrainOptions& options, Progress& progress) {
    Training training(data, options, progress);
    if (options.max_error) return learn::smallest_within(*options.max_error, data, training, progress);
    const size_t max_bytes = training.usual_bytes();
    training.fit(max_bytes, progress);
    std::string bytes = training.pack(max_bytes, progress);
    training.save(bytes);
    return training.describe(std::move(bytes), max_bytes);
}

void sweep(const Dataset& data, const TrainOptions& options, std::vector<size_t> sizes, Progress& progress,
           const std::function<void(size_t, const TrainedModel&)>& take) {
    Training training(data, options, progress);
    const bool fits_each = training.kind().default_bytes != nullptr;
    if (!fits_each) training.fit(learn::kAnySize, progress);
    if (sizes.empty()) {
        const size_t usual = training.usual_bytes();
        const size_t largest = usual != learn::kAnySize ? usual : training.pack(usual, progress).size();
        sizes = {largest / 10, largest / 5, largest * 3 / 10, largest * 3 / 5, largest};
    }
    std::ranges::sort(sizes);
    for (const size_t size : sizes) {
        if (size < training.least_bytes()) continue;
        if (fits_each) training.fit(size, progress);
        std::string bytes = training.pack(size, progress);
        if (bytes.size() <= size) take(size, training.describe(std::move(bytes), size));
    }
}

TrainedModel compress_again(std::string_view model, const std::filesystem::path& run_folder,
                            const std::function<void(TrainOptions&)>& adjust, Progress& progress) {
    Training training(model, run_folder);
    adjust(training.options());
    return training.describe(training.pack(training.usual_bytes(), progress), training.usual_bytes());
}

}  // namespace supple
