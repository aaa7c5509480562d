#pragma once

#include <vector>

#include "base/archive.h"
#include "learn/numeric/table.h"

namespace supple::learn {

// Gated layers, each of which reads all features before it and appends its own. The features are a one, the inputs,
// then each layer's units. Skinning errors are nearly polynomial in the pose, and products of features suit that.
struct Network {
    std::vector<Table> layers;  // a row for each earlier feature; a column for each gate, then for each gated value
    Table output;               // a row for each feature

    Network() = default;
    // With no inputs, it has no layers.
    Network(Index inputs, const std::vector<Index>& widths, Index outputs, Random& random);

    Index feature_count() const { return output.rows(); }
    // All features for each row of inputs.
    Table features(const TableView& inputs) const;
};
SUPPLE_FIELDS(Network, layers, output)

// Units from a layer's sums: a * b / sqrt(1 + a^2), as the runtime has it.
Table gate(const TableView& sums);

// The buffers of one batch.
class Backpropagation {
public:
    Backpropagation(const Network& network, Index batch_size);

    Eigen::Ref<Table> inputs();
    Eigen::Ref<Table> targets() { return errors_; }
    // From now on, leaves out a new choice of each frame's units.
    void drop_units(float share, Random& random);
    // Returns the mean length of the error, softened below `soft_error`, and leaves its slopes in `gradient`, which has
    // the network's shape. A length, not its square: a few wild frames must not take the network over.
    float run(const Network& network, float soft_error, Network& gradient);

private:
    Index input_count_;
    Table features_, feature_slopes_, errors_;
    std::vector<Table> sums_;
    std::vector<Table> kept_;  // for each layer, what each unit is multiplied by; empty without dropout
};

}  // namespace supple::learn
