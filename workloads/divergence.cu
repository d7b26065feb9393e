// Some lanes take a long path. Arguments: elements, form (1 one each, 2 grid-stride), lanes of 32, path
// steps.
#include <cuda_runtime.h>
#include <heddle/collect.h>

#include <algorithm>
#include <vector>

#include "host_support.h"

constexpr int kBlockSize = 256;
constexpr int kGroup = 32;

/// Each step is four instructions.
__host__ __device__ inline unsigned scramble(unsigned value, int i, int steps) {
#pragma unroll 8
  for (int step = 0; step < steps; ++step) value = (value ^ value >> 7) * 2654435761u + i;
  return value;
}

__global__ void one_each(int count, int steps, unsigned* values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count && values[i] % 2 == 1) {
    HEDDLE_COLLECT;
    values[i] = scramble(values[i], i, steps);
  }
}

__global__ void grid_stride(int count, int steps, unsigned* values) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    if (values[i] % 2 == 1) {
      HEDDLE_COLLECT;
      values[i] = scramble(values[i], i, steps);
    }
  }
}

int main(int argc, char** argv) {
  const int count = size_argument(argc, argv, 1 << 18);
  const int lanes = std::min(size_argument(argc, argv, 4, 3), kGroup);
  const int steps = size_argument(argc, argv, 256, 4);

  // In each group, exactly `lanes` values at random places are odd.
  std::vector<unsigned> values(count + kGroup);
  for (int i = 0; i < count + kGroup; ++i) {
    values[i] = 2 * next_random() + (i % kGroup < lanes ? 1 : 0);
    std::swap(values[i], values[i - next_random() % (i % kGroup + 1)]);
  }
  values.resize(count);
  std::vector<unsigned> expected = values;
  for (int i = 0; i < count; ++i)
    expected[i] = values[i] % 2 == 1 ? scramble(values[i], i, steps) : values[i];

  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  bool ok = true;
  for (const int form : chosen_parts(argc, argv, 2)) {
    unsigned* device_values = copy_to_device(values);
    const int blocks = form == 1 ? (count + kBlockSize - 1) / kBlockSize : 2 * sms;
    (form == 1 ? one_each : grid_stride)<<<blocks, kBlockSize>>>(count, steps, device_values);
    ok &= copy_to_host(device_values, count) == expected;
    cudaFree(device_values);
  }
  return verdict(ok);
}
