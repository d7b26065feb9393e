// Dominators and post-dominators.
#pragma once

#include <cstdint>
#include <vector>

#include "ptx/analysis/flow_graph.h"

namespace heddle::ptx::analysis {

/// A block dominates another if it lies on every path from the root to that one.
class DominatorTree {
 public:
  /// Paths through blocks that are set in `excluded` do not count.
  explicit DominatorTree(const FlowGraph& graph, BlockId root = 0, const std::vector<bool>& excluded = {});

  /// The blocks that the root reaches, each after its dominators.
  const std::vector<BlockId>& blocks() const { return order_; }
  /// The nearest other dominator; kNoBlock for the root and for blocks that it does not reach.
  BlockId parent(BlockId block) const { return parents_[block]; }
  /// A block dominates itself. False if the root does not reach both.
  bool dominates(BlockId dominator, BlockId block) const;

 private:
  void find_parents(const FlowGraph& graph);
  void number_subtrees();

  std::vector<BlockId> order_;
  std::vector<BlockId> parents_;
  std::vector<uint32_t> preorder_;
  std::vector<uint32_t> subtree_size_;
};

}  // namespace heddle::ptx::analysis
