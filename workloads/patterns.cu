// Kernels without re-use of cache lines (1, 2) and with it (3 to 5). Arguments: element count, and one or
// all.
#include <cuda_runtime.h>

#include <vector>

#include "host_support.h"

constexpr int kBlockSize = 256;
constexpr int kWidth = 16;  ///< of a row, and the count of sources

__device__ __forceinline__ int element() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void add(int count, int /*width*/, const int* a, const int* b, int* out) {
  int i = element();
  if (i < count) out[i] = a[i] + b[i];
}

/// Every thread loads the same sources, and works out the same weights.
__global__ void field(int count, int width, const int* a, const int* b, int* out) {
  int i = element();
  if (i >= count) return;
  int place = a[i], sum = 0;
  for (int j = 0; j < width; ++j) sum += abs(place - b[j]) * (b[j] % 7 + 1);
  out[i] = sum;
}

__global__ void neighbours(int count, int /*width*/, const int* a, const int* /*b*/, int* out) {
  int i = element();
  if (i > 0 && i < count - 1) out[i] = a[i - 1] + a[i + 1];
}

__global__ void row_sums(int count, int width, const int* a, const int* /*b*/, int* out) {
  int i = element();
  if (i >= count / width) return;
  int sum = 0;
  for (int j = 0; j < width; ++j) sum += a[i * width + j];
  out[i] = sum;
}

__global__ void gather(int count, int /*width*/, const int* a, const int* b, int* out) {
  int i = element();
  if (i < count) out[i] = a[b[i]];
}

static int expected(int kernel, int i, const std::vector<int>& a, const std::vector<int>& b, int count) {
  int sum = 0;
  for (int j = 0; j < kWidth; ++j) {
    if (kernel == 2) sum += std::abs(a[i] - b[j]) * (b[j] % 7 + 1);
    if (kernel == 4 && i < count / kWidth) sum += a[i * kWidth + j];
  }
  if (kernel == 3 && i > 0 && i < count - 1) return a[i - 1] + a[i + 1];
  return kernel == 1 ? a[i] + b[i] : kernel == 5 ? a[b[i]] : sum;
}

int main(int argc, char** argv) {
  const int count = size_argument(argc, argv, 1 << 19);
  std::vector<int> a(count + kWidth), b(count + kWidth);
  for (int& value : a) value = next_random() % 1024;
  for (int i = 0; i < count + kWidth; ++i) b[i] = (i + next_random() % 1024) % count;

  const decltype(&add) kernels[] = {add, field, neighbours, row_sums, gather};
  bool ok = true;
  for (const int kernel : chosen_parts(argc, argv, 5)) {
    const int threads = kernel == 4 ? (count + kWidth - 1) / kWidth : count;
    int* device_a = copy_to_device(a);
    int* device_b = copy_to_device(b);
    int* device_out = copy_to_device(std::vector<int>(count));
    kernels[kernel - 1]<<<(threads + kBlockSize - 1) / kBlockSize, kBlockSize>>>(count, kWidth, device_a,
                                                                                 device_b, device_out);
    const std::vector<int> out = copy_to_host(device_out, count);
    for (int i = 0; i < count; ++i) ok &= out[i] == expected(kernel, i, a, b, count);
    for (int* buffer : {device_a, device_b, device_out}) cudaFree(buffer);
  }
  return verdict(ok);
}
