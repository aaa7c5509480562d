#pragma once

#include <string>

#include "learn/driver/driver.h"

namespace supple::learn {

// The size of a model of this rig that does nothing.
size_t least_model_bytes(const Rig& rig, const Examples& examples);

// The bytes of a .supple file: at most `max_bytes`, which is at least least_model_bytes.
std::string compress(const Rig& rig, const Examples& examples, const Driver& driver, size_t max_bytes,
                     Progress& progress);

}  // namespace supple::learn
