#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "formats/alembic/hashes.h"
#include "formats/alembic/headers.h"
#include "formats/alembic/ogawa.h"
#include "formats/alembic/time_sampling.h"
#include "formats/tracks.h"

// Alembic without its schemas: objects, properties and samples. Throws Damage.
namespace supple::alembic {

// Far above any real archive, and low enough that a damaged one is refused quickly.
constexpr size_t kMaxObjects = 1'000'000;
constexpr size_t kMaxDepth = 500;

struct Object : ObjectHeader {
    Group group;
};

// By default, one without samples, which stands for one that is absent.
struct Property : PropertyHeader {
    Group group;
};

class Store {
public:
    explicit Store(const std::filesystem::path& path);

    const InputFile& file() const { return ogawa_.file(); }
    const Object& root() const { return root_; }
    const std::vector<TimeSampling>& time_samplings() const { return time_samplings_; }

    // Each object and compound may be listed once: a part that is met again is a cycle.
    std::vector<Object> children(const Object& object);
    std::vector<Property> properties(const Object& object);
    std::vector<Property> properties(const Property& compound) { return list_properties(compound.group); }

    // The property of that name, with its samples and their times checked.
    std::optional<Property> find(const std::vector<Property>& properties, std::string_view name, ValueType type) const;

    // Everything below is safe from several threads.
    const TimeSampling& sampling(const Property& property) const { return time_samplings_[property.time_sampling]; }
    size_t nearest_sample(const Property& property, double seconds) const;
    // Samples that are equal usually share their link. Past the last sample, the last is given.
    Link link(const Property& property, size_t sample) const;
    // The values of a sample, without the digest before them.
    Block values(const Property& property, size_t sample) const;
    size_t count(Block values, size_t value_bytes, size_t limit) const;
    void read(Block values, void* bytes) const;

    template <class Value>
    std::vector<Value> read(const Property& property, size_t sample, size_t limit) const {
        const Block block = values(property, sample);
        std::vector<Value> result(count(block, sizeof(Value), limit));
        read(block, result.data());
        return result;
    }

    // Some writers leave the digests blank. Once one of a mesh's first samples matches its digest, all samples must.
    void try_digest(const Property& property);

private:
    std::vector<Property> list_properties(Group compound);
    std::string read_listing(Group group);
    bool matches_digest(Block values, const void* bytes) const;

    OgawaReader ogawa_;
    Object root_;
    MetadataTable metadata_;
    std::vector<TimeSampling> time_samplings_;
    std::unordered_set<uint64_t> listed_;
    uint64_t listed_bytes_ = 0;
    size_t digests_tried_ = 0;
    bool has_digests_ = false;
};

}  // namespace supple::alembic
