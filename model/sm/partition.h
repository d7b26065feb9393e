#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "model/sm/operand_collectors.h"
#include "model/sm/resident_warp.h"
#include "model/system/arena.h"

namespace heddle::model {

/// The warps that share one scheduler, as bit masks that change only when something happens to a warp.
struct Partition {
  using State = WarpState;
  static constexpr size_t kStateCount = 5;

  /// The warps whose wait ends in one cycle.
  struct Alarm {
    WarpMask ready = 0;   ///< need nothing else
    WarpMask review = 0;  ///< may have something further to wait for
  };
  /// How far ahead an alarm can be set; a longer wait takes several.
  static constexpr Cycle kAlarmCycles = 64;

  std::array<WarpMask, kStateCount> in_state{};
  std::array<WarpMask, kUnitCount> wants{};  ///< of those that are ready or wait for compute data
  WarpMask parked = 0;
  WarpMask started = 0;  ///< that the scheduler does not know yet
  uint64_t alarms_set = 0;
  std::array<Cycle*, kPipeCount> pipe_free{};  ///< when each of its pipes takes the next warp
  bool sfu_takes_alu_work = false;             ///< then the main pipe's entry is the earlier of the two pipes
  Cycle alu_free = 0;                          ///< and this is its own
  std::unique_ptr<WarpScheduler> scheduler;
  ArenaVector<ResidentWarp*> warps;
  OperandCollectors collectors;
  std::array<Alarm, kAlarmCycles> alarms{};

  WarpMask& operator[](State state) { return in_state[static_cast<size_t>(state)]; }
  WarpMask operator[](State state) const { return in_state[static_cast<size_t>(state)]; }
  WarpMask& wanting(Unit unit) { return wants[static_cast<size_t>(unit)]; }
  WarpMask ready_for(Unit unit) const { return (*this)[State::kReady] & wants[static_cast<size_t>(unit)]; }

  /// When a pipe, and a collector for it, can take the next instruction.
  Cycle takes_from(size_t pipe) const { return std::max(*pipe_free[pipe], collectors.free_at()); }
  /// An instruction enters a pipe in `now`.
  void occupy(Unit unit, Cycle now, Cycle until) {
    const auto free_at = [&](Unit pipe) -> Cycle& { return *pipe_free[static_cast<size_t>(pipe)]; };
    if (!sfu_takes_alu_work) [[likely]] {
      free_at(unit) = until;
      return;
    }
    (unit != Unit::kAlu ? free_at(unit) : alu_free <= now ? alu_free : free_at(Unit::kSfu)) = until;
    free_at(Unit::kAlu) = std::min(alu_free, free_at(Unit::kSfu));
  }

  bool has_warps() const { return in_state != decltype(in_state){}; }

  /// Takes warps that are not ready out of their state.
  void end_wait(WarpMask mask) {
    for (WarpMask& state : in_state) state &= ~mask;
    parked &= ~mask;
  }

  Alarm& alarm_at(Cycle cycle) {
    alarms_set |= uint64_t{1} << cycle % kAlarmCycles;
    return alarms[cycle % kAlarmCycles];
  }

  bool alarm_due(Cycle now) const { return ((alarms_set >> now % kAlarmCycles) & 1) != 0; }

  Alarm take_alarm(Cycle now) {
    alarms_set &= ~(uint64_t{1} << now % kAlarmCycles);
    return std::exchange(alarms[now % kAlarmCycles], {});
  }

  Cycle next_alarm(Cycle now) const {
    if (alarms_set == 0) return kNever;
    return now + std::countr_zero(std::rotr(alarms_set, static_cast<int>(now % kAlarmCycles)));
  }
};

}  // namespace heddle::model
