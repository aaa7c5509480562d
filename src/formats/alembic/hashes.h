#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// The two hashes that the format prescribes, both with a seed of zero.
namespace supple::alembic {

using Digest = std::array<uint64_t, 2>;

// MurmurHash3, x64, 128 bits: the key stored before each sample.
Digest sample_digest(std::string_view bytes);

// SpookyHash V2: for properties and objects.
Digest structure_digest(std::string_view bytes);

// Folds the digest of one more sample into that of a property.
Digest chain_digests(const Digest& earlier, const Digest& next);

}  // namespace supple::alembic
