// What the CUDA workloads' host code shares.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

#include "host_inputs.h"

template <typename T>
T* copy_to_device(const std::vector<T>& host) {
  T* device = nullptr;
  cudaMalloc(&device, host.size() * sizeof(T));
  cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

template <typename T>
std::vector<T> copy_to_host(const T* device, size_t count) {
  std::vector<T> host(count);
  cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
  return host;
}

/// Prints it, and returns the exit code.
inline int verdict(bool ok) {
  ok &= cudaGetLastError() == cudaSuccess;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
