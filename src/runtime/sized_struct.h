#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

// The caller's structs may come from an older or a newer header than ours: each says how large it is.
namespace supple::runtime {

template <class Struct>
bool has_size(const Struct* theirs) {
    return theirs != nullptr && theirs->size >= sizeof theirs->size;
}

// Fields that the caller's struct lacks are zero, which is their default.
template <class Struct>
Struct read_sized(const Struct& theirs) {
    Struct ours{};
    std::memcpy(&ours, &theirs, std::min(theirs.size, sizeof ours));
    return ours;
}

template <class Struct>
void write_sized(Struct ours, Struct& theirs) {
    ours.size = theirs.size;
    std::memcpy(&theirs, &ours, std::min(ours.size, sizeof ours));
}

}  // namespace supple::runtime
