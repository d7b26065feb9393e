// Allocations, copies, fills and variables.
#include <numeric>
#include <vector>

#include "check.h"

constexpr int kCount = 100;
constexpr size_t kBytes = kCount * sizeof(int);

__constant__ int factors[4] = {2, 3};
__device__ int totals[3] = {7, 8, 9};
__device__ int* last_total = &totals[2];

__global__ void triple(int* values) { values[threadIdx.x] *= 3; }
__global__ void weigh() { *last_total += factors[0] + 10 * factors[1] + 100 * factors[2]; }
__global__ void number_cells(char* rows, size_t pitch) {
  rows[blockIdx.x * pitch + threadIdx.x] += threadIdx.x;
}

void allocations() {
  size_t before = 0, after = 0, total = 0;
  OK(cudaMemGetInfo(&before, &total));
  CHECK(total == size_t{1536} << 20 && before <= total);
  char* memory = nullptr;
  OK(cudaMalloc(&memory, 1 << 20));
  CHECK(reinterpret_cast<size_t>(memory) % 256 == 0);
  OK(cudaMemGetInfo(&after, &total));
  CHECK(before - after >= 1 << 20);
  FAILS(cudaFree(memory + 1), cudaErrorInvalidValue);
  FAILS(cudaFreeHost(memory), cudaErrorInvalidValue);
  OK(cudaFree(memory));
  FAILS(cudaFree(memory), cudaErrorInvalidValue);
  OK(cudaMemGetInfo(&after, &total));
  CHECK(after == before);

  OK(cudaMalloc(&memory, 0));
  CHECK(memory == nullptr);
  OK(cudaFree(nullptr));
  FAILS(cudaMalloc(&memory, total + 1), cudaErrorMemoryAllocation);
  FAILS(cudaMalloc(&memory, ~size_t{0}), cudaErrorMemoryAllocation);
  FAILS(cudaMalloc(nullptr, 4), cudaErrorInvalidValue);
}

void copies() {
  std::vector<int> host(kCount), back(kCount);
  std::iota(host.begin(), host.end(), 0);
  int *first = allocate_zeroed<int>(kCount), *second = allocate_zeroed<int>(kCount);
  OK(cudaMemcpy(first, host.data(), kBytes, cudaMemcpyHostToDevice));
  triple<<<1, kCount>>>(first);
  OK(cudaMemcpy(second, first, kBytes, cudaMemcpyDeviceToDevice));
  OK(cudaMemset(second + 1, 0x101, sizeof(int)));
  OK(cudaMemcpy(back.data(), second, kBytes, cudaMemcpyDefault));
  for (int i = 0; i < kCount; ++i) CHECK(back[i] == (i == 1 ? 0x01010101 : 3 * i));
  OK(cudaMemcpy(back.data(), host.data(), kBytes, cudaMemcpyHostToHost));
  CHECK(back == host);

  // Pageable memory is the program's again as soon as the call returns.
  OK(cudaMemcpyAsync(first, host.data(), kBytes, cudaMemcpyHostToDevice));
  host[5] = -1;
  CHECK(fetch(first + 5) == 5);
}

