// Which registers hold a value that a thread may still read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ptx/analysis/flow_graph.h"

namespace heddle::ptx::analysis {

using RegisterId = uint32_t;

struct RegisterAccess {
  enum class Kind : uint8_t {
    kRead,
    kWrite,
    kPartialWrite,  ///< guarded, or of a part: the old value may survive it
  };

  RegisterId id = 0;
  Kind kind = Kind::kRead;
};

/// For each block, its accesses in the order in which they take effect.
using BlockAccesses = std::vector<std::vector<RegisterAccess>>;

/// Bounds the sizes of all live sets together.
inline constexpr size_t kMaxLiveEntries = size_t{1} << 26;

/// A register is live where some path leads to it from a write, and some path from it to a read. So one
/// that is written only under a guard is not live all the way from the entry. The sets are sorted.
struct Liveness {
  /// Takes time in proportion to the result. Throws std::runtime_error past kMaxLiveEntries.
  Liveness(const FlowGraph& graph, const BlockAccesses& accesses, size_t registers);

  std::vector<std::vector<RegisterId>> live_in;
  std::vector<std::vector<RegisterId>> live_out;
};

}  // namespace heddle::ptx::analysis
