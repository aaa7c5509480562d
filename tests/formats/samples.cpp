#include "formats/samples.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace supple::testing {
namespace {

template <class Number>
std::string little(std::initializer_list<Number> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

template <class Number>
std::string big(Number number) {
    std::string bytes = little({number});
    std::ranges::reverse(bytes);
    return bytes;
}

template <class Number>
std::string big_points(std::span<const Point> points) {
    std::string bytes;
    for (const Point& point : points)
        for (int axis = 0; axis < 3; ++axis) bytes += big<Number>(point[axis]);
    return bytes;
}

}  // namespace

GltfSample::GltfSample()
    : json(R"({"asset": {"version": "2.0"},
"scenes": [{"nodes": [2, 1]}],
"nodes": [{"name": "tip", "translation": [0, 2, 0]}, {"name": "root", "children": [0]},
  {"name": "skin", "mesh": 0, "skin": 0, "scale": [5, 5, 5]}, {"name": "hidden", "mesh": 0}],
"skins": [{"joints": [1, 0], "inverseBindMatrices": 3}],
"meshes": [{"extras": {"targetNames": ["smile"]}, "primitives": [
  {"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "targets": [{"POSITION": 7}], "mode": 4},
  {"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "targets": [{"POSITION": 7}], "mode": 5}]}],
"animations": [{"name": "move",
  "samplers": [{"input": 4, "output": 5, "interpolation": "LINEAR"}, {"input": 4, "output": 6}],
  "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}},
    {"sampler": 1, "target": {"node": 2, "path": "weights"}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
  {"bufferView": 1, "componentType": 5121, "count": 3, "type": "VEC4"},
  {"bufferView": 1, "byteOffset": 4, "componentType": 5121, "normalized": true, "count": 3, "type": "VEC4"},
  {"bufferView": 0, "byteOffset": 60, "componentType": 5126, "count": 2, "type": "MAT4"},
  {"bufferView": 0, "byteOffset": 188, "componentType": 5126, "count": 2, "type": "SCALAR"},
  {"bufferView": 0, "byteOffset": 196, "componentType": 5126, "count": 2, "type": "VEC4"},
  {"bufferView": 0, "byteOffset": 228, "componentType": 5126, "count": 2, "type": "SCALAR"},
  {"componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 1,
    "indices": {"bufferView": 0, "componentType": 5123}, "values": {"bufferView": 0, "byteOffset": 236}}}],
"bufferViews": [{"buffer": 0, "byteLength": 248}, {"buffer": 0, "byteOffset": 36, "byteLength": 24, "byteStride": 8}],
"buffers": [{"byteLength": 248}]})"),
      buffer(little<float>({0, 0, 0, 0, 2, 0, 1, 2, 0}) +
             little<uint8_t>({0, 0, 0, 0, 255, 0, 0, 0, 1, 0, 0, 0, 255, 0, 0, 0, 1, 0, 0, 0, 255, 0, 0, 0}) +
             little<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}) +
             little<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1}) + little<float>({1, 2}) +
             // The second key is the negative of the usual quaternion.
             little<float>({0, 0, 0, 1, 0, 0, -0.70710678F, -0.70710678F}) + little<float>({0, 1, 0, 0, 1})) {}

std::string GltfSample::glb() const {
    const std::string text = json + std::string(3 - (json.size() + 3) % 4, ' ');
    const auto size = [](size_t bytes) { return little({static_cast<uint32_t>(bytes)}); };
    return "glTF" + size(2) + size(28 + text.size() + buffer.size()) + size(text.size()) + "JSON" + text +
           size(buffer.size()) + "BIN" + '\0' + buffer;
}

std::string sample_bvh() {
    return R"(HIERARCHY
ROOT root
{
	OFFSET 0 0 0
	CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
	JOINT tip
	{
		OFFSET 0 20 0
		CHANNELS 3 Zrotation Xrotation Yrotation
		End Site
		{
			OFFSET 0 5.5 0
		}
	}
}
MOTION
Frames: 2
Frame Time: 0.0333333
0 0 0 0 0 0 0 0 0
10.0 0 0 0 0 0 90 0 0
)";
}

std::string sample_legacy_fbx() {
    return R"(; FBX 6.1.0 project file
FBXHeaderExtension: { FBXVersion: 6100 }
Objects: {
  Model: "Model::skin", "Mesh" {
    Properties60: { Property: "smile", "Number", "A+",0 }
    Vertices: 0,0,0,0,2,0
      ,1,2,0
    PolygonVertexIndex: 0,1,-3
    NodeAttributeName: "Geometry::skin_ncl1_1"
    Shape: "smile" { Indexes: 0 Vertices: 0,0,1 }
  }
  Model: "Model::twin", "Mesh" { NodeAttributeName: "Geometry::skin_ncl1_1" }
  Model: "Model::root", "LimbNode" { }
  Model: "Model::tip", "LimbNode" { Properties60: { Property: "Lcl Translation", "Lcl Translation", "A+",0,2,0 } }
  Deformer: "Deformer::Skin", "Skin" { }
  Deformer: "SubDeformer::Cluster tip", "Cluster" {
    Indexes: 1,2
    Weights: 1,1
    Transform: 1,0,0,0,0,1,0,0,0,0,1,0,0,-2,0,1
    TransformLink: 1,0,0,0,0,1,0,0,0,0,1,0,0,2,0,1
  }
  GlobalSettings: { Properties60: { Property: "UnitScaleFactor", "double", "",100 } }
}
Connections: {
  Connect: "OO", "Model::skin", "Model::Scene"
  Connect: "OO", "Model::twin", "Model::Scene"
  Connect: "OO", "Model::root", "Model::Scene"
  Connect: "OO", "Model::tip", "Model::root"
  Connect: "OO", "Deformer::Skin", "Model::skin"
  Connect: "OO", "SubDeformer::Cluster tip", "Deformer::Skin"
  Connect: "OO", "Model::tip", "SubDeformer::Cluster tip"
}
Takes: {
  Current: "move"
  Take: "move" {
    LocalTime: 46186158000,92372316000
    Model: "Model::tip" { Channel: "Transform" { Channel: "R" { Channel: "Z" {
      Default: 0
      KeyCount: 2
      Key: 46186158000,0,L,92372316000,90,C,s
    } } } }
    Model: "Model::skin" { Channel: "smile" {
      KeyCount: 2
      Key: 46186158000,0,U,s,100,100,a,0.25,0.25,92372316000,100,U,s,0,0,n
    } }
  }
}
Version5: { Settings: { FrameRate: "25" } }
)";
}

