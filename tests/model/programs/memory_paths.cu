// Checks that values survive every path through the memory system. Its result depends on no order of
// threads, so it must pass on any machine.
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int kThreads = 48;
constexpr int kBlocks = 3;
constexpr int kAllThreads = kThreads * kBlocks;
constexpr int kCells = 5;  // for each thread and space
constexpr int kSteps = 20;

/// Sixteen bytes that one thread owns. Neighbouring threads' cells share lines.
union alignas(16) Cell {
  int8_t i8[16];
  uint16_t u16[8];
  uint32_t u32[4];
  uint64_t u64[2];
  uint4 vector;
};

__constant__ uint32_t salts[16];

__host__ __device__ inline uint32_t scramble(uint32_t x) {
  x = (x ^ x >> 15) * 0x2c1b3c6dU;
  return x ^ x >> 13;
}

__host__ __device__ inline uint32_t add_to(uint32_t* word, uint32_t value, bool can_be_atomic) {
#ifdef __CUDA_ARCH__
  if (can_be_atomic) return atomicAdd(word, value);
#endif
  const uint32_t old = *word;
  *word = old + value;
  return old;
}

/// Random accesses of every width to a thread's own cells, through generic pointers that differ in their
/// space from lane to lane. Returns a digest of all that it read.
__host__ __device__ inline uint64_t walk(uint32_t seed, Cell* global, int global_stride, Cell* shared,
                                         int shared_stride, const uint32_t* salt) {
  Cell local[kCells] = {};
  for (int i = 0; i < kCells; ++i) shared[i * shared_stride] = local[i];
  uint64_t digest = seed;
  for (int step = 0; step < kSteps; ++step) {
    const uint32_t dice = scramble(seed * kSteps + step) + salt[(seed + step) % 16];
    const int index = dice % kCells;
    const int space = (dice >> 8) % 4;
    Cell* cell = space == 0   ? &local[index]
                 : space == 1 ? &shared[index * shared_stride]
                              : &global[index * global_stride];
    const unsigned at = dice >> 16;
    uint64_t seen = 0;
    switch ((dice >> 20) % 9) {
      case 0:
        seen = cell->i8[at % 16];
        cell->i8[(at + 1) % 16] = static_cast<int8_t>(dice);
        break;
      case 1:
        seen = cell->u16[at % 8];
        cell->u16[at % 8] = static_cast<uint16_t>(dice);
        break;
      case 2:
        seen = cell->u32[at % 4];
        cell->u32[at % 4] = dice;
        break;
      case 3:
        cell->u64[at % 2] = digest;
        break;
      case 4:
        cell->vector = uint4{dice, seed, at, 4};
        break;
      case 5: {
        const uint4 all = cell->vector;
        seen = all.x + 3 * all.y + 5 * all.z + 7 * all.w;
        break;
      }
      case 6:
        seen = add_to(&cell->u32[at % 4], dice, space != 0);
        break;
      case 7:
        seen = static_cast<volatile uint64_t*>(cell->u64)[at % 2];
        break;
      default:
        static_cast<volatile uint32_t*>(cell->u32)[at % 4] = dice;
    }
    digest = digest * 1099511628211ULL + seen;
  }
  return digest;
}

__global__ void random_walks(uint32_t round, Cell* cells, uint64_t* digests) {
  __shared__ Cell shared[kCells * kThreads];
  const int thread = blockIdx.x * kThreads + threadIdx.x;
  digests[thread] =
      walk(round * kAllThreads + thread, cells + thread, kAllThreads, shared + threadIdx.x, kThreads, salts);
}

/// Threads swap values through global memory, ordered by barriers alone.
__global__ void rotate_in_block(int* values) {
  int* own = values + blockIdx.x * kThreads;
  for (int turn = 0; turn < 5; ++turn) {
    const int value = own[(threadIdx.x + 33) % kThreads];
    __syncthreads();
    own[threadIdx.x] = value;
    __syncthreads();
  }
}

/// Plain accesses under a lock, ordered by fences.
__global__ void count_under_lock(int* lock, int* count) {
  for (int turn = 0; turn < 3; ++turn) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    count[0] += 1;
    count[40] += count[0];
    __threadfence();
    atomicExch(lock, 0);
  }
}

__global__ void sum_constants(uint32_t* sum) { atomicAdd(sum, salts[threadIdx.x % 16]); }

template <typename T>
T* managed(size_t count) {
  T* pointer = nullptr;
  cudaMallocManaged(&pointer, count * sizeof(T));
  std::memset(pointer, 0, count * sizeof(T));
  return pointer;
}

bool check(bool passed, const char* what) {
  if (!passed) std::printf("FAIL: %s\n", what);
  return passed;
}

bool walks_and_constants_agree() {
  Cell* cells = managed<Cell>(kCells * kAllThreads);
  uint64_t* digests = managed<uint64_t>(kAllThreads);
  uint32_t* sum = managed<uint32_t>(1);
  std::vector<Cell> expected(kCells * kAllThreads, Cell{});
  bool ok = true;
  for (uint32_t round = 0; round < 2; ++round) {
    uint32_t salt[16], salt_sum = *sum;
    for (uint32_t i = 0; i < 16; ++i) salt_sum += kAllThreads / 16 * (salt[i] = scramble(round * 16 + i));
    cudaMemcpyToSymbol(salts, salt, sizeof salt);
    random_walks<<<kBlocks, kThreads>>>(round, cells, digests);
    sum_constants<<<kBlocks, kThreads>>>(sum);
    cudaDeviceSynchronize();
    for (int thread = 0; thread < kAllThreads; ++thread) {
      Cell shared[kCells];
      ok &= digests[thread] ==
            walk(round * kAllThreads + thread, &expected[thread], kAllThreads, shared, 1, salt);
    }
    ok = check(ok, "loaded values") && check(*sum == salt_sum, "constants") &&
         check(std::memcmp(cells, expected.data(), expected.size() * sizeof(Cell)) == 0, "stored values");
    // The host changes lines that the device may still cache.
    for (size_t i = 0; i < expected.size(); i += 3) cells[i].u32[1] = expected[i].u32[1] = i;
  }
  return ok;
}

bool synchronisation_works() {
  int* values = managed<int>(kAllThreads);
  for (int i = 0; i < kAllThreads; ++i) values[i] = i;
  int* lock = managed<int>(1);
  int* count = managed<int>(64);
  rotate_in_block<<<kBlocks, kThreads>>>(values);
  count_under_lock<<<kBlocks, 1>>>(lock, count);
  cudaDeviceSynchronize();
  bool rotated = true;
  for (int i = 0; i < kAllThreads; ++i)
    rotated &= values[i] == i / kThreads * kThreads + (i + 5 * 33) % kThreads;
  const int turns = 3 * kBlocks;
  return check(rotated, "barriers") &&
         check(count[0] == turns && count[40] == turns * (turns + 1) / 2, "locks");
}

int main() {
  const bool ok = walks_and_constants_agree() && synchronisation_works() && cudaGetLastError() == cudaSuccess;
  std::puts(ok ? "PASS" : "FAIL");
  return ok ? 0 : 1;
}