void bad_copies() {
  int host[kCount + 1] = {};
  int* device = allocate_zeroed<int>(kCount);
  FAILS(cudaMemcpy(device + 1, host, kBytes, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(host, device, kBytes + 1, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(host, device, kBytes, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(nullptr, device, kBytes, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(host, device, kBytes, static_cast<cudaMemcpyKind>(7)), cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemset(host, 0, 4), cudaErrorInvalidValue);
  FAILS(cudaMemset2D(device, size_t{1} << 63, 0, 4, 3), cudaErrorInvalidValue);
  FAILS(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice), cudaErrorInvalidPitchValue);
  OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  OK(cudaFree(device));
  FAILS(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
}

void pitched() {
  constexpr int kWidth = 5, kHeight = 3;
  const char host[kHeight][kWidth + 1] = {"aaaaa", "AAAAA", "00000"};
  char back[kHeight][kWidth + 2] = {};
  char* rows = nullptr;
  size_t pitch = 0;
  OK(cudaMallocPitch(&rows, &pitch, kWidth, kHeight));
  CHECK(pitch >= kWidth && pitch % 128 == 0);
  OK(cudaMemcpy2D(rows, pitch, host, sizeof host[0], kWidth, kHeight, cudaMemcpyHostToDevice));
  number_cells<<<kHeight, kWidth>>>(rows, pitch);
  OK(cudaMemset2D(rows + pitch + 1, pitch, '-', 2, 2));
  OK(cudaMemcpy2DAsync(back, sizeof back[0], rows, pitch, kWidth, kHeight, cudaMemcpyDeviceToHost));
  OK(cudaDeviceSynchronize());
  CHECK(!std::strcmp(back[0], "abcde") && !std::strcmp(back[1], "A--DE") && !std::strcmp(back[2], "0--34"));
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

void shared_with_host() {
  int *pinned = nullptr, *mapped = nullptr, *managed = nullptr, *device = allocate_zeroed<int>(kCount);
  OK(cudaHostAlloc(&pinned, kBytes, cudaHostAllocMapped));
  OK(cudaHostGetDevicePointer(&mapped, pinned, 0));
  OK(cudaMallocManaged(&managed, kBytes));
  CHECK(type_of(pinned) == cudaMemoryTypeHost && type_of(managed + 1) == cudaMemoryTypeManaged);
  CHECK(type_of(device) == cudaMemoryTypeDevice && type_of(&device) == cudaMemoryTypeUnregistered);
  // The second round finds the first one's values in the caches.
  for (int round = 1; round <= 2; ++round) {
    for (int i = 0; i < kCount; ++i) pinned[i] = managed[i] = round * i;
    triple<<<1, kCount>>>(mapped);
    triple<<<1, kCount>>>(managed);
    OK(cudaMemcpyAsync(device, pinned, kBytes, cudaMemcpyHostToDevice));
    triple<<<1, kCount>>>(device);
    OK(cudaMemcpyAsync(pinned, device, kBytes, cudaMemcpyDeviceToHost));
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < kCount; ++i) CHECK(pinned[i] == 9 * round * i && managed[i] == 3 * round * i);
  }
  OK(cudaMemset(managed, 0, kBytes));
  CHECK(managed[kCount - 1] == 0);
  FAILS(cudaFree(pinned), cudaErrorInvalidValue);
  OK(cudaFreeHost(pinned));
  OK(cudaFree(managed));
}

void symbols() {
  const int four = 4;
  int back[3] = {};
  weigh<<<1, 1>>>();
  OK(cudaMemcpyToSymbol(factors, &four, sizeof four, 2 * sizeof(int)));
  weigh<<<1, 1>>>();
  OK(cudaMemcpyFromSymbol(back, totals, sizeof back));
  CHECK(back[0] == 7 && back[1] == 8 && back[2] == 9 + 32 + 432);

  void* address = nullptr;
  size_t bytes = 0;
  OK(cudaGetSymbolAddress(&address, totals));
  OK(cudaGetSymbolSize(&bytes, totals));
  CHECK(bytes == sizeof totals && fetch(static_cast<int*>(address) + 1) == 8);
  FAILS(cudaFree(address), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol(totals, back, sizeof back, 4), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol("totals", back, 4), cudaErrorInvalidSymbol);
  FAILS(cudaMemcpyToSymbol(totals, back, 4, 0, cudaMemcpyDeviceToHost), cudaErrorInvalidMemcpyDirection);
}

void reset() {
  int* device = allocate_zeroed<int>(1);
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  for (int round = 0; round < 2; ++round) {
    int total = 0;
    weigh<<<1, 1>>>();
    OK(cudaMemcpyFromSymbol(&total, totals, sizeof total, 2 * sizeof(int)));
    CHECK(total == 9 + 32);
    OK(cudaDeviceReset());
  }
  FAILS(cudaFree(device), cudaErrorInvalidValue);
  FAILS(cudaStreamQuery(stream), cudaErrorInvalidResourceHandle);
}

int seed = 0;

void copied_output() {
  int* device = allocate_zeroed<int>(1);
  OK(cudaMemset(device, seed, 1));
  CHECK(fetch(device) == seed);
}

void managed_output() {
  int* managed = nullptr;
  OK(cudaMallocManaged(&managed, sizeof(int)));
  *managed = seed;
  triple<<<1, 1>>>(managed);
  OK(cudaDeviceSynchronize());
  CHECK(*managed == 3 * seed);
}

int main(int argc, char** argv) {
  if (argc > 2) seed = std::atoi(argv[2]);
  return run_case(argc, argv,
                  {CASE(allocations), CASE(copies), CASE(bad_copies), CASE(pitched), CASE(shared_with_host),
                   CASE(symbols), CASE(reset), CASE(copied_output), CASE(managed_output)});
}
