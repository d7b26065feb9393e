// The kernel is written anew, region by region. All copies follow a branch that does not vary. At a split,
// either each copy gets the whole region to itself, or the region is written once more under masks.
#include "ptx/passes/coarsen/merge.h"

#include <algorithm>
#include <map>
#include <set>

#include "ptx/analysis/effects.h"
#include "ptx/analysis/loops.h"
#include "ptx/passes/coarsen/interleave.h"

namespace heddle::ptx::coarsen {
namespace {

using analysis::kNoBlock;
using analysis::Region;
using Label = Builder::Label;

/// A masked block of up to this many instructions may run without a test that some copy needs it.
constexpr size_t kMaxUntested = 12;

/// The blocks that are still to be written on the way to a stop.
class Walk {
 public:
  Walk(BlockId stop, Builder& builder)
      : stop_(stop), builder_(builder), labels_{{stop, builder.new_label()}} {}

  BlockId stop() const { return stop_; }

  Label label(BlockId block) {
    const auto [entry, is_new] = labels_.try_emplace(block);
    if (is_new) {
      entry->second = builder_.new_label();
      pending_.insert(block);
    }
    return entry->second;
  }

  /// Places a block's label, in the kernel's order as far as possible. At last, that of the stop.
  std::optional<BlockId> next() {
    const BlockId block = pending_.empty() ? stop_ : pending_.extract(pending_.begin()).value();
    builder_.place(labels_.at(block));
    return block == stop_ ? std::nullopt : std::optional(block);
  }

 private:
  BlockId stop_;
  Builder& builder_;
  std::map<BlockId, Label> labels_;
  std::set<BlockId> pending_;
};

struct Scope {
  Walk walk;
  Party party;
  bool owns_mask = true;  ///< so that copies may drop out of it
};

class Merger {
 public:
  Merger(const Variation& variation, const Scheme& scheme, Builder& builder)
      : variation_(variation),
        structure_(variation.structure),
        builder_(builder),
        copies_(variation, scheme, builder),
        loop_depths_(analysis::loop_depths(structure_.graph)) {
    for (const auto& [branch, split] : variation.splits)
      loop_splits_.emplace(structure_.fork(branch).header, branch);
  }

  void run() {
    Scope scope{{structure_.exit(), builder_},
                {copies_.existing(), std::vector<bool>(structure_.kernel.registers.size())},
                false};
    builder_.jump(scope.walk.label(0));
    write(scope);
    builder_.emit(structure_.kernel.blocks.back().instructions.back());
    builder_.finish();
  }

 private:
  void write(Scope& scope) {
    while (const std::optional<BlockId> block = scope.walk.next()) {
      if (const std::optional<BlockId> branch = loop_split_at(*block, scope)) {
        write_split(*branch, *block, scope);
        continue;
      }
      interleave(variation_, *block, scope.party, loop_depths_[*block] > 0, copies_, builder_);
      if (!variation_.splits.contains(*block)) {
        write_jumps(*block, condition(*block, 0), scope.walk);
      } else if (narrows(*block, scope)) {
        narrow(*block, conditions(*block), scope.party.mask, scope);
      } else {
        write_split(*block, kNoBlock, scope);
      }
    }
  }

  /// Whether the copies that leave at a split can simply drop out of the scope.
  bool narrows(BlockId branch, const Scope& scope) const {
    return scope.owns_mask && variation_.splits.at(branch).is_masked &&
           structure_.fork(branch).region.stop == scope.walk.stop();
  }

  /// The split that ends a loop takes the loop whole, so that its first iteration is not written twice.
  std::optional<BlockId> loop_split_at(BlockId header, const Scope& scope) const {
    std::optional<BlockId> widest;
    const auto width = [&](BlockId branch) {
      return std::ranges::count(structure_.fork(branch).region.blocks, true);
    };
    for (auto [entry, end] = loop_splits_.equal_range(header); entry != end; ++entry) {
      const BlockId branch = entry->second;
      if (narrows(branch, scope) || structure_.fork(branch).region.blocks[scope.walk.stop()]) continue;
      if (!widest || width(branch) > width(*widest)) widest = branch;
    }
    return widest;
  }

