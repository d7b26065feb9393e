#pragma once

#include <vector>

#include "model/sm/block_dispatcher.h"
#include "model/sm/residents.h"
#include "model/sm/warp_manager.h"
#include "model/system/twins.h"

namespace heddle::model {

/// An SM's side of dispatch. It has the warp manager set resources aside for the launch on offer, asks the
/// dispatcher for a block to fill them, and gives back what warps and blocks have finished with. It also
/// takes the warps' arrivals at barriers to the manager, one a cycle.
class BlockLauncher {
 public:
  BlockLauncher(ClockedModule& sm, uint32_t index, Chip& chip, BlockDispatcher& dispatcher,
                Pipeline& pipeline, Scratchpad& scratchpad);

  Cycle next_cycle() const { return std::min({work_due_, count_due_, orders_.next_arrival()}); }
  void tick(Cycle now);

  /// While this holds, call check_drained() in every tick, before the pipeline can start another release.
  bool draining() const { return !draining_.empty(); }
  void check_drained(Cycle now);

  const Residents& residents() const { return residents_; }
  /// For a launch that is cut short.
  void abandon(Cycle end) { book_spatial_waste(end); }

 private:
  /// Something for the manager to free, from a cycle on.
  struct Release {
    enum class Kind : uint8_t { kWarp, kBlock };

    Kind kind;
    uint32_t slot;
    Cycle cycle;
  };

  void obey(const DispatchOrder& order, Cycle now);
  void withdraw_requests(Cycle now);
  void step_manager(Cycle now);
  WarpManager::Inputs manager_inputs(Cycle now);
  void record_placement(const WarpManager::Outputs& outputs, Cycle now);
  void warp_retired(ResidentWarp& warp, Cycle now);
  void release(const Release& what);
  void drain_if_done(KernelRun& run, Cycle now);
  void report_drained(KernelRun& run, Cycle now);
  void report(const SmReport& what, Cycle now) { reports_.post(what, sm_.clock().time_of(now)); }
  void book_spatial_waste(Cycle now);

  Cycle work_due_ = kNever;   ///< of placing and freeing
  Cycle count_due_ = kNever;  ///< of a barrier's next event
  std::vector<KernelRun*> draining_;
  Mailbox<DispatchOrder> orders_;
  Mailbox<SmReport>& reports_;

  const ClockedModule& sm_;
  Pipeline& pipeline_;
  WarpManager manager_;
  ManagerTwin* twin_;
  Residents residents_;
  Cycle withdrawal_cycles_;
  uint32_t most_barriers_;
  uint64_t barrier_holders_ = 0;  ///< a bit for each block slot
  bool duels_;
  bool throttled_ = false;  ///< by dueling, so that it manages whole blocks

  KernelRun* offered_ = nullptr;
  uint64_t offer_number_ = 0;
  bool offer_is_new_ = false;  ///< to the manager
  Cycle asks_from_ = 0;
  bool placing_is_wanted_ = false;  ///< the block that the manager is placing is still for the offer
  Ring<uint32_t> requested_;        ///< block slots that wait for the dispatcher's answer
  Ring<Release> to_release_;
  Ring<ResidentWarp*> to_count_;
  WarpManager::Outputs::Room room_;
  Cycle full_since_ = kNever;  ///< it has blocks of the offer, and can take no more
};

}  // namespace heddle::model
