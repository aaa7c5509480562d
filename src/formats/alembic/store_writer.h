#pragma once

#include <map>
#include <vector>

#include "formats/alembic/hashes.h"
#include "formats/alembic/headers.h"
#include "formats/alembic/ogawa.h"
#include "formats/alembic/time_sampling.h"

// Writes objects, properties and samples as the reference library does, from the leaves up.
namespace supple::alembic {

template <class Header>
struct Written {
    Header header;
    Link link = kEmptyGroup;
    Digest digest{};
};
using WrittenProperty = Written<PropertyHeader>;
using WrittenObject = Written<ObjectHeader>;

// A property that is still taking samples. Give it a header with a name, kind, type, extent and time sampling.
struct OpenProperty {
    PropertyHeader header;
    std::vector<Link> links;
    Link last_link = kEmptyData;
    Digest last_digest{}, digest{};
};

// What an object's parent knows it by.
Digest object_digest(const ObjectHeader& header, const Digest& properties, std::span<const Digest> children);

// Throws Error.
class StoreWriter {
public:
    // The time samplings are numbered from 1, after the default.
    StoreWriter(const std::filesystem::path& path, const std::vector<TimeSampling>& samplings);

    // Equal samples are stored once.
    void add_sample(OpenProperty& property, std::string_view values);
    void repeat_sample(OpenProperty& property);
    WrittenProperty close(const OpenProperty& property);

    WrittenProperty add_compound(std::string name, std::string metadata, std::span<const WrittenProperty> members);
    WrittenObject add_object(ObjectHeader header, std::span<const WrittenProperty> properties,
                             std::span<const WrittenObject> children);
    // The top object's metadata is the archive's.
    void commit(const WrittenObject& top);

private:
    void count_sample(OpenProperty& property, const Digest& digest);
    Link add_properties(std::span<const WrittenProperty> properties);

    OgawaWriter ogawa_;
    Link format_version_, library_version_;
    std::vector<TimeSampling> samplings_;
    std::vector<uint32_t> most_samples_;  // for each sampling
    MetadataTable metadata_;
    std::map<Digest, Link> samples_;
};

}  // namespace supple::alembic
