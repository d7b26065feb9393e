#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "model/sm/fence_unit.h"
#include "model/sm/idle_log.h"
#include "model/sm/load_store_unit.h"
#include "model/sm/twin_probe.h"
#include "model/sm/warp_states.h"
#include "model/sm/warp_tracer.h"
#include "model/system/arena.h"

namespace heddle::model {

/// An SM from fetch to write-back: an instruction that a partition issues computes its
/// result at once and leaves in the scoreboard when that may be used.
class Pipeline final : LoadStoreUnit::Listener {
 public:
  /// Told when a warp has exited and its last access has ended. It stays parked, from its exit on.
  std::function<void(ResidentWarp&, Cycle)> on_warp_retired;
  /// Told when a warp has an event for the warp manager to count.
  std::function<void(ResidentWarp&, Cycle)> on_barrier_event;
  IdleLog idle_log;

  Pipeline(const ClockedModule& sm, uint32_t sm_index, Chip& chip, NetworkPort& port, Scratchpad& scratchpad);

  ResidentWarp& warp(uint32_t slot) { return warps_[slot]; }
  L1Cache& l1() { return lsu_.l1(); }
  void lend_scratchpad(uint32_t bytes) { lsu_.lend_scratchpad(bytes); }

  /// Makes the caches fit for a new launch.
  void begin_launch();
  void end_launch() { --launches_; }
  /// Lets a warp that KernelRun has started issue from `now` on.
  void start(ResidentWarp& warp, KernelRun& run, Cycle now);
  /// Tells the schedulers of the warps that have started in this cycle. The lower slot counts as older.
  void enrol_started();
  /// Names the launch that all resident warps belong to, or null if there is no such launch.
  void set_sole_run(KernelRun* run) { warp_stalls_ = run != nullptr ? &run->metrics().warp_stalls : nullptr; }

  /// The warp manager has counted a warp's event. This comes before the tick.
  void barrier_counted(ResidentWarp& warp, BarrierMask opened, Cycle now);

  /// Books the cycles before `now` that were skipped. It comes first in every tick.
  void catch_up(Cycle now);
  /// The same when the simulation stops, after which the chip's log lacks nothing either.
  void pause(Cycle now) {
    catch_up(now);
    meter_.flush();
  }
  void receive(Packet& packet, Cycle now);
  /// Returns the next cycle in which the pipeline has something to do.
  Cycle tick(Cycle now);

  /// Whether the warps that have exited, or wait at a barrier, have no access left to finish, and all
  /// transfers from before `since` are done.
  bool settled(Cycle since) const;

  /// For a launch that is cut short at `end`: books every wait that is still open.
  void abandon(Cycle end);

 private:
  using State = Partition::State;
  using Wait = ResidentWarp::Wait;

  /// What a cycle is booked as.
  struct Verdict {
    StallClass stall_class = StallClass::kIdle;
    uint64_t* blame = nullptr;  ///< null for idle
  };

  WarpMask issuable(const Partition& partition, Cycle now) const;
  void attach_twins(Twins& twins, uint32_t sm_index);
  Cycle step(Cycle now);
  void interlock_dma(Cycle now);
  Cycle observe(Cycle now, Cycle next);
  bool issue_stage(Cycle now);
  /// Null if none issues.
  ResidentWarp* pick(Partition& partition, WarpMask ready) const;
  WarpMask co_issue(Partition& partition, WarpMask issued, Unit unit, Cycle now);
  void execute(ResidentWarp& warp, Cycle now);
  static Cycle enter_pipe(ResidentWarp& warp, const Instruction& instruction, InstructionProfile& profile,
                          Cycle now);
  void execute_rare(ResidentWarp& warp, const Instruction& instruction, ptx::LaneMask lanes, Cycle now);
  /// Parks the warp if it has to wait, and says so.
  bool await_transfers(ResidentWarp& warp, Cycle now);
  void go_on(ResidentWarp& warp, uint32_t pc, Cycle now);
  void go_on_after(uint32_t latency, ResidentWarp& warp, Cycle now);
  void exit(ResidentWarp& warp, Cycle now);
  void post_barrier_event(ResidentWarp& warp, const Barriers::Event& event, Cycle now);
  void retire_if_done(ResidentWarp& warp, Cycle now);
  void fail(ResidentWarp& warp, const Fault& fault, Cycle now);
  void access_done(ResidentWarp& warp, const uint64_t* blame, Stall level, Cycle now) override;

  // In pipeline_stalls.cpp.
  PartitionStates states_of(const Partition& partition, Cycle now) const;
  Verdict blame(const ClassifierOutputs& verdict) const;
  Verdict judge_stall(Cycle now) const;
  void ask_classifier_twin(Cycle now);
  Cycle end_of_stall(Cycle now) const;
  void book_refusal(Stalls& warp_stalls, Cycle cycles) const;
  void book_refusals_by_warp(Cycle span, Cycle now) const;

  const ClockedModule& sm_;
  Chip& chip_;
  const SmConfig& config_;
  std::unique_ptr<WarpTracer> tracer_;  ///< null unless a trace is wanted
  FetchUnit fetch_;
  WarpStates states_;
  LoadStoreUnit lsu_;
  FenceUnit fences_;
  ArenaVector<Partition> partitions_;
  ArenaVector<ResidentWarp> warps_;
  ArenaVector<Cycle> pipes_free_;
  Partition* first_to_issue_;
  Cycle arrivals_counted_ = 0;  ///< when the barriers have counted all warps that have reached one

  // What each cycle from last_tick_ on is booked as, until the next tick.
  Cycle last_tick_ = 0;
  Verdict verdict_;
  uint32_t refused_warps_ = 0;
  Stall refusal_ = Stall::kLsuBusy;
  Stalls* warp_stalls_ = nullptr;
  StallMeter meter_;

  bool observed_ = tracer_ != nullptr;  ///< or a twin wants to see each cycle
  std::vector<TwinProbe*> probes_;
  ClassifierTwin* classifier_twin_ = nullptr;
  std::vector<PartitionStates> twin_states_;
  uint32_t launches_ = 0;
};

inline void Pipeline::catch_up(Cycle now) {
  const Cycle span = now - std::exchange(last_tick_, now);
  if (verdict_.blame != nullptr) [[likely]] {
    *verdict_.blame += span;
    meter_.add(verdict_.stall_class, span, now);
  } else {
    idle_log.add(now - span, now);
  }
  if (refused_warps_ == 0) return;
  if (warp_stalls_ == nullptr) [[unlikely]]
    return book_refusals_by_warp(span, now);
  book_refusal(*warp_stalls_, span * refused_warps_);
}

inline void Pipeline::book_refusal(Stalls& warp_stalls, Cycle cycles) const {
  // When a warp issues, its whole time as a ready warp is booked as compute structural.
  warp_stalls[refusal_] += cycles;
  warp_stalls[Stall::kComputeStructural] -= cycles;
}

inline WarpMask Pipeline::issuable(const Partition& partition, Cycle now) const {
  WarpMask blocked = lsu_.accepts(now) ? 0 : partition.ready_for(Unit::kLoadStore);
#pragma GCC unroll 8
  for (size_t unit = 0; unit < kPipeCount; ++unit)
    blocked |= partition.wants[unit] & -WarpMask{partition.takes_from(unit) > now};
  return partition[State::kReady] & ~blocked;
}

}  // namespace heddle::model
