#pragma once

#include <optional>

#include "cli/console.h"
#include "cli/project.h"
#include "dataset/character.h"
#include "dataset/dataset.h"

namespace supple::cli {

// A project's clips for training and for evaluation, checked on one character. Either may be absent.
struct CheckedProject {
    Findings findings;  // of both
    std::optional<Dataset> training, evaluation;
};

CheckedProject check_project(const Character& character, const Project& project, Console& console);

}  // namespace supple::cli
