#pragma once

#include <string>

#include "learn/morphs/morph_set.h"

namespace supple::learn {

// The bytes of a .supple file, at the options' zero threshold and compression level, or at higher ones where the job's
// size asks for that.
std::string pack_morphs(const Job& job, const MorphSet& set);

// What the kinds that are made of morphs share.
class MorphModel : public Fitted {
public:
    void fit(const Job& job, const Teacher& teacher, FitReport& report) final {
        morphs_ = fit_morphs(job, teacher, report);
        report.vertex_errors = morph_errors(job.examples, morphs_);
    }
    std::string pack(const Job& job) const final { return pack_morphs(job, morphs_); }
    void pass(Archive& archive) final { archive(morphs_); }

private:
    virtual MorphSet fit_morphs(const Job& job, const Teacher& teacher, FitReport& report) const = 0;

    MorphSet morphs_;
};

}  // namespace supple::learn
