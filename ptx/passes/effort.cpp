#include "ptx/passes/effort.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "ptx/analysis/loops.h"

namespace heddle::ptx {
namespace {

/// Each op is a block of its own.
analysis::FlowGraph flow_graph(const Program& program) {
  analysis::FlowGraph graph(program.ops.size());
  for (uint32_t pc = 0; pc < graph.size(); ++pc) {
    const Op& op = program.ops[pc];
    const bool leaves = op.kind == OpKind::kBranch || op.kind == OpKind::kExit || op.kind == OpKind::kTrap;
    if (op.kind == OpKind::kBranch) graph.add_edge(pc, op.branch.target);
    if ((!leaves || op.guard.index != kTruePredicate || op.guard.negated) && pc + 1 < graph.size())
      graph.add_edge(pc, pc + 1);
  }
  return graph;
}

/// How often each op runs. Lowering follows a loop that it has unrolled with the rolled one, for the
/// remainder. The two count as one, so that code gains or loses nothing here by being too long to unroll.
std::vector<double> frequencies(const Program& program, const analysis::FlowGraph& graph) {
  std::vector<double> runs;
  for (const uint32_t depth : analysis::loop_depths(graph))
    runs.push_back(static_cast<double>(analysis::estimated_frequency(depth)));
  std::map<uint32_t, std::span<double>> loops;  // by the PTX of their branch
  for (uint32_t pc = 0; pc < graph.size(); ++pc) {
    const Op& op = program.ops[pc];
    if (op.kind != OpKind::kBranch || op.branch.target > pc) continue;
    const std::span loop(&runs[op.branch.target], pc + 1 - op.branch.target);
    const auto [unrolled, is_first] = loops.try_emplace(program.origins[pc].ptx, loop);
    if (is_first || unrolled->second.size() <= loop.size()) continue;
    for (double& each : unrolled->second)
      each *= static_cast<double>(loop.size()) / static_cast<double>(unrolled->second.size());
    std::ranges::fill(loop, 0);
  }
  return runs;
}

bool accesses_memory(const Op& op) {
  return op.kind == OpKind::kLoad || op.kind == OpKind::kStore || op.kind == OpKind::kAtomic;
}

uint32_t latency_of(const Op& op, const Microarchitecture& machine, const Pace& pace) {
  if (!accesses_memory(op)) return machine.latencies[static_cast<size_t>(op.op_class)];
  const bool is_far = op.memory.space == Space::kGlobal || op.memory.space == Space::kGeneric;
  return is_far ? pace.dram_latency : machine.shared_latency;
}

/// When each register and predicate gets its value.
class Scoreboard {
 public:
  uint64_t ready_at(const Op& op) {
    uint64_t cycle = at(op.guard);
    for (const Operand source : op.src) cycle = std::max(cycle, at(source));
    return cycle;
  }

  void write(const Op& op, uint64_t cycle) {
    for (const Operand result : op.dst) {
      if (result.kind != Operand::Kind::kNone) at(result) = cycle;
    }
  }

 private:
  uint64_t& at(Operand operand) { return cycles_[{operand.kind, operand.index}]; }

  std::map<std::pair<Operand::Kind, uint16_t>, uint64_t> cycles_;
};

}  // namespace

Effort effort_of(const Program& program, const Target& target) {
  const Microarchitecture machine = target.microarchitecture.value_or(Microarchitecture{});
  const Pace& pace = target.pace;
  const analysis::FlowGraph graph = flow_graph(program);
  const std::vector<double> runs = frequencies(program, graph);
  Effort effort{.code_size = program.ops.size()};
  double issuing = 0;
  double accessing = 0;
  std::map<uint8_t, double> computing;  // by kind of pipe
  Scoreboard scoreboard;
  uint64_t now = 0;
  for (const uint32_t pc : graph.reverse_postorder()) {
    const Op& op = program.ops[pc];
    const Pace::Pipe& pipe = pace.pipes[static_cast<size_t>(op.op_class)];
    issuing += runs[pc] / machine.partitions;
    if (accesses_memory(op)) accessing += runs[pc] * pace.access_interval;
    if (op.kind == OpKind::kCompute) computing[pipe.kind] += runs[pc] * pipe.interval;

    const uint64_t issue = std::max(now, scoreboard.ready_at(op));
    scoreboard.write(op, issue + latency_of(op, machine, pace));
    const uint32_t pause = op.kind == OpKind::kBranch    ? pace.branch_latency
                           : op.kind == OpKind::kBarrier ? pace.barrier_latency
                                                         : 0;
    const uint64_t next = issue + machine.issue_interval + pause;
    effort.latency += runs[pc] * static_cast<double>(next - std::exchange(now, next));
  }
  effort.busy_cycles = std::max(issuing, accessing);
  for (const auto& [kind, cycles] : computing) effort.busy_cycles = std::max(effort.busy_cycles, cycles);
  return effort;
}

}  // namespace heddle::ptx
