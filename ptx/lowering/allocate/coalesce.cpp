// Removes copies by giving both sides one register.
#include <algorithm>

#include "ptx/analysis/loops.h"
#include "ptx/lowering/allocate/allocate.h"
#include "ptx/lowering/allocate/interference.h"
#include "ptx/lowering/disjoint_sets.h"

namespace heddle::ptx::lowering {
namespace {

struct Copy {
  uint32_t loop_depth = 0;
  RegisterId result = 0;
  RegisterId source = 0;

  auto operator<=>(const Copy&) const = default;
};

std::vector<Copy> find_copies(const Code& code, const analysis::FlowGraph& graph) {
  const std::vector<uint32_t> depths = analysis::loop_depths(graph);
  std::vector<Copy> copies;
  for (BlockId block = 0; block < code.blocks.size(); ++block) {
    for (const Instruction& instruction : code.blocks[block]) {
      if (instruction.is_copy())
        copies.push_back({depths[block], instruction.dst[0].index, instruction.src[0].index});
    }
  }
  std::ranges::sort(copies, std::greater{});
  return copies;
}

}  // namespace

void coalesce_copies(Code& code) {
  const LiveRanges ranges(code);
  const std::vector<Copy> copies = find_copies(code, ranges.graph);
  std::vector<bool> is_copied(code.widths.size());
  for (const Copy& copy : copies) is_copied[copy.result] = is_copied[copy.source] = true;
  std::vector<std::vector<RegisterId>> neighbours = Interference(code, ranges, is_copied).neighbours;

  DisjointSets groups(code.widths.size());
  for (const Copy& copy : copies) {
    RegisterId larger = groups.leader(copy.result);
    RegisterId smaller = groups.leader(copy.source);
    if (neighbours[larger].size() < neighbours[smaller].size()) std::swap(larger, smaller);
    const auto is_in_larger = [&](RegisterId id) { return groups.leader(id) == larger; };
    if (larger == smaller || std::ranges::any_of(neighbours[smaller], is_in_larger)) continue;
    groups.merge(larger, smaller);
    std::ranges::copy(neighbours[smaller], std::back_inserter(neighbours[larger]));
    neighbours[smaller] = {};
  }

  for (Block& block : code.blocks) {
    for (Instruction& instruction : block) {
      for_each_register(instruction, [&](Value& value) { value.index = groups.leader(value.index); });
    }
  }
}

}  // namespace heddle::ptx::lowering
