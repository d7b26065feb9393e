// Paths within paths: scattered rays may hit a ball, and a lit hit casts shadow rays. Argument: ray count.
#include <cuda_runtime.h>
#include <heddle/collect.h>

#include <vector>

#include "balls.h"
#include "host_support.h"

constexpr int kBlockSize = 256;
constexpr int kBalls = 12;
constexpr int kLamps = 4;

/// The share of a wide light that reaches a point.
__host__ __device__ inline float exposure(const Ball* balls, int count, Vector point, Vector normal) {
  float light = 0.0f, distance;
  for (int lamp = 0; lamp < kLamps; ++lamp) {
    const Vector to_lamp = unit({static_cast<float>(lamp + 3), 8.0f, static_cast<float>(lamp - 5)});
    if (first_hit(balls, count, point, to_lamp, distance) < 0) light += fmaxf(dot(normal, to_lamp), 0.0f);
  }
  return light;
}

__host__ __device__ inline void trace(const Ball* balls, int count, Vector ray, float* light) {
  float distance;
  const int hit = first_hit(balls, count, {0, 0, 0}, ray, distance);
  if (hit < 0) return;
  HEDDLE_COLLECT;
  const Vector point = along({0, 0, 0}, distance, ray);
  const Vector normal = unit(along(point, -1.0f, balls[hit].centre));
  if (normal.y > 0.0f) {
    HEDDLE_COLLECT;
    *light = exposure(balls, count, point, normal);
  } else {
    *light = normal.y;
  }
}

__global__ void trace_scattered(const Ball* balls, int ball_count, int count, const float2* slopes,
                                float* light) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) trace(balls, ball_count, unit({slopes[i].x, slopes[i].y, 1.0f}), &light[i]);
}

int main(int argc, char** argv) {
  const int count = size_argument(argc, argv, 1 << 17);
  const std::vector<Ball> balls = random_balls(kBalls);
  const auto slope = [] { return static_cast<float>(next_random() % 4096) / 4096 - 0.5f; };
  std::vector<float2> slopes(count);
  for (float2& each : slopes) each = {slope(), slope()};

  std::vector<float> expected(count);
  float* light = copy_to_device(expected);
  trace_scattered<<<(count + kBlockSize - 1) / kBlockSize, kBlockSize>>>(copy_to_device(balls), kBalls, count,
                                                                         copy_to_device(slopes), light);
  for (int i = 0; i < count; ++i)
    trace(balls.data(), kBalls, unit({slopes[i].x, slopes[i].y, 1.0f}), &expected[i]);
  return verdict(copy_to_host(light, count) == expected);
}
