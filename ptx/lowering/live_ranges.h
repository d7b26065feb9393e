// Liveness at each instruction.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "ptx/lowering/code.h"

namespace heddle::ptx::lowering {

/// A set of registers that changes in constant time, and knows how many rows they take.
class RegisterSet {
 public:
  explicit RegisterSet(const Code& code) : widths_(code.widths), places_(code.widths.size()) {}

  bool contains(RegisterId id) const { return places_[id] < members_.size() && members_[places_[id]] == id; }
  std::span<const RegisterId> members() const { return members_; }
  uint32_t rows() const { return rows_; }

  void insert(RegisterId id);
  void erase(RegisterId id);
  void assign(std::span<const RegisterId> ids);

  /// Turns the registers that are live after an instruction into those that are live before it.
  void step_back(const Instruction& instruction);

 private:
  const std::vector<Width>& widths_;
  std::vector<uint32_t> places_;
  std::vector<RegisterId> members_;
  uint32_t rows_ = 0;
};

/// Holds until the code changes.
class LiveRanges {
 public:
  /// `occupied` has the registers that are live after the instruction, and all that it writes.
  using Visitor =
      std::function<void(BlockId block, const Instruction& instruction, const RegisterSet& occupied)>;

  explicit LiveRanges(const Code& code)
      : graph(code.flow_graph()), liveness(code.liveness(graph)), code_(code) {}

  /// Visits each instruction, in the order of the code. Throws std::runtime_error past kMaxInterferences.
  void walk(const Visitor& visit) const;

  const analysis::FlowGraph graph;
  const analysis::Liveness liveness;

 private:
  const Code& code_;
};

}  // namespace heddle::ptx::lowering
