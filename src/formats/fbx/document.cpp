#include "formats/fbx/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "formats/fbx/legacy.h"
#include "scene/names.h"

namespace supple::fbx {
namespace {

constexpr uint64_t kFreeBytes = 512'000'000, kBytesPerFileByte = 64;

}  // namespace

const Record* Record::find(std::string_view child_name) const {
    const auto found = std::ranges::find(children, child_name, &Record::name);
    return found == children.end() ? nullptr : &*found;
}

const Record* Record::find_below(std::initializer_list<std::string_view> names) const {
    const Record* record = this;
    for (const std::string_view child_name : names) record = record == nullptr ? nullptr : record->find(child_name);
    return record;
}

Document::Document(std::filesystem::path path, std::string bytes)
    : path_(std::move(path)), bytes_(std::move(bytes)), is_binary_(bytes_.starts_with("Kaydara FBX Binary")) {
    Parsed parsed = is_binary_ ? parse_binary(*this) : parse_text(*this);
    version_ = parsed.version;
    root_ = version_ == kLegacyVersion ? upgrade_records(*this, std::move(parsed.root), upgraded_bytes_)
                                       : std::move(parsed.root);
}

const Record& Document::section(const Record& root, std::string_view name) const {
    const auto& sections = root.children;
    const auto found = std::ranges::find(sections, name, &Record::name);
    if (found == sections.end()) fail_as_truncated(fmt::format("without its {} section", name));
    const auto second = std::ranges::find(found + 1, sections.end(), name, &Record::name);
    if (second != sections.end()) fail(*second, "begins a second time, as if two files were joined");
    return *found;
}

const Record& Document::child(const Record& record, std::string_view name) const {
    const Record* found = record.find(name);
    if (found == nullptr) fail(record, fmt::format("has no {}", name));
    return *found;
}

const Value& Document::value(const Record& record, size_t index) const {
    if (index >= record.values.size()) fail(record, "has too few values");
    return record.values[index];
}

int64_t Document::integer(const Record& record, size_t index) const {
    const Value& found = value(record, index);
    if (found.kind == Value::Kind::kInteger) return found.integer;
    const double number = real(record, index);
    if (number != std::floor(number) || std::abs(number) > 0x1p53)
        fail(record, fmt::format("has {} where a whole number belongs", number));
    return static_cast<int64_t>(number);
}

double Document::real(const Record& record, size_t index) const {
    const Value& found = value(record, index);
    if (found.kind != Value::Kind::kInteger && found.kind != Value::Kind::kReal)
        fail(record, fmt::format("has {} where a number belongs", quote(found.bytes)));
    if (!(std::abs(found.real) < 1e38)) fail(record, fmt::format("has {} where a finite number belongs", found.real));
    return found.real;
}

std::string Document::text(const Record& record, size_t index) const {
    const Value& found = value(record, index);
    if (found.kind != Value::Kind::kText) fail(record, "has a number where a text belongs");
    if (is_binary_) return std::string(found.bytes);
    constexpr std::pair<std::string_view, char> kEscapes[] = {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
    std::string result;
    for (std::string_view rest = found.bytes; !rest.empty();) {
        const auto* escape =
            std::ranges::find_if(kEscapes, [&](const auto& entry) { return rest.starts_with(entry.first); });
        const bool escaped = escape != std::end(kEscapes);
        result += escaped ? escape->second : rest[0];
        rest.remove_prefix(escaped ? escape->first.size() : 1);
    }
    return result;
}

void Document::spend(size_t offset, uint64_t bytes) const {
    const uint64_t budget = kFreeBytes + kBytesPerFileByte * bytes_.size();
    spent_ += bytes;
    if (spent_ <= budget) return;
    throw Error("fbx_too_large", fmt::format("{} unpacks to far more than its size explains", to_text(path_)),
                fmt::format("At {} it passes the {} MB allowed for a file of {} bytes.", position(offset),
                            budget / 1'000'000, bytes_.size()),
                "Export it again, with only the character and its animation.");
}

std::string Document::position(size_t offset) const {
    if (is_binary_) return fmt::format("byte {}", offset);
    return fmt::format("line {}", 1 + std::ranges::count(bytes().substr(0, offset), '\n'));
}

void Document::fail(size_t offset, std::string_view cause) const {
    throw Error("fbx_damaged", fmt::format("{} is not a valid FBX file", to_text(path_)),
                fmt::format("At {}, {}.", position(offset), cause), "Export or copy it again.");
}

void Document::fail(const Record& record, std::string_view cause) const {
    const auto label = std::ranges::find(record.values, Value::Kind::kText, &Value::kind);
    // Binary files append an object's class to its name, after a zero.
    const std::string name =
        label == record.values.end() ? "" : fmt::format(" {}", quote(label->bytes.substr(0, label->bytes.find('\0'))));
    const bool is_plain = std::ranges::all_of(record.name, [](char letter) { return letter > ' ' && letter < 127; });
    fail(record.offset, fmt::format("{}{} {}", is_plain ? std::string(record.name) : quote(record.name), name, cause));
}

void Document::fail_as_truncated(std::string_view where) const {
    throw Error("truncated_file", fmt::format("{} is cut short", to_text(path_)),
                fmt::format("It ends after {} bytes, {}.", bytes_.size(), where), "Export or copy it again.");
}

void Document::check_version(int64_t version) const {
    if (version == kLegacyVersion || (version >= 7000 && version < 8000)) return;
    throw Error("fbx_version", fmt::format("{} is FBX version {}, which Supple does not read", to_text(path_), version),
                "It reads the versions 6100 and 7000 to 7999.", "Export it again as FBX 2011 or later.");
}

}  // namespace supple::fbx
