#include "cli/written_cache.h"

#include <fmt/core.h>

#include "base/error.h"

namespace supple::cli {

Json report_written_cache(const std::filesystem::path& output, const CacheLayout& layout, Console& console) {
    console.print(
        fmt::format("Wrote {}: {} frames of {} vertices", to_text(output), layout.frame_count, layout.vertex_count()));
    return Json::object(
        {{"output", to_text(output)}, {"frames", layout.frame_count}, {"vertices", layout.vertex_count()}});
}

}  // namespace supple::cli
