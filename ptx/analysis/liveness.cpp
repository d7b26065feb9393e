#include "ptx/analysis/liveness.h"

#include <stdexcept>
#include <string>

namespace heddle::ptx::analysis {
namespace {

constexpr RegisterId kNoRegister = UINT32_MAX;

/// What one block does with one register.
struct Summary {
  BlockId block = 0;
  bool reads_old_value = false;
  bool writes = false;
  bool kills = false;
};

std::vector<std::vector<Summary>> summarize(const BlockAccesses& accesses, size_t registers) {
  std::vector<std::vector<Summary>> summaries(registers);
  for (BlockId block = 0; block < accesses.size(); ++block) {
    for (const auto [id, kind] : accesses[block]) {
      if (summaries[id].empty() || summaries[id].back().block != block) summaries[id].push_back({block});
      Summary& summary = summaries[id].back();
      summary.reads_old_value |= kind == RegisterAccess::Kind::kRead && !summary.kills;
      summary.writes |= kind != RegisterAccess::Kind::kRead;
      summary.kills |= kind == RegisterAccess::Kind::kWrite;
    }
  }
  return summaries;
}

/// Follows one register at a time: back from its reads, then forward from its writes.
class Tracer {
 public:
  Tracer(const FlowGraph& graph, Liveness& result) : graph_(graph), result_(result), marks_(graph.size()) {}

  void trace(RegisterId id, const std::vector<Summary>& summaries) {
    for (const Summary& summary : summaries) {
      if (summary.kills) marks_[summary.block].kills = id;
      if (summary.reads_old_value) work_.push_back(summary.block);
    }
    trace_demand(id);
    for (const Summary& summary : summaries) {
      if (summary.writes) work_.push_back(summary.block);
    }
    trace_supply(id);
  }

 private:
  /// Each field holds the last register for which it was true, so nothing needs clearing.
  struct Marks {
    RegisterId kills = kNoRegister;
    RegisterId wanted_in = kNoRegister;
    RegisterId wanted_out = kNoRegister;
    RegisterId live_in = kNoRegister;
    RegisterId live_out = kNoRegister;
  };

  BlockId take_work() {
    if (++steps_ > kMaxLiveEntries) {
      throw std::runtime_error("the live registers of its blocks add up to more than " +
                               std::to_string(kMaxLiveEntries) + ", which is the limit");
    }
    const BlockId block = work_.back();
    work_.pop_back();
    return block;
  }

  void trace_demand(RegisterId id) {
    while (!work_.empty()) {
      const BlockId block = take_work();
      if (marks_[block].wanted_in == id) continue;
      marks_[block].wanted_in = id;
      for (const BlockId predecessor : graph_[block].predecessors) {
        marks_[predecessor].wanted_out = id;
        if (marks_[predecessor].kills != id) work_.push_back(predecessor);
      }
    }
  }

  void trace_supply(RegisterId id) {
    while (!work_.empty()) {
      const BlockId block = take_work();
      if (marks_[block].wanted_out != id || marks_[block].live_out == id) continue;
      marks_[block].live_out = id;
      result_.live_out[block].push_back(id);
      for (const BlockId successor : graph_[block].successors) {
        if (marks_[successor].wanted_in != id || marks_[successor].live_in == id) continue;
        marks_[successor].live_in = id;
        result_.live_in[successor].push_back(id);
        work_.push_back(successor);
      }
    }
  }

  const FlowGraph& graph_;
  Liveness& result_;
  std::vector<Marks> marks_;
  std::vector<BlockId> work_;
  size_t steps_ = 0;
};

}  // namespace

Liveness::Liveness(const FlowGraph& graph, const BlockAccesses& accesses, size_t registers)
    : live_in(graph.size()), live_out(graph.size()) {
  const std::vector<std::vector<Summary>> summaries = summarize(accesses, registers);
  Tracer tracer(graph, *this);
  for (RegisterId id = 0; id < registers; ++id) tracer.trace(id, summaries[id]);
}

}  // namespace heddle::ptx::analysis
