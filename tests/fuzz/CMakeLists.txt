# Every build compiles the targets, so that they cannot rot; scripts/fuzz links them with libFuzzer.
option(HEDDLE_FUZZ "Link the fuzz targets; needs clang and -fsanitize=fuzzer-no-link" OFF)

function(heddle_fuzzer name layer)
  if(HEDDLE_FUZZ)
    add_executable(${name} ${name}.cpp)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${name}.cpp)
  endif()
  target_include_directories(${name} PRIVATE "${support_root}")
  target_link_libraries(${name} PRIVATE ${layer})
endfunction()

heddle_fuzzer(ptx_fuzzer heddle_ptx)
heddle_fuzzer(fat_binary_fuzzer heddle_runtime)
heddle_fuzzer(result_fuzzer heddle_cli)
