// How deep in loops each block lies.
#pragma once

#include <cstdint>
#include <vector>

#include "ptx/analysis/flow_graph.h"

namespace heddle::ptx::analysis {

/// For each block, the number of natural loops around it.
std::vector<uint32_t> loop_depths(const FlowGraph& graph);

/// How often a block within that many loops runs, taking each loop to run eight times.
inline uint64_t estimated_frequency(uint32_t loop_depth) {
  constexpr uint32_t kMaxCountedDepth = 8;
  return uint64_t{1} << 3 * (loop_depth < kMaxCountedDepth ? loop_depth : kMaxCountedDepth);
}

}  // namespace heddle::ptx::analysis
