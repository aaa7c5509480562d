#include "formats/fbx/sample.h"

#include <zlib.h>

#include "formats/fbx/binary_layout.h"
#include "formats/fbx/document.h"
#include "scene/animation.h"
#include "support/points.h"

namespace supple::testing {
namespace {

constexpr std::string_view kSample = R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXHeaderVersion: 1003
  FBXVersion: 7400
}
GlobalSettings: { Properties70: {
  P: "UnitScaleFactor", "double", "Number", "",1
  P: "UpAxis", "int", "Integer", "",1
  P: "TimeMode", "enum", "", "",11
} }
Definitions: { ObjectType: "Model" { PropertyTemplate: "FbxNode" { Properties70: {
  P: "RotationActive", "bool", "", "",0
} } } }
Objects: {
  Model: 2, "Model::tip", "LimbNode" { Properties70: {
    P: "Lcl Translation", "Lcl Translation", "", "A",0,5,0
  } }
  Model: 1, "Model::root", "LimbNode" { Properties70: {
    P: "PreRotation", "Vector3D", "Vector", "",0,0,90
  } }
  Model: 3, "Model::skin", "Mesh" { }
  Model: 4, "Model::left", "Mesh" { Properties70: {
    P: "GeometricTranslation", "Vector3D", "Vector", "",0,0,100
  } }
  Model: 5, "Model::right", "Mesh" { }
  Geometry: 10, "Geometry::", "Mesh" {
    Vertices: *9 { a: 0,0,0,1,0,0,0,5,1 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
  }
  Geometry: 11, "Geometry::", "Mesh" {
    Vertices: *9 { a: 1,0,0,0,1,0,0,0,1 }
    PolygonVertexIndex: *3 { a: 2,1,-1 }
  }
  Deformer: 20, "Deformer::", "Skin" { SkinningType: "Linear" }
  Deformer: 21, "SubDeformer::", "Cluster" {
    Indexes: *2 { a: 0,1 }
    Weights: *2 { a: 1,0.5 }
    Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }
    TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }
  }
  Deformer: 22, "SubDeformer::", "Cluster" {
    Indexes: *2 { a: 1,2 }
    Weights: *2 { a: 0.5,1 }
    Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,-5,0,1 }
    TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,5,0,1 }
  }
  Deformer: 30, "Deformer::shapes", "BlendShape" { }
  Deformer: 31, "SubDeformer::puff", "BlendShapeChannel" {
    DeformPercent: 50
    FullWeights: *1 { a: 100 }
  }
  Geometry: 32, "Geometry::puff", "Shape" {
    Indexes: *1 { a: 0 }
    Vertices: *3 { a: 0,0,8 }
  }
  AnimationStack: 40, "AnimStack::move", "" { Properties70: {
    P: "LocalStart", "KTime", "Time", "",46186158000
    P: "LocalStop", "KTime", "Time", "",138558474000
  } }
  AnimationLayer: 41, "AnimLayer::base", "" { }
  AnimationCurveNode: 42, "AnimCurveNode::T", "" { }
  AnimationCurve: 43, "AnimCurve::", "" {
    KeyTime: *3 { a: 46186158000,92372316000,138558474000 }
    KeyValueFloat: *3 { a: 0,10,40 }
    KeyAttrFlags: *1 { a: 4 }
    KeyAttrDataFloat: *4 { a: 0,0,0,0 }
    KeyAttrRefCount: *1 { a: 3 }
  }
}
Connections: {
  C: "OO",1,0
  C: "OO",2,1
  C: "OO",3,0
  C: "OO",4,2
  C: "OO",5,0
  C: "OO",10,3
  C: "OO",11,4
  C: "OO",11,5
  C: "OO",20,10
  C: "OO",21,20
  C: "OO",22,20
  C: "OO",1,21
  C: "OO",2,22
  C: "OO",30,10
  C: "OO",31,30
  C: "OO",32,31
  C: "OO",41,40
  C: "OO",42,41
  C: "OP",42,2, "Lcl Translation"
  C: "OP",43,42, "d|X"
})";

struct Encoder {
    const fbx::Document& document;
    BinaryOptions options;

    template <class Number>
    std::string number(Number value) const {
        std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
        if (options.big_endian) std::ranges::reverse(bytes);
        return bytes;
    }

    std::string size32(size_t size) const { return number(static_cast<uint32_t>(size)); }
    std::string size(size_t size) const { return options.version >= 7500 ? number<uint64_t>(size) : size32(size); }
    std::string empty_record() const { return std::string(3 * size(0).size() + 1, '\0'); }

    template <class Number>
    std::string array(char type, const std::vector<Number>& values) const {
        std::string bytes;
        for (const Number value : values) bytes += number(value);
        if (options.deflated) {
            uLongf length = compressBound(bytes.size());
            std::string packed(length, '\0');
            compress(reinterpret_cast<Bytef*>(packed.data()), &length, reinterpret_cast<const Bytef*>(bytes.data()),
                     bytes.size());
            bytes = packed.substr(0, length);
        }
        return type + size32(values.size()) + size32(options.deflated ? 1 : 0) + size32(bytes.size()) + bytes;
    }

    std::string value(const fbx::Record& record, const fbx::Value& value) const {
        using Kind = fbx::Value::Kind;
        if (value.kind == Kind::kInteger) return number('L') + number(value.integer);
        if (value.kind == Kind::kReal) return number('D') + number(value.real);
        if (value.kind == Kind::kText) {
            std::string text(value.bytes);
            if (const size_t split = text.find("::"); split != std::string::npos)
                text = text.substr(split + 2).append(fbx::kClassSeparator).append(text.substr(0, split));
            return number('S') + size32(text.size()) + text;
        }
        if (record.name == "KeyTime") return array('l', document.array<int64_t>(record));
        if (record.name == "KeyAttrDataFloat") return array('f', document.float_bits(record));
        if (record.name.find("Index") != std::string_view::npos) return array('i', document.array<int32_t>(record));
        return array('d', document.array<double>(record));
    }

    std::string record(const fbx::Record& source, size_t start) const {
        std::string body;
        for (const fbx::Value& item : source.values) body += value(source, item);
        const size_t values_size = body.size(), body_start = start + empty_record().size() + source.name.size();
        for (const fbx::Record& child : source.children) body += record(child, body_start + body.size());
        if (!source.children.empty()) body += empty_record();
        return size(body_start + body.size()) + size(source.values.size()) + size(values_size) +
               static_cast<char>(source.name.size()) + std::string(source.name) + body;
    }
};

}  // namespace

std::string sample_fbx() { return std::string(kSample); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    const size_t at = text.find(from);
    EXPECT_NE(at, std::string::npos) << from;
    return text.replace(at, from.size(), to);
}

std::string to_binary(const std::string& text, const BinaryOptions& options) {
    const fbx::Document document("sample.fbx", text);
    const Encoder encoder{document, options};
    std::string bytes =
        std::string(fbx::kBinaryMagic) + (options.big_endian ? '\1' : '\0') + encoder.number(options.version);
    for (const fbx::Record& record : document.root().children) bytes += encoder.record(record, bytes.size());
    return bytes.append(encoder.empty_record()).append(152, '\0').append(fbx::kFooterMagic);
}

std::vector<Point> points_at(const Scene& scene, double seconds) {
    const auto shared = std::make_shared<const Scene>(scene);
    return deformed(scene.rig, Animation(shared, shared).pose_at(seconds));
}

}  // namespace supple::testing
