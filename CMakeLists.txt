cmake_minimum_required(VERSION 3.22)
project(Supple VERSION 0.1.0 LANGUAGES C CXX)

option(SUPPLE_BUILD_TOOLS "Build the trainer and the command line; OFF builds the runtime alone" ON)
option(SUPPLE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SUPPLE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

include(cmake/compiler.cmake)
include(cmake/layers.cmake)
include(cmake/runtime.cmake)

if(SUPPLE_BUILD_TOOLS)
    include(cmake/tools.cmake)
    add_subdirectory(examples)
    if(SUPPLE_BUILD_TESTS)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()