  /// Starts at the loop's header, or if that is kNoBlock, at the branch itself.
  void write_split(BlockId branch, BlockId header, Scope& outer) {
    const Region& region = structure_.fork(branch).region;
    const Mask taken = conditions(branch);
    if (variation_.splits.at(branch).is_masked) {
      const Copies::Renaming renaming(copies_, region.internal);
      Scope inner = scope_of(region, outer.party);
      if (header == kNoBlock) {
        narrow(branch, taken, outer.party.mask, inner);
      } else {
        for (size_t copy = 0; copy < taken.size(); ++copy)
          builder_.set_to_both(*inner.party.mask[copy], outer.party.mask[copy], {});
        builder_.jump(inner.walk.label(header));
      }
      write(inner);
    } else {
      for (uint32_t copy = 0; copy < taken.size(); ++copy) {
        const Copies::Renaming renaming(copies_, region.internal);
        Walk walk(region.stop, builder_);
        builder_.stand_in_for(*structure_.branch(branch));
        if (const Builder::Guard& runs = outer.party.mask[copy])
          builder_.jump(walk.label(region.stop), !*runs);
        header == kNoBlock ? write_jumps(branch, taken[copy], walk) : builder_.jump(walk.label(header));
        write_alone(walk, copy);
      }
    }
    builder_.jump(outer.walk.label(region.stop));
  }

  void write_alone(Walk& walk, uint32_t copy) {
    while (const std::optional<BlockId> block = walk.next()) {
      for (const ir::Instruction& instruction : structure_.kernel.blocks[*block].instructions) {
        builder_.stand_in_for(instruction);
        if (instruction.opcode() != "bra") builder_.emit(copies_.instruction_of(instruction, copy));
      }
      write_jumps(*block, condition(*block, copy), walk);
    }
  }

  /// Its mask is not set yet.
  Scope scope_of(const Region& region, const Party& outer) {
    Scope scope{{region.stop, builder_}, outer};
    for (Builder::Guard& runs : scope.party.mask) runs = builder_.new_register("pred", "%runs");
    await(region.stop, scope.party);
    for (const analysis::RegisterId id : region.internal) scope.party.is_awaited[id] = false;
    return scope;
  }

  void await(BlockId block, Party& party) const {
    for (const analysis::RegisterId id : structure_.liveness.live_in[block]) party.is_awaited[id] = true;
  }

  /// Of the copies in `arriving`, those that leave run to the scope's stop. The others become its party.
  void narrow(BlockId branch, const Mask& taken, const Mask& arriving, Scope& scope) {
    const Split& split = variation_.splits.at(branch);
    const BlockId stop = scope.walk.stop();
    const auto select = [&](BlockId successor, const Mask& result) {
      const bool is_target = successor == structure_.graph[branch].successors[0];
      for (size_t copy = 0; copy < taken.size(); ++copy)
        builder_.set_to_both(*result[copy], arriving[copy], is_target ? *taken[copy] : !*taken[copy]);
    };
    builder_.stand_in_for(*structure_.branch(branch));
    if (split.leaves == stop) {
      select(split.stays, scope.party.mask);
    } else {
      const Region side = structure_.region({&split.leaves, 1}, stop);
      Party waiting = scope.party;
      await(split.stays, waiting);
      Scope leaving = scope_of(side, waiting);
      select(split.leaves, leaving.party.mask);
      select(split.stays, scope.party.mask);
      const Copies::Renaming renaming(copies_, side.internal);
      enter(split.leaves, leaving);
      write(leaving);
      builder_.stand_in_for(*structure_.branch(branch));
    }
    enter(split.stays, scope);
  }

  /// Jumps to the block, or to the stop if no copy runs.
  void enter(BlockId block, Scope& scope) {
    const Mask& mask = scope.party.mask;
    if (!runs_untested(block, scope.walk.stop())) {
      ir::Operand any = *mask[0];
      for (size_t copy = 1; copy < mask.size(); ++copy) any = builder_.compute("or.pred", {any, *mask[copy]});
      builder_.jump(scope.walk.label(scope.walk.stop()), !any);
    }
    builder_.jump(scope.walk.label(block));
  }

