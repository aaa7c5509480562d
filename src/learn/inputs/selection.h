#pragma once

#include "learn/examples/examples.h"

// Which of the moving bones and curves a model reads.
namespace supple::learn {

bool is_named(const std::string& name, const Patterns& patterns);

// Throws Error for a pattern that matches no bone or curve of the rig.
void check_patterns(const Rig& rig, const Patterns& patterns);

// Keeps those that `include` names, or all if it is empty, less those that `exclude` names.
void apply_lists(const Patterns& include, const Patterns& exclude, std::vector<Control>& controls);

// Drops twist and helper bones: those at the end of a chain whose movement a nearby bone's all but fixes.
void drop_followers(const Rig& rig, const Patterns& kept, Examples& examples, Findings& findings);

// Drops those that move no patch, alone or together with another.
void drop_idle_controls(const Rig& rig, const Patterns& kept, Examples& examples, Findings& findings);

}  // namespace supple::learn
