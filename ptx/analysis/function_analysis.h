// The analyses of this folder, applied to a PTX function. This is the way in for passes.
#pragma once

#include "ptx/analysis/flow_graph.h"
#include "ptx/analysis/liveness.h"
#include "ptx/ir/module.h"

namespace heddle::ptx::analysis {

/// Its blocks are those of the function, which must be defined.
FlowGraph flow_graph(const ir::Function& function);

/// Its registers are those of the function. The carry flag is not one of them.
Liveness liveness(const ir::Function& function, const FlowGraph& graph);

}  // namespace heddle::ptx::analysis
