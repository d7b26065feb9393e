// The formula depends on the input: the inverse error function, in its middle and its tails. Argument: count.
#include <cuda_runtime.h>
#include <heddle/collect.h>

#include <cmath>
#include <vector>

#include "host_support.h"

constexpr int kBlockSize = 256;
constexpr float kHalfRootPi = 0.886226925f;
constexpr float kTailStart = 0.75f;

/// Newton's method, from the first two terms of the series.
__device__ inline float in_middle(float y) {
  float x = kHalfRootPi * y * (1 + 0.261799388f * y * y);
#pragma unroll
  for (int step = 0; step < 2; ++step) x -= (erff(x) - y) * kHalfRootPi * expf(x * x);
  return x;
}

/// Newton's method on the logarithm of erfc, from its asymptote.
__device__ inline float in_tail(float y) {
  const float target = logf(1 - fabsf(y));
  float x = sqrtf(-target);
#pragma unroll
  for (int step = 0; step < 3; ++step) {
    const float rest = erfcf(x);
    x += (logf(rest) - target) * rest * kHalfRootPi * expf(x * x);
  }
  return copysignf(x, y);
}

__global__ void invert(int count, const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float y = in[i];
  if (fabsf(y) < kTailStart) {
    HEDDLE_COLLECT;
    out[i] = in_middle(y);
  } else {
    HEDDLE_COLLECT;
    out[i] = in_tail(y);
  }
}

int main(int argc, char** argv) {
  const int count = size_argument(argc, argv, 1 << 18);
  std::vector<float> in(count);
  for (float& y : in) y = (static_cast<float>(next_random() % 65536) + 0.5f) / 32768 - 1;

  float* out = copy_to_device(std::vector<float>(count));
  invert<<<(count + kBlockSize - 1) / kBlockSize, kBlockSize>>>(count, copy_to_device(in), out);
  const std::vector<float> x = copy_to_host(out, count);

  bool ok = true;
  for (int i = 0; i < count; ++i) ok &= std::fabs(std::erf(static_cast<double>(x[i])) - in[i]) < 1e-5;
  return verdict(ok);
}
