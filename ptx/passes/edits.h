// Changes to the blocks of a flattened kernel that keep it flattened. Blocks after a new one move up.
#pragma once

#include "ptx/analysis/structure.h"

namespace heddle::ptx {

/// From that instruction on, its block's instructions form a new block, which follows it.
void split_block(ir::Function& kernel, analysis::Site site);

/// The kernel starts with an empty block, into which nothing jumps.
void prepend_block(ir::Function& kernel);

}  // namespace heddle::ptx
