find_package(OpenCL REQUIRED)

# A plain OpenCL program, as a user would have built it.
add_executable(opencl_programs)
heddle_sources(opencl_programs programs)
target_include_directories(opencl_programs PRIVATE "${PROJECT_SOURCE_DIR}/workloads")
target_link_libraries(opencl_programs PRIVATE OpenCL::OpenCL)
target_compile_options(opencl_programs PRIVATE -O1)
set_target_properties(opencl_programs PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

# Never built: it lets the linter find the workloads.
add_library(opencl_workloads OBJECT EXCLUDE_FROM_ALL)
heddle_sources(opencl_workloads ../../workloads)

heddle_test(opencl_test heddle_test_command)
target_compile_definitions(opencl_test PRIVATE HEDDLE_OPENCL_PROGRAMS="$<TARGET_FILE:opencl_programs>")
add_dependencies(opencl_test opencl_programs)
