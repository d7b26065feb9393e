# The driver is a part of the CUDA runtime's library, so that a process has one device whichever API it uses.
find_package(OpenCL REQUIRED)
add_library(heddle_opencl OBJECT)
heddle_sources(heddle_opencl . api compile)
target_compile_definitions(heddle_opencl PRIVATE CL_TARGET_OPENCL_VERSION=300 HEDDLE_VERSION="${PROJECT_VERSION}")
target_include_directories(heddle_opencl SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(heddle_opencl PRIVATE heddle_runtime nlohmann_json::nlohmann_json)
target_link_libraries(heddle_cudart PRIVATE heddle_opencl)

heddle_link(lib/heddle/libheddle_opencl.so libheddle_cudart.so)
heddle_share(vendors opencl/vendors)

# Newer releases of clang read this bitcode too.
find_program(HEDDLE_CLANG NAMES clang-19 clang-18 clang-17 clang-16 clang REQUIRED)
file(GLOB library_parts CONFIGURE_DEPENDS library/*)
set(built_ins "${PROJECT_BINARY_DIR}/lib/heddle/opencl_built_ins.bc")
add_custom_command(OUTPUT "${built_ins}" DEPENDS ${library_parts}
  COMMAND "${HEDDLE_CLANG}" -target nvptx64-unknown-nvidiacl -march=sm_70 --cuda-path=/nonexistent -cl-std=CL2.0
          -Xclang -cl-ext=+all -O2 -Wall -Wextra -Werror -c -emit-llvm "${CMAKE_CURRENT_SOURCE_DIR}/library/built_ins.cl" -o "${built_ins}")
add_custom_target(heddle_opencl_built_ins DEPENDS "${built_ins}")
add_dependencies(heddle_runtime_libraries heddle_opencl_built_ins)
install(FILES "${built_ins}" DESTINATION lib/heddle)
