// What is known of an address: the arrays that it may lie in, and how it moves with a loop.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "ptx/passes/ccc/paths.h"

namespace heddle::ptx::ccc {

/// A variable, or the pointer at an offset in a parameter. All dynamic shared memory is one, with no
/// variable.
using Array = std::pair<const ir::Variable*, uint64_t>;

/// Empty if it could be any.
std::set<Array> arrays_of(const ir::Operand& address, const Kernel& kernel, const ir::Module& module);

/// Whether two accesses of one thread, in different iterations of the loop, never overlap.
bool are_apart(analysis::Site first, analysis::Site second, BlockId header, const Kernel& kernel);

}  // namespace heddle::ptx::ccc
