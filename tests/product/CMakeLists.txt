heddle_test(product_tests heddle_test_command)
target_compile_definitions(product_tests PRIVATE HEDDLE_CMAKE="${CMAKE_COMMAND}" HEDDLE_CPACK="${CMAKE_CPACK_COMMAND}"
  HEDDLE_BINARY_DIR="${PROJECT_BINARY_DIR}" HEDDLE_SANITIZERS="$<$<BOOL:${HEDDLE_SANITIZE}>:-fsanitize=address$<COMMA>undefined>")
