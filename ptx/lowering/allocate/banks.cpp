#include "ptx/lowering/allocate/banks.h"

#include <algorithm>

#include "ptx/analysis/loops.h"

namespace heddle::ptx::lowering {

BankConflicts::BankConflicts(const Code& code, const analysis::FlowGraph& graph,
                             const Microarchitecture& machine)
    : code_(code), banks_(machine.register_banks), reads_of_(code.widths.size()) {
  const std::vector<uint32_t> depths = analysis::loop_depths(graph);
  for (BlockId id = 0; id < graph.size(); ++id) {
    const Instruction* previous = nullptr;
    for (const Instruction& instruction : code.blocks[id]) {
      Read read{{}, analysis::estimated_frequency(depths[id])};
      for (size_t i = 0; i < instruction.src.size(); ++i) {
        const Value source = instruction.src[i];
        const bool is_reused = machine.operand_reuse && previous != nullptr && previous->src[i] == source;
        if (source.is_register() && code.width(source) != Width::kPredicate && !is_reused &&
            std::ranges::count(read.registers, source.index) == 0)
          read.registers.push_back(source.index);
      }
      previous = &instruction;
      if (read.registers.size() < 2) continue;
      for (const RegisterId each : read.registers) reads_of_[each].push_back(reads_.size());
      reads_.push_back(std::move(read));
    }
  }
}

// Squaring makes three rows in one bank much worse than two, which most pipes have the time to read.
std::vector<uint64_t> BankConflicts::costs(RegisterId id, std::span<const uint32_t> places) const {
  std::vector<uint64_t> costs(banks_);
  std::vector<uint64_t> loads(banks_);
  for (const uint32_t index : reads_of_[id]) {
    std::ranges::fill(loads, 0);
    for (const RegisterId other : reads_[index].registers) {
      if (other == id || places[other] == kUnplaced) continue;
      for (uint32_t row = 0; row < rows_of(code_.widths[other]); ++row)
        ++loads[(places[other] + row) % banks_];
    }
    for (uint32_t bank = 0; bank < banks_; ++bank)
      costs[bank] += reads_[index].frequency * loads[bank] * loads[bank];
  }
  return costs;
}

}  // namespace heddle::ptx::lowering
