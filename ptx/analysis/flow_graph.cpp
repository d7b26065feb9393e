#include "ptx/analysis/flow_graph.h"

#include <algorithm>
#include <utility>

namespace heddle::ptx::analysis {

void FlowGraph::add_edge(BlockId from, BlockId to) {
  if (std::ranges::count(nodes[from].successors, to) > 0) return;
  nodes[from].successors.push_back(to);
  nodes[to].predecessors.push_back(from);
}

FlowGraph FlowGraph::reversed() const {
  FlowGraph graph = *this;
  for (Node& node : graph.nodes) std::swap(node.successors, node.predecessors);
  return graph;
}

std::vector<BlockId> FlowGraph::reverse_postorder(BlockId root, const std::vector<bool>& excluded) const {
  std::vector<bool> seen = excluded;
  seen.resize(size());
  seen[root] = true;
  std::vector<BlockId> order;
  std::vector<std::pair<BlockId, size_t>> path{{root, 0}};
  while (!path.empty()) {
    auto& [block, edge] = path.back();
    if (edge == nodes[block].successors.size()) {
      order.push_back(block);
      path.pop_back();
    } else if (const BlockId next = nodes[block].successors[edge++]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace heddle::ptx::analysis
