// Chooses which warp of a partition issues. Implementations live in policies/.
#pragma once

#include <cstdint>

#include "model/system/arena.h"
#include "model/system/config.h"

namespace heddle::model {

/// Bit i stands for the partition's warp slot i.
using WarpMask = uint64_t;

constexpr WarpMask warp_bit(unsigned warp) { return WarpMask{1} << warp; }

class WarpScheduler : public InArena {
 public:
  using Settings = SmConfig;
  static constexpr unsigned kNobody = 64;  ///< an optional would stall the host at every return

  struct Inputs {
    WarpMask ready;   ///< could issue in this cycle; never empty
    WarpMask parked;  ///< in a wait of unknown length: for a miss of data or code, a transfer, a barrier or a
                      ///< fence
  };

  virtual ~WarpScheduler() = default;

  /// A warp starts in a slot, which others may have had before. Those that are added first are older.
  virtual void add(unsigned /*warp*/) {}
  /// It has exited.
  virtual void remove(unsigned /*warp*/) {}

  /// Called for each of a cycle's sm.issue_width slots while some warp is ready. It returns one of those,
  /// which does issue; or kNobody, and is then asked again in the next cycle.
  /// Every warp that stays ready must be picked in the end, or programs that spin will hang.
  virtual unsigned pick(const Inputs& inputs) = 0;

  /// The most favoured of some warps, ready or not, which takes the blame for a stalled cycle. It is not
  /// asked in cycles that are skipped.
  virtual unsigned first(WarpMask warps) const = 0;
};

/// The first of `warps` that follows `last`, going round.
constexpr unsigned next_in_turn(WarpMask warps, unsigned last) {
  const WarpMask later = warps & (~WarpMask{1} << last);
  return static_cast<unsigned>(__builtin_ctzll(later != 0 ? later : warps));
}

}  // namespace heddle::model
