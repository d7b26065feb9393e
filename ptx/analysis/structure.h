// The branches of a flattened kernel, and the regions that they govern.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "ptx/analysis/dominators.h"
#include "ptx/analysis/flow_graph.h"
#include "ptx/analysis/liveness.h"
#include "ptx/ir/module.h"

namespace heddle::ptx::analysis {

using BlockSet = std::vector<bool>;

/// An instruction of the kernel.
struct Site {
  BlockId block = 0;
  uint32_t index = 0;

  auto operator<=>(const Site&) const = default;
};

/// The blocks that control may pass from some starts until it comes to `stop`, which is not among them.
struct Region {
  BlockSet blocks;
  BlockId stop = kNoBlock;
  /// Of the registers that it writes, those that are live at a start or at the stop, and the others.
  std::vector<RegisterId> crossing;
  std::vector<RegisterId> internal;
};

/// What a conditional branch governs: all up to where its paths join.
struct Fork {
  Region region;
  /// If the branch decides whether a loop goes on, the loop's first block; else kNoBlock.
  BlockId header = kNoBlock;
};

class Structure {
 public:
  /// The kernel must be as passes/flatten.h leaves it, and outlive this.
  explicit Structure(const ir::Function& function);

  const ir::Instruction& operator[](Site site) const {
    return kernel.blocks[site.block].instructions[site.index];
  }
  BlockId exit() const { return graph.size() - 1; }
  /// Null unless the block ends in a conditional branch. That leads to its first successor.
  const ir::Instruction* branch(BlockId block) const;

  /// Paths that can only trap, or that never end, do not count for where others join.
  const Fork& fork(BlockId block) const;
  Region region(std::span<const BlockId> starts, BlockId stop) const;
  BlockSet between(std::span<const BlockId> starts, BlockId stop) const;
  BlockSet between(BlockId start, BlockId stop) const { return between({&start, 1}, stop); }
  /// The blocks of `within` from which control may come to `end` without leaving it.
  BlockSet leading_to(BlockId end, const BlockSet& within) const;

  /// The natural loops, by header. Nothing if a loop has several entries.
  std::optional<std::map<BlockId, BlockSet>> loops() const;
  /// The nearest other block on every way from this one to the exit; kNoBlock if there is none.
  BlockId post_dominator(BlockId block) const { return post_dominators_.parent(block); }

  bool is_live_at(BlockId block, RegisterId id) const;
  size_t instruction_count(const BlockSet& blocks) const;

  /// The first instruction in those blocks of which `holds` is true, or null.
  template <typename Test>
  const ir::Instruction* find(const BlockSet& blocks, const Test& holds) const {
    for (BlockId block = 0; block < graph.size(); ++block) {
      if (!blocks[block]) continue;
      for (const ir::Instruction& instruction : kernel.blocks[block].instructions) {
        if (holds(instruction)) return &instruction;
      }
    }
    return nullptr;
  }

  const ir::Function& kernel;
  const FlowGraph graph;
  const DominatorTree dominators;
  const Liveness liveness;
  std::vector<Site> sites;                 ///< all, in order
  std::vector<std::vector<Site>> readers;  ///< by register
  std::vector<std::vector<Site>> writers;

 private:
  const DominatorTree post_dominators_;
  mutable std::vector<Fork> forks_;  ///< each is filled in at its first use
};

}  // namespace heddle::ptx::analysis
