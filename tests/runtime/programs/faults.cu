// Kernels that go wrong. The tests find the lines that a diagnosis must name by their comments.
#include "check.h"

__global__ void store(int* values, int index) {
  values[index + threadIdx.x] = 1;  // stores
}

__device__ void undefined();

__global__ void call_if(bool wanted) {
  if (wanted) undefined();  // calls
}

__global__ void spin(volatile int* flag) {
  while (*flag == 0) continue;  // spins
}

__global__ void count_to(volatile int* counter, int end) {
  while (*counter != end) *counter = *counter + 1;
}

__global__ void sum_neighbours(int* values, int count, bool mends_halo) {
  __shared__ int left[32];
  left[threadIdx.x] = values[static_cast<int>(threadIdx.x) - 1];  // strays
  __syncthreads();
  if (mends_halo && threadIdx.x == 0) left[0] = 5;
  __syncthreads();
  values[threadIdx.x] = left[count - 1 - threadIdx.x] + 1;
}

void expect_sticky(cudaError_t code) {
  void* pointer = nullptr;
  OK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize() == code);
  CHECK(cudaGetLastError() == code && cudaGetLastError() == code);
  CHECK(cudaMalloc(&pointer, 4) == code);
  cudaDeviceReset();
  CHECK(cudaDeviceSynchronize() == code);
}

void out_of_bounds() {
  int* values = allocate_zeroed<int>(10);
  store<<<1, 10>>>(values, 0);
  store<<<1, 11>>>(values, 0);
  store<<<1, 10>>>(values, 0);
  expect_sticky(cudaErrorIllegalAddress);
}

void misaligned() {
  store<<<1, 1>>>(reinterpret_cast<int*>(allocate_zeroed<char>(16) + 2), 0);
  expect_sticky(cudaErrorMisalignedAddress);
}

void freed() {
  int* values = allocate_zeroed<int>(10);
  OK(cudaFree(values));
  store<<<1, 1>>>(values, 0);
  expect_sticky(cudaErrorIllegalAddress);
}

void host_pointer() {
  int value = 0;
  store<<<1, 1>>>(&value, 0);
  expect_sticky(cudaErrorIllegalAddress);
  CHECK(value == 0);
}

void stray_value_unused() {
  int* values = allocate_zeroed<int>(32);
  sum_neighbours<<<1, 32>>>(values, 32, true);
  CHECK(fetch(values + 31) == 6);
}

void stray_rows_unused() {
  int* values = allocate_zeroed<int>(32);
  sum_neighbours<<<32, 32>>>(values, 32, true);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

void stray_value_used() {
  sum_neighbours<<<1, 32>>>(allocate_zeroed<int>(32), 32, false);
  expect_sticky(cudaErrorIllegalAddress);
}

void ignored() { store<<<1, 1>>>(nullptr, 0); }

void unsupported_call() {
  call_if<<<1, 1>>>(true);
  expect_sticky(cudaErrorLaunchFailure);
}

void unsupported_but_not_reached() {
  call_if<<<1, 1>>>(false);
  OK(cudaDeviceSynchronize());
}

void deadlock() {
  std::puts("before");
  spin<<<1, 1>>>(allocate_zeroed<int>(1));
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady) continue;
}

void endless_launches() {
  for (int* counter = allocate_zeroed<int>(1);; OK(cudaMemset(counter, 0, sizeof(int)))) {
    count_to<<<1, 1>>>(counter, 10);
  }
}

int main(int argc, char** argv) {
  return run_case(
      argc, argv,
      {CASE(out_of_bounds), CASE(misaligned), CASE(freed), CASE(host_pointer), CASE(stray_value_unused),
       CASE(stray_rows_unused), CASE(stray_value_used), CASE(ignored), CASE(unsupported_call),
       CASE(unsupported_but_not_reached), CASE(deadlock), CASE(endless_launches)});
}
