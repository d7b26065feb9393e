// Each path is written once, where its tasks are collected, with registers of its own. To drain the stacks,
// the block pools what is left and passes through the scope again with no work of its own: once for each
// level of nesting, outermost first.
#include "ptx/passes/ccc/collect.h"

#include <algorithm>
#include <map>
#include <optional>

#include "ptx/passes/ccc/context.h"
#include "ptx/passes/ccc/segments.h"
#include "ptx/passes/ccc/stack.h"

namespace heddle::ptx::ccc {
namespace {

using analysis::RegisterId;
using Label = Builder::Label;

/// A stage that is being written.
struct Level {
  size_t depth = 0;  ///< 0 for the thread's own
  ir::Operand next;  ///< the block that a lane goes to
  std::map<RegisterId, RegisterId> names{};
};

class Collector {
 public:
  Collector(const Kernel& kernel, std::span<const Path> paths, ir::Function& result)
      : kernel_(kernel),
        structure_(kernel.structure),
        paths_(paths),
        scope_(scope_of(kernel, paths)),
        result_(result),
        builder_(result) {}

  void run(const Dim3& block, uint32_t warp_width) {
    const std::vector<Label> labels = builder_.new_labels(structure_.graph.size());
    Level own;
    for (BlockId id = 0; id < labels.size(); ++id) {
      if (scope_.blocks[id]) continue;
      builder_.place(labels[id]);
      write_body(id, own);
      if (id != scope_.first) {
        write_jumps(id, own, [&](BlockId to) { return labels[to]; });
        continue;
      }
      write_scope(own, block, warp_width);
      builder_.jump(labels[scope_.stop]);
    }
    builder_.finish();
  }

 private:
  size_t depth_of(const Path& path) const {
    return std::ranges::count_if(paths_, [&](const Path& other) { return other.blocks[path.entry]; });
  }

  void write_scope(Level& own, const Dim3& block, uint32_t warp_width) {
    builder_.stand_in_for(kernel_.first_of(paths_[0].entry));
    own.next = builder_.new_register("b32", "%next");
    choose_next(scope_.first, own);
    std::vector<uint32_t> first_words{0};
    for (const Path& path : paths_) {
      first_words.push_back(first_words.back());
      for (const RegisterId id : context_of(kernel_, path, scope_))
        first_words.back() += words_of(result_.registers[id]);
    }
    const Team team(builder_, block, warp_width, first_words.back(), paths_.size());
    for (uint32_t i = 0; i < paths_.size(); ++i) {
      stacks_.try_emplace(paths_[i].entry, team, i, first_words[i], first_words[i + 1] - first_words[i],
                          result_, builder_);
      while (enough_.size() < depth_of(paths_[i]))
        enough_.push_back(builder_.compute("mov.u32", {team.size}));
    }

    const Label again = builder_.new_label();
    builder_.place(again);
    write_stage({scope_.blocks, structure_.graph[scope_.first].successors}, own);
    builder_.stand_in_for(kernel_.first_of(paths_[0].entry));
    const bool has_one_warp = block.count() <= warp_width;
    for (size_t depth = 1; depth <= enough_.size(); ++depth) {
      const Label drained = builder_.new_label();
      builder_.jump(drained, builder_.compute("setp.eq.u32", {enough_[depth - 1], integer(0)}));
      builder_.emit("mov.u32", {enough_[depth - 1], integer(0)});
      for (const Path& path : paths_) {
        if (depth_of(path) == depth && !has_one_warp) stacks_.at(path.entry).pool();
      }
      builder_.jump(again);
      builder_.place(drained);
    }
    // What others did for this thread becomes visible to it.
    if (scope_.stop != structure_.exit()) builder_.emit("bar.sync", {integer(0)});
  }

  void write_stage(Stage stage, Level& level) {
    for (const Path& path : paths_) {
      if (depth_of(path) == level.depth + 1 && stage.blocks[path.entry]) stage.inner[path.entry] = &path;
    }
    for (const auto& [entry, path] : stage.inner) {
      for (BlockId block = 0; block < stage.blocks.size(); ++block)
        stage.blocks[block] = stage.blocks[block] && !path->blocks[block];
    }
    std::map<BlockId, Label> loops;
    for (const Step& step : steps_of(stage, kernel_)) {
      builder_.stand_in_for(kernel_.first_of(step.head));
      switch (step.kind) {
        case Step::Kind::kSegment:
          write_segment(step, level, step.head == stage.restart || loops.contains(step.head));
          break;
        case Step::Kind::kCollection:
          write_collection(*stage.inner.at(step.head), level);
          break;
        case Step::Kind::kLoopStart:
          builder_.place(loops[step.head] = builder_.new_label());
          break;
        case Step::Kind::kLoopEnd:
          builder_.jump(loops.at(step.head), in_any_lane(goes_to(step.head, level), builder_));
      }
    }
  }

  ir::Operand goes_to(BlockId block, const Level& level) {
    return builder_.compute("setp.eq.u32", {level.next, integer(block)});
  }

