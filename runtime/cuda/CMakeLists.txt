add_library(heddle_cudart SHARED)
heddle_sources(heddle_cudart . api)
target_include_directories(heddle_cudart SYSTEM PRIVATE include)
target_link_libraries(heddle_cudart PRIVATE heddle_runtime)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_property(TARGET heddle_cudart PROPERTY LINK_DEPENDS "${exports}")
target_link_options(heddle_cudart PRIVATE
  "LINKER:--version-script=${exports}" LINKER:--no-undefined
  LINKER:--wrap=__cxa_atexit LINKER:-z,nodelete)  # see lifetime.cpp

heddle_runtime_library(heddle_cudart)
