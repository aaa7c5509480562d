#include <fmt/core.h>

#include "formats/fbx/document.h"
#include "formats/fbx/words.h"
#include "scene/names.h"

namespace supple::fbx {
namespace {

// Name: value, value { children }
class TextParser {
public:
    explicit TextParser(const Document& document) : document_(document), text_(document.bytes()) {}

    Parsed parse() {
        if (text_.starts_with("\xef\xbb\xbf")) at_ = 3;
        Parsed parsed;
        while (peek() != kEnd) {
            const Record& record = parsed.root.children.emplace_back(read_record(0));
            if (record.name != "FBXHeaderExtension") continue;
            // At once, as the grammar of other versions may differ.
            const int64_t version = document_.integer(document_.child(record, "FBXVersion"));
            document_.check_version(version);
            parsed.version = static_cast<int>(version);
        }
        if (parsed.root.children.empty()) document_.fail_as_truncated("before its first record");
        if (parsed.version == 0) document_.fail(0, "there is no FBXHeaderExtension to give the version");
        require_last_section(parsed);
        return parsed;
    }

private:
    static constexpr int kEnd = -1;

    // Text has no closing mark, but Autodesk's library always ends with the same section. Other writers may omit it.
    void require_last_section(const Parsed& parsed) const {
        const Record* creator = parsed.root.find_below({"FBXHeaderExtension", "Creator"});
        if (creator == nullptr || creator->values.empty() || !creator->values[0].bytes.starts_with("FBX SDK")) return;
        const bool is_legacy = parsed.version == kLegacyVersion;
        // Only where the section has something to add: the frame rate, or the takes' ranges.
        if (parsed.root.find_below({"Objects", is_legacy ? "GlobalSettings" : "AnimationStack"}) == nullptr) return;
        for (const std::string_view name : {"Connections", "Takes"}) document_.section(parsed.root, name);
        if (is_legacy) document_.section(parsed.root, "Version5");
    }

    // The next character that is no blank and in no comment.
    int peek() {
        at_ = skip_blanks(text_, at_);
        return at_ < text_.size() ? static_cast<uint8_t>(text_[at_]) : kEnd;
    }

    bool accept(char letter) {
        const bool found = peek() == letter;
        if (found) ++at_;
        return found;
    }

    [[noreturn]] void expected(std::string_view what) {
        if (peek() == kEnd) document_.fail_as_truncated(fmt::format("where {} should follow", what));
        const std::string_view found = text_.substr(at_, 40);
        document_.fail(
            at_, fmt::format("{} stands where {} should", quote(found.substr(0, found.find_first_of("\r\n"))), what));
    }

    std::string_view read_word() {
        peek();
        const std::string_view word = word_at(text_, at_);
        at_ += word.size();
        return word;
    }

    std::string_view read_until(char close, std::string_view inside) {
        const size_t start = at_, end = text_.find(close, start);
        if (end == std::string_view::npos) document_.fail_as_truncated(inside);
        at_ = end + 1;
        return text_.substr(start, end - start);
    }

    bool next_is_value() {
        if (peek() == '"') return true;
        const size_t start = at_;
        const bool is_value = !read_word().empty() && peek() != ':';
        at_ = start;
        return is_value;
    }

    // *3 { a: 1,2,3 }
    Value read_array() {
        const Value length = parse_word(read_word());
        Value array{.kind = Value::Kind::kTextArray, .integer = length.integer};
        if (length.kind != Value::Kind::kInteger || !accept('{')) expected("an array's length and a brace");
        if (accept('}')) return array;
        if (read_word() != "a" || !accept(':')) expected("\"a:\"");
        array.bytes = read_until('}', "inside an array");
        return array;
    }

    Value read_value() {
        if (accept('"')) return {.bytes = read_until('"', "inside a quoted text")};
        if (accept('*')) return read_array();
        return parse_word(read_word());
    }

    Record read_record(int depth) {
        Record record{.offset = at_};
        record.name = read_word();
        if (record.name.empty() || !accept(':')) {
            if (peek() != kEnd) at_ = record.offset;
            expected("a name and a colon");
        }
        if (depth >= kDeepestRecord) document_.fail(record, fmt::format("is nested more than {} deep", kDeepestRecord));
        accept(',');  // Embedded files begin with one.
        while (next_is_value()) {
            record.values.push_back(read_value());
            if (!accept(',')) break;
        }
        document_.spend(record.offset, sizeof(Record) + record.values.size() * sizeof(Value));
        if (accept('{')) {
            while (!accept('}')) record.children.push_back(read_record(depth + 1));
        } else if (depth == 0 && peek() == kEnd) {
            expected("a brace");
        }
        return record;
    }

    const Document& document_;
    std::string_view text_;
    size_t at_ = 0;
};

}  // namespace

Parsed parse_text(const Document& document) { return TextParser(document).parse(); }

}  // namespace supple::fbx
