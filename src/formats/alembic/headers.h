#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The records that name an object's children and a compound's properties. Parsing throws Damage.
namespace supple::alembic {

// Metadata is "key=value;key=value". The value, or nothing.
std::string_view metadata_value(std::string_view metadata, std::string_view key);

// Metadata that headers refer to by number.
class MetadataTable {
public:
    static constexpr uint8_t kInline = 0xff;

    MetadataTable() = default;
    explicit MetadataTable(std::string_view bytes);

    const std::string& at(uint8_t index) const;
    // Adds it if it is new. kInline if it does not fit.
    uint8_t index_of(const std::string& metadata);
    std::string serialize() const;

private:
    std::vector<std::string> entries_{""};
};

struct ObjectHeader {
    std::string name;
    std::string metadata;
};

// Two digests end an object's record: that of its properties and that of its children.
constexpr size_t kObjectDigestBytes = 32;

// `count` is how many children the object's group holds.
std::vector<ObjectHeader> parse_object_headers(std::string_view record, size_t count, const MetadataTable& table);
std::string serialize(const ObjectHeader& header, MetadataTable& table);

enum class PropertyKind : uint8_t { kCompound, kScalar, kArray };
enum class ValueType : uint8_t { kBool = 0, kUint8 = 1, kInt32 = 6, kFloat = 10, kDouble = 11, kString = 12 };

struct PropertyHeader {
    std::string name;
    std::string metadata;
    PropertyKind kind = PropertyKind::kCompound;
    ValueType type = ValueType::kBool;
    uint8_t extent = 0;  // values in each element
    uint32_t time_sampling = 0;
    uint32_t sample_count = 0;
    // Samples before the first change and after the last are not stored. Both are 0 if nothing changes.
    uint32_t first_change = 0, last_change = 0;
    // Hints for other readers; only written.
    bool one_element_each = false, one_size = true;

    bool changes() const { return last_change > 0; }
    // Which of the stored samples holds this one.
    size_t stored_index(size_t sample) const;
};

std::vector<PropertyHeader> parse_property_headers(std::string_view record, size_t count, const MetadataTable& table);
std::string serialize(const PropertyHeader& header, MetadataTable& table);

}  // namespace supple::alembic