std::string sample_mdd(const Frames& frames) {
    std::string bytes = big(static_cast<int32_t>(frames.size())) + big(static_cast<int32_t>(frames[0].size()));
    for (size_t frame = 1; frame <= frames.size(); ++frame) bytes += big(static_cast<float>(frame) / 25);
    for (const std::vector<Point>& points : frames) bytes += big_points<float>(points);
    return bytes;
}

std::string MayaSample::description(size_t frame_count) const {
    const auto channel = [&](std::string_view name, std::string_view meaning) {
        return fmt::format(R"(<channel ChannelName="{}" ChannelType="{}VectorArray" ChannelInterpretation="{}"
            SamplingType="{}" SamplingRate="200" StartTime="200" EndTime="{}"/>)",
                           name, is_double ? "Double" : "Float", meaning,
                           irregular_ticks.empty() ? "Regular" : "Irregular", 200 * frame_count);
    };
    return fmt::format(R"(<?xml version="1.0"?><Autodesk_Cache_File><cacheType Type="OneFile{}" Format="{}"/>
        <cacheTimePerFrame TimePerFrame="200"/><Channels>{}{}{}</Channels></Autodesk_Cache_File>)",
                       has_file_per_frame ? "PerFrame" : "", is_wide ? "mcx" : "mcc", channel("eye", "positions"),
                       channel("speed", "velocity"), channel("hero:body", "positions"));
}

std::string MayaSample::data(const Frames& frames) const {
    const auto head = [&](const std::string& tag, size_t size) {
        return is_wide ? tag + "junk" + big<uint64_t>(size) : tag + big(static_cast<uint32_t>(size));
    };
    const auto chunk = [&](const std::string& tag, const std::string& body) {
        return head(tag, body.size()) + body + std::string(-body.size() % (is_wide ? 8 : 4), '\0');
    };
    const auto group = [&](const std::string& body) { return head(is_wide ? "FOR8" : "FOR4", body.size()) + body; };
    const auto channel = [&](const std::string& name, std::span<const Point> points) {
        return chunk("CHNM", name + '\0') + chunk("SIZE", big(static_cast<int32_t>(points.size()))) +
               (is_double ? chunk("DVCA", big_points<double>(points)) : chunk("FVCA", big_points<float>(points)));
    };
    std::string bytes = group("CACH" + chunk("VRSN", "0.1"));
    for (size_t frame = 0; frame < frames.size(); ++frame) {
        const std::span<const Point> points = frames[frame];
        const int32_t ticks = irregular_ticks.empty() ? 200 * static_cast<int32_t>(frame + 1) : irregular_ticks[frame];
        bytes +=
            group("MYCH" + (has_file_per_frame ? "" : chunk("TIME", big(ticks))) + channel("eye", points.first(1)) +
                  channel("speed", points) + channel("hero:body", points.subspan(1)));
    }
    return bytes;
}

}  // namespace supple::testing
