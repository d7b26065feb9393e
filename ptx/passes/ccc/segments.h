// All lanes of a warp must come to a collection together, though their own control flow differs.
//
// So the code around collections is cut into segments, which the warp visits in one fixed order. Each lane
// keeps the number of the segment that it goes to next, and skips the others. A loop goes on while any lane
// stays in it.
#pragma once

#include <map>
#include <vector>

#include "ptx/passes/ccc/paths.h"

namespace heddle::ptx::ccc {

/// The code of the thread itself, or that of one path, without the paths within it.
struct Stage {
  BlockSet blocks;
  std::vector<BlockId> starts;
  BlockId restart =
      analysis::kNoBlock;  ///< of a recurrent path: a jump there ends a task, and makes the next
  std::map<BlockId, const Path*> inner{};  ///< by entry
};

struct Step {
  enum class Kind : uint8_t { kSegment, kCollection, kLoopStart, kLoopEnd };

  Kind kind;
  BlockId head;
  std::vector<BlockId> blocks{};  ///< of a segment, its head first; only that one is entered from outside
};

std::vector<Step> steps_of(const Stage& stage, const Kernel& kernel);

}  // namespace heddle::ptx::ccc
