#include "formats/alembic/headers.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/alembic/bytes.h"

namespace supple::alembic {
namespace {

// The word that starts a property's header: kind in bits 0-1, the width of its integers in 2-3, type in 4-7, these
// flags, extent in 12-19 and the number of its metadata in 20-27.
constexpr uint32_t kWidthShift = 2, kTypeShift = 4, kExtentShift = 12, kMetadataShift = 20;
constexpr uint32_t kHasTimeSampling = 0x100, kHasChangeRange = 0x200, kOneSize = 0x400, kConstant = 0x800;

std::string take_text(ByteReader& reader, size_t length_width) {
    return std::string(reader.take(reader.take_value<uint32_t>(length_width)));
}

void put_integer(std::string& bytes, size_t value, size_t width) { bytes += bytes_of(value).substr(0, width); }

void put_text(std::string& bytes, std::string_view text, size_t length_width) {
    put_integer(bytes, text.size(), length_width);
    bytes += text;
}

void take_sample_counts(ByteReader& reader, uint32_t word, size_t width, PropertyHeader& header) {
    header.sample_count = reader.take_value<uint32_t>(width);
    if ((word & kHasChangeRange) != 0) {
        header.first_change = reader.take_value<uint32_t>(width);
        header.last_change = reader.take_value<uint32_t>(width);
        const bool one_is_zero = (header.first_change == 0) != (header.last_change == 0);
        const bool past_the_end = header.changes() && header.last_change >= header.sample_count;
        if (one_is_zero || past_the_end || header.first_change > header.last_change) {
            throw Damage("a property changes at samples that it does not have");
        }
    } else if ((word & kConstant) == 0 && header.sample_count > 1) {
        header.first_change = 1;
        header.last_change = header.sample_count - 1;
    }
    if ((word & kHasTimeSampling) != 0) header.time_sampling = reader.take_value<uint32_t>(width);
}

PropertyHeader take_property_header(ByteReader& reader, const MetadataTable& table) {
    const auto word = reader.take_value<uint32_t>();
    const size_t width = size_t{1} << ((word >> kWidthShift) & 3);
    if (width > sizeof(uint32_t)) throw Damage("a property's header is of no known form");
    PropertyHeader header;
    header.kind = static_cast<PropertyKind>(std::min(word & 3, 2U));
    if (header.kind != PropertyKind::kCompound) {
        header.type = static_cast<ValueType>((word >> kTypeShift) & 0xf);
        header.extent = static_cast<uint8_t>(word >> kExtentShift);
        take_sample_counts(reader, word, width, header);
    }
    header.name = take_text(reader, width);
    const auto metadata = static_cast<uint8_t>(word >> kMetadataShift);
    header.metadata = metadata == MetadataTable::kInline ? take_text(reader, width) : table.at(metadata);
    return header;
}

}  // namespace

std::string_view metadata_value(std::string_view metadata, std::string_view key) {
    for (size_t start = 0; start < metadata.size();) {
        const std::string_view pair = metadata.substr(start, metadata.find(';', start) - start);
        if (pair.starts_with(key) && pair.substr(key.size()).starts_with('=')) return pair.substr(key.size() + 1);
        start += pair.size() + 1;
    }
    return {};
}

MetadataTable::MetadataTable(std::string_view bytes) {
    for (ByteReader reader(bytes); reader.remaining() > 0 && entries_.size() < kInline;) {
        entries_.push_back(take_text(reader, 1));
    }
}

const std::string& MetadataTable::at(uint8_t index) const {
    if (index >= entries_.size()) throw Damage("a header refers to metadata that the archive lacks");
    return entries_[index];
}

uint8_t MetadataTable::index_of(const std::string& metadata) {
    const auto index = static_cast<size_t>(std::ranges::find(entries_, metadata) - entries_.begin());
    if (index >= kInline || metadata.size() > UINT8_MAX) return kInline;
    if (index == entries_.size()) entries_.push_back(metadata);
    return static_cast<uint8_t>(index);
}

std::string MetadataTable::serialize() const {
    std::string bytes;
    for (size_t index = 1; index < entries_.size(); ++index) put_text(bytes, entries_[index], 1);
    return bytes;
}

std::vector<ObjectHeader> parse_object_headers(std::string_view record, size_t count, const MetadataTable& table) {
    ByteReader reader(record);
    std::vector<ObjectHeader> headers;
    while (headers.size() < count) {
        ObjectHeader header{take_text(reader, sizeof(uint32_t))};
        const auto metadata = reader.take_value<uint8_t>();
        header.metadata = metadata == MetadataTable::kInline ? take_text(reader, sizeof(uint32_t)) : table.at(metadata);
        if (header.name.empty()) throw Damage("a child has no name");
        headers.push_back(std::move(header));
    }
    if (reader.remaining() != kObjectDigestBytes) throw Damage("its children do not match their list");
    return headers;
}

std::string serialize(const ObjectHeader& header, MetadataTable& table) {
    std::string bytes;
    put_text(bytes, header.name, sizeof(uint32_t));
    const uint8_t metadata = table.index_of(header.metadata);
    put_integer(bytes, metadata, 1);
    if (metadata == MetadataTable::kInline) put_text(bytes, header.metadata, sizeof(uint32_t));
    return bytes;
}

size_t PropertyHeader::stored_index(size_t sample) const {
    if (!changes() || sample < first_change) return 0;
    return std::min<size_t>(sample, last_change) - first_change + 1;
}

std::vector<PropertyHeader> parse_property_headers(std::string_view record, size_t count, const MetadataTable& table) {
    ByteReader reader(record);
    std::vector<PropertyHeader> headers;
    while (headers.size() < count) headers.push_back(take_property_header(reader, table));
    if (reader.remaining() > 0) throw Damage("its properties do not match their list");
    return headers;
}

std::string serialize(const PropertyHeader& header, MetadataTable& table) {
    const auto largest =
        std::max<size_t>({header.name.size(), header.metadata.size(), header.sample_count, header.time_sampling});
    const uint32_t width_code = (largest > UINT8_MAX ? 1 : 0) + (largest > UINT16_MAX ? 1 : 0);
    const size_t width = size_t{1} << width_code;
    const uint8_t metadata = table.index_of(header.metadata);

    uint32_t word = width_code << kWidthShift | uint32_t{metadata} << kMetadataShift;
    std::string counts;
    if (header.kind != PropertyKind::kCompound) {
        word |=
            static_cast<uint32_t>(header.kind) | (header.one_element_each ? 1 : 0) | (header.one_size ? kOneSize : 0);
        word |= static_cast<uint32_t>(header.type) << kTypeShift | uint32_t{header.extent} << kExtentShift;
        put_integer(counts, header.sample_count, width);
        if (!header.changes()) {
            word |= kConstant;
        } else if (header.first_change != 1 || header.last_change != header.sample_count - 1) {
            word |= kHasChangeRange;
            put_integer(counts, header.first_change, width);
            put_integer(counts, header.last_change, width);
        }
        if (header.time_sampling != 0) {
            word |= kHasTimeSampling;
            put_integer(counts, header.time_sampling, width);
        }
    }
    std::string bytes = std::string(bytes_of(word)).append(counts);
    put_text(bytes, header.name, width);
    if (metadata == MetadataTable::kInline) put_text(bytes, header.metadata, width);
    return bytes;
}

}  // namespace supple::alembic
