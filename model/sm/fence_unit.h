#pragma once

#include <vector>

#include "model/sm/load_store_unit.h"
#include "model/sm/warp_states.h"

namespace heddle::model {

/// Holds warps at fences. A warp waits for its own accesses, and until the L1 has those that other warps
/// issued before the fence, which a barrier may have ordered; then, beyond block scope, a release drains the
/// SM's stores and an acquire invalidates its L1. Within a block nothing more is needed, since its warps
/// share one in-order path to memory.
class FenceUnit {
 public:
  explicit FenceUnit(LoadStoreUnit& lsu) : lsu_(lsu), l1_(lsu.l1()) {}

  void add(ResidentWarp& warp, ptx::Fence fence) {
    if (fence.scope == ptx::Scope::kBlock) fence.acquire = fence.release = false;
    waiting_.push_back({&warp, fence, lsu_.accesses_taken(), false});
  }

  bool empty() const { return waiting_.empty(); }

  /// Returns whether anything changed.
  bool tick(WarpStates& states, Cycle now) {
    // Taken once: a release that starts below must not hold back the warps whose release is done.
    const bool drained = !l1_.releasing();
    bool changed = false;
    for (Waiter& waiter : waiting_) {
      const bool ordered =
          waiter.warp->outstanding_accesses == 0 && lsu_.accesses_sent() >= waiter.earlier_accesses;
      if (waiter.draining ? !drained : !ordered) continue;
      changed = true;
      if (waiter.fence.release && !waiter.draining) {
        l1_.release();
        waiter.draining = true;
        continue;
      }
      if (waiter.fence.acquire) l1_.acquire();
      WarpStates::unpark(*waiter.warp, Stall::kSynchronization, now);
      states.review(*std::exchange(waiter.warp, nullptr), now);
    }
    std::erase_if(waiting_, [](const Waiter& waiter) { return waiter.warp == nullptr; });
    return changed;
  }

 private:
  struct Waiter {
    ResidentWarp* warp;
    ptx::Fence fence;
    uint64_t earlier_accesses;
    bool draining;
  };

  const LoadStoreUnit& lsu_;
  L1Cache& l1_;
  std::vector<Waiter> waiting_;
};

}  // namespace heddle::model
