#include "ptx/analysis/function_analysis.h"

#include <algorithm>

#include "ptx/analysis/effects.h"

namespace heddle::ptx::analysis {
namespace {

using Access = RegisterAccess::Kind;

/// Adds the edges of a block's last instruction. Returns whether control may also fall through.
bool follow(const ir::Function& function, BlockId block, FlowGraph& graph) {
  const std::vector<ir::Instruction>& body = function.blocks[block].instructions;
  if (body.empty() || !body.back().ends_block()) return true;
  const ir::Instruction& last = body.back();
  if (last.opcode() == "bra") {
    graph.add_edge(block, last.operands[0].index);
  } else if (last.opcode() == "brx") {
    for (const ir::Operand& label : *function.branch_targets(last.operands[1]))
      graph.add_edge(block, label.index);
  } else if (last.opcode() == "trap") {
    graph.nodes[block].traps = !last.guard;
  } else {
    graph.nodes[block].exits = true;
  }
  return last.guard.has_value();
}

void note(const ir::Operand& operand, Access kind, std::vector<RegisterAccess>& accesses) {
  ir::for_each_part(operand, [&](const ir::Operand& part) {
    if (part.kind != ir::Operand::Kind::kRegister) return;
    accesses.push_back(
        {part.index, kind == Access::kWrite && !part.text.empty() ? Access::kPartialWrite : kind});
  });
}

void note(const ir::Instruction& instruction, std::vector<RegisterAccess>& accesses) {
  if (instruction.guard) note(*instruction.guard, Access::kRead, accesses);
  const bool has_result = instruction.has_result();
  for (size_t i = has_result ? 1 : 0; i < instruction.operands.size(); ++i) {
    note(instruction.operands[i], Access::kRead, accesses);
  }
  if (has_result)
    note(instruction.operands[0], instruction.guard ? Access::kPartialWrite : Access::kWrite, accesses);
}

}  // namespace

FlowGraph flow_graph(const ir::Function& function) {
  FlowGraph graph(function.blocks.size());
  for (BlockId block = 0; block < graph.size(); ++block) {
    graph.nodes[block].synchronizes = std::ranges::any_of(function.blocks[block].instructions, is_barrier);
    if (!follow(function, block, graph)) continue;
    if (block + 1 < graph.size()) {
      graph.add_edge(block, block + 1);
    } else {
      graph.nodes[block].exits = true;
    }
  }
  return graph;
}

Liveness liveness(const ir::Function& function, const FlowGraph& graph) {
  // The caller writes the parameters, in a block of its own, since block 0 may be a loop's header.
  FlowGraph called = graph;
  const BlockId caller = graph.size();
  called.nodes.emplace_back();
  called.add_edge(caller, 0);
  BlockAccesses accesses(called.size());
  for (const ir::Operand& parameter : function.parameters) note(parameter, Access::kWrite, accesses[caller]);

  for (BlockId block = 0; block < graph.size(); ++block) {
    for (const ir::Instruction& instruction : function.blocks[block].instructions)
      note(instruction, accesses[block]);
    if (!graph[block].exits) continue;
    for (const ir::Operand& result : function.results) note(result, Access::kRead, accesses[block]);
  }
  Liveness result(called, accesses, function.registers.size());
  result.live_in.pop_back();
  result.live_out.pop_back();
  return result;
}

}  // namespace heddle::ptx::analysis
