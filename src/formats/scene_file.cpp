#include "formats/scene_file.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/file.h"
#include "formats/bvh/bvh.h"
#include "formats/fbx/binary_layout.h"
#include "formats/fbx/reader.h"
#include "formats/file_kind.h"
#include "formats/gltf/reader.h"

namespace supple {

Scene read_scene(const std::filesystem::path& path) {
    const FileKind kind = identify_file(path);
    if (!is_scene(kind))
        throw Error("not_a_scene", fmt::format("{} cannot be read as a rig or an animation", to_text(path)),
                    fmt::format("It is {}.", describe(kind)), "Export the rig and its animation as FBX or glTF.");
    if (InputFile(path).size() > fbx::kMostFileBytes)
        throw Error(kind == FileKind::kFbx ? "fbx_too_large" : "file_too_large",
                    fmt::format("{} is larger than the 4 GB that a rig or an animation may have", to_text(path)), "",
                    "Export it again without embedded media, or as several clips.");
    if (kind == FileKind::kGltf) return read_gltf(path, read_file(path));
    if (kind == FileKind::kBvh) return read_bvh(path, read_file(path));
    return read_fbx(path, read_file(path));
}

}  // namespace supple
