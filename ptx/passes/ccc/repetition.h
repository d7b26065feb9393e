// A task must carry its thread's indices along. And a thread with one task has nothing to collect over, so a
// block then does the work of several in turn.
#pragma once

#include <cstdint>

#include "ptx/code/kernel_library.h"
#include "ptx/ir/module.h"

namespace heddle::ptx::ccc {

/// The kernel reads its indices into registers at its start, and nowhere else.
void read_indices_first(ir::Function& kernel);

/// The same, within a loop over the old grid, whose size comes in new parameters. Any grid of one dimension
/// and no more blocks can then do the work.
void repeat_tasks(ir::Function& kernel, Launch& launch);

}  // namespace heddle::ptx::ccc
