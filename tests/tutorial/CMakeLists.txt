heddle_test(tutorial_tests heddle_test_scratch heddle_runtime)
target_sources(tutorial_tests PRIVATE "${PROJECT_SOURCE_DIR}/examples/scheduler/fewest_issued.cpp" ../model/test_gpu.cpp)
