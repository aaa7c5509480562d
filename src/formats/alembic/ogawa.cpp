#include "formats/alembic/ogawa.h"

#include <fmt/core.h>

#include <array>

#include "base/error.h"
#include "formats/alembic/bytes.h"

namespace supple::alembic {
namespace {

constexpr uint8_t kFinished = 0xff;
constexpr uint64_t kLargestRecord = uint64_t{128} << 20;

struct Header {
    std::array<char, 5> signature{'O', 'g', 'a', 'w', 'a'};
    uint8_t state = 0;
    std::array<uint8_t, 2> version{0, 1};
    Link root = 0;
};
static_assert(sizeof(Header) == 16);

}  // namespace

OgawaReader::OgawaReader(const std::filesystem::path& path) : file_(path) {
    const auto header = file_.read_at<Header>(0);
    if (header.state != kFinished) {
        throw Error("cache_unfinished", fmt::format("{} was never finished", to_text(path)),
                    "The program that writes it is still running, or stopped before it wrote the index.",
                    "Wait for the export to end, or export it again.");
    }
    if (header.version != Header().version) {
        throw Error(
            "unsupported_version", fmt::format("{} is damaged, or newer than Supple", to_text(path)),
            fmt::format("It claims Ogawa version {}; Supple reads 1.", header.version[0] * 256 + header.version[1]),
            "Export it again.");
    }
    // The index comes last, so it is what a cut removes.
    try {
        root_ = group(header.root);
    } catch (const Damage&) {
        throw Error(
            "file_truncated", fmt::format("{} is cut short", to_text(path)),
            fmt::format("It has {} bytes, which is too few for an index at byte {}.", file_.size(), header.root),
            "Copy or export it again, and let that finish.");
    }
}

Link OgawaReader::link(Group parent, uint64_t index) const {
    if (index >= parent.count) throw Damage(fmt::format("a group of {} parts should have more", parent.count));
    return file_.read_at<Link>(parent.offset + index * sizeof(Link));
}

Group OgawaReader::group(Link link) const {
    if ((link & kDataBit) != 0) throw Damage("there is data where a group should be");
    const Block links = span_at(link, sizeof(Link));
    return {links.offset, links.size};
}

Block OgawaReader::block(Link link) const {
    if ((link & kDataBit) == 0) throw Damage("there is a group where data should be");
    return span_at(link & ~kDataBit, 1);
}

// Groups and blocks both start with the count of their items.
Block OgawaReader::span_at(uint64_t offset, uint64_t item_bytes) const {
    if (offset == 0) return {};
    if (offset < sizeof(Header) || offset > file_.size() - sizeof(uint64_t)) {
        throw Damage(fmt::format("a link to byte {} leads outside the file's {} bytes", offset, file_.size()));
    }
    const Block span{offset + sizeof(uint64_t), file_.read_at<uint64_t>(offset)};
    if (span.size > (file_.size() - span.offset) / item_bytes) {
        throw Damage(fmt::format("a count of {} at byte {} passes the end of the file", span.size, offset));
    }
    return span;
}

std::string OgawaReader::read_record(Block block) const {
    if (block.size > kLargestRecord) throw Damage(fmt::format("a header claims {} bytes", block.size));
    std::string bytes(block.size, '\0');
    file_.read_at(block.offset, bytes.data(), bytes.size());
    return bytes;
}

OgawaWriter::OgawaWriter(const std::filesystem::path& path) : file_(path) { file_.append(bytes_of(Header())); }

Link OgawaWriter::add_block(std::initializer_list<std::string_view> parts) {
    uint64_t size = 0;
    for (const std::string_view part : parts) size += part.size();
    if (size == 0) return kEmptyData;
    const Link link = file_.size() | kDataBit;
    file_.append(bytes_of(size));
    for (const std::string_view part : parts) file_.append(part);
    return link;
}

Link OgawaWriter::add_group(std::span<const Link> children) {
    if (children.empty()) return kEmptyGroup;
    const Link link = file_.size();
    file_.append(bytes_of(uint64_t{children.size()}));
    file_.append(bytes_of_all(children));
    return link;
}

void OgawaWriter::commit(Link root) {
    const Header header{.state = kFinished, .root = root};
    file_.overwrite(0, &header, sizeof header);
    file_.commit();
}

}  // namespace supple::alembic
