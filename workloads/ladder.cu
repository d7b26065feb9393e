// Seven steps from a naive sum to a tuned one, for coarsening. Arguments: element count, and one step or all.
#include <cuda_runtime.h>

#include <numeric>
#include <vector>

#include "host_support.h"

constexpr int kBlockSize = 256;
constexpr int kWarpSize = 32;
constexpr int kLoopingBlocks = 256;

extern __shared__ unsigned partial[];

/// 1: the threads that add are spread over all warps.
__global__ void sum_divergent(int count, const unsigned* values, unsigned* sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = i < count ? values[i] : 0;
  __syncthreads();
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    if (threadIdx.x % (2 * gap) == 0) partial[threadIdx.x] += partial[threadIdx.x + gap];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

/// 2: the first threads add, but their words share banks.
__global__ void sum_strided(int count, const unsigned* values, unsigned* sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = i < count ? values[i] : 0;
  __syncthreads();
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    unsigned left = 2 * gap * threadIdx.x;
    if (left < blockDim.x) partial[left] += partial[left + gap];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

/// Folds the upper half of `size` sums onto the lower, until `left` remain.
__device__ __forceinline__ void fold(unsigned own, unsigned size, unsigned left) {
  partial[threadIdx.x] = own;
  __syncthreads();
  for (unsigned half = size / 2; half >= left; half /= 2) {
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
}

/// 3: neighbours add neighbouring words.
__global__ void sum_sequential(int count, const unsigned* values, unsigned* sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  fold(i < count ? values[i] : 0, blockDim.x, 1);
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

__device__ __forceinline__ unsigned load_pair(int count, const unsigned* values, int i, int gap) {
  return (i < count ? values[i] : 0) + (i + gap < count ? values[i + gap] : 0);
}

/// 4: the first addition happens as the values are loaded.
__global__ void sum_pairs(int count, const unsigned* values, unsigned* sums) {
  fold(load_pair(count, values, 2 * blockIdx.x * blockDim.x + threadIdx.x, blockDim.x), blockDim.x, 1);
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

/// One warp adds up the last 64 sums.
__device__ __forceinline__ void finish_in_warp(unsigned* sums) {
  if (threadIdx.x >= kWarpSize) return;
  unsigned sum = partial[threadIdx.x] + partial[threadIdx.x + kWarpSize];
  for (int half = kWarpSize / 2; half > 0; half /= 2) sum += __shfl_down_sync(~0u, sum, half);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

/// 5: the last warp needs no barriers.
__global__ void sum_last_warp(int count, const unsigned* values, unsigned* sums) {
  fold(load_pair(count, values, 2 * blockIdx.x * blockDim.x + threadIdx.x, blockDim.x), blockDim.x,
       2 * kWarpSize);
  finish_in_warp(sums);
}

/// 6: with the block's size known, the loop unrolls.
__global__ void sum_unrolled(int count, const unsigned* values, unsigned* sums) {
  fold(load_pair(count, values, 2 * blockIdx.x * kBlockSize + threadIdx.x, kBlockSize), kBlockSize,
       2 * kWarpSize);
  finish_in_warp(sums);
}

/// 7: a few blocks, whose threads each add many values first.
__global__ void sum_looping(int count, const unsigned* values, unsigned* sums) {
  unsigned sum = 0;
  for (int i = 2 * blockIdx.x * kBlockSize + threadIdx.x; i < count; i += 2 * kBlockSize * gridDim.x)
    sum += load_pair(count, values, i, kBlockSize);
  fold(sum, kBlockSize, 2 * kWarpSize);
  finish_in_warp(sums);
}

int main(int argc, char** argv) {
  const int count = size_argument(argc, argv, 1 << 20);
  std::vector<unsigned> values(count);
  for (unsigned& value : values) value = next_random() % 1024;
  const unsigned expected = std::accumulate(values.begin(), values.end(), 0u);

  const int singles = (count + kBlockSize - 1) / kBlockSize;
  const int pairs = (singles + 1) / 2;
  const struct {
    decltype(&sum_pairs) kernel;
    int blocks;
  } steps[] = {{sum_divergent, singles},     {sum_strided, singles}, {sum_sequential, singles},
               {sum_pairs, pairs},           {sum_last_warp, pairs}, {sum_unrolled, pairs},
               {sum_looping, kLoopingBlocks}};
  bool ok = true;
  for (const int step : chosen_parts(argc, argv, 7)) {
    const auto [kernel, blocks] = steps[step - 1];
    unsigned* device_values = copy_to_device(values);
    unsigned* device_sums = copy_to_device(std::vector<unsigned>(blocks));
    kernel<<<blocks, kBlockSize, kBlockSize * sizeof(unsigned)>>>(count, device_values, device_sums);
    const std::vector<unsigned> sums = copy_to_host(device_sums, blocks);
    ok &= std::accumulate(sums.begin(), sums.end(), 0u) == expected;
    cudaFree(device_values);
    cudaFree(device_sums);
  }
  return verdict(ok);
}
