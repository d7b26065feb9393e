# These tests call the driver through the loader, in their own process.
find_package(OpenCL REQUIRED)
heddle_test(opencl_api_test OpenCL::OpenCL heddle_test_scratch)
target_compile_definitions(opencl_api_test PRIVATE HEDDLE_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(opencl_api_test heddle_runtime_libraries)
