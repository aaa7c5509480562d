#include "learn/model_container.h"

#include <cstring>

#include "runtime/checksum.h"

namespace supple::learn {

std::string write_container(const runtime::Sections& sections) {
    format::Header header = {.version = format::kVersion};
    std::memcpy(header.magic, format::kMagic, sizeof header.magic);
    runtime::for_each_section(sections,
                              [&](format::Tag, auto records) { header.section_count += records.empty() ? 0 : 1; });
    std::string bytes(sizeof header + header.section_count * sizeof(format::Section), '\0');
    size_t entry = sizeof header;
    runtime::for_each_section(sections, [&](format::Tag tag, auto records) {
        if (records.empty()) return;
        bytes.resize(format::aligned(bytes.size()));
        const format::Section section = {tag, format::kRequired, bytes.size(), records.size_bytes()};
        std::memcpy(&bytes[entry], &section, sizeof section);
        entry += sizeof section;
        bytes.append(reinterpret_cast<const char*>(records.data()), section.bytes);
    });
    header.file_bytes = bytes.size();
    std::memcpy(bytes.data(), &header, sizeof header);
    header.checksum = runtime::file_checksum(std::as_bytes(std::span(bytes)));
    std::memcpy(bytes.data(), &header, sizeof header);
    return bytes;
}

}  // namespace supple::learn
