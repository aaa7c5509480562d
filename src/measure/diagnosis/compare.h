#pragma once

#include "measure/diagnosis/cross_talk.h"
#include "measure/diagnosis/survey.h"
#include "measure/player.h"

namespace supple::diagnosis {

struct Contender {
    size_t bytes = 0;
    Survey survey;
    CrossTalk cross_talk;
    double deform_us = 0;              // all that it adds to skinning
    double time_ratio = 1;             // over the first model's, in the same turn
    std::vector<size_t> best_regions;  // where its error is clearly the lowest, the widest lead first
};

struct Comparison {
    SkinRegions regions;
    Survey skinning;
    std::vector<Contender> models;
};

// Two or more models, from one pass over the cache.
Comparison compare(const Dataset& data, std::span<const Player> players, Progress& progress);

}  // namespace supple::diagnosis
