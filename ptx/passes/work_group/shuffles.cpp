// The lowerings that combine by trees of shuffles. A group of one warp needs nothing else. In a larger one,
// each warp stores its total, and then its lanes read all totals side by side.
//
// The tuned one alternates between two sets of slots, so one barrier is enough: a call writes the set that
// the last but one did, and every warp had read that before it came to the last call's barrier. Where pipes
// are narrow, it also takes scalar steps in place of trees, each of whose steps passes a whole warp through
// twice.
#include <algorithm>
#include <bit>

#include "ptx/code/rounding.h"
#include "ptx/passes/work_group/lowering.h"

namespace heddle::ptx::work_group {
namespace {

using Function = Call::Function;

class Shuffles final : public Lowering {
 public:
  Shuffles(const Group& group, std::span<const Call> calls, bool is_tuned)
      : group_(group),
        builder_(group.builder),
        alternates_(is_tuned),
        takes_scalar_steps_(is_tuned && group.has_scalar_operations),
        readers_(group.warps <= 2 ? 1
                                  : std::min(std::bit_floor(group.last_width), std::bit_ceil(group.warps))) {
    if (group.warps == 1) return;
    const uint32_t slots = round_up(group.warps, readers_);
    for (const Call& call : calls)
      half_bytes_ = std::max(half_bytes_, call.bytes * (call.function == Function::kBroadcast ? 1 : slots));
    half_bytes_ = round_up(half_bytes_, 8);
    slots_ = group.reserve(alternates_ ? 2 * half_bytes_ : half_bytes_);
    if (alternates_) half_ = builder_.compute("mov.u32", {integer(0)});
    reader_ = builder_.compute("and.b32", {group.lane, integer(readers_ - 1)});
  }

  ir::Operand lower(const Call& call) override {
    if (group_.warps == 1) {
      group_.warp_barrier();
      return group_.within_warp(call);
    }
    const ir::Operand slots = free_slots();
    if (call.function == Function::kBroadcast) {
      group_.store(call, slots, group_.copy(call, call.value),
                   builder_.compute("setp.eq.u32", {group_.item, group_.source_item(call)}));
      group_.barrier();
      return group_.load(call, slots);
    }
    const ir::Operand lanes =
        takes_scalar_steps_ ? group_.scan_lanes_serially(call) : group_.scan_lanes(call);
    group_.store(call, group_.slot(call, slots, group_.warp), lanes, group_.is_last_lane);
    if (!call.is_scan()) return gather(call, slots);
    const ir::Operand own = group_.lane_result(call, lanes);
    return builder_.compute(call.combination(), {gather(call, slots), own});
  }

 private:
  /// Slots that no warp will read any more.
  ir::Operand free_slots() {
    if (!alternates_) {
      group_.barrier();
      return slots_;
    }
    builder_.emit("xor.b32", {half_, half_, integer(half_bytes_)});
    return builder_.compute("add.u32", {slots_, half_});
  }

  /// Combines all warps' totals, or for a scan those of the earlier warps.
  ir::Operand gather(const Call& call, const ir::Operand& slots) {
    const ir::Operand first = readers_ == 1 ? slots : group_.slot(call, slots, reader_);
    const ir::Operand wanted = call.is_scan() ? group_.warp : integer(group_.warps);
    group_.barrier();

    std::optional<ir::Operand> total;
    for (uint32_t row = 0; row < group_.warps - (call.is_scan() ? 1 : 0); row += readers_) {
      ir::Operand value = group_.load(call, first, row * call.bytes);
      if (call.is_scan() || row + readers_ > group_.warps) {
        const ir::Operand index = builder_.compute("add.u32", {reader_, integer(row)});
        value = builder_.compute("selp." + call.type,
                                 {value, call.identity(), builder_.compute("setp.lt.u32", {index, wanted})});
      }
      total = total ? builder_.compute(call.combination(), {*total, value}) : value;
    }
    if (takes_scalar_steps_ && readers_ > 1)
      return group_.from_lane(call, group_.accumulate(call, *total, readers_), integer(readers_ - 1));
    const ir::Operand all = group_.reduce_lanes(call, *total, readers_);
    return group_.last_width % readers_ == 0 ? all : group_.from_lane(call, all, integer(0));
  }

  const Group& group_;
  Builder& builder_;
  bool alternates_;
  bool takes_scalar_steps_;
  uint32_t readers_;  ///< the lanes that share the reading; the last warp has so many too
  uint32_t half_bytes_ = 0;
  ir::Operand slots_;
  ir::Operand half_;  ///< the offset of the half that the last call wrote
  ir::Operand reader_;
};

}  // namespace

std::unique_ptr<Lowering> with_shuffles(const Group& group, std::span<const Call> calls, bool is_tuned) {
  return std::make_unique<Shuffles>(group, calls, is_tuned);
}

}  // namespace heddle::ptx::work_group
