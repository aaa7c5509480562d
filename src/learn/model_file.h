#pragma once

#include <map>
#include <span>
#include <string>

#include "learn/examples/examples.h"
#include "learn/model_writer.h"

// The steps of writing a model that every kind shares.
namespace supple::learn {

ModelWriter begin_model(const Rig& rig, const Examples& examples);

// Where each control's inputs are among the model's values.
using InputSpans = std::map<uint32_t, format::Span>;

// `controls` may repeat. Call it once, before any layer.
InputSpans add_controls(ModelWriter& writer, const Examples& examples, std::span<const uint32_t> controls);
std::vector<format::Span> spans_of(const InputSpans& inputs, std::span<const uint32_t> controls);

// Vertices that were given to no patch stay still.
std::string finish_model(ModelWriter& writer, const Examples& examples);

// The size of a model of this rig that does nothing.
size_t least_model_bytes(const Rig& rig, const Examples& examples);

}  // namespace supple::learn
