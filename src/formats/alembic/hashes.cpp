#include "formats/alembic/hashes.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace supple::alembic {
namespace {

template <size_t kCount>
using Words = std::array<uint64_t, kCount>;

// Takes words from the front of `bytes`, padded with zeros if they run out.
template <size_t kCount>
Words<kCount> take_words(std::string_view& bytes) {
    Words<kCount> words{};
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(words.data()), sizeof words));
    return words;
}

constexpr uint64_t kMurmurFirst = 0x87c37b91114253d5, kMurmurSecond = 0x4cf5ad432745937f;

uint64_t scramble_low(uint64_t word) { return std::rotl(word * kMurmurFirst, 31) * kMurmurSecond; }
uint64_t scramble_high(uint64_t word) { return std::rotl(word * kMurmurSecond, 33) * kMurmurFirst; }

uint64_t avalanche(uint64_t word) {
    word = (word ^ (word >> 33)) * 0xff51afd7ed558ccd;
    word = (word ^ (word >> 33)) * 0xc4ceb9fe1a85ec53;
    return word ^ (word >> 33);
}

constexpr uint64_t kSpookyFiller = 0xdeadbeefdeadbeef;
constexpr size_t kSpookyBlockBytes = 96;

void mix_short(Words<4>& state) {
    size_t at = 2;
    for (const int turn : {50, 52, 30, 41, 54, 48, 38, 37, 62, 34, 5, 36}) {
        state[at] = std::rotl(state[at], turn) + state[(at + 1) % 4];
        state[(at + 2) % 4] ^= state[at];
        at = (at + 1) % 4;
    }
}

Digest end_short(Words<4> state) {
    size_t at = 2;
    for (const int turn : {15, 52, 26, 51, 28, 9, 47, 54, 32, 25, 63}) {
        const size_t next = (at + 1) % 4;
        state[next] ^= state[at];
        state[at] = std::rotl(state[at], turn);
        state[next] += state[at];
        at = next;
    }
    return {state[0], state[1]};
}

Digest spooky_short(std::string_view bytes) {
    const uint64_t length = bytes.size();
    Words<4> state{0, 0, kSpookyFiller, kSpookyFiller};
    for (size_t half = 2; bytes.size() >= 16; half = 2 - half) {
        const auto words = take_words<2>(bytes);
        state[half] += words[0];
        state[half + 1] += words[1];
        if (half == 2) mix_short(state);
    }
    const auto tail = bytes.empty() ? Words<2>{kSpookyFiller, kSpookyFiller} : take_words<2>(bytes);
    state[2] += tail[0];
    state[3] += tail[1] + (length << 56);
    return end_short(state);
}

Digest spooky_long(std::string_view bytes) {
    constexpr std::array kMixTurns{11, 32, 43, 31, 17, 28, 39, 57, 55, 54, 22, 46};
    constexpr std::array kEndTurns{44, 15, 34, 21, 38, 33, 10, 13, 38, 53, 42, 54};
    Words<12> state{};
    const auto at = [&](size_t index) -> uint64_t& { return state[index % state.size()]; };
    for (size_t index = 2; index < state.size(); index += 3) at(index) = kSpookyFiller;

    while (bytes.size() >= kSpookyBlockBytes) {
        const auto block = take_words<12>(bytes);
        for (size_t index = 0; index < state.size(); ++index) {
            at(index) += block[index];
            at(index + 2) ^= at(index + 10);
            at(index + 11) ^= at(index);
            at(index) = std::rotl(at(index), kMixTurns[index]);
            at(index + 11) += at(index + 1);
        }
    }
    state.back() += uint64_t{bytes.size()} << 56;
    const auto tail = take_words<12>(bytes);
    for (size_t index = 0; index < state.size(); ++index) at(index) += tail[index];
    for (size_t index = 0; index < 3 * state.size(); ++index) {
        at(index + 11) += at(index + 1);
        at(index + 2) ^= at(index + 11);
        at(index + 1) = std::rotl(at(index + 1), kEndTurns[index % state.size()]);
    }
    return {state[0], state[1]};
}

}  // namespace

Digest sample_digest(std::string_view bytes) {
    const uint64_t length = bytes.size();
    uint64_t low = 0, high = 0;
    for (Words<2> block; bytes.size() >= sizeof block; bytes.remove_prefix(sizeof block)) {
        std::memcpy(block.data(), bytes.data(), sizeof block);
        low = (std::rotl(low ^ scramble_low(block[0]), 27) + high) * 5 + 0x52dce729;
        high = (std::rotl(high ^ scramble_high(block[1]), 31) + low) * 5 + 0x38495ab5;
    }
    const auto tail = take_words<2>(bytes);
    low ^= scramble_low(tail[0]) ^ length;
    high ^= scramble_high(tail[1]) ^ length;
    low += high;
    high = avalanche(high + low);
    low = avalanche(low) + high;
    return {low, high + low};
}

Digest structure_digest(std::string_view bytes) {
    return bytes.size() < 2 * kSpookyBlockBytes ? spooky_short(bytes) : spooky_long(bytes);
}

Digest chain_digests(const Digest& earlier, const Digest& next) {
    return end_short({earlier[0], earlier[1], next[0], next[1]});
}

}  // namespace supple::alembic
