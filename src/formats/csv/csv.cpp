#include "formats/csv/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/text_lines.h"
#include "scene/names.h"

namespace supple {
namespace {

constexpr uint64_t kMostBytes = uint64_t{4} << 30;

// A spreadsheet would run a cell that begins so, unless an apostrophe comes first.
bool looks_like_formula(std::string_view text) {
    const size_t first = text.find_first_not_of('\'');
    return first != std::string_view::npos && std::string_view("=+-@\t").find(text[first]) != std::string_view::npos;
}

std::string cell_of(const std::string& name) {
    std::string cell = looks_like_formula(name) ? "\"'" : "\"";
    for (const char letter : name) cell.append(letter == '"' ? 2 : 1, letter == '\n' || letter == '\r' ? ' ' : letter);
    return cell + '"';
}

std::vector<std::string> cells_of(std::string_view line, char separator) {
    std::vector<std::string> cells(1);
    bool is_quoted = false;
    for (size_t at = 0; at < line.size(); ++at) {
        if (line[at] == '"' && !(is_quoted && line.substr(at).starts_with("\"\""))) {
            is_quoted = !is_quoted;
        } else if (line[at] == separator && !is_quoted) {
            cells.emplace_back();
        } else {
            cells.back() += line[at];
            at += line[at] == '"' ? 1 : 0;
        }
    }
    for (std::string& cell : cells) cell = std::string(trimmed(cell));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

class CsvReader {
public:
    CsvReader(const std::filesystem::path& file, std::string_view text) : name_(to_text(file)), lines_(text) {}

    std::vector<CsvColumn> read() {
        std::string_view line;
        if (!lines_.next(line) || line.find('\0') != std::string_view::npos)
            fail("it is empty, or not UTF-8 text", "Save it as CSV in UTF-8.");
        if (line.size() == 5 && line.starts_with("sep=")) lines_.next(line);
        read_heading(line);
        while (lines_.next(line)) read_row(cells_of(line, separator_));
        if (clock_ < columns_.size()) columns_.erase(columns_.begin() + static_cast<ptrdiff_t>(clock_));
        if (columns_.empty() || columns_[0].values.empty()) fail("it holds no values", "Give a row for each frame.");
        return std::move(columns_);
    }

private:
    [[noreturn]] void fail(const std::string& problem, const std::string& fix) const {
        throw Error("csv_damaged", fmt::format("{}, line {}: {}", name_, lines_.number(), problem), "", fix);
    }

    void read_heading(std::string_view line) {
        separator_ = std::ranges::max({',', ';', '\t'}, {}, [&](char mark) { return cells_of(line, mark).size(); });
        std::set<std::string> names;
        for (std::string& name : cells_of(line, separator_)) {
            if (name.starts_with('\'') && looks_like_formula(name)) name.erase(0, 1);
            if (name.empty() || parse_number(name) || !names.insert(name).second)
                fail(fmt::format("column {} has no name of its own", columns_.size() + 1),
                     "Begin with a row of names.");
            if (lower_case(name) == "frame" || lower_case(name) == "time") clock_ = columns_.size();
            columns_.push_back({std::move(name)});
        }
    }

    void read_row(std::vector<std::string> cells) {
        if (cells.empty()) return;
        if (cells.size() != columns_.size())
            fail(fmt::format("it has {} values for {} names", cells.size(), columns_.size()),
                 "Use a point for decimals, and leave no cell empty.");
        for (size_t column = 0; column < cells.size(); ++column) {
            std::string number = cells[column];
            if (separator_ != ',') std::ranges::replace(number, ',', '.');
            const double value = parse_number(number).value_or(NAN);
            if (!(std::abs(value) < 1e30))
                fail(fmt::format("{} of {} is no number", quote(cells[column]), quote(columns_[column].name)),
                     "Write plain numbers.");
            columns_[column].values.push_back(static_cast<float>(value));
        }
        if (clock_ < columns_.size()) check_step(columns_[clock_].values);
    }

    void check_step(const std::vector<float>& clock) const {
        if (clock.size() < 2) return;
        const float usual = clock[1] - clock[0], last = clock.back() - clock[clock.size() - 2];
        if (usual <= 0 || std::abs(last - usual) > usual / 4)
            fail("a frame is missing, repeated or out of order", "Give a row for every frame, in order.");
    }

    std::string name_;
    TextLines lines_;
    char separator_ = ',';
    size_t clock_ = SIZE_MAX;
    std::vector<CsvColumn> columns_;
};

}  // namespace

std::vector<CsvColumn> read_csv(const std::filesystem::path& file) {
    if (InputFile(file).size() > kMostBytes)
        throw Error("file_too_large", to_text(file) + " is larger than the 4 GB that a table may have", "",
                    "Split it into clips.");
    return CsvReader(file, read_file(file)).read();
}

void write_csv(const std::filesystem::path& file, std::span<const CsvColumn> columns, int64_t first_frame,
               size_t frame_count) {
    OutputFile output(file);
    output.append("frame");
    for (const CsvColumn& column : columns) output.append(fmt::format(",{}", cell_of(column.name)));
    for (size_t frame = 0; frame < frame_count; ++frame) {
        output.append(fmt::format("\n{}", first_frame + static_cast<int64_t>(frame)));
        for (const CsvColumn& column : columns) output.append(fmt::format(",{}", column.values[frame]));
    }
    output.append("\n");
    output.commit();
}

}  // namespace supple
