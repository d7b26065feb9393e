// Tasks that make tasks: builds a cuckoo hash table, where a key may evict another. Argument: key count.
#include <cuda_runtime.h>
#include <heddle/collect.h>

#include <algorithm>
#include <vector>

#include "host_support.h"

constexpr int kBlockSize = 256;
constexpr unsigned kTables = 4;
constexpr int kMaxEvictions = 1000;
constexpr unsigned kEmpty = 0;

__host__ __device__ inline unsigned slot_of(unsigned key, unsigned table, unsigned slots) {
  for (int round = 0; round < 3; ++round) key = (key ^ key >> 15) * 2246822519u + table;
  return table * slots + key % slots;
}

__global__ void insert_keys(int count, const unsigned* keys, unsigned slots, unsigned* tables) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  unsigned key = keys[i];
  for (int evictions = 0; key != kEmpty && evictions < kMaxEvictions; ++evictions) {
    HEDDLE_COLLECT;
    key = atomicExch(&tables[slot_of(key, (i + evictions) % kTables, slots)], key);
  }
}

int main(int argc, char** argv) {
  const int count = size_argument(argc, argv, 1 << 17);
  const unsigned slots = count / 3 + 8;  // of each table, which makes them three quarters full
  std::vector<unsigned> keys(count);
  for (int i = 0; i < count; ++i) keys[i] = (i + 1) * 2654435761u;

  unsigned* device_tables = copy_to_device(std::vector<unsigned>(kTables * slots, kEmpty));
  insert_keys<<<(count + kBlockSize - 1) / kBlockSize, kBlockSize>>>(count, copy_to_device(keys), slots,
                                                                     device_tables);
  const std::vector<unsigned> tables = copy_to_host(device_tables, kTables * slots);

  bool ok = std::count(tables.begin(), tables.end(), kEmpty) == kTables * slots - count;
  for (const unsigned key : keys) {
    int places = 0;
    for (unsigned table = 0; table < kTables; ++table) places += tables[slot_of(key, table, slots)] == key;
    ok &= places == 1;
  }
  return verdict(ok);
}
