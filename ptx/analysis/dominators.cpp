#include "ptx/analysis/dominators.h"

#include <algorithm>

namespace heddle::ptx::analysis {

DominatorTree::DominatorTree(const FlowGraph& graph, BlockId root, const std::vector<bool>& excluded)
    : order_(graph.reverse_postorder(root, excluded)),
      parents_(graph.size(), kNoBlock),
      preorder_(graph.size()),
      subtree_size_(graph.size()) {
  find_parents(graph);
  number_subtrees();
}

bool DominatorTree::dominates(BlockId dominator, BlockId block) const {
  return subtree_size_[block] > 0 && preorder_[block] - preorder_[dominator] < subtree_size_[dominator];
}

// The iterative algorithm of Cooper, Harvey and Kennedy.
void DominatorTree::find_parents(const FlowGraph& graph) {
  std::vector<uint32_t> rank(graph.size());
  for (uint32_t i = 0; i < order_.size(); ++i) rank[order_[i]] = i;
  const auto common_ancestor = [&](BlockId a, BlockId b) {
    while (a != b) {
      BlockId& later = rank[a] > rank[b] ? a : b;
      later = parents_[later];
    }
    return a;
  };

  const BlockId root = order_.front();
  for (bool changed = true; changed;) {
    changed = false;
    for (const BlockId block : order_) {
      if (block == root) continue;
      BlockId parent = kNoBlock;
      for (const BlockId predecessor : graph[block].predecessors) {
        if (predecessor != root && parents_[predecessor] == kNoBlock) continue;
        parent = parent == kNoBlock ? predecessor : common_ancestor(parent, predecessor);
      }
      changed |= parent != parents_[block];
      parents_[block] = parent;
    }
  }
}

void DominatorTree::number_subtrees() {
  for (auto block = order_.rbegin(); block != order_.rend(); ++block) {
    ++subtree_size_[*block];
    if (parents_[*block] != kNoBlock) subtree_size_[parents_[*block]] += subtree_size_[*block];
  }
  std::vector<uint32_t> numbered(parents_.size(), 1);
  for (const BlockId block : order_) {
    const BlockId parent = parents_[block];
    if (parent == kNoBlock) continue;
    preorder_[block] = preorder_[parent] + numbered[parent];
    numbered[parent] += subtree_size_[block];
  }
}

}  // namespace heddle::ptx::analysis
