#include "ptx/passes/coarsen/variation.h"

#include <algorithm>

#include "ptx/analysis/effects.h"
#include "ptx/passes/builder.h"
#include "ptx/passes/pass.h"

namespace heddle::ptx::coarsen {
namespace {

using analysis::BlockSet;
using analysis::Effect;
using analysis::Site;

/// Under masks, each side of a branch gets its own copy of the code that both sides reach.
constexpr size_t kMaxSharedInstructions = 32;

}  // namespace

Variation::Variation(const analysis::Structure& kernel_structure, const ir::Module& kernel_module,
                     Level merged_level, uint32_t axis)
    : structure(kernel_structure),
      module(kernel_module),
      level(merged_level),
      index(along(level == Level::kBlock ? "%ctaid" : "%tid", axis)),
      extent(along(level == Level::kBlock ? "%nctaid" : "%ntid", axis)),
      run_ends_(find_runs()),
      varying(structure, [this](Site site) { return is_source(site); }) {
  const analysis::Influence erratic = analysis::erratic_part(structure, varying);
  for (BlockId block = 0; block < structure.graph.size(); ++block) {
    if (varying.decides(block)) splits[block] = plan(block, erratic.decides(block));
  }
}

bool Variation::is_copied(const ir::Operand& variable) const {
  using enum ir::StateSpace;
  const ir::Variable* declaration = analysis::variable_of(variable, structure.kernel, module);
  if (declaration == nullptr) return false;
  if (declaration->space == kParameter) return !analysis::is_parameter(&variable, structure.kernel);
  return declaration->space == kLocal || (declaration->space == kShared && level == Level::kBlock);
}

std::vector<std::vector<uint32_t>> Variation::find_runs() const {
  std::vector<std::vector<uint32_t>> ends(structure.graph.size());
  for (BlockId block = 0; block < ends.size(); ++block) ends[block] = find_runs(block);
  return ends;
}

std::vector<uint32_t> Variation::find_runs(BlockId block) const {
  const std::vector<ir::Instruction>& body = structure.kernel.blocks[block].instructions;
  std::vector<uint32_t> ends(body.size());
  std::map<uint32_t, uint32_t> first_uses;  // of the variables of calls
  std::optional<uint32_t> carry_writer;
  for (uint32_t i = 0; i < body.size(); ++i) {
    if (analysis::reads_carry(body[i])) {
      if (!carry_writer)
        throw Refusal("the carry at " + place_of(body[i], module) + " comes from another basic block");
      ends[*carry_writer] = i + 1;
    }
    if (analysis::writes_carry(body[i])) carry_writer = i;
    if (body[i].opcode() == "call") ends[i] = i + 1;
    analysis::for_each_operand(body[i], [&](const ir::Operand& part) {
      const bool is_passed = part.kind == ir::Operand::Kind::kVariable &&
                             structure.kernel.variables[part.index].space == ir::StateSpace::kParameter &&
                             is_copied(part);
      if (is_passed) ends[first_uses.try_emplace(part.index, i).first->second] = i + 1;
    });
  }
  for (uint32_t first = 0; first < body.size(); first = std::max(first + 1, ends[first])) {
    for (uint32_t i = first; i < ends[first]; ++i) ends[first] = std::max(ends[first], ends[i]);
    if (ends[first] > 0) std::fill(ends.begin() + first, ends.begin() + ends[first], uint32_t{ends[first]});
  }
  return ends;
}

bool Variation::is_source(Site site) const {
  const ir::Instruction& instruction = structure[site];
  const Effect effect = analysis::effect_of(instruction);
  return end_of_run(site) > 0 || effect == Effect::kWarp || analysis::is_coherent(instruction) ||
         (effect == Effect::kBarrier && instruction.has_result()) ||
         analysis::has_operand(
             instruction, [&](const ir::Operand& part) { return part.text == index || is_copied(part); });
}

Split Variation::plan(BlockId branch, bool is_erratic) const {
  const analysis::Region& region = structure.fork(branch).region;
  const std::vector<BlockId>& successors = structure.graph[branch].successors;
  const std::array sides{structure.between(successors[0], region.stop),
                         structure.between(successors[1], region.stop)};
  const auto claim_to_stay = [&](const BlockSet& side) {
    return std::tuple(side[branch], structure.find(side, is_barrier) != nullptr,
                      std::ranges::count(side, true) > 0, structure.instruction_count(side));
  };
  const size_t stays = claim_to_stay(sides[0]) > claim_to_stay(sides[1]) ? 0 : 1;

  BlockSet shared(structure.graph.size());
  for (BlockId block = 0; block < shared.size(); ++block) shared[block] = sides[0][block] && sides[1][block];
  const bool gains = !is_erratic && structure.instruction_count(shared) <= kMaxSharedInstructions;
  const bool must = structure.find(region.blocks, is_barrier) != nullptr;
  return {!shared[branch] && (gains || must), successors[stays], successors[1 - stays]};
}

}  // namespace heddle::ptx::coarsen
