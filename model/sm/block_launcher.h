#pragma once

#include <memory>
#include <vector>

#include "model/sm/block_dispatcher.h"
#include "model/sm/pipeline.h"
#include "model/sm/warp_manager.h"

namespace heddle::model {

/// An SM's side of dispatch. It has the warp manager set resources aside, asks the dispatcher for a block
/// to fill them, starts that block's warps, and drains the SM's stores when the launch has no more.
class BlockLauncher {
 public:
  BlockLauncher(ClockedModule& sm, uint32_t index, Chip& chip, BlockDispatcher& dispatcher,
                Pipeline& pipeline, Scratchpad& scratchpad);

  Cycle next_cycle() const { return std::min(work_due_, orders_.next_arrival()); }
  void tick(Cycle now);

  /// While this holds, call check_drained() in every tick.
  bool draining() const { return phase_ == Phase::kDraining; }
  void check_drained(Cycle now);

  /// Adds the warps that have not exited, block by block.
  void list_warps(std::vector<const Warp*>& warps) const;

 private:
  enum class Phase : uint8_t { kIdle, kAsking, kFinishing, kDraining };

  void obey(const DispatchOrder& order, Cycle now);
  void step_manager(Cycle now);
  void start_block(ResidentBlock& resident, uint64_t number, Cycle now);
  void block_finished(ResidentBlock& resident, Cycle now);
  void drain_if_empty();

  const ClockedModule& sm_;
  uint32_t index_;
  Chip& chip_;
  Pipeline& pipeline_;
  Scratchpad& scratchpad_;
  WarpManager manager_;
  Mailbox<DispatchOrder> orders_;
  Mailbox<SmReport>& reports_;
  std::unique_ptr<ptx::Row[]> register_file_;
  std::vector<ResidentBlock> blocks_;

  KernelRun* run_ = nullptr;
  Phase phase_ = Phase::kIdle;
  Cycle work_due_ = kNever;
  uint32_t running_warps_ = 0;
  bool placing_is_wanted_ = false;  ///< the block that the manager is placing is still for this launch
  Ring<uint32_t> requested_;        ///< block slots that wait for the dispatcher's answer
  Ring<uint32_t> to_release_;
};

}  // namespace heddle::model
