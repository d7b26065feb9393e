// Small changes to a flattened kernel that keep it flattened. Blocks after a new one move up.
#pragma once

#include <cstddef>
#include <map>

#include "ptx/analysis/structure.h"

namespace heddle::ptx {

/// From that instruction on, its block's instructions form a new block, which follows it.
void split_block(ir::Function& kernel, analysis::Site site);

/// The kernel starts with an empty block, into which nothing jumps.
void prepend_block(ir::Function& kernel);

/// Removes the computations whose results are not read, as far as one look at each block shows.
void remove_dead_code(ir::Function& kernel);

using RegisterNames = std::map<analysis::RegisterId, analysis::RegisterId>;

/// From the `first` operand on, and in the guard. Registers that have no new name stay.
void rename_registers(ir::Instruction& instruction, const RegisterNames& names, size_t first = 0);

}  // namespace heddle::ptx
