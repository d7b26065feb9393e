// Folds loads of kernel parameters.
#include "ptx/lowering/optimize/optimize.h"

namespace heddle::ptx::lowering {
namespace {

/// The offset at which an instruction loads parameters, if it is known and in bounds.
std::optional<uint64_t> parameter_offset(const Code& code, const Instruction& load) {
  if (load.op.kind != OpKind::kLoad || load.op.memory.space != Space::kParameter) return std::nullopt;
  const std::optional<int64_t> base = code.literal_value(load.src[0]);
  if (!base) return std::nullopt;
  const MemoryAccess& memory = load.op.memory;
  const uint64_t offset = static_cast<uint64_t>(*base) + memory.offset;
  const uint64_t size = code.program.parameter_bytes;
  if (offset > size || offset + memory.element_bytes * memory.elements > size) return std::nullopt;
  return offset;
}

void append_moves(Code& code, const Instruction& load, uint64_t offset, Block& block) {
  const MemoryAccess& memory = load.op.memory;
  for (uint64_t i = 0; i < memory.elements; ++i) {
    Instruction& move = block.emplace_back(load);
    move.dst = {load.dst[i]};
    code.recast_as_move(move, code.constant({.kind = Constant::Kind::kParameter,
                                             .bytes = memory.element_bytes,
                                             .sign_extend = memory.sign_extend,
                                             .wide = code.width(load.dst[i]) == Width::kWide,
                                             .value = offset + i * memory.element_bytes}));
  }
}

}  // namespace

bool fold_parameter_loads(Code& code) {
  bool changed = false;
  for (Block& block : code.blocks) {
    Block folded;
    folded.reserve(block.size());
    for (const Instruction& instruction : block) {
      if (const std::optional<uint64_t> offset = parameter_offset(code, instruction)) {
        append_moves(code, instruction, *offset, folded);
        changed = true;
      } else {
        folded.push_back(instruction);
      }
    }
    block = std::move(folded);
  }
  return changed;
}

}  // namespace heddle::ptx::lowering
