#include "formats/file_kind.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/file.h"

namespace supple {
namespace {

struct Signature {
    std::string_view start;
    FileKind kind;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {"Ogawa", FileKind::kAlembic},
    {"\x89HDF", FileKind::kAlembicHdf5},
    {"POINTCACHE2", FileKind::kPc2},
    {"Kaydara FBX Binary", FileKind::kFbx},
    {"glTF", FileKind::kGltf},
    {"PXR-USDC", FileKind::kUsd},
    {"#usda", FileKind::kUsd},
    {"FOR4", FileKind::kMayaCache},
    {"FOR8", FileKind::kMayaCache},
    {"PK\x03\x04", FileKind::kCompressed},
    {"\x1f\x8b", FileKind::kCompressed},
    {"version https://git-lfs", FileKind::kGitLfsPointer},
});

}  // namespace

FileKind identify_file(const std::filesystem::path& path) {
    const InputFile file(path);
    std::string start(std::min<uint64_t>(file.size(), 4096), '\0');
    file.read_at(0, start.data(), start.size());
    if (start.empty()) return FileKind::kEmpty;
    for (const Signature& signature : kSignatures) {
        if (start.starts_with(signature.start)) return signature.kind;
    }
    // Text FBX has no signature, only a usual comment and a usual first record.
    const auto holds = [&](std::string_view text) { return start.find(text) != std::string::npos; };
    return holds("; FBX ") || holds("FBXHeaderExtension") ? FileKind::kFbx : FileKind::kUnknown;
}

std::string_view describe(FileKind kind) {
    switch (kind) {
        case FileKind::kEmpty:
            return "empty";
        case FileKind::kAlembic:
            return "an Alembic archive";
        case FileKind::kAlembicHdf5:
            return "an Alembic archive in the HDF5 format";
        case FileKind::kPc2:
            return "a PC2 cache";
        case FileKind::kFbx:
            return "an FBX scene";
        case FileKind::kGltf:
            return "a glTF scene";
        case FileKind::kUsd:
            return "a USD scene";
        case FileKind::kMayaCache:
            return "a Maya scene or geometry cache";
        case FileKind::kCompressed:
            return "a compressed archive, which must be unpacked first";
        case FileKind::kGitLfsPointer:
            return "a Git LFS pointer; `git lfs pull` fetches the real file";
        case FileKind::kUnknown:
            break;
    }
    return "of no kind that Supple knows";
}

}  // namespace supple
