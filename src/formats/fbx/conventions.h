#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "scene/take.h"

// What the numbers and names in a file stand for, shared by the reader and the writer.
namespace supple::fbx {

constexpr double kTicksPerSecond = 46'186'158'000;

// By TimeMode.
constexpr int kCustomTimeMode = 14;
constexpr std::array<double, 19> kFramesPerSecond = {30,         120,        100,        60, 50,   48,         30, 30,
                                                     30 / 1.001, 30 / 1.001, 25,         24, 1000, 24 / 1.001, 0,  96,
                                                     72,         60 / 1.001, 120 / 1.001};

// By InheritType.
constexpr std::array<ScaleInheritance, 3> kScaleInheritances = {
    ScaleInheritance::kAlongOwnAxes, ScaleInheritance::kAlongParentAxes, ScaleInheritance::kCompensated};

// By BlendMode.
constexpr std::array<Layer::Blend, 3> kLayerBlends = {Layer::Blend::kAdd, Layer::Blend::kReplace, Layer::Blend::kMix};

// By supple::Property.
constexpr std::array<std::string_view, 4> kAnimatedProperties = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling",
                                                                 "DeformPercent"};
constexpr std::array<std::string_view, 3> kComponents = {"d|X", "d|Y", "d|Z"};

// The Type of an extrapolation, by Extrapolation::Kind.
constexpr std::string_view kExtrapolationLetters = "CKRAM";

// KeyAttrFlags.
namespace key_flag {
constexpr int32_t kConstant = 0x2, kLinear = 0x4, kCubic = 0x8;
constexpr int32_t kConstantNext = 0x100;  // on a constant key; on a cubic one the same bit means automatic tangents
constexpr int32_t kTcb = 0x200, kUser = 0x400, kBroken = 0x800;
constexpr int32_t kClamp = 0x1000, kTimeIndependent = 0x2000, kClampProgressive = 0x4000;
constexpr int32_t kWeightedRight = 0x1000000, kWeightedNextLeft = 0x2000000;
}  // namespace key_flag

// Tangent weights are two 16-bit integers in the bits of one float.
constexpr float kWeightSteps = 9999;

}  // namespace supple::fbx
