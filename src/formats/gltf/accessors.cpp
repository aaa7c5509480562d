#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "formats/gltf/document.h"
#include "scene/names.h"

namespace supple::gltf {
namespace {

constexpr uint64_t kLongestStride = 252, kZerosPerFileByte = 64;

struct Shape {
    uint64_t count = 0, width = 1;
    bool normalised = false;
};

// `source` has the bufferView and the byteOffset.
template <class Stored>
std::vector<double> unpack_as(const Document& document, const Item& source, const Shape& shape) {
    const std::string_view bytes = document.view(source["bufferView"]);
    const uint64_t size = shape.width * sizeof(Stored), offset = source["byteOffset"].whole_or(0);
    const Item stated = source["bufferView"].entry_in("bufferViews")["byteStride"];
    const uint64_t stride = stated.whole_or(0) == 0 ? size : stated.whole();
    if (stride < size || stride > kLongestStride) stated.fail(fmt::format("does not suit elements of {} bytes", size));
    if (shape.count > 0 && offset + (shape.count - 1) * stride + size > bytes.size())
        source.fail("passes the end of its buffer view");

    document.spend(shape.count * shape.width * sizeof(float));
    std::vector<double> numbers(shape.count * shape.width);
    for (uint64_t element = 0; element < shape.count; ++element) {
        for (uint64_t part = 0; part < shape.width; ++part) {
            Stored stored;
            std::memcpy(&stored, bytes.data() + offset + element * stride + part * sizeof stored, sizeof stored);
            double number = stored;
            if (!std::isfinite(number)) source.fail(fmt::format("has {} in element {}", number, element));
            if (std::is_integral_v<Stored> && shape.normalised)
                number = std::max(number / std::numeric_limits<Stored>::max(), -1.0);
            numbers[element * shape.width + part] = number;
        }
    }
    return numbers;
}

std::vector<double> unpack(const Document& document, const Item& source, const Item& component_type,
                           const Shape& shape) {
    switch (component_type.whole()) {
        case 5120:
            return unpack_as<int8_t>(document, source, shape);
        case 5121:
            return unpack_as<uint8_t>(document, source, shape);
        case 5122:
            return unpack_as<int16_t>(document, source, shape);
        case 5123:
            return unpack_as<uint16_t>(document, source, shape);
        case 5125:
            return unpack_as<uint32_t>(document, source, shape);
        case 5126:
            return unpack_as<float>(document, source, shape);
        default:
            component_type.fail("is no type of number");
    }
}

uint32_t checked_index(const Item& owner, double number, uint64_t limit) {
    if (number < 0 || number >= static_cast<double>(limit) || number != std::floor(number))
        owner.fail(fmt::format("holds the index {}, where there are only {} to choose from", number, limit));
    return static_cast<uint32_t>(number);
}

}  // namespace

std::vector<double> Document::read(const Item& reference, std::string_view type) const {
    const Item accessor = reference.entry_in("accessors"), sparse = accessor["sparse"];
    if (const std::string found = accessor["type"].text_or(""); found != type)
        reference.fail(fmt::format("names an accessor of type {}, not {}", quote(found), type));
    Shape shape{accessor["count"].whole(), 1, accessor["normalized"].is_true()};
    if (type != "SCALAR") shape.width = type == "MAT4" ? 16 : type.back() - '0';

    std::vector<double> numbers;
    if (accessor["bufferView"]) {
        numbers = unpack(*this, accessor, accessor["componentType"], shape);
    } else {
        spend(shape.count * shape.width * sizeof(float));
        // Zeros take no room in the file, but the vertices or keys that they belong to do.
        if (shape.count > kZerosPerFileByte * (bytes_.size() + loaded_bytes_))
            accessor.fail("has far more elements than the file's size explains");
        numbers.resize(shape.count * shape.width);
    }
    if (!sparse) return numbers;
    const uint64_t count = sparse["count"].whole();
    const auto places = unpack(*this, sparse["indices"], sparse["indices"]["componentType"], {count});
    const auto values =
        unpack(*this, sparse["values"], accessor["componentType"], {count, shape.width, shape.normalised});
    for (size_t i = 0; i < count; ++i)
        std::copy_n(&values[i * shape.width], shape.width,
                    &numbers[checked_index(sparse, places[i], shape.count) * shape.width]);
    return numbers;
}

std::vector<uint32_t> Document::read_indices(const Item& reference, std::string_view type, size_t limit) const {
    const std::vector<double> numbers = read(reference, type);
    std::vector<uint32_t> indices(numbers.size());
    for (size_t i = 0; i < numbers.size(); ++i) indices[i] = checked_index(reference, numbers[i], limit);
    return indices;
}

}  // namespace supple::gltf
