#pragma once

#include <cstdint>
#include <vector>

#include "model/sm/spin_detector.h"
#include "ptx/code/op.h"

namespace heddle::model {

/// Where a warp's lanes are. Paths that diverge run one after the other, the fall-through first, and
/// join at the branch's reconvergence point.
///
/// That point may lie past a barrier or shuffle that both paths reach. So a path that arrives at one
/// without all its members waits beside the stack, and the next path to arrive there takes it along.
/// Where lanes make progress independently, a path that spins steps beside the stack too.
class ReconvergenceStack {
 public:
  struct Appointment {
    ptx::Meeting meeting;
    uint32_t barrier;  ///< its number, or 0
    ptx::LaneMask members;

    bool operator==(const Appointment&) const = default;
  };

  /// Lanes that wait at one instruction.
  struct Group {
    uint32_t pc;
    ptx::LaneMask lanes;
  };

  enum class Arrival : uint8_t {
    kComplete,    ///< the active lanes, perhaps more than before, do the instruction
    kPostponed,   ///< they wait, and another path is active
    kApart,       ///< all members have come, but to different instructions that pass data
    kImpossible,  ///< the other members wait at an instruction that cannot be paired with this one
  };

  void start(ptx::LaneMask lanes) {
    top_ = {0, lanes, ptx::kNoReconvergence};
    live_ = lanes;
    below_.clear();
    waiting_.clear();
    spin_ = {};
  }

  uint32_t pc() const { return top_.pc; }
  ptx::LaneMask active() const { return top_.lanes; }
  ptx::LaneMask live() const { return live_; }
  bool diverged() const { return top_.lanes != live_; }
  bool finished() const { return live_ == 0; }

  /// Where some lanes that are not active wait to meet others.
  std::vector<Group> waiting() const;

  void step() { jump(top_.pc + 1); }

  /// Returns whether the active lanes diverged.
  bool branch(const ptx::Branch& branch, ptx::LaneMask taken) {
    if (taken == 0 || taken == top_.lanes) {
      jump(taken == 0 ? top_.pc + 1 : branch.target);
      return false;
    }
    const uint32_t join = branch.reconverge == ptx::kNoReconvergence ? top_.join : branch.reconverge;
    if (join != top_.join) below_.push_back({join, top_.lanes, top_.join});
    if (branch.target != join) below_.push_back({branch.target, taken, join});
    top_ = {top_.pc, top_.lanes & ~taken, join};
    step();
    return true;
  }

  void exit(ptx::LaneMask lanes) {
    live_ &= ~lanes;
    top_.lanes &= ~lanes;
    step();
  }

  /// The active lanes have reached an instruction that they must do together with others.
  Arrival meet(Appointment appointment);
  /// After kApart: where the other members are, and how to send them past their instructions.
  std::vector<Group> partners(const Appointment& appointment) const;
  void dismiss_partners(const Appointment& appointment);

  /// The active lanes are about to poll memory. If they spin, they give way to the others, even to those
  /// that wait for them at a reconvergence point, and the result is true.
  bool poll(uint64_t fingerprint, uint32_t patience);

  bool operator==(const ReconvergenceStack&) const = default;

 private:
  struct Path {
    uint32_t pc;
    ptx::LaneMask lanes;
    uint32_t join;

    bool operator==(const Path&) const = default;
  };

  struct Waiter {
    uint32_t pc;
    ptx::LaneMask lanes;
    Appointment appointment;

    bool operator==(const Waiter&) const = default;
  };

  void jump(uint32_t pc) {
    top_.pc = pc;
    if (pc == top_.join || top_.lanes == 0) switch_path();
  }
  void switch_path();
  /// Makes lanes expected wherever the active ones are.
  void adopt(ptx::LaneMask lanes);
  bool is_complete(const Waiter& waiter) const;
  bool is_partner(const Waiter& waiter, const Appointment& appointment) const;
  /// Joins the lanes that wait at the active ones' instruction to them, and returns whom those expected.
  ptx::LaneMask take_along();
  void step_aside(const Appointment& appointment);

  Path top_{};
  ptx::LaneMask live_ = 0;
  std::vector<Path> below_;
  std::vector<Waiter> waiting_;
  SpinDetector spin_;
};

}  // namespace heddle::model
