// Lays a model and its geometry out as shaders/layout.h says.
#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <utility>

#include "gpu/model.h"
#include "runtime/key_weights.h"
#include "runtime/sized_struct.h"
#include "runtime/surface.h"

namespace supple::gpu {
namespace {

using format::LayerKind;
using runtime::List;

uint32_t bits(float number) { return std::bit_cast<uint32_t>(number); }
uint32_t narrow(size_t count) { return static_cast<uint32_t>(count); }

// Runs twice: without the model's lists it only counts, and then it fills them. Values are numbered through all parts.
class Packer {
public:
    explicit Packer(supple_gpu_model& packed)
        : packed_(packed), geometry_(*packed.geometry), model_(*geometry_.model), count_(geometry_.slots.size()) {}

    supple_status pack() {
        size_t values = 0, layers = 0, patches = 0;
        for_each_part([&](const supple_model& part, const Firsts&) {
            values += part.extents.values;
            layers += part.file.layers.size();
            patches += part.file.patches.size();
        });
        const runtime::Allocator& allocator = packed_.allocator;
        if (!aliases_.make(allocator, values) || !depths_.make(allocator, values) ||
            !is_read_.make(allocator, values) || !layers_.make(allocator, layers) ||
            !patches_.make(allocator, patches) || !packed_.steps.make(allocator, 2 * layers + 2)) {
            return SUPPLE_ERROR_MEMORY;
        }
        for_each_part([&](const supple_model& part, const Firsts& firsts) { trace(part, firsts); });
        write();
        // Shaders address weights by the byte.
        if (used_ > UINT32_MAX / 4) return SUPPLE_ERROR_ARGUMENT;
        if (!packed_.words.make(allocator, used_) || !packed_.stepped.make(allocator, stepped_))
            return SUPPLE_ERROR_MEMORY;
        write();
        return SUPPLE_OK;
    }

private:
    struct Firsts {
        size_t value = 0, layer = 0, patch = 0;
    };

    // One that the GPU runs has a depth from 1.
    struct Placed {
        uint32_t depth, record, outputs;
        bool has_keys;
    };

    template <class Visit>
    void for_each_part(Visit visit) const {
        Firsts firsts;
        for (const supple_model* part = &model_; part != nullptr; part = part->next_part) {
            visit(*part, firsts);
            firsts = {firsts.value + part->extents.values, firsts.layer + part->file.layers.size(),
                      firsts.patch + part->file.patches.size()};
        }
    }

    // A copy layer needs no pass: what reads it reads the originals.
    void trace(const supple_model& part, const Firsts& firsts) {
        for (size_t value = firsts.value; value < firsts.value + part.extents.values; ++value)
            aliases_[value] = narrow(value);
        const auto read = [&](const format::Product& product) {
            uint32_t depth = 0;
            for_each_read(part, firsts, product, [&](size_t, uint32_t value) {
                is_read_[value] = true;
                depth = std::max(depth, depths_[value]);
            });
            return depth;
        };
        for (size_t index = runtime::first_driver_layer(part.file); index < part.file.layers.size(); ++index) {
            const format::Layer& layer = part.file.layers[index];
            const size_t output = firsts.value + part.plan.layers[index].first_output;
            if (layer.kind == LayerKind::kCopy) {
                for_each_read(part, firsts, layer.product,
                              [&](size_t column, uint32_t value) { aliases_[output + column] = value; });
                continue;
            }
            const Placed& placed = layers_[firsts.layer + index] = {
                read(layer.product) + 1, 0, format::output_count(layer), layer.kind == LayerKind::kNearest};
            std::fill_n(depths_.data() + output, placed.outputs, placed.depth);
            deepest_ = std::max(deepest_, placed.depth);
        }
        for (const format::Patch& patch : part.file.patches) read(patch.product);
    }

    template <class Visit>
    void for_each_read(const supple_model& part, const Firsts& firsts, const format::Product& product,
                       Visit visit) const {
        runtime::for_each_column(part.file, product,
                                 [&](size_t column, size_t value) { visit(column, aliases_[firsts.value + value]); });
    }

    // Each returns where it wrote.
    uint32_t add_bytes(const void* bytes, size_t count) {
        if (packed_.words.size() > 0 && count > 0) std::memcpy(packed_.words.data() + used_, bytes, count);
        return narrow(std::exchange(used_, used_ + (count + 3) / 4));
    }

    uint32_t add(std::initializer_list<uint32_t> words) { return add_bytes(words.begin(), 4 * words.size()); }

    void add_step(Shader shader, size_t table, size_t item_words) {
        if (used_ > table)
            packed_.steps[packed_.step_count++] = {shader, narrow(table), narrow((used_ - table) / item_words)};
    }

