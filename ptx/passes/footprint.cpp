#include "ptx/passes/footprint.h"

#include <algorithm>
#include <set>

#include "ptx/analysis/effects.h"
#include "ptx/code/rounding.h"
#include "ptx/link/names.h"
#include "ptx/lowering/lower.h"

namespace heddle::ptx {
namespace {

constexpr uint32_t kDynamicAlignment = 16;

}  // namespace

Program assemble(const ir::Function& kernel, const Pass::Context& context) {
  return lowering::lower(context.module, kernel, {context.target, function_address});
}

uint64_t variable_bytes(const ir::Function& kernel, const ir::Module& module, ir::StateSpace space) {
  std::set<const ir::Variable*> seen;
  uint32_t alignment = 1;
  for (const ir::Block& block : kernel.blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      analysis::for_each_operand(instruction, [&](const ir::Operand& part) {
        const ir::Variable* variable = analysis::variable_of(part, kernel, module);
        if (variable == nullptr || variable->space != space || variable->is_external()) return;
        seen.insert(variable);
        alignment = std::max(alignment, variable->alignment());
      });
    }
  }
  uint64_t bytes = 0;
  for (const ir::Variable* variable : seen) bytes += round_up(variable->bytes(), alignment);
  return round_up(bytes, kDynamicAlignment);
}

Footprint rounded(const Footprint& footprint, const Target& target) {
  const uint32_t register_step = target.microarchitecture ? target.microarchitecture->register_step : 1;
  return {static_cast<uint32_t>(round_up(footprint.threads, target.warp_width)),
          static_cast<uint32_t>(round_up(footprint.registers, register_step)),
          round_up(footprint.shared_bytes, target.shared_step), footprint.has_barrier};
}

uint32_t resident_blocks(const Footprint& footprint, const Target& target) {
  return std::min<uint64_t>({target.blocks_per_sm,
                             footprint.has_barrier ? target.barrier_blocks_per_sm : UINT32_MAX,
                             target.warps_per_sm * target.warp_width / footprint.threads,
                             target.shared_bytes_per_sm / std::max<uint64_t>(footprint.shared_bytes, 1),
                             target.registers_per_sm / footprint.registers / footprint.threads});
}

}  // namespace heddle::ptx