  /// Without a branch around them, the loads of one short `if` can overlap with those of the next.
  bool runs_untested(BlockId block, BlockId stop) const {
    const std::vector<ir::Instruction>& body = structure_.kernel.blocks[block].instructions;
    if (body.size() > kMaxUntested || structure_.graph[block].successors != std::vector{stop}) return false;
    bool loads = false;
    for (uint32_t i = 0; i < body.size(); ++i) {
      const analysis::Effect effect = analysis::effect_of(body[i]);
      const bool is_guarded = variation_.varying.reaches({block, i}) && !is_barrier(body[i]);
      if (!is_guarded && effect != analysis::Effect::kNone && effect != analysis::Effect::kControl &&
          analysis::space_of(body[i]) != ir::StateSpace::kParameter)
        return false;
      loads |= effect == analysis::Effect::kLoad && analysis::may_access_global(body[i]);
    }
    return loads;
  }

  void write_jumps(BlockId block, const Builder::Guard& taken, Walk& walk) {
    const std::vector<BlockId>& successors = structure_.graph[block].successors;
    if (taken) {
      builder_.stand_in_for(*structure_.branch(block));
      builder_.jump(walk.label(successors[0]), taken);
    }
    if (!successors.empty()) builder_.jump(walk.label(successors.back()));
  }

  Builder::Guard condition(BlockId block, uint32_t copy) {
    const ir::Instruction* branch = structure_.branch(block);
    return branch != nullptr ? Builder::Guard(copies_.register_of(*branch->guard, copy)) : std::nullopt;
  }

  Mask conditions(BlockId block) {
    Mask taken;
    for (uint32_t copy = 0; copy < copies_.count(); ++copy) taken.push_back(condition(block, copy));
    return taken;
  }

  const Variation& variation_;
  const analysis::Structure& structure_;
  Builder& builder_;
  Copies copies_;
  std::vector<uint32_t> loop_depths_;
  std::multimap<BlockId, BlockId> loop_splits_;  ///< by header
};

/// Bounds that were meant for one copy's registers would only make the merged thread spill.
void adjust_tunings(ir::Function& kernel, const Scheme& scheme) {
  if (scheme.level == Level::kBlock) {
    for (ir::Tuning& tuning : kernel.tunings) {
      if (tuning.name == "minnctapersm" && !tuning.values.empty())
        tuning.values[0].bits = std::max<uint64_t>(tuning.values[0].bits / scheme.factor, 1);
    }
    return;
  }
  Dim3 block = scheme.block;
  block[scheme.axis] = merged_extent(scheme, block[scheme.axis]);
  require_block(kernel, block);
}

}  // namespace

ir::Function merge(const Variation& variation, const Scheme& scheme) {
  ir::Function kernel = variation.structure.kernel;
  kernel.registers.clear();
  Builder builder(kernel);
  const analysis::BlockSet all(variation.structure.graph.size(), true);
  const auto reads_index = [&](const ir::Instruction& each) {
    return analysis::reads_special(each, variation.index);
  };
  const ir::Instruction* reader = variation.structure.find(all, reads_index);
  builder.stand_in_for(reader != nullptr ? *reader : variation.structure[variation.structure.sites[0]]);
  Merger(variation, scheme, builder).run();
  adjust_tunings(kernel, scheme);
  return kernel;
}

Launch merge(const Variation& variation, const Scheme& scheme, Launch launch) {
  LaunchShape& shape = launch.shape;
  uint32_t& extent = (scheme.level == Level::kBlock ? shape.grid : shape.block)[scheme.axis];
  if (scheme.level == Level::kBlock) {
    if (scheme.is_ragged) launch.added_arguments.push_back(extent);
    shape.dynamic_shared_bytes = scheme.factor * dynamic_shared_step(variation, scheme);
  }
  extent = merged_extent(scheme, extent);
  return launch;
}

}  // namespace heddle::ptx::coarsen
