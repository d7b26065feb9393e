#pragma once

#include <vector>

#include "model/sm/pipeline.h"
#include "model/system/range_allocator.h"

namespace heddle::model {

/// The launches, blocks and warps on an SM. It starts warps in the places that the warp manager has granted,
/// and takes them out again.
class Residents {
 public:
  enum class Departure : uint8_t { kNotYet, kHadBlocks, kHadNoBlock };

  Residents(uint32_t sm, Chip& chip, Pipeline& pipeline, Scratchpad& scratchpad);

  /// For each offer of a launch.
  void admit(KernelRun& run);
  void mark_exhausted(const KernelRun& run) { tenant_of(run).exhausted = true; }
  bool has_blocks(const KernelRun& run) { return tenant_of(run).blocks > 0; }
  /// Forgets a launch once it has no block here, and none to come.
  Departure leave_if_done(const KernelRun& run);

  void place_block(uint32_t block_slot, uint32_t shared_base);
  /// The warp starts at once if its block has started.
  void place_warp(uint32_t block_slot, uint32_t warp_slot, Cycle now);
  /// With the warps that have been placed so far.
  void start_block(uint32_t block_slot, KernelRun& run, uint64_t number, Cycle now);

  /// For a warp that has exited and has no access outstanding. Returns whether its block has ended with it,
  /// which vacates all that block's warps.
  bool retire(ResidentWarp& warp, Cycle now);
  /// A retired warp holds its slot until the end of this cycle.
  void vacate(ResidentWarp& warp, Cycle now);

  /// Adds a launch's warps that have not exited, as far as the barriers know, block by block.
  void list_warps(const KernelRun& run, std::vector<const Warp*>& warps) const;

 private:
  /// A launch, from its first offer until its last block here has finished.
  struct Tenant {
    KernelRun* run;
    RangeAllocator seats;  ///< number its warps on this SM, for their local memory
    uint32_t blocks = 0;
    uint32_t warps = 0;
    bool had_blocks = false;
    bool exhausted = false;
  };

  void start_warp(ResidentBlock& block, ResidentWarp& warp, Cycle now);
  void share_scratchpad(uint32_t needed);
  /// The launch that has all the running blocks, or null.
  KernelRun* sole_run() const;
  Tenant& tenant_of(const KernelRun& run) { return *std::ranges::find(tenants_, &run, &Tenant::run); }

  uint32_t sm_;
  Chip& chip_;
  Pipeline& pipeline_;
  Scratchpad& scratchpad_;
  std::vector<ResidentBlock> blocks_;
  std::vector<Tenant> tenants_;
  uint32_t carve_out_ = 0;  ///< what the L1 does not have of a scratchpad that it shares
};

}  // namespace heddle::model
