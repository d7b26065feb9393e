#include "ptx/lowering/allocate/interference.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "ptx/analysis/reconvergence.h"
#include "ptx/lowering/limits.h"

namespace heddle::ptx::lowering {
namespace {

using Registers = std::vector<RegisterId>;

Registers united(const Registers& a, const Registers& b) {
  Registers both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

/// For each block, the registers of lanes that may be waiting while it runs: at the other side of a
/// branch, or at its reconvergence point.
std::vector<Registers> waiting_registers(const LiveRanges& ranges) {
  const analysis::FlowGraph& graph = ranges.graph;
  const std::vector<Registers>& live_in = ranges.liveness.live_in;
  const std::vector<BlockId> points = analysis::reconvergence_points(graph);
  std::vector<Registers> waiting(graph.size());
  size_t steps = 0;
  for (BlockId branch = 0; branch < graph.size(); ++branch) {
    const std::vector<BlockId>& sides = graph[branch].successors;
    if (sides.size() < 2) continue;
    const BlockId point = points[branch];
    std::vector<bool> stop(graph.size());
    if (point != analysis::kNoBlock) stop[point] = true;
    for (const int side : {0, 1}) {
      if (sides[side] == point) continue;
      const Registers& other = live_in[sides[1 - side]];
      const Registers parked = point == analysis::kNoBlock ? other : united(other, live_in[point]);
      for (const BlockId block : graph.reverse_postorder(sides[side], stop)) {
        check_limit(++steps, kMaxInterferences, "pairs of a branch and a block that it controls");
        if (!std::ranges::includes(waiting[block], parked)) waiting[block] = united(waiting[block], parked);
      }
    }
  }
  return waiting;
}

}  // namespace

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

void Interference::add_waiting_lanes(const Code& code, const LiveRanges& ranges) {
  const std::vector<Registers> waiting = waiting_registers(ranges);
  for (BlockId block = 0; block < code.blocks.size(); ++block) {
    for (const Instruction& instruction : code.blocks[block]) {
      for_each_write(instruction, [&](Value result) {
        if (code.width(result) == Width::kPredicate) return;
        const Width other_width = code.width(result) == Width::kWide ? Width::kNarrow : Width::kWide;
        for (const RegisterId other : waiting[block]) {
          if (code.widths[other] == other_width) add_edge(result.index, other);
        }
      });
    }
  }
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
