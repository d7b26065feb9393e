#include "ptx/lowering/allocate/interference.h"

#include <utility>

#include "ptx/lowering/limits.h"

namespace heddle::ptx::lowering {

Interference::Interference(const Code& code, const LiveRanges& ranges, const std::vector<bool>& considered)
    : neighbours(code.widths.size()) {
  const auto is_predicate = [&](RegisterId id) { return code.widths[id] == Width::kPredicate; };
  ranges.walk([&](BlockId /*block*/, const Instruction& instruction, const RegisterSet& occupied) {
    for_each_write(instruction, [&](Value result) {
      if (!considered[result.index]) return;
      const RegisterId copied = instruction.is_copy() ? instruction.src[0].index : result.index;
      for (const RegisterId other : occupied.members()) {
        if (other == result.index || other == copied || !considered[other]) continue;
        if (is_predicate(other) == is_predicate(result.index)) add_edge(result.index, other);
      }
    });
  });
  remove_duplicates();
}

void Interference::add_edge(RegisterId a, RegisterId b) {
  check_limit(++edges_, kMaxInterferences, "pairs of registers that are live together");
  neighbours[a].push_back(b);
  neighbours[b].push_back(a);
}

void Interference::remove_duplicates() {
  std::vector<RegisterId> seen_by(neighbours.size(), UINT32_MAX);
  for (RegisterId id = 0; id < neighbours.size(); ++id) {
    std::erase_if(neighbours[id], [&](RegisterId other) { return std::exchange(seen_by[other], id) == id; });
  }
}

}  // namespace heddle::ptx::lowering
