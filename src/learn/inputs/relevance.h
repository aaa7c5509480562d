#pragma once

#include <map>
#include <vector>

#include "learn/examples/examples.h"

namespace supple::learn {

// For some controls, the mean square that each explains beyond those chosen before it.
using Gains = std::map<uint32_t, float>;

// Finds which controls move something, by how well low powers of their inputs predict it. Its tables hold the training
// frames only.
class Relevance {
public:
    Relevance(const Rig& rig, const Examples& examples);

    // The controls that move each patch.
    std::vector<Gains> explain_patches() const;

    // Controls beyond `known` that explain `least_gain` of a network's error, alone or together with one of its
    // standardised inputs.
    std::vector<uint32_t> find_missed(const TableView& error, const TableView& inputs,
                                      const std::vector<uint32_t>& known, float least_gain) const;

private:
    // The controls that bend the skin of these vertices: those between the bones that carry it.
    std::vector<uint32_t> controls_under(std::span<const uint32_t> vertices) const;
    // Chooses controls greedily, `preferred` ones first, until none surely explains `least_gain`.
    Gains explain(const TableView& movement, std::vector<uint32_t> preferred, float least_gain) const;
    TableView features_of(uint32_t control) const;
    // For each control, the gain on which the folds agree; zero where chance could have given it.
    std::vector<float> sure_gains(const TableView& target) const;

    const Rig& rig_;
    const Examples& examples_;
    std::vector<uint32_t> references_;
    Table features_;
    std::vector<Index> starts_;  // each control's columns of features_
};

}  // namespace supple::learn
