#include "ptx/passes/coarsen/occupancy_model.h"

#include <algorithm>

namespace heddle::ptx::coarsen {

uint32_t factor_by_occupancy(const std::map<uint32_t, Footprint>& footprints, const Target& target,
                             uint64_t blocks, uint32_t extent) {
  uint32_t best = 1;
  uint32_t most_threads = 0;
  for (const auto& [factor, footprint] : footprints) {
    const uint32_t threads = resident_blocks(footprint, target) * footprint.threads;
    if (threads == 0 || threads < most_threads) continue;
    best = factor;
    most_threads = threads;
  }
  const uint32_t block_slots = resident_blocks({footprints.at(1).threads}, target);
  const uint64_t waves = blocks / (uint64_t{target.sm_count} * std::max(block_slots, 1U));
  while (best > 1 && (best > waves || extent % best != 0)) best /= 2;
  return best;
}

}  // namespace heddle::ptx::coarsen
