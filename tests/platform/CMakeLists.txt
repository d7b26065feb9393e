heddle_test(platform_tests heddle_gpu)
target_sources(platform_tests PRIVATE "${PROJECT_SOURCE_DIR}/model/system/sc_main.cpp")

# Its test builds the example against an installation; this lets the compiler's warnings and the linter see it.
add_library(heddle_platform_example OBJECT "${PROJECT_SOURCE_DIR}/examples/platform/main.cpp")
target_link_libraries(heddle_platform_example PRIVATE heddle_gpu)
target_compile_options(heddle_platform_example PRIVATE -O0)
