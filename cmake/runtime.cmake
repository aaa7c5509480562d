find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

supple_layer(runtime)
add_library(Supple::runtime ALIAS supple_runtime)
target_include_directories(supple_runtime SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})

# The kernels need vectors of at least 128 bits and of a size known when compiling.
target_compile_definitions(supple_runtime PRIVATE HWY_BROKEN_EMU128=0)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86|X86|amd64|AMD64" AND NOT MSVC)
    target_compile_definitions(supple_runtime PRIVATE HWY_DISABLED_TARGETS=HWY_SSE4|HWY_AVX3_DL)
    target_compile_options(supple_runtime PRIVATE -mssse3)
else()
    target_compile_definitions(supple_runtime PRIVATE HWY_COMPILE_ONLY_STATIC)
endif()

if(NOT MSVC)
    # Without contraction, a model gives the same deltas on every instruction set.
    target_compile_options(supple_runtime PRIVATE -fno-exceptions -fno-rtti -ffp-contract=off)
endif()
