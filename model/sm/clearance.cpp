#include "model/sm/clearance.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "model/sm/lane_data.h"
#include "model/system/arithmetic.h"

namespace heddle::model {
namespace {

using ptx::LaneMask;
using ptx::Operand;
using Arrival = ReconvergenceStack::Arrival;
using Group = ReconvergenceStack::Group;

uint64_t read_lane(const ptx::Frame& frame, Operand operand, unsigned lane) {
  if (operand.kind == Operand::Kind::kNone) return 0;
  if (operand.kind == Operand::Kind::kPredicate) return (frame.predicate(operand) >> lane) & 1;
  return frame.value(operand, lane);
}

void copy_operand(const ptx::Frame& to_frame, Operand to, const ptx::Frame& from_frame, Operand from,
                  LaneMask lanes) {
  if (to.kind == Operand::Kind::kPredicate) {
    LaneMask& predicate = to_frame.predicates[to.index];
    predicate = (predicate & ~lanes) | (from_frame.predicate(from) & lanes);
  } else {
    write_register(to_frame, to, lanes, [&](unsigned lane) { return read_lane(from_frame, from, lane); });
  }
}

/// Executes, as one, the like votes or shuffles that some groups of lanes have reached.
void exchange(const KernelCode& code, const ptx::Frame& frame, const std::vector<Group>& groups) {
  ptx::Op joint = code.instructions[groups.front().pc].op;
  constexpr size_t kOperands =
      std::tuple_size_v<decltype(joint.dst)> + std::tuple_size_v<decltype(joint.src)>;
  std::array<ptx::Row, 2 * kOperands> rows{};
  std::array<LaneMask, kOperands> predicates{};
  const ptx::Frame staging{{rows.data()}, predicates.data(), frame.warp_width};

  // One group may want a second result that another does not.
  for (const Group& group : groups) {
    if (const Operand second = code.instructions[group.pc].op.dst[1]; second.kind != Operand::Kind::kNone)
      joint.dst[1] = second;
  }
  uint16_t next = 0;
  const auto stage = [&](Operand& operand) {
    if (operand.kind == Operand::Kind::kPredicate) {
      operand = {next++, Operand::Kind::kPredicate};
    } else if (operand.kind != Operand::Kind::kNone) {
      operand = {static_cast<uint16_t>(2 * next++), Operand::Kind::kRegister, operand.wide};
    }
  };
  std::ranges::for_each(joint.dst, stage);
  std::ranges::for_each(joint.src, stage);

  LaneMask all = 0;
  for (const auto [pc, lanes] : groups) {
    for (size_t i = 0; i < joint.src.size(); ++i)
      copy_operand(staging, joint.src[i], frame, code.instructions[pc].op.src[i], lanes);
    all |= lanes;
  }
  joint.execute(joint, staging, all);
  for (const auto [pc, lanes] : groups) {
    for (size_t i = 0; i < joint.dst.size(); ++i)
      copy_operand(frame, code.instructions[pc].op.dst[i], staging, joint.dst[i], lanes);
  }
}

ReconvergenceStack::Appointment appointment_at(const ptx::Op& op, const ptx::Frame& frame, LaneMask lanes) {
  if (op.kind == ptx::OpKind::kBarrier)
    return {op.meeting, frame.lanes<uint32_t>(op.src[0])[std::countr_zero(lanes)], ~LaneMask{0}};
  const auto mask = std::find_if(op.src.rbegin(), op.src.rend(),
                                 [](Operand source) { return source.kind != Operand::Kind::kNone; });
  LaneMask members = 0;
  for (const unsigned lane : SetBits(lanes)) members |= frame.lanes<uint32_t>(*mask)[lane];
  return {op.meeting, 0, members};
}

Clearance gather_lanes(const KernelCode& code, Warp& warp, const ptx::Op& op, LaneMask lanes) {
  const auto refuse = [&](const char* why) {
    return Clearance{
        .fault = Fault{Outcome::kTrap, static_cast<unsigned>(std::countr_zero(lanes)),
                       std::string("threads of this warp must do this together, but wait at ") + why}};
  };
  const ReconvergenceStack::Appointment appointment = appointment_at(op, warp.frame, lanes);
  const Arrival arrival = warp.stack.meet(appointment);
  if (arrival == Arrival::kPostponed) return {.switched_path = true};
  if (arrival == Arrival::kImpossible) return refuse("instructions that cannot be paired");
  lanes = warp.stack.active() & warp.frame.predicate(op.guard);
  if (arrival == Arrival::kComplete) return {.lanes = lanes};

  if (code.yield_polls == 0)
    return refuse("different instructions, which only sm.reconvergence=independent can pair");
  std::vector<Group> groups = warp.stack.partners(appointment);
  for (Group& group : groups) {
    const ptx::Op& other = code.instructions[group.pc].op;
    if (other.execute != op.execute || other.variant != op.variant) return refuse("unlike votes or shuffles");
    group.lanes &= warp.frame.predicate(other.guard);
  }
  groups.push_back({warp.stack.pc(), lanes});
  exchange(code, warp.frame, groups);
  warp.stack.dismiss_partners(appointment);
  return {};
}

/// Sums up what a poll asks, or what the reader of its result is given.
uint64_t fingerprint(const ptx::Op& op, const ptx::Frame& frame, LaneMask lanes) {
  const unsigned leader = std::countr_zero(lanes);
  uint64_t hash = lanes;
  for (const Operand source : op.src) {
    if (source.kind == Operand::Kind::kRegister)
      hash = (hash ^ read_lane(frame, source, leader)) * kGoldenRatio;
  }
  return hash;
}

}  // namespace

Clearance clear_to_execute(const KernelRun& run, Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const ptx::Op& op = instruction.op;
  Clearance clearance{.lanes = lanes};
  if (instruction.heeds_other_paths && warp.stack.diverged() && lanes != 0) {
    if (op.meeting != ptx::Meeting::kNone) {
      clearance = gather_lanes(run.code, warp, op, lanes);
    } else {
      clearance.switched_path = warp.stack.poll(fingerprint(op, warp.frame, lanes), run.code.yield_polls);
    }
  }
  if (instruction.calls_roll && !clearance.switched_path && lanes != 0) {
    if (auto absence = warp.block->roll_call.take(run.program, warp.stack, clearance.lanes))
      clearance.fault =
          Fault{Outcome::kTrap, static_cast<unsigned>(std::countr_zero(lanes)), std::move(*absence)};
  }
  if (run.stray_loads.any() && !clearance.fault && !clearance.switched_path)
    clearance.fault = run.stray_loads.check_use(warp, op, clearance.lanes);
  return clearance;
}

}  // namespace heddle::model
