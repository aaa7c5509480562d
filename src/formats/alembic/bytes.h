#pragma once

#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace supple::alembic {

// What is wrong with some bytes, as a clause. Archive turns it into an Error that names the file and the object.
class Damage : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Takes values from the front of a record. Throws Damage.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

    size_t remaining() const { return bytes_.size(); }

    std::string_view take(size_t count) {
        if (count > bytes_.size()) throw Damage("a record ends too early");
        const std::string_view taken = bytes_.substr(0, count);
        bytes_.remove_prefix(count);
        return taken;
    }

    // An integer may be stored in fewer bytes than its type has.
    template <class Value>
    Value take_value(size_t width = sizeof(Value)) {
        Value value{};
        const std::string_view stored = take(width);
        std::memcpy(&value, stored.data(), stored.size());
        return value;
    }

private:
    std::string_view bytes_;
};

template <class Value>
std::string_view bytes_of(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class Range>
std::string_view bytes_of_all(const Range& values) {
    return {reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()};
}

}  // namespace supple::alembic
