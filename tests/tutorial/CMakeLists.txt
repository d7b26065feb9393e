heddle_test(tutorial_tests heddle_test_scratch heddle_runtime)
target_sources(tutorial_tests PRIVATE ../model/test_gpu.cpp)
# A reader who has followed the tutorial has it in the model already.
if(NOT EXISTS "${PROJECT_SOURCE_DIR}/model/sm/policies/fewest_issued.cpp")
  target_sources(tutorial_tests PRIVATE "${PROJECT_SOURCE_DIR}/examples/scheduler/fewest_issued.cpp")
endif()
