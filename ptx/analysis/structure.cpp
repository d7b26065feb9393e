#include "ptx/analysis/structure.h"

#include <algorithm>

#include "ptx/analysis/effects.h"
#include "ptx/analysis/function_analysis.h"

namespace heddle::ptx::analysis {

Structure::Structure(const ir::Function& function)
    : kernel(function),
      graph(flow_graph(function)),
      dominators(graph),
      liveness(analysis::liveness(function, graph)),
      readers(function.registers.size()),
      writers(function.registers.size()),
      post_dominators_(graph.reversed(), exit()),
      forks_(graph.size()) {
  for (BlockId block = 0; block < graph.size(); ++block) {
    for (uint32_t index = 0; index < kernel.blocks[block].instructions.size(); ++index) {
      const Site site = sites.emplace_back(Site{block, index});
      for_each_read((*this)[site], [&](RegisterId id) { readers[id].push_back(site); });
      for_each_written((*this)[site], [&](RegisterId id) { writers[id].push_back(site); });
    }
  }
}

const ir::Instruction* Structure::branch(BlockId block) const {
  return graph[block].successors.size() == 2 ? &kernel.blocks[block].instructions.back() : nullptr;
}

const Fork& Structure::fork(BlockId block) const {
  Fork& fork = forks_[block];
  if (fork.region.stop != kNoBlock) return fork;
  const BlockId parent = post_dominators_.parent(block);
  const BlockId join = parent == kNoBlock ? exit() : parent;
  std::vector<BlockId> starts = graph[block].successors;
  const BlockSet governed = between(starts, join);
  if (governed[block]) {
    fork.header = block;
    while (dominators.parent(fork.header) != kNoBlock && governed[dominators.parent(fork.header)])
      fork.header = dominators.parent(fork.header);
    starts.push_back(fork.header);
  }
  fork.region = region(starts, join);
  return fork;
}

BlockSet Structure::between(std::span<const BlockId> starts, BlockId stop) const {
  BlockSet blocks(graph.size());
  std::vector<BlockId> work(starts.begin(), starts.end());
  while (!work.empty()) {
    const BlockId block = work.back();
    work.pop_back();
    if (block == stop || blocks[block]) continue;
    blocks[block] = true;
    std::ranges::copy(graph[block].successors, std::back_inserter(work));
  }
  return blocks;
}

BlockSet Structure::leading_to(BlockId end, const BlockSet& within) const {
  BlockSet blocks(graph.size());
  std::vector<BlockId> work = graph[end].predecessors;
  while (!work.empty()) {
    const BlockId block = work.back();
    work.pop_back();
    if (!within[block] || blocks[block]) continue;
    blocks[block] = true;
    std::ranges::copy(graph[block].predecessors, std::back_inserter(work));
  }
  return blocks;
}

Region Structure::region(std::span<const BlockId> starts, BlockId stop) const {
  Region region{between(starts, stop), stop, {}, {}};
  std::vector<bool> is_seen(kernel.registers.size());
  const auto note = [&](RegisterId id) {
    if (is_seen[id]) return;
    is_seen[id] = true;
    const bool crosses = is_live_at(stop, id) ||
                         std::ranges::any_of(starts, [&](BlockId start) { return is_live_at(start, id); });
    (crosses ? region.crossing : region.internal).push_back(id);
  };
  for (BlockId block = 0; block < graph.size(); ++block) {
    if (!region.blocks[block]) continue;
    for (const ir::Instruction& instruction : kernel.blocks[block].instructions)
      for_each_written(instruction, note);
  }
  return region;
}

std::optional<std::map<BlockId, BlockSet>> Structure::loops() const {
  std::map<BlockId, BlockSet> found;
  BlockSet is_passed(graph.size());
  for (const BlockId block : dominators.blocks()) {
    is_passed[block] = true;
    for (const BlockId header : graph[block].successors) {
      if (!is_passed[header]) continue;
      if (!dominators.dominates(header, block)) return std::nullopt;
      if (found.contains(header)) continue;
      BlockSet dominated(graph.size());
      for (BlockId each = 0; each < dominated.size(); ++each)
        dominated[each] = dominators.dominates(header, each);
      BlockSet& loop = found[header] = leading_to(header, dominated);
      loop[header] = true;
    }
  }
  return found;
}

bool Structure::is_live_at(BlockId block, RegisterId id) const {
  return std::ranges::binary_search(liveness.live_in[block], id);
}

size_t Structure::instruction_count(const BlockSet& blocks) const {
  size_t count = 0;
  for (BlockId block = 0; block < graph.size(); ++block)
    count += blocks[block] ? kernel.blocks[block].instructions.size() : 0;
  return count;
}

}  // namespace heddle::ptx::analysis
