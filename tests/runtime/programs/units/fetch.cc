#include <cuda.h>
#include <cuda_runtime.h>

int fetch_in_cxx(const int* value) {
  int copy = 0;
  cudaMemcpy(&copy, value, sizeof copy, cudaMemcpyDeviceToHost);
  return copy;
}
