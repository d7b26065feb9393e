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

  /// Lanes are masked, so threads on different paths can normally use one row for different values. But
  /// a wide value's lanes lie where other lanes of narrow values do. Hence each write also interferes with
  /// the registers of the other width that lanes waiting elsewhere may need.
  void add_waiting_lanes(const Code& code, const LiveRanges& ranges);

  std::vector<std::vector<RegisterId>> neighbours;

 private:
  void add_edge(RegisterId a, RegisterId b);
  void remove_duplicates();

  size_t edges_ = 0;
};

}  // namespace heddle::ptx::lowering
