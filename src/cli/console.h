#pragma once

#include <chrono>
#include <iosfwd>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "base/progress.h"
#include "cli/json.h"

namespace supple::cli {

struct Streams {
    std::ostream& out;
    std::ostream& errors;
    bool errors_are_a_terminal = false;
};

// All that a command shows: text or one JSON object, warnings, and a progress bar. Text is made safe for a terminal.
class Console final : public Progress {
public:
    Console(const Streams& streams, bool json) : streams_(streams), json_(json) {}

    // A line of the result, on standard output. Ignored under --json.
    void print(std::string_view lines);
    // On standard error; under --json, in the result's `warnings`.
    void warn(std::string_view code, std::string_view message);

    // True the first time that it is asked about a message, so that one can be shown once.
    bool is_new(const std::string& message) { return shown_.insert(message).second; }
    // An error that does not end the run by itself, on standard error.
    void complain(std::string_view message);
    // A member that the object has if the run fails.
    void add_to_failure(std::string_view key, const Json& value) { failure_.set(key, value); }

    void begin(std::string_view stage, size_t steps) override;
    void advance(size_t steps) override;
    void tell(std::string_view lines) override { print(lines); }

    // One of these ends a run.
    void succeed(Json result);
    void fail(std::string_view code, std::string_view message);

private:
    void write(std::ostream& stream, std::string_view lines);
    void draw_bar();
    void erase_bar();

    Streams streams_;
    bool json_;
    Json warnings_ = Json::array();
    std::set<std::string> shown_;
    Json failure_ = Json::object();

    std::mutex mutex_;
    std::string stage_;
    size_t steps_ = 0, done_ = 0;
    size_t drawn_width_ = 0;
    std::chrono::steady_clock::time_point begun_, drawn_;
};

}  // namespace supple::cli
