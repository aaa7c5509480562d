set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

add_executable(animate animate.c)
target_link_libraries(animate PRIVATE Supple::runtime)

add_executable(lockstep lockstep.c)
target_link_libraries(lockstep PRIVATE Supple::runtime)
target_compile_options(lockstep PRIVATE $<$<NOT:$<C_COMPILER_ID:MSVC>>:-ffp-contract=off>)

if(SUPPLE_BUILD_TOOLS)
    add_executable(cook cook.cpp)
    target_link_libraries(cook PRIVATE supple_measure)
endif()
