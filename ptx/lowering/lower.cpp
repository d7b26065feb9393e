#include "ptx/lowering/lower.h"

#include <algorithm>
#include <stdexcept>

#include "ptx/lowering/allocate/allocate.h"
#include "ptx/lowering/decode.h"
#include "ptx/lowering/limits.h"
#include "ptx/lowering/optimize/optimize.h"
#include "ptx/lowering/translate/translate.h"

namespace heddle::ptx::lowering {
namespace {

constexpr unsigned kMaxRounds = 8;
/// A kernel's own wishes are not followed below this, which any instruction fits in.
constexpr uint32_t kMinRequestedRows = 16;

uint32_t max_block_threads(const ir::Function& kernel) {
  return std::max(kernel.tuning("maxntid"), kernel.tuning("reqntid"));
}

/// The registers that each thread can have while an SM holds this many warps.
uint32_t rows_for_warps(const Target& target, uint64_t warps) {
  return static_cast<uint32_t>(target.registers_per_sm / target.warp_width / warps);
}

uint32_t row_limit(const ir::Function& kernel, const Target& target) {
  uint32_t wish = kernel.tuning("maxnreg") > 0 ? kernel.tuning("maxnreg") : UINT32_MAX;
  const uint64_t block_warps =
      (uint64_t{max_block_threads(kernel)} + target.warp_width - 1) / target.warp_width;
  if (const uint64_t warps = block_warps * kernel.tuning("minnctapersm"); warps > 0) {
    wish = std::min(wish, rows_for_warps(target, std::min<uint64_t>(warps, target.warps_per_sm)));
  }
  return std::min(target.max_registers, std::max(wish, kMinRequestedRows));
}

void fold(Code& code) {
  bool changed = true;
  for (unsigned round = 0; changed && round < kMaxRounds; ++round) {
    changed = fold_parameter_loads(code);
    changed |= combine_instructions(code);
    changed |= remove_dead_code(code);
  }
}

}  // namespace

Program lower(const ir::Module& module, const ir::Function& kernel, const CompileOptions& options) {
  if (module.address_bits != 64) throw std::runtime_error("only '.address_size 64' is supported");
  const Target& target = options.target;
  const uint32_t max_rows = row_limit(kernel, target);

  Code code;
  code.program.name = kernel.name;
  code.program.max_block_threads = max_block_threads(kernel);
  translate(module, kernel, options, code);
  simplify_branches(code);
  check_limit(code.blocks.size(), kMaxBlocks, "basic blocks");
  infer_spaces(code);
  fold(code);
  narrow_registers(code);
  fold(code);
  simplify_branches(code);
  attribute_unknown_lines(code);
  hoist_loads(code, rows_for_warps(target, target.warps_per_sm), max_rows);
  coalesce_copies(code);
  remove_dead_code(code);
  simplify_branches(code);
  const Assignment assignment = allocate_registers(code, max_rows);
  return decode(code, assignment);
}

}  // namespace heddle::ptx::lowering
