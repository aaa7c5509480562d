#pragma once

#include <span>
#include <string>

#include "learn/cloth/key_poses.h"

namespace supple::learn {

struct ClothPiece {
    BaseModel base;
    KeyPoses keys;
};
SUPPLE_FIELDS(ClothPiece, base, keys)

// The base models, and as much of the keys' wrinkles as fits. The bases give up shapes only once no wrinkles are left.
std::string pack_cloth(const Job& job, std::span<const ClothPiece> pieces);

}  // namespace supple::learn
