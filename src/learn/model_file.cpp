#include "learn/model_file.h"

namespace supple::learn {

ModelWriter begin_model(const Rig& rig, const Examples& examples) {
    ModelWriter writer(rig, examples.space);
    writer.set_weight_bits(examples.weight_bits);
    writer.set_has_base(examples.has_base);
    return writer;
}

InputSpans add_controls(ModelWriter& writer, const Examples& examples, std::span<const uint32_t> controls) {
    InputSpans inputs;
    for (const uint32_t control : controls) inputs[control];
    for (auto& [control, span] : inputs)
        span = writer.add_inputs(examples.controls[control].sources, examples.controls[control].inputs);
    return inputs;
}

std::vector<format::Span> spans_of(const InputSpans& inputs, std::span<const uint32_t> controls) {
    std::vector<format::Span> spans;
    for (const uint32_t control : controls) spans.push_back(inputs.at(control));
    return spans;
}

std::string finish_model(ModelWriter& writer, const Examples& examples) {
    for (uint32_t vertex = 0; vertex < examples.surface.originals.size(); ++vertex) {
        if (examples.surface.is_copy(vertex)) writer.add_copied_vertex(vertex, examples.surface.originals[vertex]);
    }
    return writer.finish();
}

size_t least_model_bytes(const Rig& rig, const Examples& examples) {
    ModelWriter writer = begin_model(rig, examples);
    return finish_model(writer, examples).size();
}

}  // namespace supple::learn
