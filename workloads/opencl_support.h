// What the OpenCL workloads' host code shares. Any error ends the program.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <cstdio>
#include <sstream>
#include <string>
#include <vector>

#include "host_inputs.h"

/// Goes before a raw string, on its first line, so that reports point into this file.
#define SOURCE_HERE "#line " + std::to_string(__LINE__) + " \"" __FILE__ "\"\n" +

inline void check(cl_int code) {
  if (code == CL_SUCCESS) return;
  std::printf("FAIL: OpenCL error %d\n", code);
  std::exit(1);
}

/// Calls a function that gives its code through its last argument.
template <typename Function, typename... Arguments>
auto create(Function function, Arguments... arguments) {
  cl_int code = CL_SUCCESS;
  const auto result = function(arguments..., &code);
  check(code);
  return result;
}

/// Of a text such as 32x2.
inline std::vector<size_t> parse_shape(const std::string& text) {
  std::vector<size_t> shape;
  std::istringstream stream(text);
  for (std::string size; std::getline(stream, size, 'x');) shape.push_back(std::atoi(size.c_str()));
  return shape;
}

/// The first device, with a queue and a program.
struct Session {
  explicit Session(const std::string& source, const std::string& options = "") {
    cl_platform_id platform = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    queue = create(clCreateCommandQueueWithProperties, context, device, properties);
    const char* text = source.c_str();
    program = create(clCreateProgramWithSource, context, 1, &text, nullptr);
    check(clBuildProgram(program, 1, &device, ("-cl-std=CL3.0 " + options).c_str(), nullptr, nullptr));
  }

  template <typename T>
  cl_mem copy_to_device(std::vector<T> host) const {
    return create(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, host.size() * sizeof(T), host.data());
  }

  template <typename T>
  std::vector<T> copy_to_host(cl_mem buffer, size_t count) const {
    std::vector<T> host(count);
    check(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof(T), host.data(), 0, nullptr, nullptr));
    return host;
  }

  /// Returns the nanoseconds that the kernel took.
  template <typename... Arguments>
  double run(const char* name, const std::vector<size_t>& items, const std::vector<size_t>& group,
             Arguments... arguments) const {
    cl_kernel kernel = create(clCreateKernel, program, name);
    cl_uint index = 0;
    (check(clSetKernelArg(kernel, index++, sizeof arguments, &arguments)), ...);
    cl_event event = nullptr;
    check(clEnqueueNDRangeKernel(queue, kernel, items.size(), nullptr, items.data(), group.data(), 0, nullptr,
                                 &event));
    check(clWaitForEvents(1, &event));
    cl_ulong start = 0, end = 0;
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr));
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
    clReleaseEvent(event);
    clReleaseKernel(kernel);
    return static_cast<double>(end - start);
  }

  cl_device_id device = nullptr;
  cl_context context;
  cl_command_queue queue;
  cl_program program;
};

/// Prints it, and returns the exit code.
inline int verdict(bool ok) {
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