  /// If it `is_cut`, even a jump to its own head leaves it.
  void write_segment(const Step& segment, Level& level, bool is_cut) {
    const Label end = builder_.new_label();
    builder_.jump(end, !goes_to(segment.head, level));
    std::map<BlockId, Label> inside, ways_out;
    for (const BlockId block : segment.blocks) inside[block] = builder_.new_label();
    const auto stays = [&](BlockId to) { return inside.contains(to) && !(is_cut && to == segment.head); };
    for (const BlockId block : segment.blocks) {
      builder_.place(inside[block]);
      write_body(block, level);
      const std::vector<BlockId>& successors = structure_.graph[block].successors;
      if (!successors.empty() && std::ranges::none_of(successors, stays)) {
        choose_next(block, level);
        builder_.jump(end);
        continue;
      }
      write_jumps(block, level, [&](BlockId to) {
        return stays(to) ? inside[to] : ways_out.try_emplace(to, builder_.new_label()).first->second;
      });
    }
    for (const auto& [to, label] : ways_out) {
      builder_.place(label);
      builder_.emit("mov.u32", {level.next, integer(to)});
      builder_.jump(end);
    }
    builder_.place(end);
  }

  void write_collection(const Path& path, Level& outer) {
    Stack& stack = stacks_.at(path.entry);
    Level inner{outer.depth + 1, builder_.new_register("b32", "%next")};
    Stack::Registers given, taken;
    for (const RegisterId id : context_of(kernel_, path, scope_)) {
      given.push_back(renamed(register_at(id), outer));
      taken.push_back(renamed(register_at(id), inner));
    }
    const auto hand_over = [&] {
      for (size_t i = 0; i < given.size(); ++i)
        builder_.emit(move_of(result_.registers[given[i].index].type), {taken[i], given[i]});
    };
    const ir::Operand has_task = goes_to(path.entry, outer);
    builder_.emit("selp.b32", {outer.next, integer(path.join), outer.next, has_task});

    const Label again = builder_.new_label(), done = builder_.new_label();
    if (path.is_recurrent) hand_over();
    builder_.place(again);
    stack.push_unless(enough_[outer.depth], has_task, path.is_recurrent ? taken : given, done);
    if (!path.is_recurrent) hand_over();
    builder_.emit("selp.b32",
                  {inner.next, integer(path.entry), integer(path.join), stack.fill(has_task, taken)});
    write_stage({path.blocks, {path.entry}, path.is_recurrent ? path.entry : analysis::kNoBlock}, inner);
    if (path.is_recurrent) {
      builder_.stand_in_for(kernel_.first_of(path.entry));
      builder_.emit("setp.eq.u32", {has_task, inner.next, integer(path.entry)});
      builder_.jump(again, in_any_lane(has_task, builder_));
    }
    builder_.place(done);
  }

  ir::Operand renamed(ir::Operand operand, Level& level) {
    if (level.depth == 0 || operand.kind != ir::Operand::Kind::kRegister ||
        is_settled(operand.index, kernel_, scope_))
      return operand;
    const auto [name, is_new] = level.names.try_emplace(operand.index);
    if (is_new) name->second = builder_.add_register(result_.registers[operand.index]).index;
    operand.index = name->second;
    return operand;
  }

  /// All but its jump.
  void write_body(BlockId block, Level& level) {
    for (ir::Instruction instruction : kernel_.function.blocks[block].instructions) {
      builder_.stand_in_for(instruction);
      if (instruction.opcode() == "bra" || is_mark(instruction)) continue;
      if (instruction.guard) instruction.guard = renamed(*instruction.guard, level);
      for (ir::Operand& operand : instruction.operands) {
        ir::for_each_part(operand, [&](ir::Operand& part) {
          part.index = renamed({part.kind, false, part.index}, level).index;
        });
      }
      builder_.emit(std::move(instruction));
    }
  }

  void write_jumps(BlockId block, Level& level, const auto& label_of) {
    const std::vector<BlockId>& successors = structure_.graph[block].successors;
    if (const ir::Instruction* branch = structure_.branch(block))
      builder_.jump(label_of(successors[0]), renamed(*branch->guard, level));
    if (!successors.empty()) builder_.jump(label_of(successors.back()));
  }

  /// In place of the block's jumps.
  void choose_next(BlockId block, Level& level) {
    const std::vector<BlockId>& successors = structure_.graph[block].successors;
    const ir::Instruction* branch = structure_.branch(block);
    if (branch == nullptr) return builder_.emit("mov.u32", {level.next, integer(successors[0])});
    const ir::Operand taken = renamed(*branch->guard, level);
    builder_.emit("selp.b32", {level.next, integer(successors[taken.negated ? 1 : 0]),
                               integer(successors[taken.negated ? 0 : 1]), register_at(taken.index)});
  }

  const Kernel& kernel_;
  const analysis::Structure& structure_;
  std::span<const Path> paths_;
  const Scope scope_;
  ir::Function& result_;
  Builder builder_;
  std::map<BlockId, Stack> stacks_;  ///< by entry
  std::vector<ir::Operand>
      enough_;  ///< by depth: the tasks for which a path runs; 0 once it is being drained
};

}  // namespace

ir::Function collect(const Kernel& kernel, std::span<const Path> paths, const Dim3& block,
                     uint32_t warp_width) {
  ir::Function result = kernel.function;
  Collector(kernel, paths, result).run(block, warp_width);
  require_block(result, block);
  return result;
}

}  // namespace heddle::ptx::ccc
