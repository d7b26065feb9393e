// Warps differ by their input: rays bounce between mirror balls, or miss. Argument: image width.
#include <cuda_runtime.h>

#include <cmath>
#include <vector>

#include "balls.h"
#include "host_support.h"

constexpr int kTile = 16;
constexpr int kBalls = 12;
constexpr int kBounces = 6;

__host__ __device__ inline float shade(const Ball* balls, int count, int x, int y, int width) {
  const Vector sun = {0.48f, 0.8f, -0.36f};
  Vector origin = {0, 0, 0};
  Vector ray = unit(
      {static_cast<float>(2 * x - width), static_cast<float>(width - 2 * y), static_cast<float>(2 * width)});
  float light = 0.0f, weight = 1.0f, distance;
  for (int bounce = 0; bounce < kBounces && weight > 0.0f; ++bounce) {
    const int hit = first_hit(balls, count, origin, ray, distance);
    if (hit < 0) return fmaf(weight, fmaf(0.3f, ray.y, 0.5f), light);
    origin = along(origin, distance, ray);
    const Vector normal = unit(along(origin, -1.0f, balls[hit].centre));
    const float facing = dot(normal, sun);
    if (facing > 0.0f && first_hit(balls, count, origin, sun, distance) < 0)
      light = fmaf(fmaf(-weight, balls[hit].mirror, weight), facing, light);
    weight *= balls[hit].mirror;
    ray = along(ray, -2.0f * dot(ray, normal), normal);
  }
  return light;
}

__global__ void trace_rays(const Ball* balls, int count, int width, float* image) {
  const int x = blockIdx.x * kTile + threadIdx.x, y = blockIdx.y * kTile + threadIdx.y;
  if (x < width && y < width) image[y * width + x] = shade(balls, count, x, y, width);
}

int main(int argc, char** argv) {
  const int width = size_argument(argc, argv, 320);
  const std::vector<Ball> balls = random_balls(kBalls);

  float* image = copy_to_device(std::vector<float>(width * width));
  const unsigned tiles = (width + kTile - 1) / kTile;
  trace_rays<<<dim3(tiles, tiles), dim3(kTile, kTile)>>>(copy_to_device(balls), kBalls, width, image);

  const std::vector<float> pixels = copy_to_host(image, width * width);
  bool ok = true;
  for (int pixel = 0; pixel < width * width; ++pixel)
    ok &= pixels[pixel] == shade(balls.data(), kBalls, pixel % width, pixel / width, width);
  return verdict(ok);
}
