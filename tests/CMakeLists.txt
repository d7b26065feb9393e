find_package(GTest REQUIRED)
include(GoogleTest)

# SystemC's library exports a main of its own, which would win over gtest_main and run no test.
add_library(heddle_test_main OBJECT support/main.cpp)
target_link_libraries(heddle_test_main PUBLIC GTest::gtest GTest::gmock)

set(support_root "${PROJECT_BINARY_DIR}/layers/tests")
file(MAKE_DIRECTORY "${support_root}")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${support_root}/tests" SYMBOLIC)
target_include_directories(heddle_test_main PUBLIC "${support_root}")

# Builds the sources of the current folder into one test program. Each test runs in a process of its
# own, since SystemC elaborates only once.
function(heddle_test name)
  add_executable(${name})
  heddle_sources(${name} .)
  target_link_libraries(${name} PRIVATE heddle_test_main ${ARGN})
  target_compile_options(${name} PRIVATE -O0)  # test bodies are not worth optimising
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB_RECURSE suites CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
foreach(suite IN LISTS suites)
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
