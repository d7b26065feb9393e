#include "ptx/passes/ccc/marks.h"

#include <algorithm>
#include <set>
#include <utility>

#include "ptx/analysis/effects.h"
#include "ptx/passes/builder.h"
#include "ptx/passes/ccc/loop_body.h"
#include "ptx/passes/edits.h"

namespace heddle::ptx::ccc {
namespace {

using analysis::Effect;
using analysis::RegisterId;
using Instructions = std::vector<ir::Instruction>;

constexpr size_t kMaxTailBlocks = 8;

/// The straight code after a path, parted into what goes with the path and what stays with the thread.
struct Tail {
  Instructions own;
  Instructions rest;
  BlockId last = 0;  ///< whose jumps follow
};

bool is_repeatable(const ir::Instruction& instruction) {
  const Effect effect = analysis::effect_of(instruction);
  return (effect == Effect::kNone && !analysis::reads_carry(instruction)) ||
         (effect == Effect::kLoad && !analysis::is_coherent(instruction));
}

/// Whether the order of two such instructions may matter, unless both only load.
bool has_order(const ir::Instruction& instruction) {
  const Effect effect = analysis::effect_of(instruction);
  return effect != Effect::kNone && effect != Effect::kHint &&
         (effect != Effect::kLoad || analysis::space_of(instruction) != ir::StateSpace::kParameter);
}

/// What the thread still needs of the code. Nothing if what moves would overtake one of those in memory.
std::optional<Instructions> rest_of(const Instructions& code, const std::vector<bool>& moves,
                                    std::set<RegisterId> live) {
  Instructions rest;
  bool moved_access = false, moved_write = false;
  for (size_t i = code.size(); i-- > 0;) {
    bool stays = !moves[i] && !is_repeatable(code[i]);
    analysis::for_each_written(code[i], [&](RegisterId id) { stays |= !moves[i] && live.contains(id); });
    if (stays && has_order(code[i]) && (is_repeatable(code[i]) ? moved_write : moved_access))
      return std::nullopt;
    if (stays) {
      analysis::for_each_read(code[i], [&](RegisterId id) { live.insert(id); });
      rest.insert(rest.begin(), code[i]);
    }
    // A load that stays may be repeated in the path.
    moved_access |= has_order(code[i]) && (moves[i] || is_repeatable(code[i]));
    moved_write |= moves[i] && !is_repeatable(code[i]);
  }
  return rest;
}

/// What uses the path's results, and before it a copy of what else that needs. Nothing if that cannot move.
std::optional<Instructions> slice(const Instructions& code, std::vector<bool> is_taken,
                                  ir::Function& kernel) {
  std::set<RegisterId> needed;
  for (size_t i = code.size(); i-- > 0;) {
    const bool uses_results = is_taken[i];
    analysis::for_each_written(code[i],
                               [&](RegisterId id) { is_taken[i] = is_taken[i] || needed.contains(id); });
    const Effect effect = analysis::effect_of(code[i]);
    const bool writes_memory = effect == Effect::kStore || effect == Effect::kAtomic;
    if (!is_taken[i]) continue;
    if (!is_repeatable(code[i]) && !(uses_results && writes_memory)) return std::nullopt;
    analysis::for_each_read(code[i], [&](RegisterId id) { needed.insert(id); });
  }
  // The thread runs some of it too, so the copy writes registers of its own.
  Instructions own;
  RegisterNames names;
  for (size_t i = 0; i < code.size(); ++i) {
    if (!is_taken[i]) continue;
    ir::Instruction& copy = own.emplace_back(code[i]);
    if (copy.guard && copy.has_result()) return std::nullopt;
    rename_registers(copy, names, copy.has_result() ? 1 : 0);
    if (!copy.has_result()) continue;
    ir::for_each_part(copy.operands[0], [&](ir::Operand& part) {
      if (part.kind == ir::Operand::Kind::kRegister)
        part.index = names
                         .insert_or_assign(part.index,
                                           Builder(kernel).add_register(kernel.registers[part.index]).index)
                         .first->second;
    });
  }
  return own;
}

std::optional<Tail> find_tail(const Kernel& kernel, const analysis::Region& region, ir::Function& changed) {
  const analysis::Structure& structure = kernel.structure;
  std::set<RegisterId> results(region.crossing.begin(), region.crossing.end());
  Instructions code;
  std::vector<bool> uses_results;
  BlockId block = region.stop;
  for (size_t count = 0; count < kMaxTailBlocks && block != structure.exit() && !kernel.loops.contains(block);
       ++count) {
    for (const ir::Instruction& instruction : kernel.function.blocks[block].instructions) {
      bool uses = false;
      analysis::for_each_read(instruction, [&](RegisterId id) { uses |= results.contains(id); });
      if ((uses && instruction.ends_block()) || is_mark(instruction) || analysis::is_barrier(instruction) ||
          instruction.opcode() == "trap")
        return std::nullopt;
      if (instruction.ends_block()) break;
      analysis::for_each_written(instruction, [&](RegisterId id) {
        if (uses) results.insert(id);
        if (!uses && !instruction.guard) results.erase(id);
      });
      code.push_back(instruction);
      uses_results.push_back(uses);
    }
    if (std::ranges::none_of(structure.liveness.live_out[block],
                             [&](RegisterId id) { return results.contains(id); })) {
      std::optional<Instructions> own = slice(code, uses_results, changed);
      std::set<RegisterId> live(structure.liveness.live_out[block].begin(),
                                structure.liveness.live_out[block].end());
      if (const ir::Instruction* branch = structure.branch(block)) live.insert(branch->guard->index);
      std::optional<Instructions> rest = rest_of(code, uses_results, std::move(live));
      return own && rest ? std::optional(Tail{std::move(*own), std::move(*rest), block}) : std::nullopt;
    }
    if (structure.graph[block].successors.size() != 1) break;
    block = structure.graph[block].successors[0];
  }
  return std::nullopt;
}

/// Writes the kernel again, with the region's ways out leading through the tail.
void attach(const Kernel& kernel, const analysis::Region& region, const Tail& tail, ir::Function& changed) {
  const analysis::Structure& structure = kernel.structure;
  Builder builder(changed);
  const std::vector<Builder::Label> labels = builder.new_labels(structure.graph.size());
  const Builder::Label own = builder.new_label();
  const auto write_jumps = [&](BlockId block) {
    const auto label = [&](BlockId to) {
      return region.blocks[block] && to == region.stop ? own : labels[to];
    };
    const std::vector<BlockId>& successors = structure.graph[block].successors;
    if (const ir::Instruction* branch = structure.branch(block)) {
      builder.stand_in_for(*branch);
      builder.jump(label(successors[0]), branch->guard);
    }
    if (!successors.empty()) builder.jump(label(successors.back()));
  };
  const BlockId last_of_region =
      region.blocks.rend() - std::find(region.blocks.rbegin(), region.blocks.rend(), true) - 1;
  for (BlockId block = 0; block < structure.graph.size(); ++block) {
    builder.place(labels[block]);
    for (const ir::Instruction& instruction : kernel.function.blocks[block].instructions) {
      builder.stand_in_for(instruction);
      if (instruction.opcode() != "bra") builder.emit(instruction);
    }
    write_jumps(block);
    if (block != last_of_region) continue;
    builder.place(own);
    for (const ir::Instruction& instruction : tail.own) builder.emit(instruction);
    builder.place(builder.new_label());
    for (const ir::Instruction& instruction : tail.rest) builder.emit(instruction);
    write_jumps(tail.last);
  }
  builder.finish_as_written();
}

/// The innermost loop whose every iteration passes the block, or the block itself.
BlockId header_of_body(const Kernel& kernel, BlockId block) {
  BlockId innermost = block;
  size_t size = SIZE_MAX;
  for (const auto& [header, blocks] : kernel.loops) {
    const size_t count = std::ranges::count(blocks, true);
    if (!blocks[block] || count >= size) continue;
    const auto passes = [&, &loop = blocks](BlockId latch) {
      return !loop[latch] || kernel.structure.dominators.dominates(block, latch);
    };
    innermost = std::ranges::all_of(kernel.structure.graph[header].predecessors, passes) ? header : block;
    size = count;
  }
  return innermost;
}

void extend(const Kernel& kernel, BlockId entry, ir::Function& changed) {
  const std::vector<BlockId> joins = possible_joins(kernel, entry);
  const std::optional<Path> path = find_path(kernel, entry);
  for (auto join = joins.rbegin(); join != joins.rend() && !(path && path->join == *join); ++join) {
    const analysis::Region region = kernel.structure.region({&entry, 1}, *join);
    const std::optional<Tail> tail = find_tail(kernel, region, changed);
    if (!tail) continue;
    return attach(kernel, region, *tail, changed);
  }
}

}  // namespace

ir::Function settle_marks(ir::Function flat) {
  const auto has_mark = [](const ir::Block& block) {
    return std::ranges::any_of(block.instructions, is_mark);
  };
  if (std::ranges::none_of(flat.blocks, has_mark)) return flat;
  const Kernel marked(flat);
  for (ir::Block& block : flat.blocks) std::erase_if(block.instructions, is_mark);
  for (const BlockId block : marked.marked_blocks()) {
    Instructions& body = flat.blocks[header_of_body(marked, block)].instructions;
    if (body.empty() || !is_mark(body[0]))
      body.insert(body.begin(), *std::ranges::find_if(marked.function.blocks[block].instructions, is_mark));
  }
  // A new tail may hold the end of an inner path too, so outer paths come first, and each only once.
  const size_t marks = marked.marked_blocks().size();
  for (size_t index = 0; index < marks; ++index) {
    const Kernel kernel(flat);
    const std::vector<BlockId> entries = kernel.marked_blocks();
    if (index >= entries.size()) break;
    std::optional<ir::Function> parted =
        kernel.loops.contains(entries[index]) ? with_body_as_path(kernel, entries[index]) : std::nullopt;
    if (parted) {
      flat = std::move(*parted);
    } else {
      extend(kernel, entries[index], flat);
    }
  }
  return flat;
}

}  // namespace heddle::ptx::ccc
