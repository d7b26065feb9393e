// What the instructions that are neither arithmetic nor memory accesses do, without their timing.
#pragma once

#include <optional>

#include "model/sm/kernel_run.h"

namespace heddle::model {

/// Counts the warp's next instruction as issued, and returns the active lanes whose guard holds.
inline ptx::LaneMask count_issue(const Warp& warp, const ptx::Op& op, InstructionProfile& profile) {
  ++profile.warp_instructions;
  profile.thread_instructions += std::popcount(warp.stack.active());
  return warp.stack.active() & warp.frame.predicate(op.guard);
}

inline void take_branch(KernelRun& run, Warp& warp, const ptx::Op& op, ptx::LaneMask lanes) {
  const uint32_t pc = warp.stack.pc();
  if (warp.stack.branch(op.branch, lanes)) ++run.profile_at(pc).counters[Counter::kDivergentBranches];
  if (lanes != 0 && op.branch.target <= pc) run.watch.observe(warp);
}

/// A warp that reads the time may be waiting for it to pass, which is no deadlock.
inline bool reads_time(const ptx::Op& op) {
  return op.special == ptx::Special::kClock || op.special == ptx::Special::kGlobalTimer;
}

void read_special(const KernelRun& run, const Warp& warp, const ptx::Op& op, ptx::LaneMask lanes,
                  const Clock& clock, Cycle now);

/// Fills in the event that the block's barriers have to count.
std::optional<Fault> reach_barrier(KernelRun& run, Warp& warp, const ptx::Op& op, ptx::LaneMask lanes,
                                   Barriers::Event& event);

/// For a warp whose barrier has opened.
void leave_barrier(const KernelRun& run, Warp& warp);

Fault trap_fault(const KernelRun& run, const ptx::Op& op, ptx::LaneMask lanes);

}  // namespace heddle::model
