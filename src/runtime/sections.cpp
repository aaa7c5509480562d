#include "runtime/sections.h"

#include <algorithm>
#include <cstring>

#include "runtime/checksum.h"

namespace supple::runtime {

supple_status check_header(std::span<const std::byte> file) {
    format::Header header{};
    if (file.empty() || std::memcmp(file.data(), format::kMagic, std::min<size_t>(file.size(), 6)) != 0) {
        return SUPPLE_ERROR_NOT_A_MODEL;
    }
    if (file.size() < sizeof header) return SUPPLE_ERROR_DAMAGED;
    std::memcpy(&header, file.data(), sizeof header);
    if (std::memcmp(header.magic, format::kMagic, sizeof header.magic) != 0 || header.file_bytes != file.size() ||
        header.checksum != file_checksum(file) || header.version == 0) {
        return SUPPLE_ERROR_DAMAGED;
    }
    return header.version > format::kVersion ? SUPPLE_ERROR_TOO_NEW : SUPPLE_OK;
}

supple_status find_sections(std::span<const std::byte> file, Sections& sections) {
    const auto* header = reinterpret_cast<const format::Header*>(file.data());
    if (header->section_count > (file.size() - sizeof *header) / sizeof(format::Section)) return SUPPLE_ERROR_DAMAGED;

    const std::span table(reinterpret_cast<const format::Section*>(header + 1), header->section_count);
    for (const format::Section& section : table) {
        if (section.offset % format::kSectionAlignment != 0 || section.offset > file.size() ||
            section.bytes > file.size() - section.offset) {
            return SUPPLE_ERROR_DAMAGED;
        }
        supple_status status = (section.flags & format::kRequired) != 0 ? SUPPLE_ERROR_TOO_NEW : SUPPLE_OK;
        for_each_section(sections, [&]<class Record>(format::Tag tag, std::span<const Record>& records) {
            if (tag != section.tag) return;
            const bool sound = records.data() == nullptr && section.bytes % sizeof(Record) == 0;
            status = sound ? SUPPLE_OK : SUPPLE_ERROR_DAMAGED;
            records = {reinterpret_cast<const Record*>(file.data() + section.offset),
                       static_cast<size_t>(section.bytes / sizeof(Record))};
        });
        if (status != SUPPLE_OK) return status;
    }
    return SUPPLE_OK;
}

}  // namespace supple::runtime
