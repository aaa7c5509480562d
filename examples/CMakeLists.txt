add_executable(animate animate.c)
target_link_libraries(animate PRIVATE Supple::runtime)

add_executable(cook cook.cpp)
target_link_libraries(cook PRIVATE supple_measure)

set_target_properties(animate cook PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
