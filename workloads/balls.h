// A scene of balls, and the rays that hit them.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <vector>

#include "host_support.h"

// Every product goes into an explicit fmaf or stands alone, so that host and device round alike.
struct Vector {
  float x, y, z;
};

struct Ball {
  Vector centre;
  float radius;
  float mirror;  ///< the share of light that it reflects
};

__host__ __device__ inline float dot(Vector a, Vector b) { return fmaf(a.x, b.x, fmaf(a.y, b.y, a.z * b.z)); }

/// from + step * direction
__host__ __device__ inline Vector along(Vector from, float step, Vector direction) {
  return {fmaf(step, direction.x, from.x), fmaf(step, direction.y, from.y), fmaf(step, direction.z, from.z)};
}

__host__ __device__ inline Vector unit(Vector v) { return along({0, 0, 0}, 1.0f / sqrtf(dot(v, v)), v); }

/// The nearest ball that a ray hits, or -1.
__host__ __device__ inline int first_hit(const Ball* balls, int count, Vector origin, Vector ray,
                                         float& distance) {
  int hit = -1;
  distance = 1e9f;
  for (int index = 0; index < count; ++index) {
    const Vector to_centre = along(balls[index].centre, -1.0f, origin);
    const float closest = dot(to_centre, ray), radius = balls[index].radius;
    const float depth = fmaf(closest, closest, fmaf(radius, radius, -dot(to_centre, to_centre)));
    if (depth <= 0.0f) continue;
    const float entry = closest - sqrtf(depth);
    if (entry > 1e-3f && entry < distance) {
      distance = entry;
      hit = index;
    }
  }
  return hit;
}

inline std::vector<Ball> random_balls(int count) {
  const auto random = [](int bound) { return static_cast<float>(next_random() % bound) / 64; };
  std::vector<Ball> balls(count);
  for (Ball& ball : balls)
    ball = {{random(512) - 4, random(512) - 4, random(256) + 8}, random(48) + 0.5f, random(4) * 16};
  return balls;
}
