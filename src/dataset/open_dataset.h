#pragma once

#include <optional>

#include "base/progress.h"
#include "dataset/character.h"
#include "dataset/dataset.h"
#include "dataset/source.h"

namespace supple {

struct CheckedDataset {
    Findings findings;            // of all clips, with whatever stopped one as an error
    std::optional<Dataset> data;  // unless there is an error
};

// Pairs each cache with the character and its animation, repairs what is certain, and checks every frame.
CheckedDataset check_dataset(const Character& character, const DatasetSource& source, Progress& progress);

// For after the errors have been dealt with.
inline Dataset& usable(std::optional<Dataset>& data) {
    if (!data) throw std::logic_error("A dataset that failed its check is used");
    return *data;
}

// As check_dataset, with the character read from the source. Throws the first error.
Dataset open_dataset(const DatasetSource& source, Progress& progress);

}  // namespace supple
