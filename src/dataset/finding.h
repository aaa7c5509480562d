#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/error.h"

namespace supple {

enum class Severity : uint8_t { kInfo, kWarning, kError };

// Something that was noticed in the user's files, and perhaps repaired.
struct Finding {
    std::string code;  // stable snake_case
    Severity severity = Severity::kInfo;
    std::string message;
    // Where it is about certain frames: the cache, and all of them, as frames of its animation.
    std::string file;
    std::vector<size_t> frames;
};

using Findings = std::vector<Finding>;

inline const char* to_text(Severity severity) {
    if (severity == Severity::kInfo) return "info";
    return severity == Severity::kWarning ? "warning" : "error";
}

// Laid out as an Error is: the problem, then the evidence and the fix on lines of their own.
inline Finding make_finding(Severity severity, const std::string& code, const std::string& problem,
                            const std::string& evidence, const std::string& fix) {
    return {code, severity, Error(code, problem, evidence, fix).what()};
}

inline Finding to_finding(const Error& error) { return {error.code(), Severity::kError, error.what()}; }

inline bool has_error(const Findings& findings) {
    for (const Finding& finding : findings) {
        if (finding.severity == Severity::kError) return true;
    }
    return false;
}

inline void throw_first_error(const Findings& findings) {
    for (const Finding& finding : findings) {
        if (finding.severity == Severity::kError) throw Error(finding.code, finding.message, "", "");
    }
}

}  // namespace supple
