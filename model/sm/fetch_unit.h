#pragma once

#include <bit>

#include "model/memory/read_only_cache.h"
#include "model/sm/resident_warp.h"
#include "model/system/chip.h"

namespace heddle::model {

/// Fills the warps' instruction buffers from the instruction cache. In straight code the next group is
/// fetched behind the issue of the last, so only a miss or a jump leaves a buffer empty.
class FetchUnit {
 public:
  FetchUnit(Chip& chip, NetworkPort& port)
      : cache_("instruction_cache", chip.config.instruction_cache, chip.config.memory, port,
               Packet::Client::kInstructionCache),
        format_(chip.config.memory),
        misses_(chip.counters[Counter::kInstructionMisses]),
        instruction_bytes_(chip.config.sm.instruction_bytes),
        group_shift_(std::countr_zero(chip.config.sm.instruction_buffer_entries)) {}

  /// Whether the warp's next instruction is in its buffer. If not, ask again after the next fill.
  bool supply(ResidentWarp& warp) {
    return warp.warp.stack.pc() >> group_shift_ == warp.buffered_group || refill(warp);
  }

  void fill(const Packet& packet) { cache_.fill(packet); }
  void invalidate() { cache_.invalidate(); }

 private:
  bool refill(ResidentWarp& warp) {
    const uint32_t pc = warp.warp.stack.pc();
    const LineNumber line = format_.line_of(warp.run->code.physical + uint64_t{pc} * instruction_bytes_);
    const LoadReply::Kind reply = cache_.load(line, RequestTag{}).kind;
    if (reply == LoadReply::Kind::kMissed) ++misses_;
    if (reply != LoadReply::Kind::kHit) return false;
    warp.buffered_group = pc >> group_shift_;
    return true;
  }

  ReadOnlyCache cache_;
  LineFormat format_;
  uint64_t& misses_;
  uint32_t instruction_bytes_;
  unsigned group_shift_;
};

}  // namespace heddle::model
