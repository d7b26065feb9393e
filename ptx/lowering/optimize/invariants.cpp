// Moves out of a loop what is the same in every iteration.
#include <algorithm>

#include "ptx/analysis/loops.h"
#include "ptx/lowering/live_ranges.h"
#include "ptx/lowering/optimize/definitions.h"
#include "ptx/lowering/optimize/optimize.h"

namespace heddle::ptx::lowering {
namespace {

using analysis::kNoBlock;

class InvariantMover {
 public:
  InvariantMover(Code& code, uint32_t max_rows)
      : code_(code),
        definitions_(code),
        dominators_(definitions_.dominators()),
        homes_(code.widths.size(), kNoBlock),
        entries_(code.blocks.size(), kNoBlock),
        room_(code.blocks.size(), max_rows) {
    const LiveRanges ranges(code);
    find_entries(analysis::loop_depths(ranges.graph));
    ranges.walk([&](BlockId block, const Instruction& /*instruction*/, const RegisterSet& occupied) {
      const uint32_t free_rows = max_rows - std::min(max_rows, occupied.rows());
      for (BlockId entry = entries_[block]; entry != kNoBlock; entry = entries_[entry])
        room_[entry] = std::min(room_[entry], free_rows);
    });
  }

  void run() {
    for (const BlockId id : dominators_.blocks()) {
      Block kept;
      for (const Instruction& instruction : code_.blocks[id]) {
        const BlockId home = may_move(instruction, id) ? entries_[id] : id;
        for_each_write(instruction, [&](Value value) { homes_[value.index] = home; });
        if (home == id) {
          kept.push_back(instruction);
          continue;
        }
        insert_at_end(code_.blocks[home], instruction);
        for (BlockId entry = home; entry != kNoBlock; entry = entries_[entry])
          room_[entry] -= rows_of(code_.width(instruction.dst[0]));
      }
      code_.blocks[id] = std::move(kept);
    }
  }

 private:
  void find_entries(const std::vector<uint32_t>& depths) {
    for (const BlockId id : dominators_.blocks()) {
      BlockId entry = dominators_.parent(id);
      while (entry != kNoBlock && depths[entry] >= depths[id]) entry = entries_[entry];
      entries_[id] = entry;
    }
  }

  /// A variable in constant memory cannot change, and reading within it cannot fault.
  bool is_speculable(const Instruction& instruction) const {
    const MemoryAccess& memory = instruction.op.memory;
    if (instruction.is_function()) return true;
    if (instruction.op.kind != OpKind::kLoad || memory.space != Space::kConstant || memory.elements != 1)
      return false;
    const std::optional<int64_t> base = code_.literal_value(instruction.src[0]);
    if (!base) return false;
    const uint64_t address = *base + memory.offset;
    const auto after = code_.constant_variables.upper_bound(address);
    return after != code_.constant_variables.begin() &&
           address + memory.element_bytes <= std::prev(after)->second;
  }

  bool may_move(const Instruction& instruction, BlockId from) const {
    const BlockId home = entries_[from];
    if (home == kNoBlock || !is_speculable(instruction) || !definitions_.is_stable(instruction.dst[0]))
      return false;
    bool may = true;
    for_each_read(instruction, [&](Value value) {
      may = may && definitions_.is_stable(value) && dominators_.dominates(homes_[value.index], home);
    });
    for (BlockId entry = home; entry != kNoBlock; entry = entries_[entry])
      may = may && room_[entry] >= rows_of(code_.width(instruction.dst[0]));
    return may;
  }

  Code& code_;
  const Definitions definitions_;
  const analysis::DominatorTree& dominators_;
  std::vector<BlockId> homes_;    ///< for each register, the block that writes it
  std::vector<BlockId> entries_;  ///< for each block, its nearest dominator within fewer loops
  std::vector<uint32_t> room_;    ///< for each such entry, the rows that are free throughout its loops
};

}  // namespace

void move_invariants(Code& code, uint32_t max_rows) { InvariantMover(code, max_rows).run(); }

}  // namespace heddle::ptx::lowering
