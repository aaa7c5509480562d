#include "formats/alembic/store.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/alembic/bytes.h"
#include "scene/cache.h"

namespace supple::alembic {
namespace {

enum RootPart : uint8_t { kFormatVersion, kLibraryVersion, kTopObject, kMetadata, kTimeSamplings, kMetadataTable };

constexpr size_t kDigestsToTry = 6;

// An array's sample is its values and then its dimensions, which also follow from their size.
size_t links_per_sample(const Property& property) { return property.kind == PropertyKind::kArray ? 2 : 1; }

}  // namespace

Store::Store(const std::filesystem::path& path) : ogawa_(path) {
    const auto record = [&](RootPart part) { return ogawa_.read_record(ogawa_.block(ogawa_.root(), part)); };
    if (record(kFormatVersion) != bytes_of(int32_t{0})) throw Damage("its format version is not 0");
    root_.metadata = record(kMetadata);
    root_.group = ogawa_.group(ogawa_.root(), kTopObject);
    time_samplings_ = parse_time_samplings(record(kTimeSamplings));
    metadata_ = MetadataTable(record(kMetadataTable));
}

// The last part of an object's or a compound's group lists the others.
std::string Store::read_listing(Group group) {
    if (!listed_.insert(group.offset).second) throw Damage("a group holds itself, or has two parents");
    if (group.count > kMaxObjects) throw Damage(fmt::format("a group claims {} parts", group.count));
    const Block block = ogawa_.block(group, group.count - 1);
    listed_bytes_ += block.size;
    if (listed_bytes_ > file().size()) throw Damage("its headers overlap");
    return ogawa_.read_record(block);
}

std::vector<Object> Store::children(const Object& object) {
    // Its properties come first and the listing last.
    if (object.group.count < 2) throw Damage("an object lacks its properties or the list of its children");
    std::vector<Object> children;
    for (ObjectHeader& header : parse_object_headers(read_listing(object.group), object.group.count - 2, metadata_)) {
        children.push_back({std::move(header), ogawa_.group(object.group, children.size() + 1)});
    }
    return children;
}

std::vector<Property> Store::properties(const Object& object) { return list_properties(ogawa_.group(object.group, 0)); }

std::vector<Property> Store::list_properties(Group compound) {
    std::vector<Property> properties;
    if (compound.count == 0) return properties;
    for (PropertyHeader& header : parse_property_headers(read_listing(compound), compound.count - 1, metadata_)) {
        properties.push_back({std::move(header), ogawa_.group(compound, properties.size())});
    }
    return properties;
}

std::optional<Property> Store::find(const std::vector<Property>& properties, std::string_view name,
                                    ValueType type) const {
    const auto found = std::ranges::find(properties, name, &Property::name);
    if (found == properties.end()) return std::nullopt;
    const Property& property = *found;
    if (property.kind == PropertyKind::kCompound || property.type != type) {
        throw Damage(fmt::format("{} holds the wrong type of values", name));
    }
    if (property.sample_count > kMaxCacheFrames) {
        throw Damage(
            fmt::format("{} claims {} samples; the limit is {}", name, property.sample_count, kMaxCacheFrames));
    }
    if (property.time_sampling >= time_samplings_.size() ||
        (!sampling(property).repeats() && property.sample_count > sampling(property).times.size())) {
        throw Damage(fmt::format("{} has samples without a time", name));
    }
    const size_t expected = property.sample_count == 0 ? 0 : property.stored_index(property.sample_count - 1) + 1;
    if (property.group.count != expected * links_per_sample(property)) {
        throw Damage(fmt::format("{} should store {} samples, but stores {}", name, expected,
                                 property.group.count / links_per_sample(property)));
    }
    return property;
}

size_t Store::nearest_sample(const Property& property, double seconds) const {
    return property.changes() ? sampling(property).nearest(seconds, property.sample_count) : 0;
}

Link Store::link(const Property& property, size_t sample) const {
    if (property.sample_count == 0) return kEmptyData;
    return ogawa_.link(property.group, property.stored_index(sample) * links_per_sample(property));
}

Block Store::values(const Property& property, size_t sample) const {
    const Block block = ogawa_.block(link(property, sample));
    if (block.size == 0) return {};
    if (block.size < sizeof(Digest)) throw Damage(fmt::format("a sample of {} is too short", property.name));
    return {block.offset + sizeof(Digest), block.size - sizeof(Digest)};
}

size_t Store::count(Block values, size_t value_bytes, size_t limit) const {
    if (values.size % value_bytes != 0) throw Damage("a sample ends within a value");
    const uint64_t count = values.size / value_bytes;
    if (count > limit) throw Damage(fmt::format("a sample claims {} values; the limit is {}", count, limit));
    return count;
}

void Store::read(Block values, void* bytes) const {
    if (values.size == 0) return;
    file().read_at(values.offset, bytes, values.size);
    if (has_digests_ && !matches_digest(values, bytes)) throw Damage("a sample does not match its stored digest");
}

bool Store::matches_digest(Block values, const void* bytes) const {
    const auto stored = file().read_at<Digest>(values.offset - sizeof(Digest));
    return stored == sample_digest({static_cast<const char*>(bytes), values.size});
}

void Store::try_digest(const Property& property) {
    if (has_digests_ || digests_tried_ == kDigestsToTry) return;
    const std::vector<char> bytes = read<char>(property, 0, kMaxCorners * sizeof(int32_t));
    if (bytes.empty()) return;
    ++digests_tried_;
    has_digests_ = matches_digest(values(property, 0), bytes.data());
}

}  // namespace supple::alembic
