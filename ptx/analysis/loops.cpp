#include "ptx/analysis/loops.h"

#include <algorithm>

#include "ptx/analysis/dominators.h"

namespace heddle::ptx::analysis {

std::vector<uint32_t> loop_depths(const FlowGraph& graph) {
  const DominatorTree tree(graph);
  std::vector<uint32_t> depths(graph.size());
  std::vector<BlockId> counted_for(graph.size(), kNoBlock);
  for (const BlockId header : tree.blocks()) {
    std::vector<BlockId> work = graph[header].predecessors;
    while (!work.empty()) {
      const BlockId block = work.back();
      work.pop_back();
      if (counted_for[block] == header || !tree.dominates(header, block)) continue;
      counted_for[block] = header;
      ++depths[block];
      if (block != header) std::ranges::copy(graph[block].predecessors, std::back_inserter(work));
    }
  }
  return depths;
}

}  // namespace heddle::ptx::analysis
