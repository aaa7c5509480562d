// An 8-bit matrix times 16-bit values. Integer sums are exact, so every instruction set agrees on them.
#if defined(SUPPLE_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SUPPLE_PRODUCT_INL_H
#undef SUPPLE_PRODUCT_INL_H
#else
#define SUPPLE_PRODUCT_INL_H
#endif

#include <hwy/cache_control.h>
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

// How a kernel is compiled: for so many instances at once, and with or without the fused sums of AVX-512 VNNI.
template <size_t kInstanceCount, bool kFusesSums>
struct Form {
    static constexpr size_t kInstances = kInstanceCount;
    static constexpr bool kFuses = kFusesSums;
    // As many vectors of rows as have room for their sums in registers.
    static constexpr size_t kStripVectors = kLanes == 16 ? 4 : (kInstances == 1 ? 8 : 2);
};

// Lays the spans end to end. Writes up to a vector too far.
HWY_INLINE void gather(const supple_model& model, const format::Product& product, const int16_t* values, int16_t* to) {
    const hn::CappedTag<int16_t, kScratchSlack> d;
    for (const format::Span span : model.file.spans.subspan(product.first_span, product.span_count)) {
        size_t i = 0;
        do {
            hn::StoreU(hn::LoadU(d, values + span.first + i), d, to + i);
        } while ((i += hn::Lanes(d)) < span.count);
        to += span.count;
    }
}

HWY_INLINE hn::Vec<Pairs> in_every_lane(const int16_t* pair) {
    int32_t bits = 0;
    std::memcpy(&bits, pair, sizeof bits);
    return hn::BitCast(Pairs(), hn::Set(Sums(), bits));
}

HWY_INLINE hn::Vec<Pairs> load_pairs(const int8_t* weights) {
    return hn::PromoteTo(Pairs(), hn::LoadU(hn::Rebind<int8_t, Pairs>(), weights));
}

template <bool kFuses>
HWY_INLINE hn::Vec<Sums> add_pairs(hn::Vec<Pairs> weights, hn::Vec<Pairs> values, hn::Vec<Sums> sum,
                                   hn::Vec<Sums>& other_sum) {
#if HWY_TARGET == HWY_AVX3 && defined(__GNUC__)
    if constexpr (kFuses) {
        // Highway would compile every kernel once more for this one instruction.
        __m512i raw = sum.raw;
        asm("vpdpwssd %2, %1, %0" : "+v"(raw) : "v"(weights.raw), "v"(values.raw));
        return {raw};
    }
#endif
    return hn::ReorderWidenMulAccumulate(Sums(), weights, values, sum, other_sum);
}

HWY_INLINE hn::Vec<Pairs> twins_of(hn::Vec<Pairs> stored) { return hn::ShiftRight<8>(hn::ShiftLeft<12>(stored)); }

// Matrices lie in the order of their use, and the processor's own guesses run too little ahead.
template <size_t kVectors>
HWY_INLINE void fetch_ahead(const int8_t* weights) {
    constexpr size_t kAhead = 768, kLine = 64;
    for (size_t bytes = 0; bytes < 2 * kVectors * kLanes; bytes += kLine) hwy::Prefetch(weights + kAhead + bytes);
}

template <size_t kInstances>
struct Operands {
    const int16_t* columns[kInstances];
    size_t wide, all;  // of the columns to sum; those after the wide ones are narrow
};

// Calls step(index) for each index, unrolled, so that arrays of vectors stay in registers.
template <size_t kCount, class Step>
HWY_INLINE void unrolled(Step step) {
    [&]<size_t... kIndices>(std::index_sequence<kIndices...>) HWY_ATTR {
        (step(std::integral_constant<size_t, kIndices>()), ...);
    }
    (std::make_index_sequence<kCount>());
}

// There is a sum for each vector of rows of each instance, all held in registers; the compiler merges the repeated
// loads. Lanes past the matrix's last row compute nonsense that nothing reads.
template <class F, size_t kVectors, class Finish, size_t... kSums>
HWY_INLINE void multiply_strip(std::index_sequence<kSums...> /*indices*/, const int8_t* weights, size_t pair_stride,
                               const Operands<F::kInstances>& operands, size_t row, Finish finish) {
    // A fused sum waits longer for the one before.
    constexpr bool kFuses = F::kFuses && sizeof...(kSums) >= 3;
    hn::Vec<Sums> sums[] = {(static_cast<void>(kSums), hn::Zero(Sums()))...};
    hn::Vec<Sums> others[] = {(static_cast<void>(kSums), hn::Zero(Sums()))...};
    for (size_t column = 0; column < operands.wide; column += 2, weights += pair_stride) {
        fetch_ahead<kVectors>(weights);
        ((sums[kSums] = add_pairs<kFuses>(load_pairs(weights + kSums % kVectors * 2 * kLanes),
                                          in_every_lane(operands.columns[kSums / kVectors] + column), sums[kSums],
                                          others[kSums])),
         ...);
    }
    for (size_t column = operands.wide; column < operands.all; column += 4, weights += pair_stride) {
        fetch_ahead<kVectors>(weights);
        ((sums[kSums] = add_pairs<kFuses>(load_pairs(weights + kSums % kVectors * 2 * kLanes),
                                          in_every_lane(operands.columns[kSums / kVectors] + column), sums[kSums],
                                          others[kSums])),
         ...);
        ((sums[kSums] = add_pairs<kFuses>(twins_of(load_pairs(weights + kSums % kVectors * 2 * kLanes)),
                                          in_every_lane(operands.columns[kSums / kVectors] + column + 2), sums[kSums],
                                          others[kSums])),
         ...);
    }
    (finish(kSums / kVectors, row + kSums % kVectors * kLanes,
            hn::ConvertTo(Floats(), hn::RearrangeToOddPlusEven(sums[kSums], others[kSums]))),
     ...);
}

// Picks the narrowest strip that covers `row_count`.
template <class F, size_t kVectors = F::kStripVectors, class... Arguments>
HWY_INLINE void multiply_rows(size_t row_count, const Arguments&... arguments) {
    if constexpr (kVectors > 1) {
        if (row_count <= (kVectors - 1) * kLanes) return multiply_rows<F, kVectors - 1>(row_count, arguments...);
    }
    multiply_strip<F, kVectors>(std::make_index_sequence<kVectors * F::kInstances>(), arguments...);
}

// Calls finish(instance, row, sums) with each vector of the leading `row_count` rows.
template <class F, class Finish>
HWY_INLINE void multiply(const Matrix& matrix, size_t row_count, const Operands<F::kInstances>& operands,
                         Finish finish) {
    for (size_t row = 0; row < row_count; row += F::kStripVectors * kLanes) {
        const size_t block = row / format::kBlockRows * format::kBlockRows;
        multiply_rows<F>(row_count - row, matrix.weights + block * matrix.row_bytes() + 2 * (row - block),
                         2 * HWY_MIN(format::kBlockRows, matrix.rows - block), operands, row, finish);
    }
}

}  // namespace supple::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
