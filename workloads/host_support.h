// What the workloads' host code shares.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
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

template <typename T>
std::vector<T> copy_to_host(const T* device, size_t count) {
  std::vector<T> host(count);
  cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
  return host;
}

/// The first argument, or a later one, which must be positive.
inline int size_argument(int argc, char** argv, int usual, int place = 1) {
  const int size = argc > place ? std::atoi(argv[place]) : usual;
  if (size > 0) return size;
  std::puts("FAIL: the size must be positive");
  std::exit(1);
}

/// The part that the second argument names, or else all from 1 to `count`.
inline std::vector<int> chosen_parts(int argc, char** argv, int count) {
  std::vector<int> parts;
  for (int part = 1; part <= count; ++part) {
    if (argc <= 2 || std::atoi(argv[2]) == part) parts.push_back(part);
  }
  if (!parts.empty()) return parts;
  std::printf("FAIL: the second argument must be from 1 to %d\n", count);
  std::exit(1);
}

/// Prints it, and returns the exit code.
inline int verdict(bool ok) {
  ok &= cudaGetLastError() == cudaSuccess;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
