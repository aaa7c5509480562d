#pragma once

#include "cli/command.h"
#include "dataset/open_dataset.h"

// What every command that reads a rig and its clips accepts and prints.
namespace supple::cli {

// --rig, which may repeat, and --units.
void declare_rig_options(Options& options, Paths& rigs, double& metres_per_unit);
// Those, and --clip, --frames, --take, --object and --fps.
void declare_dataset_options(Options& options, DatasetSource& source);

// Prints notes and warnings, and returns them as the `findings` of --json.
Json report_findings(const Findings& findings, Console& console);

}  // namespace supple::cli
