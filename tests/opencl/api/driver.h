#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

#define EXPECT_OK(call) EXPECT_EQ(call, CL_SUCCESS)
#define NO_EVENTS 0, nullptr, nullptr

namespace heddle::test {

using Ints = std::vector<int>;
using Sizes = std::vector<size_t>;
using testing::HasSubstr;

inline Ints counting(size_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// Calls a function that gives its code through its last argument.
auto create(auto function, auto... arguments) {
  cl_int code = 1;
  const auto result = function(arguments..., &code);
  EXPECT_OK(code);
  return result;
}

cl_int code_of(auto function, auto... arguments) {
  cl_int code = 1;
  function(arguments..., &code);
  return code;
}

template <typename T>
T query(auto function, auto... arguments) {
  T value{};
  size_t size = 0;
  EXPECT_OK(function(arguments..., sizeof(T[1]), static_cast<void*>(&value), &size));
  EXPECT_EQ(size, sizeof(T[1]));
  return value;
}

std::string query_text(auto function, auto... arguments) {
  size_t size = 1;
  EXPECT_OK(function(arguments..., 0, nullptr, &size));
  std::string text(size - 1, '?');
  EXPECT_OK(function(arguments..., size, text.data(), nullptr));
  return text;
}

inline cl_int status_of(cl_event event) {
  return query<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/// A context and a queue on the default machine.
class Driver : public testing::Test {
 protected:
  Driver() {
    setenv("OCL_ICD_VENDORS", HEDDLE_BINARY_DIR "/lib/heddle/libheddle_opencl.so", 1);
    setenv("HEDDLE_CACHE_DIR", HEDDLE_BINARY_DIR "/tests/cache", 1);
    cl_platform_id platform = nullptr;
    EXPECT_OK(clGetPlatformIDs(1, &platform, nullptr));
    EXPECT_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, nullptr));
    context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    queue = create(clCreateCommandQueue, context, device, CL_QUEUE_PROFILING_ENABLE);
  }

  cl_program source(const char* text) const {
    return create(clCreateProgramWithSource, context, 1, &text, nullptr);
  }
  std::string log_of(cl_program program) const {
    return query_text(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
  }

  /// The one named k.
  cl_kernel kernel_of(const char* text, const char* options = "") const {
    cl_program program = source(text);
    EXPECT_OK(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr)) << log_of(program);
    return create(clCreateKernel, program, "k");
  }

  template <typename T = int>
  cl_mem buffer_of(std::vector<T> values, cl_mem_flags flags = 0) const {
    return create(clCreateBuffer, context, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T),
                  values.data());
  }

  template <typename T = int>
  std::vector<T> read(cl_mem buffer) const {
    std::vector<T> values(query<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) / sizeof(T));
    EXPECT_OK(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data(), NO_EVENTS));
    return values;
  }

  template <typename... Arguments>
  static void set(cl_kernel kernel, Arguments... arguments) {
    cl_uint index = 0;
    for (const cl_int code :
         {clSetKernelArg(kernel, index++, sizeof(Arguments[1]), static_cast<const void*>(&arguments))...})
      EXPECT_OK(code);
  }

  cl_int enqueue(cl_kernel kernel, const Sizes& items, const Sizes& group = {},
                 cl_event* event = nullptr) const {
    return clEnqueueNDRangeKernel(queue, kernel, items.size(), nullptr, items.data(),
                                  group.empty() ? nullptr : group.data(), 0, nullptr, event);
  }

  /// What a kernel leaves in its first argument, which starts as zeros.
  template <typename T = int>
  std::vector<T> results(cl_kernel kernel, size_t count, const Sizes& items = {1},
                         const Sizes& group = {}) const {
    cl_mem buffer = buffer_of(std::vector<T>(count));
    set(kernel, buffer);
    EXPECT_OK(enqueue(kernel, items, group));
    return read<T>(buffer);
  }

  cl_device_id device = nullptr;
  cl_context context;
  cl_command_queue queue;
};

inline constexpr const char* kIncrement = "kernel void k(global int* p) { p[get_global_id(0)] += 1; }";

}  // namespace heddle::test
