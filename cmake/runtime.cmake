find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

# Highway's headers, without its library, which its assertions would need.
# Kernels need vectors of at least 128 bits and of a size known when compiling.
function(supple_use_highway target)
    target_include_directories(${target} SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
    target_compile_definitions(${target} PRIVATE HWY_BROKEN_EMU128=0 HWY_IS_DEBUG_BUILD=0)
    if(SUPPLE_SCALAR)
        target_compile_definitions(${target} PRIVATE HWY_COMPILE_ONLY_EMU128)
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86|X86|amd64|AMD64" AND NOT MSVC)
        target_compile_definitions(${target} PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSE4|HWY_AVX3_DL)")
        target_compile_options(${target} PRIVATE -mssse3)
    else()
        target_compile_definitions(${target} PRIVATE HWY_COMPILE_ONLY_STATIC)
    endif()
endfunction()

supple_layer(runtime)
supple_use_highway(supple_runtime)
add_library(Supple::runtime ALIAS supple_runtime)

if(NOT MSVC)
    # Without contraction, a model gives the same deltas on every instruction set.
    target_compile_options(supple_runtime PRIVATE -fno-exceptions -fno-rtti -ffp-contract=off)
endif()

if(NOT MSVC)
    # These run once for each model, so their size counts for more than their speed.
    file(GLOB once CONFIGURE_DEPENDS src/runtime/bind/*.cpp)
    foreach(name geometry/geometry geometry/rings describe load plan sections surface validate)
        list(APPEND once src/runtime/${name}.cpp)
    endforeach()
    set_source_files_properties(${once} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
endif()
