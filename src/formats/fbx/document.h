#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// The tree of records that binary and text FBX share, with no meaning given to it.
namespace supple::fbx {

constexpr int kDeepestRecord = 64;
constexpr int kLegacyVersion = 6100;

struct Value {
    enum class Kind : uint8_t { kInteger, kReal, kText, kArray, kDeflatedArray, kTextArray };

    Kind kind = Kind::kText;
    char element = 0;        // of a binary array: b, c, i, l, f or d
    int64_t integer = 0;     // for an array, its length
    double real = 0;         // set for integers too
    std::string_view bytes;  // a text, or an array that is not yet decoded
};

struct Record {
    std::string_view name;
    size_t offset = 0;  // in the file
    std::vector<Value> values;
    std::vector<Record> children;

    // The first child of that name, or null.
    const Record* find(std::string_view child_name) const;
    // The same, through several levels.
    const Record* find_below(std::initializer_list<std::string_view> names) const;
};

// Records point into the document's bytes. Every function throws Error on what is missing or malformed.
class Document {
public:
    // Gives version 6100 the records of 7.x, and refuses all others.
    Document(std::filesystem::path path, std::string bytes);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::string_view bytes() const { return bytes_; }
    bool is_binary() const { return is_binary_; }
    bool is_big_endian() const { return is_binary_ && bytes_[22] != 0; }
    int version() const { return version_; }
    const Record& root() const { return root_; }

    // The one child of a root that has this name.
    const Record& section(const Record& root, std::string_view name) const;
    const Record& child(const Record& record, std::string_view name) const;
    int64_t integer(const Record& record, size_t index = 0) const;
    // Always finite.
    double real(const Record& record, size_t index = 0) const;
    std::string text(const Record& record, size_t index = 0) const;
    // The array that a record holds, as int32_t, int64_t, float or double. Always finite.
    template <class Number>
    std::vector<Number> array(const Record& record) const;
    // The same for floats that may be bit patterns, as text files store them in integers.
    std::vector<float> float_bits(const Record& record) const;

    // Counts memory that reading is about to take, and refuses a file that asks for far more than its size explains.
    void spend(size_t offset, uint64_t bytes) const;
    // `cause` is a sentence without its full stop.
    [[noreturn]] void fail(size_t offset, std::string_view cause) const;
    [[noreturn]] void fail(const Record& record, std::string_view cause) const;
    [[noreturn]] void fail_as_truncated(std::string_view where) const;
    void check_version(int64_t version) const;

private:
    const Value& value(const Record& record, size_t index) const;
    std::string position(size_t offset) const;

    std::filesystem::path path_;
    std::string bytes_;
    bool is_binary_ = false;
    int version_ = 0;
    Record root_;
    std::deque<std::string> upgraded_bytes_;
    mutable uint64_t spent_ = 0;
};

struct Parsed {
    int version = 0;
    Record root;
};

Parsed parse_binary(const Document& document);
Parsed parse_text(const Document& document);

}  // namespace supple::fbx
