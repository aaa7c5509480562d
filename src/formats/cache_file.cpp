#include "formats/cache_file.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "formats/alembic/alembic.h"
#include "formats/file_kind.h"
#include "formats/maya/maya.h"
#include "formats/mdd/mdd.h"
#include "formats/obj/obj.h"
#include "formats/pc2/pc2.h"
#include "formats/shards/joined.h"
#include "formats/usd/usd.h"

namespace supple {

std::unique_ptr<Cache> open_cache(const std::filesystem::path& path, const CacheOptions& options) {
    if (auto shards = shards_for(path); !shards.empty()) return join_shards(path, std::move(shards), options);
    const FileKind kind = identify_file(path);
    if (kind == FileKind::kAlembic) return open_alembic(path, options);
    if (kind == FileKind::kPc2) return open_pc2(path, options);
    if (kind == FileKind::kMdd) return open_mdd(path, options);
    if (kind == FileKind::kObj) return open_obj(path, options);
    if (kind == FileKind::kMayaCache || kind == FileKind::kMayaCacheDescription) return open_maya_cache(path, options);
    if (kind == FileKind::kUsd) return open_usd(path, options);
    if (kind == FileKind::kAlembicHdf5) throw hdf5_refusal(path);
    throw Error("unknown_format", fmt::format("{} is not a cache that Supple reads", to_text(path)),
                fmt::format("It is {}.", describe(kind)),
                "Give an Alembic (Ogawa), USD, PC2, MDD or Maya cache, or one file of an OBJ sequence.");
}

Error hdf5_refusal(const std::filesystem::path& path) {
    return {"unsupported_format", fmt::format("{} is an HDF5 file", to_text(path)),
            "Supple reads Alembic's Ogawa format, not its older HDF5 one.",
            "Export it again with the format set to Ogawa (in Maya, AbcExport -dataFormat ogawa), or run "
            "`abcconvert -toOgawa IN OUT`."};
}

CacheFormat output_format(const std::filesystem::path& path) {
    const std::string extension = lower_case(to_text(path.extension()));
    if (extension == ".abc") return CacheFormat::kAlembic;
    if (extension == ".pc2") return CacheFormat::kPc2;
    if (extension == ".obj") return CacheFormat::kObj;
    throw Error("unknown_format", fmt::format("{} has no extension that Supple writes", to_text(path)), "",
                "End its name with .abc, .pc2 or .obj.");
}

std::unique_ptr<CacheWriter> create_cache(const std::filesystem::path& path, const CacheLayout& layout) {
    const CacheFormat format = output_format(path);
    if (layout.frame_count == 0 || layout.frame_count > kMaxCacheFrames || layout.vertex_count() == 0) {
        throw Error("cache_size", fmt::format("{} cannot be written", to_text(path)),
                    fmt::format("It would have {} frames of {} vertices.", layout.frame_count, layout.vertex_count()),
                    fmt::format("A cache needs a vertex, and from 1 to {} frames.", kMaxCacheFrames));
    }
    if (format == CacheFormat::kAlembic) return create_alembic(path, layout);
    return format == CacheFormat::kPc2 ? create_pc2(path, layout) : create_obj(path, layout);
}

}  // namespace supple
