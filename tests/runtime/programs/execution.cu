// Launches, streams, events, and what a program can ask about the device.
#include <unistd.h>

#include <cerrno>
#include <cfenv>
#include <thread>
#include <vector>

#include "check.h"

struct Mixed {
  char letter;
  double real;
  short small;
};

__global__ void count_up(int* value) { atomicAdd(value, 1); }
__global__ void append_digit(int* value, int digit) { *value = *value * 10 + digit; }
__global__ void add_floats(float* sum, float a, float b) { *sum = a + b; }
__global__ void sum_arguments(double* sum, char a, Mixed b, int2 c) {
  *sum = a + b.letter + b.real + b.small + c.x + c.y;
}

__global__ void sum_coordinates(unsigned* sum) {
  const dim3 grid = gridDim;
  const uint3 thread = threadIdx;
  const unsigned block = blockIdx.x + grid.x * (blockIdx.y + grid.y * blockIdx.z);
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  atomicAdd(sum, block * threads + thread.x + blockDim.x * (thread.y + blockDim.y * thread.z));
}

__global__ void idle_for(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

__global__ void __launch_bounds__(64) reverse(int* values) {
  __shared__ int fixed[64];
  extern __shared__ int dynamic[];
  fixed[threadIdx.x] = dynamic[threadIdx.x] = threadIdx.x;
  __syncthreads();
  values[threadIdx.x] = fixed[63 - threadIdx.x] + dynamic[63 - threadIdx.x];
}

/// Keeps more values alive than a block of 1024 threads has registers for.
__global__ void hoard(volatile int* values) {
  constexpr int kAlive = 45;
  int held[kAlive];
#pragma unroll
  for (int i = 0; i < kAlive; ++i) held[i] = values[i];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kAlive; ++i) values[kAlive + i] = held[kAlive - 1 - i];
}

__global__ void await_flag(volatile int* flag) {
  while (flag[0] == 0) {
  }
  flag[1] = 1;
}

__global__ void store_warp_size(int* size) { *size = warpSize; }

void launches() {
  double* sum = allocate_zeroed<double>(1);
  char a = 1;
  Mixed b{2, 0.5, 4};
  int2 c = make_int2(8, 16);
  void* arguments[] = {&sum, &a, &b, &c};
  OK(cudaLaunchKernel(sum_arguments, 1, 1, arguments));
  a = 0;  // a launch has its own copy
  CHECK(fetch(sum) == 31.5);

  unsigned* total = allocate_zeroed<unsigned>(1);
  const dim3 gridDim(2, 3, 2), blockDim(5, 2, 3);
  sum_coordinates<<<gridDim, blockDim>>>(total);
  CHECK(fetch(total) == 360 * 359 / 2);

  int* values = allocate_zeroed<int>(64);
  reverse<<<1, 64, 64 * sizeof(int)>>>(values);
  CHECK(fetch(values + 1) == 2 * 62);
}

void bad_launches() {
  int* value = allocate_zeroed<int>(64);
  count_up<<<0, 1>>>(value);
  CHECK(cudaPeekAtLastError() == cudaErrorInvalidConfiguration);
  OK(cudaDeviceSynchronize());
  CHECK(cudaGetLastError() == cudaErrorInvalidConfiguration);
  OK(cudaGetLastError());
  count_up<<<1, dim3(33, 32)>>>(value);
  CHECK(cudaGetLastError() == cudaErrorInvalidConfiguration);
  count_up<<<dim3(1, 65536), 1>>>(value);
  CHECK(cudaGetLastError() == cudaErrorInvalidConfiguration);
  count_up<<<1, 1, 49153>>>(value);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  reverse<<<1, 65, 512>>>(value);
  CHECK(cudaGetLastError() == cudaErrorLaunchOutOfResources);
  FAILS(cudaLaunchKernel(bad_launches, 1, 1, nullptr), cudaErrorInvalidDeviceFunction);
  CHECK(fetch(value) == 0);
  CHECK(!std::strcmp(cudaGetErrorName(cudaErrorInvalidValue), "cudaErrorInvalidValue"));
  CHECK(!std::strcmp(cudaGetErrorString(cudaSuccess), "no error"));
  CHECK(cudaGetErrorString(static_cast<cudaError_t>(555)) != nullptr);
}

void variants() {
  std::vector<int> host(90);
  for (int i = 0; i < 45; ++i) host[i] = i;
  for (const int threads : {32, 64, 1024}) {
    int* values = allocate_zeroed<int>(90);
    OK(cudaMemcpy(values, host.data(), 90 * sizeof(int), cudaMemcpyHostToDevice));
    hoard<<<1, threads>>>(values);
    for (int i = 0; i < 45; ++i) CHECK(fetch(values + 45 + i) == 44 - i);
  }
}

void streams() {
  int* value = allocate_zeroed<int>(1);
  cudaStream_t first, second;
  cudaEvent_t handover;
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
  OK(cudaEventCreateWithFlags(&handover, cudaEventDisableTiming));
  OK(cudaStreamQuery(first));
  idle_for<<<1, 1, 0, first>>>(50000);
  append_digit<<<1, 1, 0, first>>>(value, 1);
  OK(cudaEventRecord(handover, first));
  OK(cudaStreamWaitEvent(second, handover));
  append_digit<<<1, 1, 0, second>>>(value, 2);
  OK(cudaStreamDestroy(first));
  int polls = 0;
  while (cudaStreamQuery(second) == cudaErrorNotReady) ++polls;
  CHECK(polls >= 5 && polls < 10);
  OK(cudaGetLastError());
  append_digit<<<1, 1, 0, second>>>(value, 3);
  OK(cudaStreamSynchronize(second));
  CHECK(fetch(value) == 123);
  FAILS(cudaStreamSynchronize(first), cudaErrorInvalidResourceHandle);
  FAILS(cudaStreamCreateWithFlags(&first, 8), cudaErrorInvalidValue);
}

