#include <cuda_runtime.h>
#include <omp.h>

int* allocate_in_c(void) {
  void* new = NULL; /* not C++ */
  cudaMalloc(&new, omp_get_max_threads() * sizeof(int));
  cudaMemset(new, 0, sizeof(int));
  return new;
}
