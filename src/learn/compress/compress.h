#pragma once

#include <string>

#include "learn/driver/driver.h"

namespace supple::learn {

// The bytes of a .supple file: at most `max_bytes`, unless not even a model that does nothing is.
// With `may_narrow`, weak shapes take four bits.
std::string compress(const Rig& rig, const Examples& examples, const Driver& driver, size_t max_bytes, bool may_narrow,
                     Progress& progress);

}  // namespace supple::learn
