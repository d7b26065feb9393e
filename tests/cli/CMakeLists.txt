add_executable(heddle_stand_in stand_in/main.cpp)
target_link_libraries(heddle_stand_in PRIVATE heddle_runtime)
target_compile_options(heddle_stand_in PRIVATE -O0)
set_target_properties(heddle_stand_in PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

heddle_test(cli_tests heddle_test_command)
target_compile_definitions(cli_tests PRIVATE HEDDLE_STAND_IN="$<TARGET_FILE:heddle_stand_in>"
                                             HEDDLE_CMAKE="${CMAKE_COMMAND}" HEDDLE_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(cli_tests heddle_stand_in)
