// What the workloads' host code shares.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <vector>

/// 24 bits, the same on every host.
inline uint32_t next_random() {
  static uint32_t state = 12345;
  state = state * 1664525u + 1013904223u;
  return state >> 8;
}

template <typename T>
T* copy_to_device(const std::vector<T>& host) {
  T* device = nullptr;
  cudaMalloc(&device, host.size() * sizeof(T));
  cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}
