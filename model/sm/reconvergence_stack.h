#pragma once

#include <cstdint>
#include <vector>

#include "ptx/code/op.h"

namespace heddle::model {

/// Where a warp's lanes are. Paths that diverge run one after the other, the fall-through first, and
/// join at the branch's reconvergence point.
class ReconvergenceStack {
 public:
  void start(ptx::LaneMask lanes) {
    top_ = {0, lanes, ptx::kNoReconvergence};
    live_ = lanes;
    below_.clear();
  }

  uint32_t pc() const { return top_.pc; }
  ptx::LaneMask active() const { return top_.lanes; }
  ptx::LaneMask live() const { return live_; }
  bool finished() const { return live_ == 0; }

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

  bool operator==(const ReconvergenceStack&) const = default;

 private:
  struct Path {
    uint32_t pc;
    ptx::LaneMask lanes;
    uint32_t join;

    bool operator==(const Path&) const = default;
  };

  void jump(uint32_t pc) {
    top_.pc = pc;
    while ((top_.pc == top_.join || top_.lanes == 0) && !below_.empty()) {
      top_ = below_.back();
      top_.lanes &= live_;
      below_.pop_back();
    }
  }

  Path top_{};
  ptx::LaneMask live_ = 0;
  std::vector<Path> below_;
};

}  // namespace heddle::model
