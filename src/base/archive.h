#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

// Lets a struct be saved, loaded and hashed. It goes in the struct's namespace, and does not compile unless it names
// every member. A struct of numbers with no padding needs none.
#define SUPPLE_FIELDS(Type, ...)      \
    inline auto fields(Type& whole) { \
        auto& [__VA_ARGS__] = whole;  \
        return std::tie(__VA_ARGS__); \
    }

// Working files: numbers, strings, vectors, maps, optionals, matrices and structs of those, byte for byte.
namespace supple {

// Passes values' bytes in one direction or the other, so that one walk serves to save, load and hash.
class Archive {
public:
    using Transfer = std::function<void(void* bytes, size_t size)>;

    Archive(Transfer transfer, bool loads) : transfer_(std::move(transfer)), loads_(loads) {}

    template <class... Values>
    void operator()(Values&... values) {
        (pass(const_cast<std::remove_const_t<Values>&>(values)), ...);
    }

private:
    template <class Value>
    static constexpr bool kHasFields = requires(Value& value) {
        fields(value);
    };
    template <class Value>
    static constexpr bool kIsMatrix = requires(Value& value) {
        value.resize(value.rows(), value.cols());
    };

    template <class Value>
    void pass(Value& value) {
        if constexpr (kHasFields<Value>) {
            std::apply(*this, fields(value));
        } else if constexpr (kIsMatrix<Value>) {
            const auto rows = passed(value.rows());
            const auto columns = passed(value.cols());
            if (loads_) value.resize(rows, columns);
            transfer_(value.data(), sizeof *value.data() * value.size());
        } else {
            static_assert(std::is_trivially_copyable_v<Value>, "This struct needs SUPPLE_FIELDS");
            transfer_(&value, sizeof value);
        }
    }

    void pass(std::string& text) {
        if (const size_t size = passed(text.size()); loads_) text.resize(size);
        transfer_(text.data(), text.size());
    }

    template <class Item>
    void pass(std::vector<Item>& items) {
        if (const size_t size = passed(items.size()); loads_) items.resize(size);
        if constexpr (std::is_arithmetic_v<Item>) {
            transfer_(items.data(), sizeof(Item) * items.size());
        } else {
            for (Item& item : items) pass(item);
        }
    }

    template <class Item>
    void pass(std::optional<Item>& item) {
        if (const bool present = passed(item.has_value()); loads_)
            item = present ? std::optional(Item{}) : std::nullopt;
        if (item) pass(*item);
    }

    template <class First, class Second>
    void pass(std::pair<First, Second>& pair) {
        (*this)(pair.first, pair.second);
    }

    template <class Key, class Item>
    void pass(std::map<Key, Item>& map) {
        std::vector<std::pair<Key, Item>> entries(map.begin(), map.end());
        pass(entries);
        if (loads_) map = {entries.begin(), entries.end()};
    }

    template <class Number>
    Number passed(Number number) {
        transfer_(&number, sizeof number);
        return number;
    }

    Transfer transfer_;
    bool loads_;
};

using Contents = std::function<void(Archive&)>;

uint64_t hash_contents(const Contents& contents);
uint64_t hash_bytes(const void* bytes, size_t size, uint64_t seed = 0);

template <class... Values>
uint64_t hash_of(const Values&... values) {
    return hash_contents([&](Archive& archive) { archive(values...); });
}

// `kind` names the contents and their version, such as "dataset 1". Throws Error.
void save_archive(const std::filesystem::path& path, std::string_view kind, const Contents& contents);
// False, before anything is loaded, if the file is absent, damaged or of another kind. `contents` may stop early.
bool load_archive(const std::filesystem::path& path, std::string_view kind, const Contents& contents);

}  // namespace supple
