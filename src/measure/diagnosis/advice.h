#pragma once

#include <string>

#include "measure/diagnosis/causes.h"

// Causes in words.
namespace supple::diagnosis {

// Stable snake_case.
const char* code_of(CauseKind kind);
// Such as "too small a budget".
const char* name_of(CauseKind kind);

struct Advice {
    std::string evidence, remedy;  // whole sentences
    std::vector<size_t> controls;  // that the remedy names
};

// One region, or one frame of it, that has a cause.
struct Case {
    const Controls& controls;
    const SkinRegion& region;
    const Evidence& evidence;
    const Blame& blame;
    std::optional<size_t> row;  // of the frame, in the evidence
    std::string frame;          // as Dataset::describe_frame has it
};

Advice advise(CauseKind kind, const Case& shown);
// Widens the remedy to take in a further case of the same cause.
void add_case(CauseKind kind, const Case& shown, Advice& advice);

// "a", "a and b", "a, b and c", then "a, b, c and 2 more".
std::string listed(std::span<const std::string> names, size_t most = 3);

}  // namespace supple::diagnosis
