// The first step of the GPU Stall Inspector, which is also the scoreboard's check: what keeps each warp
// from issuing. A warp is looked at only when that may have changed, and a whole wait is booked at once.
#pragma once

#include <algorithm>

#include "model/sm/fetch_unit.h"
#include "model/sm/partition.h"

namespace heddle::model {

class WarpStates {
 public:
  using State = WarpState;
  using Wait = ResidentWarp::Wait;

  explicit WarpStates(FetchUnit& fetch) : fetch_(fetch) {}

  /// Puts a warp that is in no state into the one that it has in cycle `now`.
  void review(ResidentWarp& warp, Cycle now) {
    const uint32_t pc = warp.warp.stack.pc();
    if (const Cycle fetched = fetch_.supply(warp, now); fetched > now) {
      uint64_t* const blame = &warp.profile[pc].stalls[Stall::kControl];
      if (fetched == kNever) return park(warp, Wait::kFetch, blame, now);
      return hold(warp, State::kControl, {fetched, blame, Stall::kControl}, now);
    }

    const Instruction& instruction = warp.code[pc];
    // Without branches: which entry is the latest is too random for the host to predict.
    const PendingResult *memory = nullptr, *compute = nullptr;
    Cycle memory_ready = now, compute_ready = now;
    for (const uint16_t entry : instruction.waits_for) {
      const PendingResult& result = warp.scoreboard[entry];
      const Cycle of_compute = result.label == Stall::kComputeData ? result.ready : 0,
                  of_memory = result.ready - of_compute;
      compute = of_compute > compute_ready ? &result : compute;
      memory = of_memory > memory_ready ? &result : memory;
      compute_ready = std::max(compute_ready, of_compute);
      memory_ready = std::max(memory_ready, of_memory);
    }
    if (memory != nullptr) {
      if (memory->ready == kNever) return park(warp, Wait::kLoad, memory->blame, now);
      return hold(warp, State::kMemoryData, *memory, now);
    }
    if (compute != nullptr && compute->ready > latest_alarm(now))
      return hold(warp, State::kComputeData, *compute, now);

    Partition& partition = *warp.partition;
    partition.wanting(instruction.unit) |= warp.bit;
    if (compute == nullptr) {
      partition[State::kReady] |= warp.bit;
      warp.since = now;
    } else {
      begin_hold(warp, State::kComputeData, *compute, now).ready |= warp.bit;
    }
  }

  /// Keeps a warp that is in no state waiting for a known time, and then reviews it.
  static void hold(ResidentWarp& warp, State state, const PendingResult& result, Cycle now) {
    warp.held_in = state;
    warp.held_for = result;
    begin_hold(warp, state, result, now).review |= warp.bit;
  }

  /// Keeps a warp that is in no state waiting until unpark().
  static void park(ResidentWarp& warp, Wait wait, uint64_t* blame, Cycle now) {
    warp.wait = wait;
    warp.since = now;
    warp.blame = blame;
    if (wait == Wait::kBlockEnd) return;
    Partition& partition = *warp.partition;
    partition.parked |= warp.bit;
    partition[wait == Wait::kFetch  ? State::kControl
              : wait == Wait::kLoad ? State::kMemoryData
                                    : State::kSynchronization] |= warp.bit;
  }

  /// Books a parked warp's cycles before `now` under `label`, and leaves it in no state.
  static void unpark(ResidentWarp& warp, Stall label, Cycle now) {
    book(warp, label, now - warp.since);
    warp.wait = Wait::kNone;
    warp.partition->end_wait(warp.bit);
  }

  /// Takes a warp that issues in `now` out of the ready state.
  static void issue(ResidentWarp& warp, Unit unit, Cycle now) {
    book(warp, Stall::kComputeStructural, now - warp.since);
    (*warp.partition)[State::kReady] &= ~warp.bit;
    warp.partition->wanting(unit) &= ~warp.bit;
  }

  void ring_alarms(Partition& partition, Cycle now) {
    const Partition::Alarm alarm = partition.take_alarm(now);
    partition.end_wait(alarm.ready | alarm.review);
    partition[State::kReady] |= alarm.ready;
    for (const unsigned index : SetBits(alarm.review)) {
      ResidentWarp& warp = *partition.warps[index];
      if (warp.held_for.ready > now) {
        hold(warp, warp.held_in, warp.held_for, now);
      } else {
        review(warp, now);
      }
    }
  }

  static void book(const ResidentWarp& warp, Stall label, Cycle cycles) {
    warp.run->metrics().warp_stalls[label] += cycles;
  }

 private:
  /// A warp that has just issued is looked at for the cycle after the one being simulated.
  static Cycle latest_alarm(Cycle now) { return now + Partition::kAlarmCycles - 2; }

  static Partition::Alarm& begin_hold(ResidentWarp& warp, State state, const PendingResult& result,
                                      Cycle now) {
    const Cycle until = std::min(result.ready, latest_alarm(now));
    book(warp, result.label, until - now);
    warp.since = until;
    warp.blame = result.blame;
    (*warp.partition)[state] |= warp.bit;
    return warp.partition->alarm_at(until);
  }

  FetchUnit& fetch_;
};

}  // namespace heddle::model
