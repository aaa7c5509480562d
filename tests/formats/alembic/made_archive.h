#pragma once

#include "formats/alembic/bytes.h"
#include "formats/alembic/schemas.h"
#include "formats/alembic/store_writer.h"
#include "formats/alembic/xform.h"

namespace supple::testing {

// Writes the objects that Supple reads but never writes itself, from the leaves up.
class MadeArchive {
public:
    using Object = alembic::WrittenObject;
    using Objects = std::vector<Object>;

    struct Xform {
        std::vector<alembic::XformOp> ops{alembic::XformOp::kTranslate};
        std::vector<std::vector<double>> samples;
        uint32_t sampling = 0;
        std::vector<std::vector<uint8_t>> inherits{{1}};
    };

    struct Mesh {
        std::vector<std::vector<Point>> samples{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        uint32_t sampling = 0;
        std::vector<std::vector<int32_t>> corners{{2, 1, 0}}, sizes{{3}};
        std::string_view schema = alembic::kPolyMeshSchema;
    };

    explicit MadeArchive(const std::filesystem::path& path, const std::vector<alembic::TimeSampling>& samplings = {})
        : store_(path, samplings) {}

    Object xform(const std::string& name, const Xform& xform, const Objects& children) {
        std::vector<uint8_t> ops;
        ops.reserve(xform.ops.size());
        for (const alembic::XformOp op : xform.ops) ops.push_back(static_cast<uint8_t>(op) << 4 | 1);
        return object(
            name, alembic::kXformSchema, ".xform",
            {property({".inherits", "", kScalar, Type::kBool, 1, xform.sampling}, xform.inherits),
             property({".ops", "", kScalar, Type::kUint8, static_cast<uint8_t>(ops.size())}, std::vector(1, ops)),
             property({".vals", "", kArray, Type::kDouble, 1, xform.sampling}, xform.samples),
             property({xform.samples.empty() ? ".animChans" : "isNotConstantIdentity", "", kScalar, Type::kBool, 1},
                      std::vector(1, std::vector<uint8_t>{1}))},
            children);
    }

    Object mesh(const std::string& name, const Mesh& mesh) {
        return object(name, mesh.schema, ".geom",
                      {property({"P", "", kArray, Type::kFloat, 3, mesh.sampling}, mesh.samples),
                       property({".faceIndices", "", kArray, Type::kInt32, 1, mesh.sampling}, mesh.corners),
                       property({".faceCounts", "", kArray, Type::kInt32, 1, mesh.sampling}, mesh.sizes)},
                      {});
    }

    Object instance(const std::string& name, const std::string& source) {
        const std::array properties{
            property({".instanceSource", "", kScalar, Type::kString, 1}, std::vector{source + '\0'})};
        return store_.add_object({name, "isInstance=1"}, properties, {});
    }

    Object group(const std::string& name, const Objects& children) { return store_.add_object({name}, {}, children); }

    void finish(const Objects& objects) { store_.commit(group("ABC", objects)); }

private:
    using Type = alembic::ValueType;
    static constexpr auto kScalar = alembic::PropertyKind::kScalar, kArray = alembic::PropertyKind::kArray;

    template <class Sample>
    alembic::WrittenProperty property(const alembic::PropertyHeader& header, const std::vector<Sample>& samples) {
        alembic::OpenProperty open{header};
        for (const Sample& sample : samples) store_.add_sample(open, alembic::bytes_of_all(sample));
        return store_.close(open);
    }

    Object object(const std::string& name, std::string_view schema, const std::string& compound,
                  const std::vector<alembic::WrittenProperty>& members, const Objects& children) {
        const std::string metadata = std::string("schema=").append(schema);
        return store_.add_object({name, metadata}, std::array{store_.add_compound(compound, metadata, members)},
                                 children);
    }

    alembic::StoreWriter store_;
};

}  // namespace supple::testing
