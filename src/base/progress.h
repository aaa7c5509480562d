#pragma once

#include <cstddef>
#include <string_view>

namespace supple {

// Hears how long work is going. This base class ignores it.
class Progress {
public:
    virtual ~Progress() = default;

    // Starts a stage of `steps` steps, ending the one before.
    virtual void begin(std::string_view /*stage*/, size_t /*steps*/) {}
    // May be called from several threads at once.
    virtual void advance(size_t /*steps*/) {}
    // Lines that are worth reading before the work ends.
    virtual void tell(std::string_view /*lines*/) {}
};

}  // namespace supple
