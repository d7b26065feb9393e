// A warp on an SM, with all that its timing needs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/sm/kernel_run.h"
#include "model/sm/warp.h"
#include "model/sm/warp_scheduler.h"
#include "model/system/arena.h"

namespace heddle::model {

struct Partition;
struct ResidentWarp;

enum class WarpState : uint8_t { kReady, kControl, kSynchronization, kMemoryData, kComputeData };

/// A register's or predicate's entry in the scoreboard.
struct PendingResult {
  Cycle ready = 0;            ///< kNever while a load's reply is outstanding
  uint64_t* blame = nullptr;  ///< takes the SM cycles that are lost in waiting for it
  Stall label = Stall::kComputeData;
};

struct ResidentBlock {
  Block block;
  KernelRun* run = nullptr;          ///< null unless it has started, and has not ended
  std::vector<ResidentWarp*> warps;  ///< those that hold a slot
  uint64_t number = 0;               ///< in its grid
  uint32_t slot = 0;
  uint32_t shared_base = 0;
  Cycle start_cycle = 0;
  std::vector<Cycle> lifetimes;  ///< of its retired warps, from its own start
};

struct ResidentWarp {
  static constexpr uint32_t kEmptyBuffer = UINT32_MAX;

  /// A wait whose end is not known when it begins. Its cycles, from `since`, are booked when it ends.
  enum class Wait : uint8_t { kNone, kFetch, kLoad, kBarrier, kFence, kBlockEnd };

  KernelRun* run = nullptr;
  const Instruction* code = nullptr;
  InstructionProfile* profile = nullptr;
  Partition* partition = nullptr;
  WarpMask bit = 0;  ///< in the partition's masks
  ArenaVector<PendingResult> scoreboard;
  Cycle since = 0;
  uint64_t* blame = nullptr;               ///< takes the SM's cycles if this warp's stall decides their label
  uint32_t buffered_group = kEmptyBuffer;  ///< the aligned group of instructions in its buffer
  Cycle group_entered = 0;
  uint32_t outstanding_accesses = 0;
  Wait wait = Wait::kNone;
  WarpState held_in = WarpState::kReady;  ///< during a wait whose end is known
  PendingResult held_for;

  Warp warp;
  ResidentBlock* block = nullptr;
  /// Its registers' values. The warp manager says which rows of the register file it occupies.
  ArenaVector<ptx::Row> storage;
  uint32_t seat = 0;
  std::optional<Barriers::Event> uncounted;  ///< it is parked until the warp manager has counted this
  Cycle barrier_opens = 0;                   ///< at the earliest, if that event opens one
  uint64_t groups = 0;                       ///< of transfers, that it has committed
  uint64_t awaited_groups = 0;               ///< during a wait_group: the first so many
  WarpStay* stay = nullptr;                  ///< in its launch's history, if it is there

  void expect_results(const Instruction& instruction, const PendingResult& result) {
    for (const uint16_t entry : instruction.writes) scoreboard[entry] = result;
  }

  /// When its registers have their last result, even one that nothing reads. No load may be outstanding.
  Cycle last_write() const { return std::ranges::max(scoreboard, {}, &PendingResult::ready).ready; }
};

}  // namespace heddle::model
