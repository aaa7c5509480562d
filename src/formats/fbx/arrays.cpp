#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "formats/fbx/document.h"
#include "formats/fbx/words.h"
#include "scene/names.h"

// Arrays are decoded only when asked for: most of a file is normals, UVs and colours that no deformer needs.
namespace supple::fbx {
namespace {

constexpr uint64_t kBestDeflateRatio = 1032;

template <class Number, class Stored>
Number convert(const Document& document, const Record& record, Stored stored) {
    bool fits = true;
    if constexpr (std::is_floating_point_v<Number>) {
        fits = std::abs(static_cast<double>(stored)) <= std::numeric_limits<float>::max();
    } else if constexpr (std::is_floating_point_v<Stored>) {
        fits =
            stored == std::floor(stored) && std::abs(stored) < static_cast<Stored>(std::numeric_limits<Number>::max());
    } else {
        fits = static_cast<Number>(stored) == stored;
    }
    if (!fits) document.fail(record, fmt::format("holds {}, which is out of range", stored));
    return static_cast<Number>(stored);
}

template <class Stored>
std::vector<Stored> unpack(const Document& document, const Record& record) {
    const Value& value = record.values[0];
    const uint64_t size = value.integer * sizeof(Stored);
    const bool deflated = value.kind == Value::Kind::kDeflatedArray;
    if (deflated ? size > value.bytes.size() * kBestDeflateRatio : size != value.bytes.size())
        document.fail(record, fmt::format("claims {} numbers in {} bytes", value.integer, value.bytes.size()));
    document.spend(record.offset, size);
    std::vector<Stored> numbers(value.integer);
    if (numbers.empty()) return numbers;

    auto* bytes = reinterpret_cast<Bytef*>(numbers.data());
    if (deflated) {
        auto written = static_cast<uLongf>(size);
        const int status = uncompress(bytes, &written, reinterpret_cast<const Bytef*>(value.bytes.data()),
                                      static_cast<uLong>(value.bytes.size()));
        if (status != Z_OK || written != size)
            document.fail(record, "has compressed data that does not unpack to its length");
    } else {
        std::memcpy(bytes, value.bytes.data(), size);
    }
    if (document.is_big_endian())
        for (uint64_t at = 0; at < size; at += sizeof(Stored)) std::reverse(bytes + at, bytes + at + sizeof(Stored));
    return numbers;
}

template <class Number, class Stored>
std::vector<Number> unpack_as(const Document& document, const Record& record) {
    const std::vector<Stored> stored = unpack<Stored>(document, record);
    if (sizeof(Number) > sizeof(Stored))
        document.spend(record.offset, stored.size() * (sizeof(Number) - sizeof(Stored)));
    std::vector<Number> numbers(stored.size());
    for (size_t i = 0; i < stored.size(); ++i) numbers[i] = convert<Number>(document, record, stored[i]);
    return numbers;
}

// Calls `use` with each number of a text array.
template <class Use>
void scan(const Document& document, const Record& record, Use use) {
    const Value& array = record.values[0];
    const std::string_view text = array.bytes;
    document.spend(record.offset, text.size() * 4);
    int64_t count = 0;
    for (size_t at = skip_blanks(text, 0); at < text.size(); ++count) {
        const std::string_view word = word_at(text, at);
        const Value value = parse_word(word);
        const size_t next = skip_blanks(text, at + word.size());
        if (value.kind == Value::Kind::kText || (next < text.size() && text[next] != ','))
            document.fail(
                record, fmt::format("has {} where a number belongs", quote(text.substr(at, text.find(',', at) - at))));
        use(value);
        at = skip_blanks(text, next + 1);
    }
    if (count != array.integer)
        document.fail(record, fmt::format("claims {} numbers and holds {}", array.integer, count));
}

const Value& array_in(const Document& document, const Record& record) {
    if (record.values.size() != 1 || record.values[0].kind < Value::Kind::kArray)
        document.fail(record, "holds no array");
    return record.values[0];
}

}  // namespace

template <class Number>
std::vector<Number> Document::array(const Record& record) const {
    if (record.values.empty()) return {};
    switch (array_in(*this, record).element) {
        case 'b':
        case 'c':
            return unpack_as<Number, uint8_t>(*this, record);
        case 'i':
            return unpack_as<Number, int32_t>(*this, record);
        case 'l':
            return unpack_as<Number, int64_t>(*this, record);
        case 'f':
            return unpack_as<Number, float>(*this, record);
        case 'd':
            return unpack_as<Number, double>(*this, record);
        default:
            break;
    }
    std::vector<Number> numbers;
    scan(*this, record, [&](const Value& number) {
        numbers.push_back(number.kind == Value::Kind::kInteger ? convert<Number>(*this, record, number.integer)
                                                               : convert<Number>(*this, record, number.real));
    });
    return numbers;
}

template std::vector<int32_t> Document::array(const Record&) const;
template std::vector<int64_t> Document::array(const Record&) const;
template std::vector<float> Document::array(const Record&) const;
template std::vector<double> Document::array(const Record&) const;

std::vector<float> Document::float_bits(const Record& record) const {
    const Value& stored = array_in(*this, record);
    if (stored.element == 'f' || stored.element == 'i') return unpack<float>(*this, record);
    if (is_binary_) return array<float>(record);
    std::vector<float> numbers;
    scan(*this, record, [&](const Value& number) {
        const bool is_pattern = number.kind == Value::Kind::kInteger && version_ >= 7200;
        numbers.push_back(is_pattern ? std::bit_cast<float>(static_cast<uint32_t>(number.integer))
                                     : static_cast<float>(number.real));
    });
    return numbers;
}

}  // namespace supple::fbx
