// A loop whose length differs between lanes can hand out its iterations as tasks, if its step needs none of
// them.
#pragma once

#include <optional>

#include "ptx/passes/ccc/paths.h"

namespace heddle::ptx::ccc {

/// The kernel, with the marked loop's body as a path, and its step and test after that. Nothing unless the
/// loop has one way out, at its end, and all that it carries is a few sums.
std::optional<ir::Function> with_body_as_path(const Kernel& kernel, BlockId header);

}  // namespace heddle::ptx::ccc
