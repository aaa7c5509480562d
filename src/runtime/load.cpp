#include <cstring>
#include <new>

#include "runtime/model.h"
#include "runtime/sized_struct.h"

namespace supple::runtime {
namespace {

// Seven bits a byte, lowest first; the top bit says that more follow.
bool take_number(std::span<const uint8_t>& bytes, uint32_t& number) {
    number = 0;
    for (uint32_t shift = 0; shift < 28 && !bytes.empty(); shift += 7) {
        const uint32_t byte = bytes[0];
        bytes = bytes.subspan(1);
        number |= (byte & 0x7F) << shift;
        if (byte < 0x80) return true;
    }
    return false;
}

// The file gives each run of consecutive vertices as (patch, length), which is far smaller than the list that we need.
// Each patch's part of the list fills from both ends.
bool list_patch_vertices(supple_model& model, uint32_t* fronts, uint32_t* backs) {
    const std::span<const format::Patch> patches = model.file.patches;
    uint32_t total = 0;
    for (size_t patch = 0; patch < patches.size(); ++patch) {
        fronts[patch] = total;
        backs[patch] = total += patches[patch].product.rows / 3;
        model.open_counts[patch] = 0;
    }
    uint32_t vertex = 0;
    uint32_t copies = 0;
    for (auto runs = model.file.vertex_runs; !runs.empty();) {
        uint32_t patch = 0;
        uint32_t length = 0;
        if (!take_number(runs, patch) || !take_number(runs, length)) return false;
        if (patch == patches.size() && length > 0) {
            for (; length > 0; --length) {
                if (copies == model.file.copies.size() || model.file.copies[copies].original >= vertex) return false;
                model.patch_vertices[total + copies++] = vertex++;
            }
            continue;
        }
        if (patch >= patches.size() || length == 0 || length > backs[patch] - fronts[patch]) return false;
        auto following = runs;
        uint32_t next_patch = 0;
        const bool ends_open = take_number(following, next_patch) && next_patch >= patch;
        const uint32_t open = ends_open ? length : length - 1;
        for (uint32_t i = 0; i < open; ++i) model.patch_vertices[fronts[patch]++] = vertex++;
        if (!ends_open) model.patch_vertices[--backs[patch]] = vertex++;
        model.open_counts[patch] += open;
    }
    return vertex == supple_vertex_count(&model);
}

supple_status index_vertices(supple_model& model) {
    const size_t vertices = supple_vertex_count(&model);
    const size_t patches = model.file.patches.size();
    const Allocator& allocator = model.allocator;
    model.patch_vertices = static_cast<uint32_t*>(allocator.allocate(sizeof(uint32_t) * (vertices + patches)));
    auto* counters = static_cast<uint32_t*>(allocator.allocate(sizeof(uint32_t) * 2 * patches));
    supple_status status = SUPPLE_ERROR_MEMORY;
    if (model.patch_vertices != nullptr && counters != nullptr) {
        model.open_counts = model.patch_vertices + vertices;
        status = list_patch_vertices(model, counters, counters + patches) ? SUPPLE_OK : SUPPLE_ERROR_DAMAGED;
    }
    allocator.release(counters);
    return status;
}

supple_status fill(supple_model& model, std::span<const std::byte> file, bool in_place) {
    if (!in_place) {
        model.copy = static_cast<std::byte*>(model.allocator.allocate(file.size()));
        if (model.copy == nullptr) return SUPPLE_ERROR_MEMORY;
        std::memcpy(model.copy, file.data(), file.size());
        file = {model.copy, file.size()};
    }
    supple_status status = find_sections(file, model.file);
    if (status == SUPPLE_OK) status = validate(model.file, model.extents);
    return status == SUPPLE_OK ? index_vertices(model) : status;
}

}  // namespace
}  // namespace supple::runtime

using namespace supple::runtime;

supple_status supple_model_load(const void* bytes, size_t byte_count, const supple_load_options* options,
                                supple_model** model) {
    if (model == nullptr) return SUPPLE_ERROR_ARGUMENT;
    *model = nullptr;
    if ((bytes == nullptr && byte_count > 0) || (options != nullptr && options->size != 0 && !has_size(options))) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    const supple_load_options chosen = options != nullptr ? read_sized(*options) : supple_load_options{};
    const bool in_place = chosen.in_place != 0;
    if ((chosen.allocate == nullptr) != (chosen.release == nullptr) ||
        (in_place && reinterpret_cast<uintptr_t>(bytes) % SUPPLE_MODEL_ALIGNMENT != 0)) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    const std::span file(static_cast<const std::byte*>(bytes), byte_count);
    if (const supple_status status = check_header(file); status != SUPPLE_OK) return status;

    const Allocator allocator(chosen);
    void* memory = allocator.allocate(sizeof(supple_model));
    if (memory == nullptr) return SUPPLE_ERROR_MEMORY;
    auto* loaded = new (memory) supple_model{allocator};
    const supple_status status = fill(*loaded, file, in_place);
    if (status == SUPPLE_OK) {
        *model = loaded;
    } else {
        supple_model_free(loaded);
    }
    return status;
}

void supple_model_free(supple_model* model) {
    if (model == nullptr) return;
    const Allocator allocator = model->allocator;
    allocator.release(model->patch_vertices);
    allocator.release(model->copy);
    allocator.release(model);
}
