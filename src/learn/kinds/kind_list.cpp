#include <fmt/core.h>

#include <algorithm>

#include "learn/kinds/kind.h"
#include "scene/names.h"

// Each name has a file in this folder that defines `ModelKind NAME_kind()`.
// clang-format off
#define SUPPLE_KINDS(KIND) \
    KIND(default) \
    KIND(local) \
    KIND(global) \
    KIND(principal_shapes) \
    KIND(vertex_delta) \
    KIND(nearest_neighbor) \
    KIND(physics)
// clang-format on

namespace supple::learn {

#define SUPPLE_DECLARE(name) ModelKind name##_kind();
SUPPLE_KINDS(SUPPLE_DECLARE)

#define SUPPLE_LIST(name) name##_kind(),
std::span<const ModelKind> model_kinds() {
    static const ModelKind kKinds[] = {SUPPLE_KINDS(SUPPLE_LIST)};
    return kKinds;
}

const ModelKind& find_kind(std::string_view name) {
    const auto found = std::ranges::find(model_kinds(), name, &ModelKind::name);
    if (found != model_kinds().end()) return *found;
    throw Error("unknown_model_kind", fmt::format("no kind of model is called {}", quote(name)), "",
                "`supple train --help` lists the kinds.");
}

}  // namespace supple::learn