    void write() {
        used_ = kHeaderWords;
        packed_.step_count = stepped_ = 0;
        frame_words_ = first_curve() + narrow(model_.file.curves.size());
        uint32_t header[kHeaderWords] = {};
        for_each_part([&](const supple_model& part, const Firsts& firsts) {
            write_matrices(part, firsts);
            ++header[kPartCount];
            header[kStateWords] += part.extents.faded;
            header[kFirstPoint] += narrow(part.plan.peaks.size());
        });
        write_driver();
        write_vertices(header);
        const format::Info& info = model_.file.info[0];
        header[kVertexCount] = narrow(count_);
        header[kInfluences] = geometry_.influences;
        header[kStage] = info.stage;
        header[kSmoothing] = info.smoothing;
        header[kHasNormals] = geometry_.has_normals ? 1 : 0;
        header[kFrameQuads] = (frame_words_ + 3) / 4;
        header[kFirstShown] = narrow(aliases_.size());
        header[kFirstPoint] += header[kFirstShown];
        header[kPointQuads] = narrow(count_ * (geometry_.surface != nullptr ? 6 : 1));
        header[kWorkQuads] = header[kFirstPoint] + 4 * header[kPointQuads];
        if (packed_.words.size() > 0) std::ranges::copy(header, packed_.words.begin());
    }

    uint32_t first_curve() const { return kFrameBones + 12 * narrow(model_.file.bones.size()); }

    void write_matrices(const supple_model& part, const Firsts& firsts) {
        const runtime::Sections& file = part.file;
        const uint32_t weights = 4 * add_bytes(file.weights.data(), file.weights.size());
        const uint32_t constants = add_bytes(file.constants.data(), file.constants.size_bytes());
        if (&part == &model_) state_words_ = 0;
        for (size_t index = 0; index < file.layers.size(); ++index) {
            const format::Layer& layer = file.layers[index];
            const runtime::LayerPlan& plan = part.plan.layers[index];
            if (layers_[firsts.layer + index].depth == 0) continue;
            const uint32_t reads = narrow(used_), each = layer.kind == LayerKind::kGated ? 2 : 1;
            for_each_read(part, firsts, layer.product, [&](size_t, uint32_t value) { add({value}); });
            add({0});  // for an odd last column
            layers_[firsts.layer + index].record =
                add({weights + layer.product.first_weight, layer.product.rows, plan.columns, 0, plan.rows[0] / each,
                     plan.rows[1] / each, plan.rows[2] / each, plan.rows[3] / each, reads,
                     static_cast<uint32_t>(layer.kind), constants + layer.first_constant,
                     narrow(firsts.value + plan.first_output), state_words_});
            if (layer.kind == LayerKind::kNearest && runtime::blending_of(file, layer).seconds > 0)
                state_words_ += layer.product.rows;
        }
        for (size_t index = 0; index < file.patches.size(); ++index) {
            const format::Patch& patch = file.patches[index];
            const runtime::PatchPlan& plan = part.plan.patches[index];
            patches_[firsts.patch + index] =
                add({weights + patch.product.first_weight, patch.product.rows, plan.columns[0], plan.narrow,
                     plan.columns[0], plan.columns[1], plan.columns[2], plan.columns[3],
                     narrow(part.plan.first_shown + plan.first_shown), bits(patch.scale)});
        }
    }

    void write_inputs(const supple_model& part, const Firsts& firsts) {
        const auto add_plain = [&](uint32_t kind, size_t value, uint32_t index) {
            add({kind, narrow(firsts.value + value), index, 0, 0, 0, 0, 0, 0, 0, 0, 0});
        };
        const auto add_stepped = [&](uint32_t value) {
            if (packed_.stepped.size() > 0) packed_.stepped[stepped_] = value;
            ++stepped_;
        };
        add_plain(kConstantInput, 0, format::kConstantValue);
        if (!part.file.dynamics.empty()) {
            for (uint32_t value = 1; value < part.extents.after_step; ++value) {
                if (!is_read_[firsts.value + value]) continue;
                add_plain(kSteppedInput, value, frame_words_++);
                add_stepped(value);
            }
            return add_stepped(kAbsent);
        }
        size_t index = 0;
        for (const format::Source& source : part.file.sources) {
            const bool is_curve = source.kind == format::SourceKind::kCurve;
            for (const format::Input& input : part.file.inputs.subspan(index, source.input_count)) {
                add({static_cast<uint32_t>(source.kind), narrow(firsts.value + ++index),
                     source.index + (is_curve ? first_curve() : 0), source.reference});
                add_bytes(source.rest, sizeof source.rest);
                add_bytes(input.direction, sizeof input.direction);
                add({bits(input.low), bits(input.high)});
            }
        }
    }

