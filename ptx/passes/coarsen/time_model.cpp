#include "ptx/passes/coarsen/time_model.h"

#include <algorithm>
#include <cmath>

namespace heddle::ptx::coarsen {

/// The share of its peak that a stream is taken to reach.
constexpr double kDramEfficiency = 0.8;

/// Each of three bounds would be the time if the others were far below it. They overlap only in part, so they
/// add as a root of squares. Before that, the code must come from DRAM once.
double estimated_cycles(const Effort& effort, const Footprint& footprint, uint64_t blocks, double traffic,
                        const Target& target) {
  const Footprint taken = rounded(footprint, target);
  const Pace& pace = target.pace;
  const double blocks_per_sm = std::ceil(static_cast<double>(blocks) / target.sm_count);
  const double waves = std::ceil(blocks_per_sm / std::max(resident_blocks(taken, target), 1U));
  const double waiting = waves * (effort.latency + pace.block_latency);
  const double working = blocks_per_sm * taken.threads / target.warp_width * effort.busy_cycles;
  const double moving = traffic / (kDramEfficiency * pace.dram_bytes_per_cycle);
  const double fetching = static_cast<double>(effort.code_size) / pace.ops_per_fetch * pace.dram_latency;
  return std::sqrt(waiting * waiting + working * working + moving * moving) + fetching;
}

}  // namespace heddle::ptx::coarsen
