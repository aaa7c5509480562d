#include <algorithm>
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
    model.patch_vertices = model.allocator.allocate_zeroed<uint32_t>(vertices + patches);
    const Temporary<uint32_t> counters(model.allocator, 2 * patches);
    if (model.patch_vertices == nullptr || counters.get() == nullptr) return SUPPLE_ERROR_MEMORY;
    model.open_counts = model.patch_vertices + vertices;
    return list_patch_vertices(model, counters.get(), counters.get() + patches) ? SUPPLE_OK : SUPPLE_ERROR_DAMAGED;
}

// Adding cannot copy a finished delta, since the two vertices may have held different ones before.
supple_status index_copies(supple_model& model) {
    const std::span<const format::Copy> copies = model.file.copies;
    if (copies.empty()) return SUPPLE_OK;
    const uint32_t vertices = supple_vertex_count(&model);
    model.copied_places = model.allocator.allocate_zeroed<CopiedPlace>(copies.size());
    const Temporary<uint32_t> place_of(model.allocator, vertices);
    if (model.copied_places == nullptr || place_of.get() == nullptr) return SUPPLE_ERROR_MEMORY;
    for (uint32_t place = 0; place < vertices; ++place) place_of[model.patch_vertices[place]] = place;
    for (size_t index = 0; index < copies.size(); ++index) {
        const uint32_t vertex = model.patch_vertices[vertices - copies.size() + index];
        place_of[vertex] = place_of[copies[index].original];
        model.copied_places[index] = {place_of[vertex], vertex};
    }
    std::ranges::sort(std::span(model.copied_places, copies.size()), {}, &CopiedPlace::place);
    return SUPPLE_OK;
}

supple_status prepare(supple_model& part) {
    supple_status status = validate(part.file, part.extents);
    if (status == SUPPLE_OK) status = index_vertices(part);
    return status == SUPPLE_OK ? index_copies(part) : status;
}

supple_model* create_part(const Allocator& allocator) {
    void* memory = allocator.allocate(sizeof(supple_model));
    return memory != nullptr ? new (memory) supple_model{allocator} : nullptr;
}

// Removes the first part from `parts`.
supple_status take_part(std::span<const std::byte>& parts, Sections& sections) {
    if (parts.size() < sizeof(format::Header)) return SUPPLE_ERROR_DAMAGED;
    const uint64_t bytes = reinterpret_cast<const format::Header*>(parts.data())->file_bytes;
    if (bytes > parts.size()) return SUPPLE_ERROR_DAMAGED;
    const std::span<const std::byte> file = parts.first(static_cast<size_t>(bytes));
    parts = parts.subspan(std::min(parts.size(), format::aligned(file.size())));
    supple_status status = check_header(file);
    if (status == SUPPLE_OK) status = find_sections(file, sections);
    const bool nests = !sections.info.empty() || !sections.parts.empty();
    return status == SUPPLE_ERROR_NOT_A_MODEL || nests ? SUPPLE_ERROR_DAMAGED : status;
}

supple_status add_later_parts(supple_model& first) {
    supple_model* last = &first;
    uint64_t count = 1;
    for (std::span<const std::byte> parts = first.file.parts; !parts.empty(); last = last->next_part) {
        ++count;
        if (count > format::kMaxParts || count * supple_vertex_count(&first) > format::kMaxPartVertices) {
            return SUPPLE_ERROR_DAMAGED;
        }
        supple_model* part = last->next_part = create_part(first.allocator);
        if (part == nullptr) return SUPPLE_ERROR_MEMORY;
        supple_status status = take_part(parts, part->file);
        share_rig(first.file, part->file);
        if (status == SUPPLE_OK) status = prepare(*part);
        if (status != SUPPLE_OK) return status;
    }
    return SUPPLE_OK;
}

supple_status fill(supple_model& model, std::span<const std::byte> file, bool in_place) {
    if (!in_place) {
        model.copy = static_cast<std::byte*>(model.allocator.allocate(file.size()));
        if (model.copy == nullptr) return SUPPLE_ERROR_MEMORY;
        std::memcpy(model.copy, file.data(), file.size());
        file = {model.copy, file.size()};
    }
    model.checksum = reinterpret_cast<const format::Header*>(file.data())->checksum;
    supple_status status = find_sections(file, model.file);
    if (status == SUPPLE_OK) status = prepare(model);
    return status == SUPPLE_OK ? add_later_parts(model) : status;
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

    supple_model* loaded = create_part(Allocator(chosen));
    if (loaded == nullptr) return SUPPLE_ERROR_MEMORY;
    const supple_status status = fill(*loaded, file, in_place);
    if (status == SUPPLE_OK) {
        *model = loaded;
    } else {
        supple_model_free(loaded);
    }
    return status;
}

void supple_model_free(supple_model* model) {
    while (model != nullptr) {
        const Allocator allocator = model->allocator;
        supple_model* next = model->next_part;
        allocator.release(model->copied_places);
        allocator.release(model->patch_vertices);
        allocator.release(model->copy);
        allocator.release(model);
        model = next;
    }
}
