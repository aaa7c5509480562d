// An 8-bit matrix times 16-bit values. Integer sums are exact, so every instruction set agrees on them.
#if defined(SUPPLE_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SUPPLE_PRODUCT_INL_H
#undef SUPPLE_PRODUCT_INL_H
#else
#define SUPPLE_PRODUCT_INL_H
#endif

#include <hwy/highway.h>

#include <cstring>
#include <utility>

#include "runtime/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace supple::runtime::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Sums = hn::RebindToSigned<Floats>;
using Pairs = hn::Repartition<int16_t, Sums>;
constexpr size_t kLanes = hn::MaxLanes(Floats());

// Lays the spans end to end, and returns their length. Writes up to a vector too far.
HWY_INLINE size_t gather(const supple_model& model, const format::Product& product, const int16_t* values,
                         int16_t* to) {
    const hn::CappedTag<int16_t, kScratchSlack> d;
    size_t count = 0;
    for (const format::Span& span : model.file.spans.subspan(product.first_span, product.span_count)) {
        for (size_t i = 0; i < span.count; i += hn::Lanes(d)) {
            hn::StoreU(hn::LoadU(d, values + span.first + i), d, to + count + i);
        }
        count += span.count;
    }
    return count;
}

HWY_INLINE hn::Vec<Pairs> in_every_lane(const int16_t* pair) {
    int32_t bits = 0;
    std::memcpy(&bits, pair, sizeof bits);
    return hn::BitCast(Pairs(), hn::Set(Sums(), bits));
}

HWY_INLINE hn::Vec<Pairs> load_pairs(const int8_t* weights) {
    return hn::PromoteTo(Pairs(), hn::LoadU(hn::Rebind<int8_t, Pairs>(), weights));
}

struct Columns {
    const int16_t* values;
    size_t wide, all;  // those after the wide ones are narrow
};

// One vector of rows for each index, all held in registers.
template <size_t... kVectors>
HWY_INLINE void multiply_strip(std::index_sequence<kVectors...> /*indices*/, const int8_t* weights, size_t pair_stride,
                               Columns columns, float scale, float* rows) {
    const Sums d;
    hn::Vec<Sums> sums[] = {(static_cast<void>(kVectors), hn::Zero(d))...};
    hn::Vec<Sums> other_sums[] = {(static_cast<void>(kVectors), hn::Zero(d))...};
    for (size_t column = 0; column < columns.wide; column += 2, weights += pair_stride) {
        const auto pair = in_every_lane(columns.values + column);
        ((sums[kVectors] = hn::ReorderWidenMulAccumulate(d, load_pairs(weights + kVectors * 2 * kLanes), pair,
                                                         sums[kVectors], other_sums[kVectors])),
         ...);
    }
    for (size_t column = columns.wide; column < columns.all; column += 4, weights += pair_stride) {
        const auto pair = in_every_lane(columns.values + column);
        const auto twins = in_every_lane(columns.values + column + 2);
        const auto add = [&](hn::Vec<Pairs> stored, hn::Vec<Sums> sum, hn::Vec<Sums>& other_sum) HWY_ATTR {
            sum = hn::ReorderWidenMulAccumulate(d, stored, pair, sum, other_sum);
            return hn::ReorderWidenMulAccumulate(d, hn::ShiftRight<8>(hn::ShiftLeft<12>(stored)), twins, sum,
                                                 other_sum);
        };
        ((sums[kVectors] = add(load_pairs(weights + kVectors * 2 * kLanes), sums[kVectors], other_sums[kVectors])),
         ...);
    }
    const auto factor = hn::Set(Floats(), scale);
    (hn::StoreU(hn::ConvertTo(Floats(), hn::RearrangeToOddPlusEven(sums[kVectors], other_sums[kVectors])) * factor,
                Floats(), rows + kVectors * kLanes),
     ...);
}

constexpr size_t kStripVectors = HWY_MIN(8, format::kBlockRows / kLanes);

// Picks the narrowest strip that covers `row_count`. Lanes past it compute nonsense that nothing reads.
template <size_t kVectors = kStripVectors, class... Arguments>
HWY_INLINE void multiply_rows(size_t row_count, Arguments... arguments) {
    if constexpr (kVectors > 1) {
        if (row_count <= (kVectors - 1) * kLanes) return multiply_rows<kVectors - 1>(row_count, arguments...);
    }
    multiply_strip(std::make_index_sequence<kVectors>(), arguments...);
}

// Leaves the product times `scale` in scratch.rows.
inline void multiply(const supple_model& model, const format::Product& product, float scale, const Scratch& scratch,
                     size_t narrow = 0) {
    const int16_t* columns = scratch.columns;
    size_t column_count = 0;
    if (product.span_count == 1) {
        columns = scratch.values + model.file.spans[product.first_span].first;
        column_count = model.file.spans[product.first_span].count;
    } else {
        column_count = gather(model, product, scratch.values, scratch.columns);
    }
    const int8_t* weights = model.file.weights.data() + product.first_weight;
    for (size_t block = 0; block < product.rows; block += format::kBlockRows) {
        const size_t block_rows = HWY_MIN(format::kBlockRows, product.rows - block);
        for (size_t row = 0; row < block_rows; row += kStripVectors * kLanes) {
            multiply_rows(block_rows - row, weights + 2 * row, 2 * block_rows,
                          Columns{columns, column_count - narrow, column_count}, scale, scratch.rows + block + row);
        }
        weights += block_rows * (column_count + column_count % 2 - narrow / 2);
    }
}

}  // namespace supple::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
