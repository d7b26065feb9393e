// Writes the straight-line code of a merged thread.
#pragma once

#include <vector>

#include "ptx/passes/coarsen/copies.h"

namespace heddle::ptx::coarsen {

/// The copies that run some code. At least one does.
struct Party {
  Mask mask;
  std::vector<bool> is_awaited;  ///< by register: whether a copy that does not run may need its value later
};

/// A block's instructions but for its jump: those that do not vary once, and the others for each copy in
/// turn.
void interleave(const Variation& variation, BlockId block, const Party& party, bool is_in_loop,
                Copies& copies, Builder& builder);

}  // namespace heddle::ptx::coarsen
