// When putting a path off could change what a kernel does.
#pragma once

#include <span>
#include <string>

#include "ptx/passes/ccc/aliasing.h"

namespace heddle::ptx::ccc {

// These two say what stands in the way, with its line. It is empty if nothing does.

/// Of one path, as far as memory goes.
std::string obstacle_in_memory(const Kernel& kernel, const Path& path, const ir::Module& module,
                               const Assumptions& assumptions);

/// Of the code within which the paths wait together.
std::string obstacle_in_scope(const Kernel& kernel, std::span<const Path> paths, const ir::Module& module);

/// Whether one block can do the work of several in turn.
bool can_repeat(const Kernel& kernel, const ir::Module& module);

}  // namespace heddle::ptx::ccc