    void write_wave(uint32_t depth) {
        size_t table = used_;
        for (const Placed& layer : layers_) {
            for (uint32_t row = 0; row < layer.outputs && layer.depth == depth; ++row) add({layer.record, row});
        }
        add_step(kLayersShader, std::exchange(table, used_), 2);
        for (const Placed& layer : layers_) {
            if (layer.depth == depth && layer.has_keys) add({layer.record});
        }
        add_step(kKeysShader, table, 1);
    }

    void write_driver() {
        size_t table = used_;
        for_each_part([&](const supple_model& part, const Firsts& firsts) { write_inputs(part, firsts); });
        add_step(kInputsShader, table, kInputWords);
        for (uint32_t depth = 1; depth <= deepest_; ++depth) write_wave(depth);
        table = used_;
        for_each_part([&](const supple_model& part, const Firsts& firsts) {
            for (size_t index = 0; index < part.file.patches.size(); ++index) {
                const uint32_t record = patches_[firsts.patch + index], columns = part.plan.patches[index].columns[0];
                for_each_read(part, firsts, part.file.patches[index].product, [&](size_t column, uint32_t value) {
                    add({record, narrow(column), value});
                });
                if (columns % 2 != 0) add({record, columns, 0});
            }
        });
        add_step(kWeightsShader, table, 3);
    }

    void write_vertices(uint32_t* header) {
        header[kPlaces] = narrow(used_);
        for_each_part([&](const supple_model& part, const Firsts& firsts) {
            for (const uint32_t vertex : model_.patch_vertices) {
                const size_t patch = runtime::patch_at(part, part.places[vertex]);
                add({patches_[firsts.patch + patch], 3 * (part.places[vertex] - part.plan.patches[patch].first_place)});
            }
        });
        header[kVertices] = narrow(used_);
        for (size_t slot = 0; slot < count_; ++slot) {
            add_bytes(&geometry_.rest[3 * slot], 3 * sizeof(float));
            add({model_.patch_vertices[slot]});
            for (size_t i = slot * geometry_.influences; i < (slot + 1) * geometry_.influences; ++i)
                add({geometry_.bones[i], bits(geometry_.weights[i])});
        }
        header[kBlocks] = add_bytes(geometry_.blocks.data(), geometry_.blocks.bytes());
        header[kEntries] = add_bytes(geometry_.entries.data(), geometry_.entries.bytes());
        const supple_surface* surface = geometry_.surface;
        if (surface == nullptr) return;
        const uint32_t spokes = add_bytes(surface->spokes, surface->spoke_count * sizeof(runtime::Spoke));
        header[kRings] = narrow(used_);
        for (size_t slot = 0; slot < count_; ++slot) {
            add({spokes + 3 * surface->rings[slot].first_spoke, surface->rings[slot].count});
            for (const float* tangents : {surface->rest.first, surface->rest.second})
                add_bytes(tangents + 4 * slot, 3 * sizeof(float));
        }
    }

    supple_gpu_model& packed_;
    const supple_geometry& geometry_;
    const supple_model& model_;
    const size_t count_;
    List<uint32_t> aliases_, depths_;  // for each value
    List<bool> is_read_;
    List<Placed> layers_;
    List<uint32_t> patches_;  // their records
    size_t used_ = 0, stepped_ = 0;
    uint32_t deepest_ = 0, frame_words_ = 0, state_words_ = 0;
};

}  // namespace
}  // namespace supple::gpu

using namespace supple::gpu;

supple_status supple_gpu_model_create(const supple_geometry* geometry, supple_gpu_model** model) {
    if (model == nullptr) return SUPPLE_ERROR_ARGUMENT;
    *model = nullptr;
    if (geometry == nullptr) return SUPPLE_ERROR_ARGUMENT;
    void* memory = geometry->allocator.allocate(sizeof(supple_gpu_model));
    if (memory == nullptr) return SUPPLE_ERROR_MEMORY;
    auto* made = new (memory) supple_gpu_model{geometry->allocator, geometry};
    const supple_status status = Packer(*made).pack();
    if (status == SUPPLE_OK) {
        *model = made;
    } else {
        supple_gpu_model_free(made);
    }
    return status;
}

void supple_gpu_model_free(supple_gpu_model* model) { supple::runtime::destroy(model); }

const void* supple_gpu_model_data(const supple_gpu_model* model) {
    return model != nullptr ? model->words.data() : nullptr;
}

supple_status supple_gpu_describe(const supple_gpu_model* model, supple_gpu_sizes* sizes) {
    if (model == nullptr || !supple::runtime::has_size(sizes)) return SUPPLE_ERROR_ARGUMENT;
    const auto& words = model->words;
    supple::runtime::write_sized<supple_gpu_sizes>({0, words.bytes(), size_t{16} * words[kFrameQuads],
                                                    size_t{4} * words[kWorkQuads], size_t{4} * words[kStateWords]},
                                                   *sizes);
    return SUPPLE_OK;
}
