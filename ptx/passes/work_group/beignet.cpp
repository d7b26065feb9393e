// The lowering of Intel's Beignet driver, as Lupescu and colleagues analyse it: two barriers for every call,
// whatever the group's size. The first keeps a call from overwriting what a slower warp has yet to read.
#include <algorithm>

#include "ptx/passes/work_group/lowering.h"

namespace heddle::ptx::work_group {
namespace {

constexpr uint32_t kBroadcastSlotBytes = 8;

class Beignet final : public Lowering {
 public:
  Beignet(const Group& group, std::span<const Call> calls) : group_(group), builder_(group.builder) {
    uint32_t bytes = 0;
    for (const Call& call : calls)
      bytes = std::max(bytes, call.function == Call::Function::kBroadcast ? kBroadcastSlotBytes
                                                                          : call.bytes * group.warps);
    slots_ = group.reserve(bytes);
  }

  ir::Operand lower(const Call& call) override {
    group_.barrier();
    return call.function == Call::Function::kBroadcast ? broadcast(call) : combine(call);
  }

 private:
  ir::Operand broadcast(const Call& call) {
    ir::Operand is_source = builder_.compute("setp.eq.u32", {group_.id[0], call.source[0]});
    for (size_t axis = 1; axis < group_.id.size(); ++axis) {
      const bool is_named = axis < call.source.size();
      if (is_named || group_.shape[axis] > 1)
        is_source = builder_.compute("setp.eq.and.u32",
                                     {group_.id[axis], is_named ? call.source[axis] : integer(0), is_source});
    }
    group_.store(call, slots_, group_.copy(call, call.value), is_source);
    group_.barrier();
    return group_.load(call, slots_);
  }

  /// Each warp reads the totals that it needs one by one, from the top down.
  ir::Operand combine(const Call& call) {
    const ir::Operand lanes = group_.scan_lanes_serially(call);
    group_.store(call, group_.slot(call, slots_, group_.warp), lanes, group_.is_last_lane);
    group_.barrier();

    ir::Operand total = group_.copy(call, call.identity());
    const ir::Operand left =
        builder_.compute("mov.u32", {call.is_scan() ? group_.warp : integer(group_.warps)});
    const Builder::Label next = builder_.new_label(), done = builder_.new_label();
    if (call.is_scan()) builder_.jump(done, builder_.compute("setp.eq.u32", {left, integer(0)}));
    builder_.place(next);
    builder_.emit(".pragma", {{.kind = ir::Operand::Kind::kText, .text = R"("nounroll")"}});
    builder_.emit("sub.u32", {left, left, integer(1)});
    builder_.emit(call.combination(), {total, total, group_.load(call, group_.slot(call, slots_, left))});
    builder_.jump(next, builder_.compute("setp.ne.u32", {left, integer(0)}));
    builder_.place(done);
    return call.is_scan() ? builder_.compute(call.combination(), {total, group_.lane_result(call, lanes)})
                          : total;
  }

  const Group& group_;
  Builder& builder_;
  ir::Operand slots_;
};

}  // namespace

std::unique_ptr<Lowering> as_beignet(const Group& group, std::span<const Call> calls) {
  return std::make_unique<Beignet>(group, calls);
}

}  // namespace heddle::ptx::work_group
