#pragma once

#include <string>

#include "runtime/sections.h"

namespace supple::learn {

// The header, the table and the sections. Empty ones are left out, so that a runtime need not know what is not used.
std::string write_container(const runtime::Sections& sections);

}  // namespace supple::learn
