cmake_minimum_required(VERSION 3.22)
project(heddle VERSION 0.1.0 LANGUAGES CXX)

option(HEDDLE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(HEDDLE_TESTS "Build the tests" ON)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
include(cmake/Resources.cmake)

add_subdirectory(ptx)
add_subdirectory(model)
add_subdirectory(rtl)
add_subdirectory(runtime)
add_subdirectory(cli)
heddle_share(configs configs)
heddle_share(workloads workloads)
include(cmake/Package.cmake)

if(HEDDLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
