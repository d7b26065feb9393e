// Moves loads up within their block, so that their latencies overlap.
//
// A warp first waits where it reads a loaded value. All later loads that do not need such a value can
// go just before that point, with the arithmetic that makes their addresses.
#include <algorithm>
#include <bitset>
#include <span>

#include "ptx/lowering/live_ranges.h"
#include "ptx/lowering/optimize/optimize.h"

namespace heddle::ptx::lowering {
namespace {

constexpr size_t kWindow = 192;       ///< the most instructions that a load passes
constexpr uint32_t kRowStep = 8;      ///< machines hand out registers in about such steps
constexpr uint32_t kAddressRows = 2;  ///< kept free for a hoisted load's address

/// Instructions, by their distance from the wait.
using Selection = std::bitset<kWindow>;

/// Whether no load may pass it.
bool is_boundary(const Instruction& instruction) {
  if (instruction.op.kind == OpKind::kStore) return instruction.op.memory.coherent;
  return !instruction.is_pure() || instruction.reads_time();
}

/// A bit for each kind of memory that an access may touch.
unsigned memories_of(const Instruction& access) {
  if (access.read_only) return 0;
  const Space space = access.op.memory.space;
  return space == Space::kGeneric ? ~0U : 1U << static_cast<unsigned>(space);
}

class Hoister {
 public:
  Hoister(const Code& code, uint32_t bound)
      : code_(code), bound_(bound), awaited_(code), touched_(code), uses_(code.widths.size()) {
    for (const Block& block : code.blocks) {
      for (const Instruction& instruction : block)
        for_each_read(instruction, [&](Value value) { ++uses_[value.index].reads; });
    }
  }

  /// `pressure` has the rows in use at each instruction.
  void schedule(Block& block, std::vector<uint32_t>& pressure) {
    awaited_.assign({});
    for (size_t i = 0; i < block.size(); ++i) {
      if (reads_awaited(block[i])) {
        const size_t size = std::min(kWindow, block.size() - i);
        const std::span window = std::span(block).subspan(i, size);
        const std::span rows = std::span(pressure).subspan(i, size);
        const Selection hoisted = select(window, rows);
        move_to_front(window, hoisted);
        move_to_front(rows, hoisted);
        i += hoisted.count();
        awaited_.assign({});
      }
      if (block[i].op.kind == OpKind::kLoad)
        for_each_write(block[i], [&](Value value) { awaited_.insert(value.index); });
    }
  }

 private:
  struct Use {
    uint32_t reads = 0;   ///< in the whole kernel
    bool pinned = false;  ///< written in this window by a load, or by something that cannot move
    Selection makers;     ///< in this window: what must move for the register to be ready
  };

  bool reads_awaited(const Instruction& instruction) const {
    bool reads = false;
    for_each_read(instruction, [&](Value value) { reads |= awaited_.contains(value.index); });
    return reads;
  }

  Selection select(std::span<const Instruction> window, std::span<uint32_t> rows) {
    Selection hoisted;
    unsigned stored = 0;
    touched_.assign({});
    for (size_t i = 0; i < window.size() && !is_boundary(window[i]); ++i) {
      const Instruction& instruction = window[i];
      const bool is_load = instruction.op.kind == OpKind::kLoad;
      if (instruction.op.kind == OpKind::kStore) stored |= memories_of(instruction);
      Selection needed;
      const bool movable =
          gather_makers(instruction, needed) && !(is_load && (memories_of(instruction) & stored) != 0);
      needed.set(i);
      if (is_load && movable) {
        if (!claim_rows(window, needed & ~hoisted, rows.first(i))) break;
        hoisted |= needed;
      }
      for_each_register(instruction, [&](Value value) { touch(value.index); });
      for_each_write(instruction, [&](Value value) {
        uses_[value.index].pinned = is_load || !movable;
        uses_[value.index].makers = needed;
      });
    }
    return hoisted;
  }

  void touch(RegisterId id) {
    if (touched_.contains(id)) return;
    touched_.insert(id);
    uses_[id] = {uses_[id].reads, false, {}};
  }

  /// Returns false if the instruction cannot move to the start of the window.
  bool gather_makers(const Instruction& instruction, Selection& needed) const {
    bool movable = instruction.is_pure() && !reads_awaited(instruction) &&
                   (instruction.operation == nullptr || !instruction.operation->semantics.crosses_lanes);
    for_each_write(instruction, [&](Value value) { movable &= !touched_.contains(value.index); });
    for_each_read(instruction, [&](Value value) {
      if (!touched_.contains(value.index)) return;
      movable &= !uses_[value.index].pinned;
      needed |= uses_[value.index].makers;
    });
    return movable;
  }

  /// Books the rows that moved instructions keep in use over those that they pass, if there is room.
  bool claim_rows(std::span<const Instruction> window, const Selection& moved,
                  std::span<uint32_t> passed) const {
    uint32_t extra = 0;
    for (size_t i = 0; i <= passed.size(); ++i) {
      if (!moved[i]) continue;
      for_each_write(window[i], [&](Value value) {
        if (i == passed.size() || uses_[value.index].reads > 1) extra += rows_of(code_.width(value));
      });
    }
    if (std::ranges::max(passed) + extra + kAddressRows > bound_) return false;
    for (uint32_t& rows : passed) rows += extra;
    return true;
  }

  template <typename Item>
  static void move_to_front(std::span<Item> items, const Selection& selected) {
    auto front = items.begin();
    for (size_t i = 0; i < items.size(); ++i) {
      if (selected[i]) std::rotate(front++, items.begin() + i, items.begin() + i + 1);
    }
  }

  const Code& code_;
  uint32_t bound_;
  RegisterSet awaited_;  ///< loaded since the last wait
  RegisterSet touched_;  ///< read or written so far in this window
  std::vector<Use> uses_;
};

}  // namespace

void hoist_loads(Code& code, uint32_t free_rows, uint32_t max_rows) {
  std::vector<std::vector<uint32_t>> pressure(code.blocks.size());
  uint32_t peak = 0;
  LiveRanges(code).walk([&](BlockId block, const Instruction& /*instruction*/, const RegisterSet& occupied) {
    pressure[block].push_back(occupied.rows());
    peak = std::max(peak, occupied.rows());
  });
  Hoister hoister(code, std::min(max_rows, std::max(free_rows, (peak / kRowStep + 1) * kRowStep)));
  for (BlockId id = 0; id < code.blocks.size(); ++id) hoister.schedule(code.blocks[id], pressure[id]);
}

}  // namespace heddle::ptx::lowering
