#include "ptx/passes/ccc/loop_body.h"

#include <algorithm>
#include <set>

#include "ptx/analysis/effects.h"
#include "ptx/passes/builder.h"
#include "ptx/passes/edits.h"

namespace heddle::ptx::ccc {
namespace {

using analysis::RegisterId;
using analysis::Site;

constexpr size_t kMaxStepInstructions = 8;

/// The block whose branch alone repeats the loop, and alone leaves it.
std::optional<BlockId> sole_latch(const analysis::Structure& structure, BlockId header,
                                  const BlockSet& loop) {
  std::vector<BlockId> ends;
  for (BlockId block = 0; block < loop.size(); ++block) {
    const auto is_end = [&](BlockId to) { return to == header || !loop[to]; };
    if (loop[block] && std::ranges::any_of(structure.graph[block].successors, is_end)) ends.push_back(block);
  }
  return ends.size() == 1 && structure.branch(ends[0]) != nullptr ? std::optional(ends[0]) : std::nullopt;
}

/// What computes the test, and the registers that outlast an iteration, in the order in which it runs.
std::optional<std::vector<Site>> find_step(const analysis::Structure& structure, BlockId header,
                                           BlockId latch, const BlockSet& loop) {
  std::vector<RegisterId> work = structure.liveness.live_out[latch];
  work.push_back(structure.branch(latch)->guard->index);
  std::set<Site> step;
  while (!work.empty()) {
    const RegisterId id = work.back();
    work.pop_back();
    for (const Site writer : structure.writers[id]) {
      if (!loop[writer.block] || !step.insert(writer).second) continue;
      const ir::Instruction& instruction = structure[writer];
      const bool computes =
          analysis::effect_of(instruction) == analysis::Effect::kNone && !analysis::reads_carry(instruction);
      if (!computes || (writer.block != header && writer.block != latch) ||
          step.size() > kMaxStepInstructions)
        return std::nullopt;
      analysis::for_each_read(instruction, [&](RegisterId source) { work.push_back(source); });
    }
  }
  std::vector<Site> ordered(step.begin(), step.end());
  std::ranges::stable_partition(ordered, [&](Site site) { return site.block == header; });
  return ordered;
}

}  // namespace

std::optional<ir::Function> with_body_as_path(const Kernel& kernel, BlockId header) {
  const analysis::Structure& structure = kernel.structure;
  const BlockSet& loop = kernel.loops.at(header);
  const std::optional<BlockId> latch = sole_latch(structure, header, loop);
  const std::optional<std::vector<Site>> step =
      latch ? find_step(structure, header, *latch, loop) : std::nullopt;
  const auto acts = [](const ir::Instruction& each) {
    return !each.has_result() ? analysis::address_of(each) != nullptr : analysis::is_coherent(each);
  };
  if (!step || structure.find(loop, acts) == nullptr) return std::nullopt;

  // The body works on copies of the step's registers.
  ir::Function changed = kernel.function;
  Builder builder(changed);
  RegisterNames names;
  for (const Site site : *step) {
    analysis::for_each_written(structure[site], [&](RegisterId id) {
      names[id] = builder.add_register(changed.registers[id]).index;
    });
  }
  const std::vector<Builder::Label> labels = builder.new_labels(structure.graph.size());
  for (BlockId block = 0; block < labels.size(); ++block) {
    builder.place(labels[block]);
    const std::vector<ir::Instruction>& body = kernel.function.blocks[block].instructions;
    if (block == header)
      builder.emit(".pragma", {{.kind = ir::Operand::Kind::kText, .text = "\"nounroll\""}});
    if (block == header) builder.place(builder.new_label());
    for (ir::Instruction instruction : body) {
      builder.stand_in_for(instruction);
      if (block == *latch && instruction.opcode() == "bra") break;
      if (loop[block]) rename_registers(instruction, names);
      builder.emit(with_labels(instruction, labels));
      if (block != header || !is_mark(instruction)) continue;
      for (const auto& [id, copy] : names) {
        if (structure.is_live_at(header, id))
          builder.emit(move_of(changed.registers[id].type), {register_at(copy), register_at(id)});
      }
    }
    if (block != *latch) continue;
    builder.place(builder.new_label());
    for (const Site site : *step) builder.emit(structure[site]);
    builder.emit(with_labels(body.back(), labels));
  }
  builder.finish_as_written();
  remove_dead_code(changed);
  return changed;
}

}  // namespace heddle::ptx::ccc
