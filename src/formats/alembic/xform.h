#pragma once

#include "formats/alembic/store.h"
#include "scene/math.h"

namespace supple::alembic {

// The high four bits of a stored operation. The low four are a hint that does not change the result.
enum class XformOp : uint8_t { kScale, kTranslate, kRotate, kMatrix, kRotateX, kRotateY, kRotateZ };

// The product of a stack of operations, the first outermost. Angles are in degrees. Throws Damage.
Matrix compose(std::span<const uint8_t> ops, std::span<const double> values);

// The properties of a transform. Any may be absent.
struct Xform {
    Property ops, values, inherits;
};

Xform find_xform(const Store& store, const std::vector<Property>& properties);

// Both take the sample nearest in time: blending unrelated poses would invent one.
Matrix local_matrix_at(const Store& store, const Xform& xform, double seconds);
bool inherits_at(const Store& store, const Xform& xform, double seconds);

}  // namespace supple::alembic
