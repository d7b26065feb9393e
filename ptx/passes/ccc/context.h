// The registers that a task takes along, and two ways to change them.
#pragma once

#include <vector>

#include "ptx/passes/ccc/paths.h"

namespace heddle::ptx::ccc {

/// Whether a register holds the same in all lanes for as long as tasks wait.
bool is_settled(analysis::RegisterId id, const Kernel& kernel, const Scope& scope);

/// The others that the path reads before it writes them.
std::vector<analysis::RegisterId> context_of(const Kernel& kernel, const Path& path, const Scope& scope);

/// The 32-bit words that a register takes on the stack.
inline uint32_t words_of(const ir::Variable& declaration) { return declaration.type.bytes > 4 ? 2 : 1; }

/// The kernel, with the path's first loads ahead of its mark, where neighbouring lanes still have
/// neighbouring addresses.
ir::Function with_early_loads(const Kernel& kernel, const Path& path);

/// The kernel, in which the path works out again what is the same throughout the launch. If it `compresses`,
/// also what follows cheaply from a smaller context.
ir::Function with_recomputation(const Kernel& kernel, const Path& path, const Scope& scope, bool compresses);

}  // namespace heddle::ptx::ccc
