#include "ptx/passes/ccc/legality.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ptx/analysis/effects.h"
#include "ptx/passes/ccc/addresses.h"
#include "ptx/passes/pass.h"

namespace heddle::ptx::ccc {
namespace {

using analysis::Effect;

/// Why the instruction's effect depends on when, or with which other threads, it runs; null if it does not.
const char* ties_of(const ir::Instruction& instruction) {
  const Effect effect = analysis::effect_of(instruction);
  if (effect == Effect::kBarrier) return "a barrier";
  if (effect == Effect::kWarp) return "a warp operation";
  const auto has = [&](const char* modifier) { return analysis::has_modifier(instruction, modifier); };
  if (effect == Effect::kFence ||
      std::ranges::any_of(std::array{"volatile", "acquire", "release", "acq_rel"}, has))
    return "a fence or an ordered access";
  const auto reads = [&](const char* special) { return analysis::reads_special(instruction, special); };
  return std::ranges::any_of(
             std::array{"%clock", "%globaltimer", "%smid", "%warpid", "%cluster", "%ncluster", "%total_smem"},
             reads)
             ? "a read of the time or of the thread's place"
             : nullptr;
}

std::string find_ties(const Kernel& kernel, const BlockSet& blocks, const ir::Module& module) {
  const ir::Instruction* tied = kernel.structure.find(blocks, ties_of);
  return tied != nullptr ? fmt::format("{} at {}", ties_of(*tied), place_of(*tied, module)) : "";
}

bool may_access_local(const ir::Instruction& instruction, const Kernel& kernel, const ir::Module& module) {
  const ir::Operand* address = analysis::address_of(instruction);
  const std::optional<ir::StateSpace> space = analysis::space_of(instruction);
  if (address == nullptr ? instruction.opcode() != "call" : space.has_value())
    return address != nullptr && space == ir::StateSpace::kLocal;
  const std::set<Array> arrays = address != nullptr ? arrays_of(*address, kernel, module) : std::set<Array>();
  const auto is_local = [](const ir::Variable* variable) {
    return variable != nullptr && variable->space == ir::StateSpace::kLocal;
  };
  const auto names_local = [&](const ir::Instruction& each) {
    return analysis::has_operand(each, [&](const ir::Operand& part) {
      return is_local(analysis::variable_of(part, kernel.function, module));
    });
  };
  if (!arrays.empty()) return std::ranges::any_of(arrays, is_local, &Array::first);
  return kernel.structure.find(BlockSet(kernel.structure.graph.size(), true), names_local) != nullptr;
}

/// Local memory does not travel with a task, so it may only be scratch space of the path's own.
const ir::Instruction* find_stranded_local(const Kernel& kernel, const Path& path, const ir::Module& module,
                                           const Assumptions& assumptions) {
  const auto is_local = [&](const ir::Instruction& each) { return may_access_local(each, kernel, module); };
  const ir::Instruction* inside = kernel.structure.find(path.blocks, is_local);
  if (inside == nullptr) return nullptr;
  BlockSet outside = path.blocks;
  outside.flip();
  const bool may_carry =
      path.is_recurrent || (!assumptions.iterations_are_independent && !loops_around(kernel, path).empty());
  return may_carry || kernel.structure.find(outside, is_local) != nullptr ? inside : nullptr;
}

const ir::Instruction* find_stranded_carry(const Kernel& kernel) {
  for (const ir::Block& block : kernel.function.blocks) {
    const auto first = std::ranges::find_if(block.instructions, [](const ir::Instruction& each) {
      return analysis::reads_carry(each) || analysis::writes_carry(each);
    });
    if (first != block.instructions.end() && analysis::reads_carry(*first)) return &*first;
  }
  return nullptr;
}

}  // namespace

std::string obstacle_in_memory(const Kernel& kernel, const Path& path, const ir::Module& module,
                               const Assumptions& assumptions) {
  if (const ir::Instruction* access = find_stranded_local(kernel, path, module, assumptions))
    return fmt::format("it uses the thread's local memory at {}", place_of(*access, module));
  if (const ir::Instruction* reader = find_stranded_carry(kernel))
    return fmt::format("the carry at {} comes from another basic block", place_of(*reader, module));
  const std::optional<Conflict> conflict = find_conflict(kernel, path, module, assumptions);
  if (!conflict) return "";
  return fmt::format("its access at {} may meet the one at {}, {}{}", place_of(*conflict->in_path, module),
                     place_of(*conflict->other, module),
                     conflict->is_between_iterations ? "in another iteration of the same thread"
                                                     : "which the same thread makes later",
                     assumptions.arguments_overlap ? " (the arguments overlap)" : "");
}

std::string obstacle_in_scope(const Kernel& kernel, std::span<const Path> paths, const ir::Module& module) {
  const std::string ties = find_ties(kernel, scope_of(kernel, paths).blocks, module);
  return ties.empty() ? "" : "its tasks would wait across " + ties;
}

bool can_repeat(const Kernel& kernel, const ir::Module& module) {
  const auto is_shared = [&](const ir::Operand& part) {
    const ir::Variable* variable = analysis::variable_of(part, kernel.function, module);
    return variable != nullptr && variable->space == ir::StateSpace::kShared;
  };
  const auto belongs_to_block = [&](const ir::Instruction& each) {
    return ties_of(each) != nullptr || analysis::has_operand(each, is_shared);
  };
  return kernel.structure.find(BlockSet(kernel.structure.graph.size(), true), belongs_to_block) == nullptr;
}

}  // namespace heddle::ptx::ccc
