#include "model/sm/roll_call.h"

#include <fmt/core.h>

namespace heddle::model {

std::optional<std::string> RollCall::take(const ptx::Program& program, const ReconvergenceStack& warp,
                                          ptx::LaneMask lanes) {
  const auto absence = [&](uint32_t call, const char* others_do, uint32_t elsewhere) {
    return fmt::format(
        "only a part of the work-group reaches the work-group function at {}; other work-items {} {}",
        program.place(call), others_do, program.place(elsewhere));
  };
  const uint32_t pc = warp.pc();
  const ptx::Op& op = program.ops[pc];
  const bool exits = op.kind == ptx::OpKind::kExit;
  const char* const what_these_do = exits ? "leave the kernel at" : "wait at";

  if (op.needs_whole_block && exit_pc_) return absence(pc, "left the kernel at", *exit_pc_);
  std::vector<ReconvergenceStack::Group> others = warp.waiting();
  if (waiting_warps_ > 0 && barrier_pc_ != pc) others.push_back({barrier_pc_, 0});
  for (const ReconvergenceStack::Group& other : others) {
    if (program.ops[other.pc].needs_whole_block) return absence(other.pc, what_these_do, pc);
    if (op.needs_whole_block) return absence(pc, "wait at", other.pc);
  }
  if (op.needs_whole_block && lanes != warp.live()) return absence(pc, "skip", pc);

  if (exits) {
    exit_pc_ = pc;
    if (lanes == warp.live()) --live_warps_;
  } else if (op.kind == ptx::OpKind::kBarrier) {
    barrier_pc_ = pc;
    ++waiting_warps_;
  }
  if (waiting_warps_ == live_warps_) waiting_warps_ = 0;
  return std::nullopt;
}

}  // namespace heddle::model
