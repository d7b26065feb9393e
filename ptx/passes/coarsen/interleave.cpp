#include "ptx/passes/coarsen/interleave.h"

#include <fmt/core.h>

#include "ptx/analysis/effects.h"

namespace heddle::ptx::coarsen {
namespace {

using analysis::Effect;

struct Interleaver {
  void write_block(BlockId block) const {
    const std::vector<ir::Instruction>& body = variation.structure.kernel.blocks[block].instructions;
    for (uint32_t i = 0; i < body.size() && body[i].opcode() != "bra";) {
      builder.stand_in_for(body[i]);
      const uint32_t end = variation.end_of_run({block, i});
      if (end > 0) {
        write_run(std::span(body).subspan(i, end - i));
      } else if (!variation.varying.reaches({block, i})) {
        ir::Instruction common = copies.instruction_of(body[i], 0);
        common.copy = 0;
        builder.emit(std::move(common));
      } else if (is_barrier(body[i])) {
        write_reduction(body[i]);
      } else {
        for (uint32_t copy = 0; copy < party.mask.size(); ++copy) write_copy(body[i], copy);
      }
      i = std::max(i + 1, end);
    }
  }

  /// The instructions of a call cannot have guards.
  void write_run(std::span<const ir::Instruction> run) const {
    for (uint32_t copy = 0; copy < party.mask.size(); ++copy) {
      const Builder::Label after = builder.new_label();
      if (party.mask[copy]) builder.jump(after, !*party.mask[copy]);
      for (const ir::Instruction& instruction : run) builder.emit(copies.instruction_of(instruction, copy));
      builder.place(after);
    }
  }

  /// What only computes needs no guard, unless it would overwrite an awaited value.
  void write_copy(const ir::Instruction& original, uint32_t copy) const {
    ir::Instruction instruction = copies.instruction_of(original, copy);
    const Builder::Guard& runs = party.mask[copy];
    bool is_awaited = false;
    analysis::for_each_written(original, [&](uint32_t id) { is_awaited |= party.is_awaited[id]; });
    if (runs && (is_awaited || analysis::effect_of(original) != Effect::kNone)) {
      if (is_in_loop && !is_awaited && !original.guard) clear_results(original, copy);
      instruction.guard = instruction.guard ? builder.both(runs, instruction.guard) : *runs;
    }
    builder.emit(std::move(instruction));
  }

  /// A guarded write would keep the last iteration's value alive all around the loop.
  void clear_results(const ir::Instruction& original, uint32_t copy) const {
    analysis::for_each_written(original, [&](uint32_t id) {
      bool is_read = false;
      analysis::for_each_read(original, [&](uint32_t source) { is_read |= source == id; });
      const ir::ScalarType& type = variation.structure.kernel.registers[id].type;
      if (!is_read && !type.is_predicate() && type.bytes > 1)
        builder.emit(fmt::format("mov.b{}", 8 * type.bytes),
                     {copies.register_of(register_at(id), copy), integer(0)});
    });
  }

  /// Every thread takes part in each copy's `bar.red`. A copy that does not run casts a neutral vote.
  void write_reduction(const ir::Instruction& original) const {
    const bool counts = analysis::has_modifier(original, "popc");
    const bool needs_all = analysis::has_modifier(original, "and");
    std::vector<ir::Operand> results;
    for (uint32_t copy = 0; copy < party.mask.size(); ++copy) {
      const ir::Operand vote = copies.instruction_of(original, copy).operands[2];
      const ir::Operand cast =
          needs_all ? !builder.both(party.mask[copy], !vote) : builder.both(party.mask[copy], vote);
      results.push_back(builder.compute(original.mnemonic, {original.operands[1], cast}));
      if (variation.level == Level::kThread && copy > 0)
        results.back() = builder.compute(counts      ? "add.s32"
                                         : needs_all ? "and.pred"
                                                     : "or.pred",
                                         {results[copy - 1], results[copy]});
    }
    for (uint32_t copy = 0; copy < party.mask.size(); ++copy) {
      builder.emit(counts ? "mov.b32" : "mov.pred",
                   {copies.instruction_of(original, copy).operands[0],
                    variation.level == Level::kThread ? results.back() : results[copy]},
                   party.mask[copy]);
    }
  }

  const Variation& variation;
  const Party& party;
  bool is_in_loop;
  Copies& copies;
  Builder& builder;
};

}  // namespace

void interleave(const Variation& variation, BlockId block, const Party& party, bool is_in_loop,
                Copies& copies, Builder& builder) {
  Interleaver{variation, party, is_in_loop, copies, builder}.write_block(block);
}

}  // namespace heddle::ptx::coarsen
