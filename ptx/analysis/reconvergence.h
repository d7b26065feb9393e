// Where the lanes of a warp meet again after a branch.
#pragma once

#include <vector>

#include "ptx/analysis/flow_graph.h"

namespace heddle::ptx::analysis {

/// For each block, where lanes that part at its end should wait for each other; kNoBlock if nowhere.
///
/// This is the immediate post-dominator, but for one thing. A lane that exits needs no waiting for, so
/// an early exit should not keep the other lanes apart until the end. Hence one exit is taken as the
/// main one, and the blocks that reach it get post-dominators that ignore all paths to other exits.
/// The blocks that remain are treated in the same way.
std::vector<BlockId> reconvergence_points(const FlowGraph& graph);

}  // namespace heddle::ptx::analysis
