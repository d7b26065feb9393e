#pragma once

#include <cstdint>
#include <vector>

#include "model/sm/barriers.h"
#include "model/sm/reconvergence_stack.h"
#include "ptx/code/op.h"

namespace heddle::model {

struct Warp;

/// Finds out whether a warp keeps coming back to the very same state, by Brent's method: it compares
/// with a snapshot, which it renews after twice as many steps each time.
class LoopDetector {
 public:
  /// Call at each backward branch. What was seen in an earlier epoch is forgotten.
  void observe(const Warp& warp, uint64_t epoch);
  void barrier_reached(unsigned number) { barriers_ |= 1U << number; }
  void forget() { epoch_ = 0; }

  bool looping(uint64_t epoch) const { return epoch_ == epoch && repeats_ >= kRepeatsNeeded; }
  /// Those that the loop passes through.
  BarrierMask barriers() const { return barriers_; }
  /// The pc that the loop returns to.
  uint32_t loop_start() const { return stack_.pc(); }
  /// The unfinished lanes that are not in the loop.
  ptx::LaneMask lanes_left_out() const { return stack_.live() & ~stack_.active(); }

 private:
  static constexpr unsigned kRepeatsNeeded = 2;

  bool matches(const Warp& warp) const;

  uint64_t epoch_ = 0;
  uint64_t steps_ = 0;
  unsigned repeats_ = 0;
  BarrierMask barriers_ = 0;  ///< reached since the snapshot

  ReconvergenceStack stack_;
  std::vector<ptx::Row> registers_;
  std::vector<ptx::LaneMask> predicates_;
};

}  // namespace heddle::model
