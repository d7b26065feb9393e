// What the inspector learns about a launch.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

#include "model/inspect/counter.h"
#include "model/inspect/stall.h"

namespace heddle::model {

/// A count for each of the first `Size` values of an enumeration.
template <typename Key, size_t Size>
struct Tally {
  std::array<uint64_t, Size> values{};

  uint64_t& operator[](Key key) { return values[static_cast<size_t>(key)]; }
  uint64_t operator[](Key key) const { return values[static_cast<size_t>(key)]; }
  uint64_t sum() const { return std::accumulate(values.begin(), values.end(), uint64_t{0}); }
  bool operator==(const Tally&) const = default;

  template <size_t OtherSize>
    requires(OtherSize <= Size)
  Tally& operator+=(const Tally<Key, OtherSize>& other) {
    for (size_t i = 0; i < OtherSize; ++i) values[i] += other.values[i];
    return *this;
  }
};

using Stalls = Tally<Stall, kStallCount>;
using Counters = Tally<Counter, kCounterCount>;
using LineCounters = Tally<Counter, kLineCounterCount>;

struct InstructionProfile {
  uint64_t warp_instructions = 0;
  uint64_t thread_instructions = 0;
  Stalls stalls;  ///< the SM cycles blamed on this instruction
  LineCounters counters;

  bool operator==(const InstructionProfile&) const = default;
};

struct Metrics {
  uint64_t cycles = 0;
  uint64_t sm_cycles = 0;
  uint64_t warp_instructions = 0;
  uint64_t thread_instructions = 0;
  Stalls stalls;       ///< one label for each cycle of each SM
  Stalls warp_stalls;  ///< one label for each cycle of each resident warp
  Counters counters;

  bool operator==(const Metrics&) const = default;
};

struct LaunchProfile {
  Metrics metrics;
  std::vector<InstructionProfile> instructions;  ///< indexed by program counter
  uint64_t start_cycle = 0;
  uint32_t peak_warps_per_sm = 0;  ///< in a functional run, what occupancy and the grid allow

  bool operator==(const LaunchProfile&) const = default;
};

}  // namespace heddle::model
