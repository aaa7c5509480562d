# Links the OpenUSD installed at SUPPLE_USD. Its own CMake package is not used, since that asks for OpenGL and
# OpenSubdiv, and for a second TBB target.
cmake_path(ABSOLUTE_PATH SUPPLE_USD BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE SUPPLE_USD_ROOT)
if(NOT EXISTS ${SUPPLE_USD_ROOT}/include/pxr/pxr.h)
    message(FATAL_ERROR "SUPPLE_USD is ${SUPPLE_USD_ROOT}, which has no include/pxr/pxr.h. Run ./run build-usd.")
endif()

set(includes ${SUPPLE_USD_ROOT}/include)
set(libraries usd_usdGeom usd_usd usd_pcp usd_sdf usd_vt usd_gf usd_tf usd_arch)
# An OpenUSD with Python bindings needs Python's headers and library, though no interpreter ever starts.
if(EXISTS ${SUPPLE_USD_ROOT}/lib/libusd_python${CMAKE_SHARED_LIBRARY_SUFFIX})
    set(Python3_ROOT_DIR ${SUPPLE_USD_ROOT})
    find_package(Python3 REQUIRED COMPONENTS Development.Embed)
    list(APPEND includes ${Python3_INCLUDE_DIRS})
    list(APPEND libraries usd_python python${Python3_VERSION_MAJOR}.${Python3_VERSION_MINOR})
    unset(Python3_ROOT_DIR)
endif()

# Only this file sees those headers, which include another TBB's.
list(TRANSFORM includes PREPEND -isystem)
set_source_files_properties(src/formats/usd/stage.cpp PROPERTIES COMPILE_DEFINITIONS SUPPLE_HAS_USD
                            COMPILE_OPTIONS "${includes};-Wno-deprecated" SKIP_PRECOMPILE_HEADERS ON)
# conda-forge's C++ library and TBB are newer than the system's. A process holds one of each, so it takes those.
target_link_options(supple_formats INTERFACE -L${SUPPLE_USD_ROOT}/lib LINKER:-rpath,${SUPPLE_USD_ROOT}/lib)
target_link_libraries(supple_formats PRIVATE ${libraries})
