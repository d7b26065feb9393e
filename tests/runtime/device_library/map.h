// Evaluates one expression in many threads.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

#include "../programs/check.h"

// The host's side is not worth optimising, and must keep to the rounding mode that a test has set.
#ifndef __CUDA_ARCH__
#pragma clang optimize off
#endif

template <class T>
struct Arguments {
  T x, y, z;
};

template <class T, class Result, class Function>
__global__ void apply(const Arguments<T>* arguments, Result* results, Function function) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  results[i] = function(arguments[i].x, arguments[i].y, arguments[i].z);
}

constexpr unsigned kBlockThreads = 64;

/// The kernel that applies a lambda without captures.
template <class T, class Result, class Function>
const void* kernel_of(Function) {
  return reinterpret_cast<const void*>(apply<T, Result, Function>);
}

/// The kernel for an expression in x, y and z, which have the type T.
#define ON_DEVICE(T, Result, expression) \
  kernel_of<T, Result>([] __device__(T x, T y, T z) { return expression; })

/// The number of arguments must be a multiple of kBlockThreads.
template <class Result, class T>
std::vector<Result> map_on_device(const std::vector<Arguments<T>>& arguments, const void* kernel) {
  std::vector<Result> results(arguments.size());
  Arguments<T>* in = allocate_zeroed<Arguments<T>>(arguments.size());
  Result* out = allocate_zeroed<Result>(results.size());
  char empty_lambda = 0;
  void* parameters[] = {&in, &out, &empty_lambda};
  OK(cudaMemcpy(in, arguments.data(), arguments.size() * sizeof *in, cudaMemcpyHostToDevice));
  OK(cudaLaunchKernel(kernel, arguments.size() / kBlockThreads, kBlockThreads, parameters));
  OK(cudaMemcpy(results.data(), out, results.size() * sizeof *out, cudaMemcpyDeviceToHost));
  OK(cudaFree(in));
  OK(cudaFree(out));
  return results;
}

template <class T>
std::vector<T> edge_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values{0, 1, 2, 3, 31, 32, Limits::max(), Limits::min()};
  if (std::is_floating_point<T>::value) {
    values.insert(values.end(), {T(0.5), T(2.5), Limits::denorm_min(), T(Limits::min() / 3),
                                 Limits::infinity(), Limits::quiet_NaN()});
  }
  for (size_t i = values.size(); i-- > 0;) {
    if (values[i] != Limits::lowest()) values.push_back(-values[i]);
  }
  return values;
}

#ifndef SAMPLES
#define SAMPLES 4096
#endif

/// Each pair of edge values, then seeded random ones: of any bit pattern, or of a moderate size.
template <class T>
std::vector<Arguments<T>> samples() {
  std::mt19937_64 random(1);
  const auto draw = [&] {
    const auto bits = static_cast<int64_t>(random());
    T value;
    std::memcpy(&value, &bits, sizeof value);
    const double moderate = std::ldexp(bits, static_cast<int>(random() % 15) - 67);
    return random() % 3 == 0 ? value
                             : static_cast<T>(std::is_signed<T>::value ? moderate : std::fabs(moderate));
  };
  std::vector<Arguments<T>> all;
  for (const T x : edge_values<T>()) {
    for (const T y : edge_values<T>()) all.push_back({x, y, draw()});
  }
  while (all.size() < SAMPLES) all.push_back({draw(), draw(), draw()});
  return all;
}

/// Requires that `is_right(arguments, result)` for every sample.
template <class T, class Result>
void check_samples(const char* name, const void* kernel, bool (*is_right)(Arguments<T>, Result)) {
  static const std::vector<Arguments<T>> arguments = samples<T>();
  const std::vector<Result> results = map_on_device<Result>(arguments, kernel);
  for (size_t i = 0; i < results.size(); ++i) {
    if (is_right(arguments[i], results[i])) continue;
    const auto exact = [](auto value) { return static_cast<long double>(value); };
    std::printf("FAIL %s gave %.20Lg for the %zu-byte values x = %.20Lg, y = %.20Lg, z = %.20Lg\n", name,
                exact(results[i]), sizeof(T), exact(arguments[i].x), exact(arguments[i].y),
                exact(arguments[i].z));
    std::exit(1);
  }
}

/// The same value with the same sign, or NaN on both sides.
inline bool identical(long double a, long double b) {
  return a == b ? std::signbit(a) == std::signbit(b) : std::isnan(a) && std::isnan(b);
}

/// Requires that a device expression gives exactly the value of a host expression.
#define CHECK_SAME(T, Result, on_device, on_host)                                                            \
  check_samples<T, Result>(#on_device, ON_DEVICE(T, Result, on_device), [](Arguments<T> in, Result result) { \
    [[maybe_unused]] const T x = in.x, y = in.y, z = in.z;                                                   \
    return identical(result, static_cast<Result>(on_host));                                                  \
  })
