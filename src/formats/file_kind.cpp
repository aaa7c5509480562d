#include "formats/file_kind.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/bvh/bvh.h"
#include "formats/mdd/mdd.h"
#include "formats/obj/parser.h"
#include "formats/text_lines.h"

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
    {"//Maya ASCII", FileKind::kMayaScene},
    {"\xff\xfe", FileKind::kUtf16},
    {"\xfe\xff", FileKind::kUtf16},
    {"PK\x03\x04", FileKind::kCompressed},
    {"\x1f\x8b", FileKind::kCompressed},
    {"version https://git-lfs", FileKind::kGitLfsPointer},
});

FileKind identify_text(std::string_view start) {
    const auto holds = [&](std::string_view text) { return start.find(text) != std::string::npos; };
    std::string_view first_line;
    TextLines(start).next(first_line);
    const auto gltf_keys = {"\"asset\"", "\"accessors\"", "\"bufferViews\"", "\"extensionsUsed\""};
    if (first_line.starts_with('{') && std::ranges::any_of(gltf_keys, holds)) return FileKind::kGltf;
    if (looks_like_bvh(start)) return FileKind::kBvh;
    if (obj::looks_like_obj(start)) return FileKind::kObj;
    if (holds("<Autodesk_Cache_File")) return FileKind::kMayaCacheDescription;
    // Text FBX has no signature, only a usual comment and a usual first record.
    return holds("; FBX ") || holds("FBXHeaderExtension") ? FileKind::kFbx : FileKind::kUnknown;
}

FileKind identify_extension(const std::filesystem::path& path) {
    const std::string extension = lower_case(to_text(path.extension()));
    if (extension == ".gltf") return FileKind::kGltf;
    if (extension == ".bvh") return FileKind::kBvh;
    if (extension == ".obj") return FileKind::kObj;
    return extension == ".mdd" ? FileKind::kMdd : FileKind::kUnknown;
}

}  // namespace

FileKind identify_file(const std::filesystem::path& path) {
    const InputFile file(path);
    std::string start(std::min<uint64_t>(file.size(), 4096), '\0');
    file.read_at(0, start.data(), start.size());
    if (start.empty()) return FileKind::kEmpty;
    if (start.starts_with("PK") && lower_case(to_text(path.extension())) == ".usdz") return FileKind::kUsd;
    for (const Signature& signature : kSignatures) {
        if (start.starts_with(signature.start)) return signature.kind;
    }
    if (start.starts_with("FOR4") || start.starts_with("FOR8"))
        return start.find("Maya") < 20 ? FileKind::kMayaScene : FileKind::kMayaCache;
    if (has_size_of_mdd(start, file.size())) return FileKind::kMdd;
    const FileKind kind = identify_text(start);
    return kind == FileKind::kUnknown ? identify_extension(path) : kind;
}

bool is_scene(FileKind kind) { return kind == FileKind::kFbx || kind == FileKind::kGltf || kind == FileKind::kBvh; }

bool is_cache(FileKind kind) {
    return kind == FileKind::kAlembic || kind == FileKind::kPc2 || kind == FileKind::kMdd || kind == FileKind::kObj ||
           kind == FileKind::kMayaCache || kind == FileKind::kMayaCacheDescription || kind == FileKind::kUsd;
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
        case FileKind::kMayaCacheDescription:
            return "a Maya geometry cache";
        case FileKind::kMayaScene:
            return "a Maya scene, which only Maya reads";
        case FileKind::kBvh:
            return "a BVH animation";
        case FileKind::kMdd:
            return "an MDD cache";
        case FileKind::kObj:
            return "an OBJ mesh";
        case FileKind::kUtf16:
            return "text in UTF-16, which must be saved as UTF-8 first";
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
