#include "ptx/passes/ccc/segments.h"

#include <algorithm>
#include <set>

namespace heddle::ptx::ccc {
namespace {

using analysis::kNoBlock;

class Cutter {
 public:
  Cutter(const Stage& stage, const Kernel& kernel)
      : stage_(stage),
        kernel_(kernel),
        heads_(stage.blocks.size(), kNoBlock),
        is_done_(stage.blocks.size()) {}

  std::vector<Step> run() && {
    for (const auto& [header, blocks] : kernel_.loops) {
      const auto lies_in_it = [&, &loop = blocks](const auto& inner) { return loop[inner.first]; };
      if (stage_.blocks[header] && header != stage_.restart && std::ranges::any_of(stage_.inner, lies_in_it))
        cut_loops_.insert(header);
    }
    for (const BlockId block : kernel_.structure.dominators.blocks()) {
      if (stage_.blocks[block]) segments_[heads_[block] = head_of(block)].push_back(block);
    }
    add_steps(BlockSet(heads_.size(), true), kNoBlock);
    return std::move(steps_);
  }

 private:
  /// A block belongs to its predecessors' segment if they have one in common, and it is in the same cut
  /// loops.
  BlockId head_of(BlockId block) const {
    if (cut_loops_.contains(block) || std::ranges::count(stage_.starts, block) > 0) return block;
    std::set<BlockId> heads;
    for (const BlockId from : kernel_.structure.graph[block].predecessors) {
      if (kernel_.structure.dominators.dominates(block, from)) continue;
      const auto is_left = [&](BlockId header) {
        return kernel_.loops.at(header)[from] && !kernel_.loops.at(header)[block];
      };
      heads.insert(!stage_.blocks[from] || std::ranges::any_of(cut_loops_, is_left) ? block : heads_[from]);
    }
    return heads.size() == 1 ? *heads.begin() : block;
  }

  void add_steps(const BlockSet& blocks, BlockId header) {
    for (const BlockId block : kernel_.structure.dominators.blocks()) {
      if (!blocks[block] || is_done_[block]) continue;
      if (block != header && cut_loops_.contains(block)) {
        steps_.push_back({Step::Kind::kLoopStart, block});
        add_steps(kernel_.loops.at(block), block);
        steps_.push_back({Step::Kind::kLoopEnd, block});
      } else if (stage_.inner.contains(block)) {
        steps_.push_back({Step::Kind::kCollection, block});
      } else if (heads_[block] == block) {
        std::vector<BlockId>& members =
            steps_.emplace_back(Step{Step::Kind::kSegment, block, segments_.at(block)}).blocks;
        std::sort(members.begin() + 1, members.end());
      }
      is_done_[block] = true;
    }
  }

  const Stage& stage_;
  const Kernel& kernel_;
  std::set<BlockId> cut_loops_;  ///< those that hold a collection
  std::vector<BlockId> heads_;
  std::map<BlockId, std::vector<BlockId>> segments_;
  BlockSet is_done_;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> steps_of(const Stage& stage, const Kernel& kernel) { return Cutter(stage, kernel).run(); }

}  // namespace heddle::ptx::ccc
