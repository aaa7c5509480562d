#pragma once

#include <string_view>

namespace supple::alembic {

constexpr std::string_view kXformSchema = "AbcGeom_Xform_v3";
constexpr std::string_view kPolyMeshSchema = "AbcGeom_PolyMesh_v1";
constexpr std::string_view kSubdivisionSchema = "AbcGeom_SubD_v1";

}  // namespace supple::alembic
