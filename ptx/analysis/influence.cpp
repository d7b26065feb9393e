#include "ptx/analysis/influence.h"

#include <algorithm>

#include "ptx/analysis/effects.h"

namespace heddle::ptx::analysis {
namespace {

/// Whether a plain load may bring a signal because that instruction is in its loop.
bool may_relay(const ir::Instruction& instruction, const ir::Instruction& load) {
  const std::optional<ir::StateSpace> space = space_of(load);
  if (space == ir::StateSpace::kParameter || space == ir::StateSpace::kConstant) return false;
  const Effect effect = effect_of(instruction);
  if (effect == Effect::kStore) return !space || space_of(instruction).value_or(*space) == space;
  return effect == Effect::kFence || effect == Effect::kBarrier || effect == Effect::kCall ||
         instruction.mnemonic.starts_with("bar.warp.sync");
}

/// Even if its sources do not.
bool differs_by_thread(const ir::Instruction& instruction, const ir::Function& kernel) {
  const Effect effect = effect_of(instruction);
  const auto is_private = [&](const ir::Operand& part) {
    if (part.kind != ir::Operand::Kind::kVariable) return false;
    const ir::StateSpace space = kernel.variables[part.index].space;
    return space == ir::StateSpace::kLocal ||
           (space == ir::StateSpace::kParameter && !is_parameter(&part, kernel));
  };
  const auto is_read = [&](const char* special) { return reads_special(instruction, special); };
  return effect == Effect::kWarp || effect == Effect::kCall || effect == Effect::kOther ||
         is_coherent(instruction) || reads_carry(instruction) || has_operand(instruction, is_private) ||
         std::ranges::any_of(std::array{"%tid", "%lane", "%warpid", "%clock", "%globaltimer"}, is_read);
}

}  // namespace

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

Influence erratic_part(const Structure& structure, const Influence& varying) {
  return {structure, [&](Site site) {
            const ir::Instruction& instruction = structure[site];
            if (!varying.reaches(site) || !instruction.has_result()) return false;
            if (instruction.opcode() != "setp") return effect_of(instruction) != Effect::kNone;
            const auto has = [&](const char* modifier) { return has_modifier(instruction, modifier); };
            return std::ranges::any_of(std::array{"eq", "ne", "f32", "f64"}, has);
          }};
}

Influence thread_influence(const Structure& structure) {
  return {structure, [&](Site site) { return differs_by_thread(structure[site], structure.kernel); }};
}

const ir::Instruction* find_waiting_loop(const Structure& structure) {
  const auto reads_signal = [&](const ir::Instruction& each) {
    bool is_used = false;
    for_each_written(each, [&](RegisterId id) { is_used |= !structure.readers[id].empty(); });
    return is_used && is_coherent(each);
  };
  const auto listens = [&](const ir::Instruction& each) {
    return reads_signal(each) || effect_of(each) == Effect::kFence;
  };
  if (structure.find(BlockSet(structure.graph.size(), true), listens) == nullptr) return nullptr;
  for (BlockId block = 0; block < structure.graph.size(); ++block) {
    if (structure.branch(block) == nullptr || structure.fork(block).header == kNoBlock) continue;
    const BlockSet loop = structure.leading_to(block, structure.fork(block).region.blocks);
    if (structure.find(loop, listens) == nullptr) continue;
    const Influence signal(structure, [&](Site site) {
      const ir::Instruction& each = structure[site];
      const auto relays = [&](const ir::Instruction& other) { return may_relay(other, each); };
      return loop[site.block] && (reads_signal(each) || (effect_of(each) == Effect::kLoad &&
                                                         structure.find(loop, relays) != nullptr));
    });
    if (signal.decides(block)) return structure.branch(block);
  }
  return nullptr;
}

}  // namespace heddle::ptx::analysis
