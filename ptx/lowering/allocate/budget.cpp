#include "ptx/lowering/allocate/budget.h"

#include <algorithm>
#include "ptx/code/rounding.h"

namespace heddle::ptx::lowering {
namespace {

/// A kernel's own wishes are not followed below this, which any instruction fits in.
constexpr uint32_t kMinRequested = 16;
constexpr uint32_t kStackPointer = 1;
constexpr uint32_t kThreadProgramCounter = 2;

}  // namespace

uint32_t max_block_threads(const ir::Function& kernel) {
  return std::max(kernel.tuning("maxntid"), kernel.tuning("reqntid"));
}

RegisterBudget::RegisterBudget(const ir::Function& kernel, const Target& target)
    : target_(target), limit_(target.max_registers), aims_at_limit_(target.fixes_registers) {
  const uint64_t block_warps = divide_up(uint64_t{max_block_threads(kernel)}, target.warp_width);
  if (const std::optional<Microarchitecture>& machine = target.microarchitecture) {
    step_ = machine->register_step;
    warp_group_ = std::clamp<uint64_t>(block_warps, machine->partitions,
                                       std::max(machine->partitions, target.warps_per_sm));
    reserved_ = std::min(limit_, kStackPointer + (machine->independent_threads ? kThreadProgramCounter : 0));
  }
  if (target.fixes_registers) return;
  uint32_t wish = kernel.tuning("maxnreg") > 0 ? kernel.tuning("maxnreg") : UINT32_MAX;
  if (const uint64_t warps = block_warps * kernel.tuning("minnctapersm"); warps > 0) {
    wish = std::min(wish, registers_for_warps(warps));
    aims_at_limit_ = true;
  }
  limit_ = std::min(limit_, std::max(wish, kMinRequested));
}

uint32_t RegisterBudget::registers_for_warps(uint64_t warps) const {
  const uint32_t resident = std::clamp<uint64_t>(warps, 1, target_.warps_per_sm);
  return target_.registers_per_sm / target_.warp_width / resident / step_ * step_;
}

uint32_t RegisterBudget::free_rows(uint32_t needed) const {
  if (aims_at_limit_) return max_rows();
  const uint32_t occupied = round_up(std::max(needed + reserved_, 1U), step_);
  const uint32_t warps = target_.registers_per_sm / target_.warp_width / occupied;
  return std::min(limit_, std::max(occupied, registers_for_warps(warps / warp_group_ * warp_group_))) -
         reserved_;
}

uint32_t RegisterBudget::registers(uint32_t rows) const {
  return target_.fixes_registers ? limit_ : std::max(rows + reserved_, 1U);
}

}  // namespace heddle::ptx::lowering
