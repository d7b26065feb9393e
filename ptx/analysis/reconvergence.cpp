#include "ptx/analysis/reconvergence.h"

#include <algorithm>

#include "ptx/analysis/dominators.h"

namespace heddle::ptx::analysis {
namespace {

/// Judging an exit takes a pass over the graph, so only the last ones compete.
constexpr size_t kMaxJudgedExits = 64;

/// What an exit achieves as the main one, most important first.
struct Merit {
  size_t barriers = 0;  ///< on the way to it
  size_t joins = 0;     ///< blocks where paths meet that become reconvergence points
  size_t blocks = 0;

  auto operator<=>(const Merit&) const = default;
};

Merit judge(const FlowGraph& graph, const FlowGraph& reversed, BlockId exit) {
  const DominatorTree tree(reversed, exit);
  Merit merit{.blocks = tree.blocks().size()};
  std::vector<bool> counted(graph.size());
  for (const BlockId block : tree.blocks()) {
    if (graph[block].synchronizes) ++merit.barriers;
    const BlockId point = tree.parent(block);
    if (point == kNoBlock || graph[block].successors.size() < 2 || counted[point]) continue;
    counted[point] = true;
    if (graph[point].predecessors.size() > 1) ++merit.joins;
  }
  return merit;
}

/// The exits, best first, and then the traps.
std::vector<BlockId> ranked_ends(const FlowGraph& graph, const FlowGraph& reversed) {
  std::vector<BlockId> ends;
  std::vector<Merit> merits(graph.size());
  for (BlockId block = graph.size(); block-- > 0;) {
    if (!graph[block].exits) continue;
    if (ends.size() < kMaxJudgedExits) merits[block] = judge(graph, reversed, block);
    ends.push_back(block);
  }
  std::ranges::sort(ends, std::greater{}, [&](BlockId end) { return std::pair(merits[end], end); });
  for (BlockId block = graph.size(); block-- > 0;) {
    if (graph[block].traps) ends.push_back(block);
  }
  return ends;
}

}  // namespace

std::vector<BlockId> reconvergence_points(const FlowGraph& graph) {
  const FlowGraph reversed = graph.reversed();
  std::vector<BlockId> points(graph.size(), kNoBlock);
  std::vector<bool> settled(graph.size());
  for (const BlockId end : ranked_ends(graph, reversed)) {
    if (settled[end]) continue;
    const DominatorTree tree(reversed, end, settled);
    for (const BlockId block : tree.blocks()) {
      points[block] = tree.parent(block);
      settled[block] = true;
    }
  }
  return points;
}

}  // namespace heddle::ptx::analysis
