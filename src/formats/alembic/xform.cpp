#include "formats/alembic/xform.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <glm/trigonometric.hpp>

#include "formats/alembic/bytes.h"

namespace supple::alembic {
namespace {

constexpr size_t kMaxValues = 65536;

Matrix rotation(const glm::dvec3& axis, double degrees) {
    return glm::length(axis) == 0 ? Matrix(1) : glm::rotate(Matrix(1), glm::radians(degrees), axis);
}

Matrix take_operation(XformOp op, ByteReader& values) {
    const auto number = [&] { return values.take_value<double>(); };
    const auto vector = [&] { return glm::dvec3{number(), number(), number()}; };
    switch (op) {
        case XformOp::kScale:
            return glm::scale(Matrix(1), vector());
        case XformOp::kTranslate:
            return glm::translate(Matrix(1), vector());
        case XformOp::kRotate: {
            const glm::dvec3 axis = vector();
            return rotation(axis, number());
        }
        case XformOp::kMatrix: {
            // Rows that multiply row vectors are the columns that multiply column vectors.
            glm::dmat4x3 affine;
            for (int column = 0; column < 4; ++column) {
                affine[column] = vector();
                number();
            }
            return Matrix(affine);
        }
        case XformOp::kRotateX:
            return rotation({1, 0, 0}, number());
        case XformOp::kRotateY:
            return rotation({0, 1, 0}, number());
        case XformOp::kRotateZ:
            return rotation({0, 0, 1}, number());
    }
    throw Damage("a transform has an operation of no known kind");
}

}  // namespace

Matrix compose(std::span<const uint8_t> ops, std::span<const double> values) {
    Matrix product(1);
    ByteReader reader(bytes_of_all(values));
    for (const uint8_t op : ops) product *= take_operation(static_cast<XformOp>(op >> 4), reader);
    if (reader.remaining() > 0) throw Damage("a transform has more values than its operations take");
    return product;
}

Xform find_xform(const Store& store, const std::vector<Property>& properties) {
    Xform xform{store.find(properties, ".ops", ValueType::kUint8).value_or(Property()),
                store.find(properties, ".vals", ValueType::kDouble).value_or(Property()),
                store.find(properties, ".inherits", ValueType::kBool).value_or(Property())};
    const bool is_identity = std::ranges::count(properties, "isNotConstantIdentity", &Property::name) == 0;
    if (!is_identity && xform.ops.sample_count > 0 && xform.values.sample_count == 0) {
        throw Damage("a transform has lost its values");
    }
    return xform;
}

Matrix local_matrix_at(const Store& store, const Xform& xform, double seconds) {
    if (xform.values.sample_count == 0) return Matrix(1);
    return compose(store.read<uint8_t>(xform.ops, 0, kMaxValues),
                   store.read<double>(xform.values, store.nearest_sample(xform.values, seconds), kMaxValues));
}

bool inherits_at(const Store& store, const Xform& xform, double seconds) {
    const auto flag = store.read<uint8_t>(xform.inherits, store.nearest_sample(xform.inherits, seconds), 1);
    return flag.empty() || flag[0] != 0;
}

}  // namespace supple::alembic
