#include "formats/cache_file.h"

#include <fmt/core.h>

#include "base/error.h"
#include "formats/file_kind.h"
#include "formats/pc2/pc2.h"

namespace supple {

std::unique_ptr<Cache> open_cache(const std::filesystem::path& path, const CacheOptions& options) {
    const FileKind kind = identify_file(path);
    if (kind == FileKind::kPc2) return open_pc2(path, options);
    throw Error("unknown_format", fmt::format("{} is not a cache that Supple reads", to_text(path)),
                fmt::format("It is {}.", describe(kind)), "Give an Alembic (Ogawa) or PC2 file.");
}

std::unique_ptr<CacheWriter> create_cache(const std::filesystem::path& path, const CacheLayout& layout) {
    if (path.extension() == ".pc2") return create_pc2(path, layout);
    throw Error("unknown_format", fmt::format("{} has no extension that Supple writes", to_text(path)), "",
                "End its name with .pc2.");
}

}  // namespace supple
