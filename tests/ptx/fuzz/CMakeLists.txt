# Every build compiles the target, so that it cannot rot; scripts/fuzz links it with libFuzzer.
option(HEDDLE_FUZZ "Link the fuzz target; needs clang and -fsanitize=fuzzer-no-link" OFF)
if(HEDDLE_FUZZ)
  add_executable(ptx_fuzzer ptx_fuzzer.cpp)
  target_link_options(ptx_fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(ptx_fuzzer OBJECT ptx_fuzzer.cpp)
endif()
target_link_libraries(ptx_fuzzer PRIVATE heddle_ptx)
