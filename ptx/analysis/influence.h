// Which values and branches may depend on some instructions. With those that read a thread's index as
// the sources, all else is uniform.
#pragma once

#include <functional>
#include <vector>

#include "ptx/analysis/structure.h"

namespace heddle::ptx::analysis {

/// Influence passes from an instruction's sources to its results, and from a branch to the registers that
/// cross the border of its region. It does not pass through memory, except from an address to what is loaded.
/// A register is influenced everywhere or nowhere, and so are all the instructions that write it.
class Influence {
 public:
  Influence(const Structure& structure, const std::function<bool(Site)>& is_source);

  bool reaches(RegisterId id) const { return registers_[id]; }
  bool reaches(Site site) const { return sites_[site.block][site.index]; }
  /// Whether the block ends in a conditional branch that it reaches.
  bool decides(BlockId block) const { return branches_[block]; }

 private:
  std::vector<bool> registers_;
  std::vector<std::vector<bool>> sites_;
  BlockSet branches_;
};

/// Of what varies, the part in which neighbours are likely to differ: what comes from memory, from
/// floating-point tests or from tests for equality. Tests of indices against bounds mostly go the same way.
Influence erratic_part(const Structure& structure, const Influence& varying);

/// All that may differ between the threads of a block.
Influence thread_influence(const Structure& structure);

/// The branch of a loop that may go on until another thread signals; null if there is none.
const ir::Instruction* find_waiting_loop(const Structure& structure);

}  // namespace heddle::ptx::analysis
