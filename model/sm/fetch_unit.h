#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "model/memory/read_only_cache.h"
#include "model/sm/resident_warp.h"
#include "model/system/chip.h"

namespace heddle::model {

/// Fills the warps' instruction buffers from the instruction cache, one group a cycle. A buffer's next
/// group can be fetched while the present one issues.
class FetchUnit {
 public:
  FetchUnit(Chip& chip, NetworkPort& port)
      : cache_("instruction_cache", chip.config.instruction_cache, chip.config.memory, port,
               Packet::Client::kInstructionCache),
        format_(chip.config.memory),
        misses_(chip.counters[Counter::kInstructionMisses]),
        instruction_bytes_(chip.config.sm.instruction_bytes),
        group_shift_(std::countr_zero(chip.config.sm.instruction_buffer_entries)) {}

  /// From when the warp's next instruction is in its buffer. After kNever, ask again at the next fill.
  Cycle supply(ResidentWarp& warp, Cycle now) {
    return warp.warp.stack.pc() >> group_shift_ == warp.buffered_group ? now : refill(warp, now);
  }

  void fill(const Packet& packet) { cache_.fill(packet); }
  void invalidate() { cache_.invalidate(); }

 private:
  Cycle refill(ResidentWarp& warp, Cycle now) {
    const uint32_t pc = warp.warp.stack.pc();
    const LineNumber line = format_.line_of(warp.run->code.physical + uint64_t{pc} * instruction_bytes_);
    const LoadReply::Kind reply = cache_.load(line, RequestTag{}).kind;
    if (reply == LoadReply::Kind::kMissed) ++misses_;
    if (reply != LoadReply::Kind::kHit) return kNever;
    const bool jumped = std::exchange(warp.buffered_group, pc >> group_shift_) == ResidentWarp::kEmptyBuffer;
    const Cycle fetched = std::max(port_free_, jumped ? now : warp.group_entered);
    port_free_ = fetched + 1;
    return warp.group_entered = std::max(fetched, now);
  }

  ReadOnlyCache cache_;
  LineFormat format_;
  uint64_t& misses_;
  uint32_t instruction_bytes_;
  unsigned group_shift_;
  Cycle port_free_ = 0;
};

}  // namespace heddle::model
