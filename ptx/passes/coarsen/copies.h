// The registers, variables and indices of each copy of a merged thread.
#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ptx/passes/builder.h"
#include "ptx/passes/coarsen/scheme.h"
#include "ptx/passes/coarsen/variation.h"

namespace heddle::ptx::coarsen {

/// Says for each copy whether it runs.
using Mask = std::vector<Builder::Guard>;

/// The bytes from one copy's dynamic shared memory to the next. Throws Refusal if the kernel uses some, but
/// the launch has none.
uint32_t dynamic_shared_step(const Variation& variation, const Scheme& scheme);

class Copies {
 public:
  /// Emits what computes the old index and extent. A ragged grid's extent becomes a new parameter.
  Copies(const Variation& variation, const Scheme& scheme, Builder& builder);

  uint32_t count() const { return scheme_.factor; }
  /// The copies that stand for an old index.
  Mask existing();

  ir::Operand register_of(ir::Operand original, uint32_t copy);
  /// Emits what its operands need.
  ir::Instruction instruction_of(ir::Instruction original, uint32_t copy);

  /// While it lives, some registers have new names. Code that is emitted twice thus keeps each of its
  /// temporaries to one writer, which assemblers optimise best.
  class Renaming {
   public:
    Renaming(Copies& copies, std::span<const analysis::RegisterId> registers);
    Renaming(const Renaming&) = delete;
    Renaming& operator=(const Renaming&) = delete;
    ~Renaming();

   private:
    Copies& copies_;
    std::vector<std::pair<analysis::RegisterId, std::vector<uint32_t>>> saved_;
  };

 private:
  ir::Operand first_index();
  ir::Operand index_of(uint32_t copy);
  ir::Operand variable_of(ir::Operand original, uint32_t copy);

  const Variation& variation_;
  const Scheme& scheme_;
  Builder& builder_;
  const uint32_t dynamic_step_;
  ir::Operand first_index_;
  ir::Operand extent_;
  std::vector<std::vector<uint32_t>> registers_;  ///< by original and copy; each is named at its first use
  std::map<std::pair<const ir::Variable*, uint32_t>, uint32_t> variables_;
};

}  // namespace heddle::ptx::coarsen
