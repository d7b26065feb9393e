// Groups of registers that can be merged.
#pragma once

#include <numeric>
#include <vector>

#include "ptx/analysis/liveness.h"

namespace heddle::ptx::lowering {

class DisjointSets {
 public:
  using Id = analysis::RegisterId;

  explicit DisjointSets(size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  /// The member that stands for a group.
  Id leader(Id id) {
    while (parents_[id] != id) id = parents_[id] = parents_[parents_[id]];
    return id;
  }

  /// The first group's leader leads both.
  void merge(Id first, Id second) { parents_[leader(second)] = leader(first); }

 private:
  std::vector<Id> parents_;
};

}  // namespace heddle::ptx::lowering
