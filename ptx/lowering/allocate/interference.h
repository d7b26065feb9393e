// Which registers cannot share storage.
#pragma once

#include <vector>

#include "ptx/lowering/code.h"
#include "ptx/lowering/live_ranges.h"

namespace heddle::ptx::lowering {

/// For each register, those it interferes with. Rows and predicates never interfere with each other.
class Interference {
 public:
  /// Has an edge wherever one register is written while a thread needs another, unless the write copies
  /// that other. Only the registers set in `considered` get edges.
  Interference(const Code& code, const LiveRanges& ranges, const std::vector<bool>& considered);

  std::vector<std::vector<RegisterId>> neighbours;

 private:
  void add_edge(RegisterId a, RegisterId b);
  void remove_duplicates();

  size_t edges_ = 0;
};

}  // namespace heddle::ptx::lowering
