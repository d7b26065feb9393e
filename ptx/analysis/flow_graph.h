// How control moves between the blocks of a function, at any stage of its compilation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace heddle::ptx::analysis {

using BlockId = uint32_t;
inline constexpr BlockId kNoBlock = UINT32_MAX;

/// Block 0 is the entry.
struct FlowGraph {
  struct Node {
    std::vector<BlockId> successors;
    std::vector<BlockId> predecessors;
    bool exits = false;         ///< some or all threads may leave the function at its end
    bool traps = false;         ///< it ends in an unconditional trap
    bool synchronizes = false;  ///< it holds a barrier
  };

  explicit FlowGraph(size_t blocks) : nodes(blocks) {}

  BlockId size() const { return static_cast<BlockId>(nodes.size()); }
  const Node& operator[](BlockId block) const { return nodes[block]; }

  /// Adding an edge again changes nothing.
  void add_edge(BlockId from, BlockId to);
  FlowGraph reversed() const;

  /// The blocks that `root` reaches, each before its successors unless a loop prevents that. The walk
  /// does not enter blocks that are set in `excluded`, which may be empty.
  std::vector<BlockId> reverse_postorder(BlockId root = 0, const std::vector<bool>& excluded = {}) const;

  std::vector<Node> nodes;
};

}  // namespace heddle::ptx::analysis
