#include "model/sm/control.h"

#include <fmt/core.h>

#include <utility>

#include "model/sm/lane_data.h"
#include "model/system/arithmetic.h"

namespace heddle::model {

using ptx::LaneMask;
using ptx::Special;

void read_special(const KernelRun& run, const Warp& warp, const ptx::Op& op, LaneMask lanes,
                  const Clock& clock, Cycle now) {
  const auto write = [&](auto value_of) { write_register(warp.frame, op.dst[0], lanes, value_of); };
  const auto uniform = [&](uint64_t value) { write([value](unsigned) { return value; }); };
  const auto thread = [&](unsigned axis) {
    write([&row = run.thread_index(warp, axis)](unsigned lane) { return row.lanes[lane]; });
  };
  const auto lanes_from = [&](unsigned skip) {
    write(
        [&](unsigned lane) { return low_bits<LaneMask>(run.warp_width) & ~low_bits<LaneMask>(lane + skip); });
  };
  switch (op.special) {
    case Special::kThreadX:
      return thread(0);
    case Special::kThreadY:
      return thread(1);
    case Special::kThreadZ:
      return thread(2);
    case Special::kBlockX:
      return uniform(warp.block->index.x);
    case Special::kBlockY:
      return uniform(warp.block->index.y);
    case Special::kBlockZ:
      return uniform(warp.block->index.z);
    case Special::kLane:
      return write([](unsigned lane) { return lane; });
    case Special::kWarp:
      return uniform(warp.slot);
    case Special::kSm:
      return uniform(warp.sm);
    case Special::kLanesEqual:
      return write([](unsigned lane) { return 1U << lane; });
    case Special::kLanesBelow:
      return write([](unsigned lane) { return low_bits<LaneMask>(lane); });
    case Special::kLanesBelowOrEqual:
      return write([](unsigned lane) { return low_bits<LaneMask>(lane + 1); });
    case Special::kLanesAbove:
      return lanes_from(1);
    case Special::kLanesAboveOrEqual:
      return lanes_from(0);
    case Special::kClock:
      return uniform(now);
    case Special::kGlobalTimer:
      return uniform(clock.duration(now) / 1000);
  }
}

std::optional<Fault> reach_barrier(KernelRun& run, Warp& warp, const ptx::Op& op, LaneMask lanes,
                                   Barriers::Event& event) {
  const unsigned lane = std::countr_zero(lanes);
  const uint32_t number = warp.frame.lanes<uint32_t>(op.src[0])[lane];
  if (number >= Barriers::kCount) {
    return Fault{Outcome::kTrap, lane,
                 fmt::format("barrier {} does not exist: a block has {}", number, Barriers::kCount)};
  }
  uint32_t warps = Barriers::kWholeBlock;
  if (op.src[1].kind != ptx::Operand::Kind::kNone) {
    warps = divide_up(warp.frame.lanes<uint32_t>(op.src[1])[lane], warp.frame.warp_width);
  }
  warp.barrier_pc = warp.stack.pc();
  ++run.profile_at(warp.barrier_pc).counters[Counter::kBarriers];
  warp.barrier_lanes = lanes;
  warp.loop.barrier_reached(number);
  const LaneMask votes = op.meeting == ptx::Meeting::kReduction ? lanes & warp.frame.predicate(op.src[2]) : 0;
  event = {
      .number = number,
      .warps = warps,
      .poll = {static_cast<uint32_t>(std::popcount(lanes)), static_cast<uint32_t>(std::popcount(votes))}};
  return std::nullopt;
}

void leave_barrier(const KernelRun& run, Warp& warp) {
  using Reduction = ptx::Barrier::Reduction;
  const Barriers::Poll poll =
      warp.block->barriers.result(std::countr_zero(std::exchange(warp.awaited_barrier, 0)));
  const ptx::Op& op = run.code.instructions[warp.barrier_pc].op;
  if (op.barrier.reduction == Reduction::kCount) {
    write_register(warp.frame, op.dst[0], warp.barrier_lanes, [&](unsigned) { return poll.votes; });
  } else if (op.barrier.reduction != Reduction::kNone) {
    const bool holds = op.barrier.reduction == Reduction::kAll ? poll.votes == poll.threads : poll.votes > 0;
    LaneMask& predicate = warp.frame.predicates[op.dst[0].index];
    predicate = holds ? predicate | warp.barrier_lanes : predicate & ~warp.barrier_lanes;
  }
}

Fault trap_fault(const KernelRun& run, const ptx::Op& op, LaneMask lanes) {
  return {Outcome::kTrap, static_cast<unsigned>(std::countr_zero(lanes)), run.program.messages[op.message]};
}

}  // namespace heddle::model
