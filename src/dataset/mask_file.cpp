#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "base/file.h"
#include "dataset/masks.h"
#include "formats/text_lines.h"
#include "scene/names.h"
#include "scene/patterns.h"

namespace supple {
namespace {

constexpr uint64_t kMostBytes = uint64_t{1} << 30;
constexpr std::string_view kSelection = ".vtx[";
constexpr const char* kLayout =
    "Give a line for each vertex or range, with its weight: 12 0.5, or 40:59, or body.vtx[40:59] 0.5.";

struct Line {
    size_t number = 0;
    std::vector<std::string> words;
    bool ends_in_empty_cell = false;
};

// Quotes and list brackets are dropped. Where semicolons or tabs part the columns, a comma marks decimals.
std::vector<std::string> words_of(std::string_view line) {
    const bool has_decimal_commas = line.find_first_of(";\t") != std::string_view::npos;
    std::vector<std::string> words(1);
    bool in_selection = false;
    for (const char letter : line) {
        const bool is_bracket = letter == '[' ? !words.back().ends_with(".vtx") : letter == ']' && !in_selection;
        in_selection = letter == '[' ? !is_bracket : in_selection && letter != ']';
        if (letter == ',' && has_decimal_commas) {
            words.back() += '.';
        } else if (is_bracket || std::string_view(" \t,;\"'").find(letter) != std::string_view::npos) {
            words.emplace_back();
        } else {
            words.back() += letter;
        }
    }
    std::erase(words, "");
    return words;
}

std::optional<size_t> whole_number(std::string_view word) {
    size_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

bool is_selection(const std::string& word) { return word.find(kSelection) != std::string::npos; }

std::vector<Line> lines_of(std::string_view text) {
    std::vector<Line> lines;
    TextLines reader(text);
    for (std::string_view line; reader.next(line);) {
        std::vector<std::string> words = words_of(line.substr(0, line.starts_with('#') ? 0 : line.find(" #")));
        const bool is_heading = lines.empty() && line.find_first_of("0123456789") == std::string_view::npos &&
                                !words.empty() && !parse_number(words[0]);
        if (!words.empty() && !is_heading)
            lines.push_back({reader.number(), std::move(words), line.ends_with(',') || line.ends_with(';')});
    }
    return lines;
}

// One number for each vertex, which are not simply all of its indices.
bool is_column_of_weights(const std::vector<Line>& lines, size_t vertex_count) {
    if (lines.size() != vertex_count) return false;
    std::vector<bool> named(vertex_count);
    for (const Line& line : lines) {
        if (line.words.size() != 1 || !parse_number(line.words[0])) return false;
        if (const size_t index = whole_number(line.words[0]).value_or(vertex_count); index < vertex_count)
            named[index] = true;
    }
    return std::ranges::count(named, false) > 0;
}

class MaskReader {
public:
    MaskReader(std::string name, const Rig& rig, float most)
        : name_(std::move(name)), rig_(rig), most_(most), weights_(rig.rest.size(), NAN) {}

    std::vector<float> read(const std::vector<Line>& lines, float unnamed) {
        const bool is_column = is_column_of_weights(lines, weights_.size());
        for (size_t index = 0; index < lines.size(); ++index) {
            line_ = lines[index].number;
            const std::vector<std::string>& words = lines[index].words;
            if (is_column) {
                weights_[index] = weight(words[0]);
            } else if (std::ranges::all_of(words, is_selection)) {
                for (const std::string& word : words) set(word, 1);
            } else if (words.size() == 1 && lines[index].ends_in_empty_cell) {
                throw error("its weight is empty", kLayout);
            } else if (words.size() <= 2) {
                set(words[0], words.size() == 2 ? weight(words[1]) : 1);
            } else {
                throw error(fmt::format("it has {} columns", words.size()), kLayout);
            }
        }
        std::ranges::replace_if(
            weights_, [](float value) { return std::isnan(value); }, unnamed);
        return weights_;
    }

private:
    Error error(const std::string& problem, const std::string& fix) const {
        return {"bad_mask", fmt::format("{}, line {}: {}", name_, line_, problem), "", fix};
    }

    float weight(const std::string& word) const {
        const double number = parse_number(word).value_or(-1);
        if (number >= 0 && number <= most_) return static_cast<float>(number);
        throw error(fmt::format("{} is no weight from 0 to {:g}", quote(word), most_), kLayout);
    }

    const Mesh& mesh_named(std::string_view path) const {
        const std::string name(path.substr(path.rfind('|') + 1));
        const std::string bare = name.substr(name.rfind(':') + 1);
        for (const std::string& candidate : {name, bare, bare.substr(0, bare.rfind("Shape"))}) {
            const auto is_it = [&](const Mesh& mesh) { return matches(candidate, mesh.name); };
            if (std::ranges::count_if(rig_.meshes, is_it) == 1) return *std::ranges::find_if(rig_.meshes, is_it);
        }
        throw error(fmt::format("the rig has no one mesh called {}", quote(name)),
                    "`supple inspect` lists its meshes.");
    }

    void set(std::string_view word, float value) {
        size_t offset = 0, count = weights_.size();
        if (const size_t at = word.find(kSelection); at != std::string_view::npos && word.ends_with(']')) {
            const Mesh& mesh = mesh_named(word.substr(0, at));
            offset = mesh.first_vertex;
            count = mesh.vertex_count;
            word = word.substr(at + kSelection.size(), word.size() - at - kSelection.size() - 1);
        }
        const size_t mark = word.find_first_of(":-");
        const std::optional<size_t> first = whole_number(word.substr(0, mark));
        const std::optional<size_t> last = mark == std::string_view::npos ? first : whole_number(word.substr(mark + 1));
        if (!first || !last || *first > *last || *last >= count) {
            throw error(fmt::format("{} is no vertex or range from 0 to {}", quote(word), count - 1),
                        fmt::format("{} A bare column of weights needs {} lines.", kLayout, weights_.size()));
        }
        for (size_t vertex = *first; vertex <= *last; ++vertex) {
            // A short column of zeros and ones would otherwise read as two vertices.
            if (!std::isnan(weights_[offset + vertex])) {
                throw error(fmt::format("vertex {} is named twice", vertex),
                            fmt::format("Name each once. A bare column of weights needs {} lines.", weights_.size()));
            }
            weights_[offset + vertex] = value;
        }
    }

    std::string name_;
    const Rig& rig_;
    float most_;
    std::vector<float> weights_;  // NaN until named
    size_t line_ = 0;
};

}  // namespace

std::vector<float> read_mask(const std::filesystem::path& file, const Rig& rig, float unnamed, float most) {
    const std::string text = InputFile(file).size() <= kMostBytes ? read_file(file) : std::string(1, '\0');
    const std::vector<Line> lines = text.find('\0') == std::string::npos ? lines_of(text) : std::vector<Line>();
    if (lines.empty()) {
        throw Error("bad_mask", to_text(file) + " names no vertex", "It is empty, over 1 GB, or not UTF-8 text.",
                    kLayout);
    }
    return MaskReader(to_text(file), rig, most).read(lines, unnamed);
}

}  // namespace supple
