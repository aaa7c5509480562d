#pragma once

#include "learn/examples/examples.h"
#include "learn/run_folder.h"

namespace supple::learn {

// The run folder's examples, if they were made from the very same frames. Otherwise extracts and saves them.
Examples reuse_or_extract(const Dataset& data, const TrainOptions& options, RunFolder& run, Progress& progress);

// Empty if it has none.
Examples load_examples(const RunFolder& run);

}  // namespace supple::learn
