// Many ways to diverge: a step of a fractal flame applies one of six functions to each point. Argument:
// points.
#include <cuda_runtime.h>
#include <heddle/collect.h>

#include <cmath>
#include <vector>

#include "host_support.h"

constexpr int kBlockSize = 256;
constexpr int kVariations = 6;

// The variations are those of Draves and Reckase, "The Fractal Flame Algorithm".
__host__ __device__ inline float2 vary(int variation, float2 point) {
  const float x = point.x, y = point.y, square = x * x + y * y, radius = sqrtf(square);
  switch (variation) {
    case 0: {  // swirl
      HEDDLE_COLLECT;
      return {x * sinf(square) - y * cosf(square), x * cosf(square) + y * sinf(square)};
    }
    case 1: {  // handkerchief
      HEDDLE_COLLECT;
      return {radius * sinf(atan2f(x, y) + radius), radius * cosf(atan2f(x, y) - radius)};
    }
    case 2: {  // heart
      HEDDLE_COLLECT;
      return {radius * sinf(atan2f(x, y) * radius), -radius * cosf(atan2f(x, y) * radius)};
    }
    case 3: {  // exponential
      HEDDLE_COLLECT;
      return {expf(x - 1) * cosf(3.14159265f * y), expf(x - 1) * sinf(3.14159265f * y)};
    }
    case 4: {  // cosine
      HEDDLE_COLLECT;
      return {cosf(3.14159265f * x) * coshf(y), -sinf(3.14159265f * x) * sinhf(y)};
    }
    default:  // linear
      return point;
  }
}

__global__ void step_points(int count, const unsigned char* variations, float2* points) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) points[i] = vary(variations[i], points[i]);
}

int main(int argc, char** argv) {
  const int count = size_argument(argc, argv, 1 << 18);
  const auto coordinate = [] { return static_cast<float>(next_random() % 2048) / 1024 - 0.9995f; };
  std::vector<float2> points(count);
  std::vector<unsigned char> variations(count);
  for (float2& point : points) point = {coordinate(), coordinate()};
  for (unsigned char& variation : variations) variation = next_random() % kVariations;

  float2* device_points = copy_to_device(points);
  step_points<<<(count + kBlockSize - 1) / kBlockSize, kBlockSize>>>(count, copy_to_device(variations),
                                                                     device_points);
  const std::vector<float2> moved = copy_to_host(device_points, count);

  bool ok = true;
  for (int i = 0; i < count; ++i) {
    const float2 expected = vary(variations[i], points[i]);
    ok &= std::fabs(moved[i].x - expected.x) < 1e-4f && std::fabs(moved[i].y - expected.y) < 1e-4f;
  }
  return verdict(ok);
}