void events() {
  cudaEvent_t start, end;
  float milliseconds = 0;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaEventQuery(end));
  FAILS(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorInvalidResourceHandle);
  OK(cudaEventRecord(start));
  idle_for<<<1, 1>>>(70000);  // 0.1 ms at 700 MHz
  OK(cudaEventRecord(end));
  CHECK(cudaEventQuery(end) == cudaErrorNotReady);
  CHECK(cudaEventElapsedTime(&milliseconds, start, end) == cudaErrorNotReady);
  OK(cudaEventSynchronize(end));
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  CHECK(milliseconds > 0.1f && milliseconds < 0.11f);
  OK(cudaEventDestroy(end));
  FAILS(cudaEventRecord(end), cudaErrorInvalidResourceHandle);
}

void properties() {
  int number = -1;
  cudaDeviceProp device;
  OK(cudaGetDeviceCount(&number));
  CHECK(number == 1);
  OK(cudaSetDevice(0));
  FAILS(cudaSetDevice(1), cudaErrorInvalidDevice);
  OK(cudaGetDeviceProperties(&device, 0));
  CHECK(!std::strcmp(device.name, "gtx480") && device.major == 2 && device.minor == 0);
  CHECK(device.multiProcessorCount == 15 && device.clockRate == 700000 && device.warpSize == 32);
  CHECK(device.maxThreadsPerMultiProcessor == 1536 && device.memoryBusWidth % 64 == 0);
  OK(cudaDeviceGetAttribute(&number, cudaDevAttrMaxSharedMemoryPerBlock, 0));
  CHECK(number == 49152);

  cudaFuncAttributes function;
  OK(cudaFuncGetAttributes(&function, reverse));
  CHECK(function.sharedSizeBytes == 256 && function.maxThreadsPerBlock == 64 && function.numRegs > 0);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, count_up, 512, 0));
  CHECK(number == 1536 / 512);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, count_up, 32, 20000));
  CHECK(number == 49152 / 20000);
}

/// Needs a scratchpad of 96 KiB.
void shared_opt_in() {
  constexpr int kBytes = 64 * 1024;
  int* values = allocate_zeroed<int>(64);
  reverse<<<1, 64, kBytes>>>(values);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  FAILS(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 * 1024),
        cudaErrorInvalidValue);
  OK(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
  reverse<<<1, 64, kBytes>>>(values);
  CHECK(fetch(values) == 2 * 63);
}

void warp_size() {
  cudaDeviceProp device;
  int* size = allocate_zeroed<int>(1);
  store_warp_size<<<1, 1>>>(size);
  OK(cudaGetDeviceProperties(&device, 0));
  CHECK(fetch(size) == device.warpSize);
}

void host_threads() {
  int* value = allocate_zeroed<int>(1);
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([=] {
      for (int launch = 0; launch < 10; ++launch) count_up<<<1, 32>>>(value);
      OK(cudaThreadSynchronize());
      CHECK(cudaSetDevice(7) == cudaErrorInvalidDevice);
    });
  }
  for (std::thread& thread : threads) thread.join();
  OK(cudaGetLastError());
  CHECK(fetch(value) == 4 * 10 * 32);
}

void rounding_mode() {
  float* sum = allocate_zeroed<float>(1);
  std::fesetround(FE_UPWARD);
  add_floats<<<1, 1>>>(sum, 1.0f, 0x1p-30f);
  CHECK(fetch(sum) == 1.0f && std::fegetround() == FE_UPWARD);
}

/// More than the queue holds, and none of them awaited.
void never_awaited() {
  int* value = allocate_zeroed<int>(1);
  for (int launch = 0; launch < 1100; ++launch) count_up<<<1, 1>>>(value);
}

volatile int* mapped_flags() {
  int* flags = nullptr;
  OK(cudaMallocHost(&flags, 2 * sizeof(int)));
  flags[0] = flags[1] = 0;
  return flags;
}

void host_releases_kernel() {
  volatile int* flags = mapped_flags();
  await_flag<<<1, 1>>>(flags);
  for (int poll = 0; poll < 20; ++poll) CHECK(cudaStreamQuery(nullptr) == cudaErrorNotReady);
  flags[0] = 1;
  while (flags[1] == 0) cudaStreamQuery(nullptr);
}

/// Stays out of the runtime until that has written to standard error, and prints what it wrote.
void polls_without_queries() {
  int ends[2];
  char message[1000] = {};
  CHECK(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0);
  volatile int* flags = mapped_flags();
  flags[0] = 1;
  await_flag<<<1, 1>>>(flags);
  CHECK(read(ends[0], message, sizeof message - 1) > 0 && flags[1] == 0);
  std::fputs(message, stdout);
}

void print_path() { std::puts(program_invocation_name); }

int main(int argc, char** argv) {
  return run_case(
      argc, argv,
      {CASE(launches), CASE(bad_launches), CASE(variants), CASE(streams), CASE(events), CASE(properties),
       CASE(shared_opt_in), CASE(warp_size), CASE(host_threads), CASE(rounding_mode), CASE(never_awaited),
       CASE(host_releases_kernel), CASE(polls_without_queries), CASE(print_path)});
}
