// The issue slots of BMOV, BSSY and BSYNC. Where lanes meet is in each branch, so these have no effect.

#include "ptx/analysis/dominators.h"
#include "ptx/analysis/loops.h"
#include "ptx/analysis/reconvergence.h"
#include "ptx/lowering/call_marks.h"
#include "ptx/lowering/propagate.h"
#include "ptx/lowering/select/select.h"

namespace heddle::ptx::lowering {
namespace {

using analysis::kNoBlock;

constexpr unsigned kSetupInstructions = 2;

bool differs_between_lanes(const Instruction& instruction) {
  switch (instruction.op.kind) {
    case OpKind::kReadSpecial:
      return instruction.op.special < Special::kBlockX || instruction.op.special > Special::kBlockZ;
    case OpKind::kLoad:
      return instruction.op.memory.space == Space::kLocal;
    case OpKind::kAtomic:
      return true;
    default:
      return false;
  }
}

/// The registers whose values may depend on the lane.
std::vector<bool> find_varying(const Code& code) {
  std::vector<bool> varies(code.widths.size());
  propagate(code, [&](const Instruction& instruction, RegisterId result) {
    if (varies[result]) return false;
    bool does = differs_between_lanes(instruction);
    for_each_read(instruction, [&](Value value) { does |= varies[value.index]; });
    varies[result] = does;
    return does;
  });
  return varies;
}

bool only_exits(const Block& block) {
  return !block.empty() && block[0].op.kind == OpKind::kExit && !block[0].is_guarded();
}

}  // namespace

void add_convergence_barriers(Code& code) {
  const analysis::FlowGraph graph = code.flow_graph();
  const analysis::DominatorTree dominators(graph);
  const std::vector<uint32_t> depths = analysis::loop_depths(graph);
  const std::vector<BlockId> points = analysis::reconvergence_points(step_over_calls(code));
  const std::vector<bool> varies = find_varying(code);
  std::vector<bool> has_barrier(graph.size());
  for (const BlockId id : dominators.blocks()) {
    const Instruction* branch = final_branch(code.blocks[id]);
    const BlockId point = points[id];
    if (branch == nullptr || !branch->guard.is_register() || !varies[branch->guard.index] ||
        point == kNoBlock || has_barrier[point] || only_exits(code.blocks[point]))
      continue;
    has_barrier[point] = true;
    const Origin origin = branch->origin;
    BlockId start = id;
    while (depths[start] > depths[point] && dominators.parent(start) != kNoBlock)
      start = dominators.parent(start);
    for (unsigned i = 0; i < kSetupInstructions; ++i) insert_at_end(code.blocks[start], placeholder(origin));
    code.blocks[point].insert(code.blocks[point].begin(), placeholder(origin));
  }
}

}  // namespace heddle::ptx::lowering
