// What differs between the copies of a merged thread, and how each branch that parts them is run.
#pragma once

#include <map>
#include <vector>

#include "ptx/analysis/effects.h"
#include "ptx/analysis/influence.h"
#include "ptx/analysis/structure.h"
#include "ptx/passes/coarsen/scheme.h"

namespace heddle::ptx::coarsen {

using analysis::BlockId;
using analysis::is_barrier;

/// A branch on which copies may disagree.
struct Split {
  /// If so, the copies go on side by side, each under a guard. If not, each runs the region in turn.
  bool is_masked = false;
  /// Its successors. Under masks, the copies that leave run to the join before the others go on.
  BlockId stays = 0;
  BlockId leaves = 0;
};

class Variation {
 public:
  /// Throws Refusal if a call or a chain of carries is spread over several blocks.
  Variation(const analysis::Structure& kernel_structure, const ir::Module& kernel_module, Level merged_level,
            uint32_t axis);

  /// Whether each copy gets one of its own. The kernel's parameters aside, all .param variables do.
  bool is_copied(const ir::Operand& variable) const;

  /// Past the last of the instructions that each copy must run in one go with this one: those of a call, or
  /// of a chain of carries. 0 if there are none.
  uint32_t end_of_run(analysis::Site site) const { return run_ends_[site.block][site.index]; }

  const analysis::Structure& structure;
  const ir::Module& module;
  const Level level;
  const std::string index;   ///< the special register that differs
  const std::string extent;  ///< the one that counts its values

 private:
  std::vector<uint32_t> find_runs(BlockId block) const;
  std::vector<std::vector<uint32_t>> find_runs() const;
  bool is_source(analysis::Site site) const;
  Split plan(BlockId branch, bool is_erratic) const;

  std::vector<std::vector<uint32_t>> run_ends_;

 public:
  const analysis::Influence varying;
  std::map<BlockId, Split> splits;
};

}  // namespace heddle::ptx::coarsen
