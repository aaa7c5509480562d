#pragma once

#include <string>

#include "base/error.h"

namespace supple::testing {

// "code: message" of the Error that `work` throws, or "no error".
template <class Work>
std::string error_of(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return error.code() + ": " + error.what();
    }
    return "no error";
}

}  // namespace supple::testing
