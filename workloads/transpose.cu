// Transposes a square matrix directly (1) and through shared tiles (2). Arguments: side, and one way or both.
#include <cuda_runtime.h>

#include <numeric>
#include <vector>

#include "host_support.h"

constexpr int kTile = 16;

__global__ void transpose_direct(int side, const int* in, int* out) {
  int x = blockIdx.x * kTile + threadIdx.x;
  int y = blockIdx.y * kTile + threadIdx.y;
  if (x < side && y < side) out[x * side + y] = in[y * side + x];
}

__global__ void transpose_tiled(int side, const int* in, int* out) {
  __shared__ int tile[kTile][kTile + 1];  // the padding spreads a column over the banks
  int x = blockIdx.x * kTile + threadIdx.x;
  int y = blockIdx.y * kTile + threadIdx.y;
  if (x < side && y < side) tile[threadIdx.y][threadIdx.x] = in[y * side + x];
  __syncthreads();
  x = blockIdx.y * kTile + threadIdx.x;
  y = blockIdx.x * kTile + threadIdx.y;
  if (x < side && y < side) out[y * side + x] = tile[threadIdx.x][threadIdx.y];
}

int main(int argc, char** argv) {
  const int side = size_argument(argc, argv, 1024);
  std::vector<int> matrix(side * side);
  std::iota(matrix.begin(), matrix.end(), 1);
  const int tiles = (side + kTile - 1) / kTile;
  bool ok = true;
  for (const int way : chosen_parts(argc, argv, 2)) {
    int* in = copy_to_device(matrix);
    int* out = copy_to_device(std::vector<int>(matrix.size()));
    (way == 1 ? transpose_direct : transpose_tiled)<<<dim3(tiles, tiles), dim3(kTile, kTile)>>>(side, in,
                                                                                                out);
    const std::vector<int> result = copy_to_host(out, matrix.size());
    for (int i = 0; i < side * side; ++i) ok &= result[i] == matrix[i % side * side + i / side];
    cudaFree(in);
    cudaFree(out);
  }
  return verdict(ok);
}
