#include "ptx/analysis/influence.h"

#include <algorithm>

#include "ptx/analysis/effects.h"

namespace heddle::ptx::analysis {

Influence::Influence(const Structure& structure, const std::function<bool(Site)>& is_source)
    : registers_(structure.kernel.registers.size()), branches_(structure.graph.size()) {
  for (const ir::Block& block : structure.kernel.blocks) sites_.emplace_back(block.instructions.size());
  std::vector<Site> work;
  std::ranges::copy_if(structure.sites, std::back_inserter(work), is_source);
  const auto reach = [&](RegisterId id) {
    if (registers_[id]) return;
    registers_[id] = true;
    std::ranges::copy(structure.readers[id], std::back_inserter(work));
    std::ranges::copy(structure.writers[id], std::back_inserter(work));
  };
  while (!work.empty()) {
    const Site site = work.back();
    work.pop_back();
    if (reaches(site)) continue;
    sites_[site.block][site.index] = true;
    for_each_written(structure[site], reach);
    if (&structure[site] != structure.branch(site.block)) continue;
    branches_[site.block] = true;
    std::ranges::for_each(structure.fork(site.block).region.crossing, reach);
  }
}

bool differs_by_thread(const ir::Instruction& instruction, const ir::Function& kernel) {
  const Effect effect = effect_of(instruction);
  const auto is_private = [&](const ir::Operand& part) {
    if (part.kind != ir::Operand::Kind::kVariable) return false;
    const ir::StateSpace space = kernel.variables[part.index].space;
    const auto is_it = [&](const ir::Operand& parameter) { return parameter.index == part.index; };
    return space == ir::StateSpace::kLocal ||
           (space == ir::StateSpace::kParameter && std::ranges::none_of(kernel.parameters, is_it));
  };
  const auto is_read = [&](const char* special) { return reads_special(instruction, special); };
  return effect == Effect::kWarp || effect == Effect::kCall || effect == Effect::kOther ||
         is_coherent(instruction) || reads_carry(instruction) || has_operand(instruction, is_private) ||
         std::ranges::any_of(std::array{"%tid", "%lane", "%warpid", "%clock", "%globaltimer"}, is_read);
}

const ir::Instruction* find_waiting_loop(const Structure& structure) {
  const auto reads_signal = [](const ir::Instruction& each) {
    return each.has_result() && is_coherent(each);
  };
  const auto has_effect = [&](const BlockSet& blocks, Effect effect) {
    return structure.find(blocks, [&](const ir::Instruction& each) { return effect_of(each) == effect; }) !=
           nullptr;
  };
  const auto may_listen = [&](const BlockSet& blocks) {
    return structure.find(blocks, reads_signal) != nullptr || has_effect(blocks, Effect::kFence);
  };
  if (!may_listen(BlockSet(structure.graph.size(), true))) return nullptr;
  for (BlockId block = 0; block < structure.graph.size(); ++block) {
    if (structure.branch(block) == nullptr || structure.fork(block).header == kNoBlock) continue;
    const BlockSet loop = structure.leading_to(block, structure.fork(block).region.blocks);
    if (!may_listen(loop)) continue;
    // After a fence or a barrier, a plain load may bring the signal.
    const bool any_load = has_effect(loop, Effect::kFence) || has_effect(loop, Effect::kBarrier);
    const Influence signal(structure, [&](Site site) {
      const ir::Instruction& each = structure[site];
      const bool loads = effect_of(each) == Effect::kLoad && space_of(each) != ir::StateSpace::kParameter;
      return loop[site.block] && (reads_signal(each) || (any_load && loads));
    });
    if (signal.decides(block)) return structure.branch(block);
  }
  return nullptr;
}

}  // namespace heddle::ptx::analysis
