#pragma once

#include <cstdint>
#include <systemc>
#include <vector>

#include "model/sm/occupancy.h"
#include "model/system/range_allocator.h"

namespace heddle::model {

/// Allocates an SM's block slots, warp slots, registers and shared memory, a whole block at a time.
/// It accepts a block only if all of it fits, and then places one warp a cycle.
class WarpManager final : public sc_core::sc_module {
 public:
  struct Inputs {
    bool offer = false;  ///< a block with this demand would like to start
    BlockDemand demand;
    bool release = false;  ///< this block has finished; it takes effect before the offer
    uint32_t released_block = 0;
  };

  struct Outputs {
    bool block_granted = false;
    uint32_t shared_base = 0;
    bool warp_granted = false;  ///< the first comes together with its block
    bool last_warp = false;
    uint32_t block_slot = 0;
    uint32_t warp_slot = 0;
    uint32_t register_base = 0;  ///< in rows
  };

  WarpManager(const sc_core::sc_module_name& name, const Config& config);

  /// One cycle. A cycle that grants nothing can be left out until the inputs change.
  Outputs step(const Inputs& inputs);

 private:
  struct WarpEntry {
    uint32_t slot;
    uint32_t register_base;
  };

  struct BlockEntry {
    BlockDemand demand;
    uint32_t shared_base = 0;
    std::vector<WarpEntry> warps;
  };

  bool fits(const BlockDemand& demand) const;
  void release(uint32_t block_slot);

  RangeAllocator block_slots_;
  RangeAllocator warp_slots_;
  RangeAllocator register_rows_;
  RangeAllocator shared_bytes_;
  std::vector<BlockEntry> blocks_;
  bool placing_ = false;
  uint32_t placing_slot_ = 0;
};

}  // namespace heddle::model
