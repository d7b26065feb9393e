// The transformation itself.
#pragma once

#include "ptx/code/kernel_library.h"
#include "ptx/passes/coarsen/variation.h"

namespace heddle::ptx::coarsen {

/// The kernel, with each thread doing the work of several. Throws Refusal if it would be too large.
ir::Function merge(const Variation& variation, const Scheme& scheme);

/// Its launch.
Launch merge(const Variation& variation, const Scheme& scheme, Launch launch);

}  // namespace heddle::ptx::coarsen
