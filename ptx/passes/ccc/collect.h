// The transformation itself.
#pragma once

#include <span>

#include "ptx/code/program.h"
#include "ptx/passes/ccc/paths.h"

namespace heddle::ptx::ccc {

/// The kernel with a stack for each path. Any two paths are apart, or one lies within the other.
ir::Function collect(const Kernel& kernel, std::span<const Path> paths, const Dim3& block,
                     uint32_t warp_width);

}  // namespace heddle::ptx::ccc
