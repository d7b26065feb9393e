#include "ptx/passes/ccc/cost.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ptx/analysis/effects.h"
#include "ptx/passes/ccc/context.h"

namespace heddle::ptx::ccc {
namespace {

constexpr double kSequence = 8;          ///< instructions for a division, a root or a special function
constexpr double kFixedOverhead = 24;    ///< the ballot, the ranks, and the segments around them
constexpr double kLeastTaskRatio = 3;    ///< to the overhead, which is all lost if every lane takes the path
constexpr double kScatteredAccess = 32;  ///< instructions that take as long as a warp's access to 32 lines
constexpr double kAssumedShare = 0.25;

double instructions_in(const ir::Instruction& instruction) {
  constexpr std::array kLong{"div", "rem", "rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "tanh"};
  const std::string_view opcode = instruction.opcode();
  if (opcode == "call") return Cost::kLongLoop * kSequence;
  if (opcode.empty() || opcode == "mov" || opcode == "cvta" ||
      analysis::space_of(instruction) == ir::StateSpace::kParameter)
    return 0;
  return std::ranges::count(kLong, opcode) > 0 ? kSequence : 1;
}

/// `counts` says of a loop's header whether its iterations do.
Cost cost_within(const Kernel& kernel, const BlockSet& blocks, const auto& counts) {
  Cost cost;
  for (BlockId block = 0; block < blocks.size(); ++block) {
    if (!blocks[block]) continue;
    double runs = 1;
    for (const auto& [header, loop] : kernel.loops)
      runs *= loop[block] && counts(header) ? Cost::kLongLoop : 1;
    const std::vector<ir::Instruction>& body = kernel.function.blocks[block].instructions;
    for (uint32_t i = 0; i < body.size(); ++i) {
      cost.task += runs * instructions_in(body[i]);
      const bool is_access = analysis::may_access_global(body[i]) || body[i].opcode() == "tex";
      cost.accesses += is_access && kernel.by_thread.reaches({block, i}) ? runs : 0;
    }
  }
  return cost;
}

}  // namespace

Cost cost_of(const Kernel& kernel, const Path& path) {
  Cost cost = cost_within(kernel, path.blocks,
                          [&](BlockId header) { return path.blocks[header] && header != path.entry; });
  cost.overhead = kFixedOverhead;
  for (const analysis::RegisterId id : context_of(kernel, path, scope_of(kernel, {&path, 1})))
    cost.overhead += kernel.by_thread.reaches(id) ? 2 * words_of(kernel.function.registers[id]) : 0;
  return cost;
}

std::string lack_of_gain(const Cost& cost) {
  if (cost.task < kLeastTaskRatio * cost.overhead)
    return fmt::format("a task of about {:.0f} instructions would not repay the {:.0f} of collecting it",
                       cost.task, cost.overhead);
  return cost.task < kScatteredAccess * cost.accesses
             ? "it mostly waits for memory, and borrowed tasks would scatter its accesses"
             : "";
}

double expected_gain(const Kernel& kernel, std::span<const Path> paths) {
  const auto lies_within = [&](BlockId header) {
    return std::ranges::none_of(paths, [&](const Path& path) { return kernel.loops.at(header)[path.entry]; });
  };
  const double before = cost_within(kernel, BlockSet(kernel.structure.graph.size(), true), lies_within).task;
  double after = before;
  for (const Path& path : paths) {
    const Cost cost = cost_of(kernel, path);
    const bool is_nested =
        std::ranges::count_if(paths, [&](const Path& other) { return other.blocks[path.entry]; }) > 1;
    const double saved =
        (1 - kAssumedShare) * cost_within(kernel, path.blocks, lies_within).task - cost.overhead;
    after -= is_nested ? kAssumedShare * saved : saved;
  }
  return before / std::max(after, 1.0);
}

}  // namespace heddle::ptx::ccc
