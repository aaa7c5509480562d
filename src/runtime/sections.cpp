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

namespace {

size_t table_end(const Sections& sections) {
    size_t end = sizeof(format::Header);
    for_each_section(sections,
                     [&](format::Tag, auto records) { end += records.empty() ? 0 : sizeof(format::Section); });
    return end;
}

}  // namespace

size_t file_size(const Sections& sections) {
    size_t end = table_end(sections);
    for_each_section(sections, [&](format::Tag, auto records) {
        if (!records.empty()) end = format::aligned(end) + records.size_bytes();
    });
    return end;
}

void write_file(const Sections& sections, std::byte* file) {
    const size_t size = file_size(sections);
    format::Header header = {.version = format::kVersion, .file_bytes = size};
    std::memcpy(header.magic, format::kMagic, sizeof header.magic);
    std::memset(file, 0, size);
    size_t end = table_end(sections);
    const auto add = [&](format::Tag tag, std::span<const std::byte> bytes) {
        if (bytes.empty()) return;
        const uint32_t flags = tag == format::Tag::kLandmarks ? 0 : format::kRequired;
        const format::Section section = {tag, flags, format::aligned(end), bytes.size()};
        std::memcpy(file + sizeof header + header.section_count++ * sizeof section, &section, sizeof section);
        std::memcpy(file + section.offset, bytes.data(), bytes.size());
        end = format::aligned(end) + bytes.size();
    };
    for_each_section(sections, [&](format::Tag tag, auto records) { add(tag, std::as_bytes(records)); });
    std::memcpy(file, &header, sizeof header);
    header.checksum = file_checksum({file, size});
    std::memcpy(file, &header, sizeof header);
}

}  // namespace supple::runtime
