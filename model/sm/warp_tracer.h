#pragma once

#include <span>
#include <vector>

#include "model/inspect/trace.h"
#include "model/sm/resident_warp.h"

namespace heddle::model {

/// Turns what an SM's warps do into trace events. It reads the warps' states after each tick, so that the
/// pipeline has almost nothing to do for it.
class WarpTracer {
 public:
  WarpTracer(Trace& trace, uint32_t slots) : trace_(trace), slots_(slots) {}

  /// Before the instruction executes.
  void issue(const ResidentWarp& warp, Cycle now);

  /// For the warp's next instruction, which goes to a cache.
  static TraceEvent begin_access(const ResidentWarp& warp, uint32_t transactions, Address first_line,
                                 Cycle now);
  /// It has had its last reply. `blame` is what a warp that waited for it had as its own.
  void end_access(const ResidentWarp& warp, TraceEvent event, const uint64_t* blame, Stall level,
                  Cycle ready);

  /// After the tick of `now`, with the next in `next`. `refusal` is why the load/store unit takes no
  /// instruction, or kNoStall.
  void observe(std::span<const ResidentWarp> warps, Stall refusal, Cycle now, Cycle next);

  /// For a launch that is cut short.
  void abandon(Cycle end);

 private:
  struct Slot {
    KernelRun* run = nullptr;  ///< null unless a stall is open
    TraceEvent stall;
    const uint64_t* awaited = nullptr;  ///< a load, until its reply tells the label
    Cycle last_issue_end = 0;
  };

  void observe(const ResidentWarp& warp, Stall refusal, Cycle now);
  void close(Slot& slot, Cycle end);

  Trace& trace_;
  std::vector<Slot> slots_;
  uint32_t open_stalls_ = 0;
};

}  // namespace heddle::model
