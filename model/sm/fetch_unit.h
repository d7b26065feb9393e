#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "model/memory/read_only_cache.h"
#include "model/sm/resident_warp.h"
#include "model/system/chip.h"

namespace heddle::model {

/// Fills the warps' instruction buffers from the instruction cache, a group at a time. A buffer's next
/// group can be fetched while the present one issues.
class FetchUnit {
 public:
  FetchUnit(Chip& chip, NetworkPort& port)
      : cache_("instruction_cache", chip.config.instruction_cache, chip.config.memory, port,
               Packet::Client::kInstructionCache),
        format_(chip.config.memory),
        misses_(chip.counters[Counter::kInstructionMisses]),
        instruction_bytes_(chip.config.sm.instruction_bytes),
        prefetch_lines_(chip.config.instruction_prefetch_lines),
        group_shift_(std::countr_zero(chip.config.sm.instruction_buffer_entries)),
        ports_(chip.config.sm.fetch_width) {}

  /// From when the warp's next instruction is in its buffer. After kNever, ask again at the next fill.
  Cycle supply(ResidentWarp& warp, Cycle now) {
    return warp.warp.stack.pc() >> group_shift_ == warp.buffered_group ? now : refill(warp, now);
  }

  void fill(const Packet& packet) { cache_.fill(packet); }
  void invalidate() { cache_.invalidate(); }

 private:
  Cycle refill(ResidentWarp& warp, Cycle now) {
    const uint32_t pc = warp.warp.stack.pc();
    const LoadReply::Kind reply = request(warp.run->code, pc);
    if (reply == LoadReply::Kind::kMissed) prefetch_after(warp.run->code, pc);
    if (reply != LoadReply::Kind::kHit) return kNever;
    const bool jumped = std::exchange(warp.buffered_group, pc >> group_shift_) == ResidentWarp::kEmptyBuffer;
    const Cycle fetched = std::max(port_free_, jumped ? now : warp.group_entered);
    ports_taken_ = (fetched == port_free_ ? ports_taken_ : 0) + 1;
    port_free_ = fetched;
    if (ports_taken_ == ports_) ++port_free_, ports_taken_ = 0;
    return warp.group_entered = std::max(fetched, now);
  }

  LoadReply::Kind request(const KernelCode& code, uint64_t pc) {
    const LoadReply reply =
        cache_.load(format_.line_of(code.physical + pc * instruction_bytes_), RequestTag{});
    if (reply.kind == LoadReply::Kind::kMissed) ++misses_;
    return reply.kind;
  }

  void prefetch_after(const KernelCode& code, uint64_t pc) {
    const uint64_t per_line = format_.bytes() / instruction_bytes_;
    const uint64_t first = pc - pc % per_line + per_line;
    const uint64_t end = std::min<uint64_t>(first + prefetch_lines_ * per_line, code.instructions.size());
    for (uint64_t next = first; next < end; next += per_line) request(code, next);
  }

  ReadOnlyCache cache_;
  LineFormat format_;
  uint64_t& misses_;
  uint32_t instruction_bytes_;
  uint32_t prefetch_lines_;
  unsigned group_shift_;
  uint32_t ports_;
  Cycle port_free_ = 0;
  uint32_t ports_taken_ = 0;  ///< in that cycle
};

}  // namespace heddle::model
