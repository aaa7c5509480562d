#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>

#include "base/file.h"

// Ogawa, the container beneath Alembic: a tree of groups whose leaves are blocks of data.
namespace supple::alembic {

// Where a group or, with kDataBit, a block starts. Offset 0 stands for an empty one.
using Link = uint64_t;
constexpr Link kDataBit = Link{1} << 63;
constexpr Link kEmptyGroup = 0, kEmptyData = kDataBit;

struct Group {
    uint64_t offset = 0;  // of its links
    uint64_t count = 0;
};

struct Block {
    uint64_t offset = 0;
    uint64_t size = 0;
};

// Reads only what is asked for, and checks it against the file's size. Safe from several threads. Throws Damage.
class OgawaReader {
public:
    // Throws Error if the file is unfinished or cut short.
    explicit OgawaReader(const std::filesystem::path& path);

    const InputFile& file() const { return file_; }
    Group root() const { return root_; }

    Link link(Group parent, uint64_t index) const;
    Group group(Link link) const;
    Block block(Link link) const;
    Group group(Group parent, uint64_t index) const { return group(link(parent, index)); }
    Block block(Group parent, uint64_t index) const { return block(link(parent, index)); }
    // For headers and tables, not for samples.
    std::string read_record(Block block) const;

private:
    Block span_at(uint64_t offset, uint64_t item_bytes) const;

    InputFile file_;
    Group root_;
};

// Children are written before their parents, so nothing is held back. Throws Error.
class OgawaWriter {
public:
    explicit OgawaWriter(const std::filesystem::path& path);

    // One block of all the parts.
    Link add_block(std::initializer_list<std::string_view> parts);
    Link add_group(std::span<const Link> children);
    void commit(Link root);

private:
    OutputFile file_;
};

}  // namespace supple::alembic
