#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "formats/fbx/binary_layout.h"
#include "formats/fbx/document.h"

namespace supple::fbx {
namespace {

class BinaryParser {
public:
    explicit BinaryParser(const Document& document) : document_(document), bytes_(document.bytes()) {}

    Parsed parse() {
        if (take(kBinaryMagic.size()) != kBinaryMagic || static_cast<uint8_t>(take(1)[0]) > 1)
            document_.fail(0, "the signature is altered, as by a copy in text mode");
        big_endian_ = document_.is_big_endian();
        Parsed parsed{read<int32_t>(), {}};
        // The oldest files all say 3000 here, and give their real version in their first record.
        if (parsed.version == 3000 && read_child(parsed.root, bytes_.size(), 0)) {
            const Record* version = parsed.root.children[0].find("FBXVersion");
            if (version != nullptr) document_.check_version(document_.integer(*version));
        }
        document_.check_version(parsed.version);
        wide_ = parsed.version >= kFirstWideVersion;
        while (read_child(parsed.root, bytes_.size(), 0)) {
        }
        // Writers vary the footer, but none makes it longer than this before its closing mark.
        constexpr size_t kLongestFooter = 176;
        const std::string_view footer = bytes_.substr(at_);
        if (footer.size() <= kLongestFooter && footer.find(kFooterMagic) == std::string_view::npos)
            document_.fail_as_truncated("in its footer");
        return parsed;
    }

private:
    std::string_view take(uint64_t size) {
        if (size > bytes_.size() - at_) document_.fail_as_truncated("in the middle of a record");
        at_ += size;
        return bytes_.substr(at_ - size, size);
    }

    template <class Number>
    Number read() {
        std::array<char, sizeof(Number)> raw{};
        std::ranges::copy(take(raw.size()), raw.begin());
        if (big_endian_) std::ranges::reverse(raw);
        return std::bit_cast<Number>(raw);
    }

    uint64_t read_size() { return wide_ ? read<uint64_t>() : read<uint32_t>(); }

    static Value integer(int64_t number) {
        return {.kind = Value::Kind::kInteger, .integer = number, .real = static_cast<double>(number)};
    }

    Value read_array(char element) {
        const auto count = read<uint32_t>(), encoding = read<uint32_t>(), size = read<uint32_t>();
        if (encoding > 1) document_.fail(at_, fmt::format("an array has the unknown encoding {}", encoding));
        return {encoding == 0 ? Value::Kind::kArray : Value::Kind::kDeflatedArray, element, count, 0, take(size)};
    }

    Value read_value() {
        const char type = read<char>();
        switch (type) {
            case 'B':
            case 'C':
            case 'Z':
                return integer(read<uint8_t>());
            case 'Y':
                return integer(read<int16_t>());
            case 'I':
                return integer(read<int32_t>());
            case 'L':
                return integer(read<int64_t>());
            case 'F':
                return {.kind = Value::Kind::kReal, .real = read<float>()};
            case 'D':
                return {.kind = Value::Kind::kReal, .real = read<double>()};
            case 'S':
            case 'R':
                return {.bytes = take(read<uint32_t>())};
            case 'b':
            case 'c':
            case 'i':
            case 'l':
            case 'f':
            case 'd':
                return read_array(type);
            default:
                document_.fail(at_ - 1, fmt::format("a value has the unknown type {}", static_cast<uint8_t>(type)));
        }
    }

    // False at the empty record that ends a list.
    bool read_child(Record& parent, uint64_t parent_end, int depth) {
        Record record{.offset = at_};
        const uint64_t end = read_size(), count = read_size(), values_size = read_size();
        record.name = take(read<uint8_t>());
        if (end == 0 && count == 0 && values_size == 0 && record.name.empty()) return false;
        if (end > bytes_.size() && depth == 0)
            document_.fail_as_truncated(fmt::format("in a record that runs to byte {}", end));
        if (end > parent_end || end < at_ || values_size > end - at_ || count > values_size / 2)
            document_.fail(record, "has sizes that do not fit the record around it");
        if (depth >= kDeepestRecord) document_.fail(record, fmt::format("is nested more than {} deep", kDeepestRecord));

        const uint64_t values_end = at_ + values_size;
        document_.spend(record.offset, sizeof(Record) + count * sizeof(Value));
        record.values.reserve(count);
        while (record.values.size() < count) record.values.push_back(read_value());
        if (at_ != values_end) document_.fail(record, "has values that do not fill their stated size");
        while (at_ < end && read_child(record, end, depth + 1)) {
        }
        if (at_ != end) document_.fail(record, "does not end where it says");
        parent.children.push_back(std::move(record));
        return true;
    }

    const Document& document_;
    std::string_view bytes_;
    size_t at_ = 0;
    bool big_endian_ = false, wide_ = false;
};

}  // namespace

Parsed parse_binary(const Document& document) { return BinaryParser(document).parse(); }

}  // namespace supple::fbx
