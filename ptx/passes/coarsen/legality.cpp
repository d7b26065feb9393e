#include "ptx/passes/coarsen/legality.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ptx/analysis/effects.h"
#include "ptx/passes/pass.h"

namespace heddle::ptx::coarsen {
namespace {

using analysis::BlockSet;
using analysis::Effect;
using analysis::Site;

bool is_volatile_load(const ir::Instruction& instruction) {
  return instruction.opcode() == "ld" && analysis::has_modifier(instruction, "volatile");
}

bool crosses_lanes(const ir::Instruction& instruction) {
  return analysis::effect_of(instruction) == Effect::kWarp;
}

bool needs_other_threads(const ir::Instruction& instruction) {
  return is_barrier(instruction) || crosses_lanes(instruction) || is_volatile_load(instruction);
}

/// Whether a copy can be given the value that the thread would have read.
bool is_preserved(const ir::Operand& part) {
  constexpr std::array kPreserved{"%tid.",  "%ntid.",   "%ctaid.", "%nctaid.", "%lane",
                                  "%nsmid", "%nwarpid", "%gridid", "%envreg"};
  return part.kind != ir::Operand::Kind::kSymbol || !part.text.starts_with('%') ||
         std::ranges::any_of(kPreserved, [&](const char* name) { return part.text.starts_with(name); });
}

class Checker {
 public:
  explicit Checker(const Variation& variation)
      : variation_(variation),
        structure_(variation.structure),
        by_thread_(analysis::thread_influence(structure_)) {}

  void run() const {
    for (const ir::Tuning& tuning : structure_.kernel.tunings) {
      if (tuning.name.find("cluster") != std::string::npos) throw Refusal("its blocks form clusters");
    }
    for (const Site site : structure_.sites) check_instruction(site);
    if (const ir::Instruction* branch = analysis::find_waiting_loop(structure_))
      refuse("the loop at {} may wait for another thread, which could be merged with it", *branch);
    check_early_exits();
    check_meetings();
  }

 private:
  [[noreturn]] void refuse(fmt::format_string<std::string> reason, const ir::Instruction& instruction) const {
    throw Refusal(fmt::format(reason, place_of(instruction, variation_.module)));
  }

  void check_instruction(Site site) const {
    const ir::Instruction& instruction = structure_[site];
    analysis::for_each_operand(instruction, [&](const ir::Operand& part) {
      if (is_preserved(part)) return;
      throw Refusal(fmt::format("it reads {} at {}, which merging would change", part.text,
                                place_of(instruction, variation_.module)));
    });
    if (is_barrier(instruction)) check_barrier(site);
    const std::optional<ir::StateSpace> space = analysis::space_of(instruction);
    const bool is_copied = space == ir::StateSpace::kLocal ||
                           (space == ir::StateSpace::kShared && variation_.level == Level::kBlock);
    if (is_copied && analysis::address_of(instruction) != nullptr && !variation_.varying.reaches(site))
      refuse("the address at {} does not come from a variable", instruction);
    if (variation_.level == Level::kBlock) return;
    if (crosses_lanes(instruction) || analysis::reads_special(instruction, "%lane"))
      refuse("the code at {} is warp-synchronous, and thread level regroups a warp's work", instruction);
    if (is_volatile_load(instruction))
      refuse("the volatile load at {} may be warp-synchronous, and thread level regroups a warp's work",
             instruction);
  }

  void check_barrier(Site site) const {
    const ir::Instruction& barrier = structure_[site];
    if (barrier.operands.size() != (barrier.has_result() ? 3 : 1) ||
        analysis::has_modifier(barrier, "arrive"))
      refuse("the barrier at {} is for a part of the block", barrier);
    const bool varies = barrier.has_result() ? barrier.guard || !barrier.operands[1].is_literal()
                                             : variation_.varying.reaches(site);
    if (varies || variation_.end_of_run(site) > 0)
      refuse("the barrier at {} may differ between the merged threads", barrier);
  }

  bool reaches_barrier(BlockId block) const {
    return structure_.find(structure_.between(block, analysis::kNoBlock), is_barrier) != nullptr;
  }

  /// The blocks that splits govern.
  BlockSet split_blocks() const {
    BlockSet blocks(structure_.graph.size());
    for (const auto& [block, split] : variation_.splits) {
      const BlockSet& region = structure_.fork(block).region.blocks;
      for (BlockId each = 0; each < region.size(); ++each) blocks[each] = blocks[each] || region[each];
    }
    return blocks;
  }

  /// Whether merged threads may pass different barriers.
  bool splits_barriers() const {
    bool found = false;
    for (const auto& [block, split] : variation_.splits) {
      const ir::Instruction* barrier = structure_.find(structure_.fork(block).region.blocks, is_barrier);
      if (barrier != nullptr && !split.is_masked)
        refuse("merged threads may come to the barrier at {} in different iterations", *barrier);
      found |= barrier != nullptr && reaches_barrier(split.leaves);
    }
    return found;
  }

  /// Barriers and warp operations do not wait for a thread that has exited. But one that leaves at or under a
  /// split has not exited: it goes on with its other copies, and would meet the wrong ones.
  void check_early_exits() const {
    const bool blocks_part = splits_barriers() && variation_.level == Level::kBlock;
    for (BlockId block = 0; block < is_split_.size(); ++block) {
      if (!by_thread_.decides(block) || !(is_split_[block] || variation_.splits.contains(block))) continue;
      if (const ir::Instruction* exchange =
              structure_.find(structure_.fork(block).region.blocks, crosses_lanes))
        refuse("the pass cannot tell that all lanes of a warp come to the warp operation at {}", *exchange);
      const std::vector<BlockId>& sides = structure_.graph[block].successors;
      if (blocks_part && reaches_barrier(sides[0]) != reaches_barrier(sides[1]))
        refuse("threads may leave early at {}, and merged blocks may pass different barriers",
               *structure_.branch(block));
    }
  }

  /// The region of a split may be written more than once, so threads that took different ways into it would
  /// not meet there.
  void check_meetings() const {
    if (structure_.find(is_split_, needs_other_threads) == nullptr) return;
    for (BlockId block = 0; block < is_split_.size(); ++block) {
      if (!by_thread_.decides(block)) continue;
      const BlockId join = structure_.fork(block).region.stop;
      const std::vector<BlockId>& successors = structure_.graph[block].successors;
      const BlockSet first = structure_.between(successors[0], join),
                     second = structure_.between(successors[1], join);
      BlockSet common(is_split_.size()), either(is_split_.size());
      for (BlockId each = 0; each < common.size(); ++each) {
        common[each] = is_split_[each] && first[each] && second[each];
        either[each] = is_split_[each] && (first[each] || second[each]);
      }
      const ir::Instruction* meeting = structure_.find(common, needs_other_threads);
      if (meeting == nullptr && structure_.find(first, is_barrier) != nullptr &&
          structure_.find(second, is_barrier) != nullptr)
        meeting = structure_.find(either, is_barrier);
      if (meeting != nullptr)
        refuse("threads may come to {} on separate paths, and must meet there", *meeting);
    }
  }

  const Variation& variation_;
  const analysis::Structure& structure_;
  const analysis::Influence by_thread_;
  const BlockSet is_split_ = split_blocks();
};

}  // namespace

void check_legality(const Variation& variation) { Checker(variation).run(); }

}  // namespace heddle::ptx::coarsen
