#include "ptx/passes/ccc/aliasing.h"

#include <algorithm>
#include <vector>

#include "ptx/analysis/effects.h"
#include "ptx/passes/ccc/addresses.h"

namespace heddle::ptx::ccc {
namespace {

using analysis::Effect;
using analysis::Site;

struct Access {
  Site site;
  bool writes = false;
  std::optional<ir::StateSpace> space;
  std::set<Array> arrays;
  std::string reduction;  ///< of an atomic whose result is unused and whose order does not matter
};

/// Floating-point sums round by their order, which only a mark gives up.
std::string reduction_of(const ir::Instruction& instruction, const analysis::Structure& structure,
                         bool may_round) {
  bool is_used = false;
  analysis::for_each_written(instruction,
                             [&](analysis::RegisterId id) { is_used |= !structure.readers[id].empty(); });
  const std::optional<ir::ScalarType> type = analysis::type_of(instruction);
  if (is_used || analysis::effect_of(instruction) != Effect::kAtomic || !type ||
      (!may_round && type->name.find('f') != std::string_view::npos))
    return "";
  for (const std::string operation : {"add", "min", "max", "and", "or", "xor"}) {
    if (analysis::has_modifier(instruction, operation)) return operation + std::string(type->name);
  }
  return "";
}

/// Those that could take part in a conflict. Local memory has a rule of its own.
std::vector<Access> accesses_of(const Kernel& kernel, const ir::Module& module, bool may_round) {
  using enum ir::StateSpace;
  std::vector<Access> accesses;
  for (const Site site : kernel.structure.sites) {
    const ir::Instruction& instruction = kernel.structure[site];
    const Effect effect = analysis::effect_of(instruction);
    const std::optional<ir::StateSpace> space = analysis::space_of(instruction);
    const ir::Operand* address = analysis::address_of(instruction);
    const bool writes = effect == Effect::kStore || effect == Effect::kAtomic || effect == Effect::kCall;
    const bool reads = effect == Effect::kLoad && (address != nullptr || instruction.opcode() == "suld") &&
                       !analysis::has_modifier(instruction, "nc");
    if ((!writes && !reads) || space == kParameter || space == kConstant || space == kLocal) continue;
    accesses.push_back({site, writes, space,
                        address != nullptr ? arrays_of(*address, kernel, module) : std::set<Array>(),
                        reduction_of(instruction, kernel.structure, may_round)});
  }
  return accesses;
}

bool may_meet(const Access& first, const Access& second, const Kernel& kernel, bool arguments_overlap) {
  const uint32_t one = kernel.structure[first.site].copy, other = kernel.structure[second.site].copy;
  if (one != 0 && other != 0 && one != other) return false;  // they were different threads
  if ((!first.writes && !second.writes) || (!first.reduction.empty() && first.reduction == second.reduction))
    return false;
  if (first.space && second.space && first.space != second.space) return false;
  if (first.arrays.empty() || second.arrays.empty() ||
      (arguments_overlap && first.space != ir::StateSpace::kShared))
    return true;
  return std::ranges::any_of(first.arrays, [&](const Array& array) { return second.arrays.contains(array); });
}

/// What may follow the path in the same iteration of its loops, or after one of them has ended.
BlockSet rest_of_iteration(const Kernel& kernel, const Path& path, const std::vector<BlockId>& loops,
                           bool ends_at_barriers) {
  const analysis::FlowGraph& graph = kernel.structure.graph;
  std::vector<BlockId> work{path.join};
  for (const BlockId header : loops) {
    const BlockSet& loop = kernel.loops.at(header);
    for (BlockId block = 0; block < graph.size(); ++block) {
      if (loop[block])
        std::ranges::copy_if(graph[block].successors, std::back_inserter(work),
                             [&](BlockId to) { return !loop[to]; });
    }
  }
  BlockSet blocks(graph.size());
  while (!work.empty()) {
    const BlockId block = work.back();
    work.pop_back();
    if (blocks[block] || std::ranges::count(loops, block) > 0) continue;
    blocks[block] = true;
    if (!ends_at_barriers || !graph[block].synchronizes)
      std::ranges::copy(graph[block].successors, std::back_inserter(work));
  }
  return blocks;
}

}  // namespace

std::optional<Conflict> find_conflict(const Kernel& kernel, const Path& path, const ir::Module& module,
                                      const Assumptions& assumptions) {
  const std::vector<Access> accesses = accesses_of(kernel, module, assumptions.iterations_are_independent);
  const std::vector<BlockId> loops = loops_around(kernel, path);
  const BlockSet later = rest_of_iteration(kernel, path, loops, assumptions.iterations_are_independent);
  for (const Access& own : accesses) {
    if (!path.blocks[own.site.block]) continue;
    for (const Access& other : accesses) {
      if (!may_meet(own, other, kernel, assumptions.arguments_overlap)) continue;
      const auto holds_it = [&](BlockId header) { return kernel.loops.at(header)[other.site.block]; };
      const bool repeats = !assumptions.iterations_are_independent && std::ranges::any_of(loops, holds_it) &&
                           (loops.size() > 1 || !are_apart(own.site, other.site, loops[0], kernel));
      if (later[other.site.block] || repeats)
        return Conflict{&kernel.structure[own.site], &kernel.structure[other.site], !later[other.site.block]};
    }
  }
  return std::nullopt;
}

}  // namespace heddle::ptx::ccc
