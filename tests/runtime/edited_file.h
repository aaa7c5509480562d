#pragma once

#include <zlib.h>

#include <cstring>

#include "runtime/random_model.h"

namespace supple::testing {

inline supple_status status_of(const std::string& bytes, const supple_load_options* options = nullptr) {
    return runtime::Model().load(bytes_of(bytes), options);
}

// Changes a record in the file, then mends the checksum as another program would: with zlib.
template <class Record, class Change>
std::string edited(std::string bytes, size_t offset, Change change) {
    Record record;
    std::memcpy(&record, &bytes[offset], sizeof record);
    change(record);
    std::memcpy(&bytes[offset], &record, sizeof record);
    const auto checksum =
        static_cast<uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(&bytes[12]), bytes.size() - 12));
    std::memcpy(&bytes[8], &checksum, sizeof checksum);
    return bytes;
}

inline size_t entry_of(const std::string& bytes, const char* tag) { return bytes.find(tag); }

inline size_t section_of(const std::string& bytes, const char* tag) {
    format::Section section{};
    std::memcpy(&section, &bytes[entry_of(bytes, tag)], sizeof section);
    return section.offset;
}

}  // namespace supple::testing
