#include "ptx/passes/work_group/group.h"

#include <algorithm>
#include <bit>
#include "ptx/code/rounding.h"

namespace heddle::ptx::work_group {
namespace {

using Function = Call::Function;
using Kind = ir::Operand::Kind;

constexpr int64_t kAllLanes = -1;

}  // namespace

Group::Group(Builder& output, const Dim3& block, const Target& target)
    : builder(output),
      shape(block),
      size(static_cast<uint32_t>(block.count())),
      width(std::min(size, target.warp_width)),
      warps(divide_up(size, width)),
      last_width(size - (warps - 1) * width),
      has_scalar_operations(target.microarchitecture && target.microarchitecture->has_scalar_operations) {
  for (size_t axis = 0; axis < id.size(); ++axis)
    id[axis] = builder.compute("mov.u32", {symbol(along("%tid", axis))});
  item = id[0];
  if (block.y > 1) item = builder.compute("mad.lo.u32", {id[1], integer(block.x), item});
  if (block.z > 1) item = builder.compute("mad.lo.u32", {id[2], integer(block.x * block.y), item});
  lane = builder.compute("and.b32", {item, integer(target.warp_width - 1)});
  warp = builder.compute("shr.u32", {item, integer(std::countr_zero(target.warp_width))});
  last_lane = integer(width - 1);
  if (last_width < width)
    last_lane = builder.compute("selp.u32", {integer(last_width - 1), last_lane,
                                             builder.compute("setp.eq.u32", {warp, integer(warps - 1)})});
  is_last_lane = builder.compute("setp.eq.u32", {lane, last_lane});
}

ir::Operand Group::reserve(uint32_t bytes) const {
  ir::Variable slots;
  slots.name = "group_slots";
  slots.space = ir::StateSpace::kShared;
  slots.type = *ir::find_type("b8");
  slots.declared_alignment = 8;
  slots.elements = bytes;
  return builder.compute("mov.u32", {builder.add_variable(std::move(slots))});
}

ir::Operand Group::slot(const Call& call, const ir::Operand& base, const ir::Operand& index) const {
  return builder.compute("add.u32",
                         {base, builder.compute("shl.b32", {index, integer(std::countr_zero(call.bytes))})});
}

void Group::store(const Call& call, const ir::Operand& place, const ir::Operand& value,
                  const ir::Operand& guard) const {
  builder.emit("st.shared." + call.bits(), {address(place), value}, guard);
}

ir::Operand Group::load(const Call& call, const ir::Operand& place, uint32_t offset) const {
  return builder.compute("ld.shared." + call.bits(), {address(place, offset)});
}

ir::Operand Group::source_item(const Call& call) const {
  ir::Operand linear = call.source.back();
  for (size_t axis = call.source.size() - 1; axis-- > 0;)
    linear = builder.compute("mad.lo.u32", {linear, integer(shape[axis]), call.source[axis]});
  return linear;
}

ir::Operand Group::copy(const Call& call, const ir::Operand& value) const {
  return builder.compute("mov." + call.type, {value});
}

Group::Shuffled Group::shuffle(const Call& call, const std::string& mode, const ir::Operand& value,
                               const ir::Operand& lanes) const {
  const ir::Operand in_range = builder.new_register("pred");
  const auto move_word = [&](const ir::Operand& word) {
    ir::Operand moved = builder.new_register("b32");
    builder.emit("shfl.sync." + mode + ".b32", {{.kind = Kind::kPair, .items = {moved, in_range}},
                                                word,
                                                lanes,
                                                integer(mode == "up" ? 0 : kMaxLanes - 1),
                                                integer(kAllLanes)});
    return moved;
  };
  if (call.bytes == 4) return {move_word(value), in_range};
  ir::Operand words{.kind = Kind::kVector,
                    .items = {builder.new_register("b32"), builder.new_register("b32")}};
  builder.emit("mov.b64", {words, value});
  for (ir::Operand& word : words.items) word = move_word(word);
  return {builder.compute("mov.b64", {words}), in_range};
}

ir::Operand Group::from_lane(const Call& call, const ir::Operand& value, const ir::Operand& source) const {
  return shuffle(call, "idx", value, source).value;
}

ir::Operand Group::vote(const Call& call) const {
  const ir::Operand holds = builder.compute("setp.ne.u32", {call.value, integer(0)});
  const ir::Operand verdict = builder.compute(
      call.operation == "min" ? "vote.sync.all.pred" : "vote.sync.any.pred", {holds, integer(kAllLanes)});
  return builder.compute("selp.u32", {integer(1), integer(0), verdict});
}

ir::Operand Group::scan_lanes(const Call& call) const {
  if (call.function == Function::kVote) return vote(call);
  ir::Operand partial = copy(call, call.value);
  for (uint32_t distance = 1; distance < width; distance *= 2) {
    const auto [below, exists] = shuffle(call, "up", partial, integer(distance));
    builder.emit(call.combination(), {partial, below, partial}, exists);
  }
  return partial;
}

ir::Operand Group::scan_lanes_serially(const Call& call) const {
  return call.function == Function::kVote ? vote(call) : accumulate(call, call.value, width);
}

ir::Operand Group::accumulate(const Call& call, const ir::Operand& value, uint32_t lanes) const {
  ir::Operand partial = copy(call, value);
  for (uint32_t next = 1; next < lanes; ++next) {
    if (has_scalar_operations && next == 1) {  // it gathers lanes that came by different paths
      builder.emit("accumulate.sync." + call.combination(),
                   {partial, partial, integer(next), integer(kAllLanes)});
    } else if (has_scalar_operations) {
      builder.emit("accumulate." + call.combination(), {partial, partial, integer(next)});
    } else {
      const ir::Operand below = from_lane(call, partial, integer(next - 1));
      builder.emit(call.combination(), {partial, below, partial},
                   builder.compute("setp.eq.u32", {lane, integer(next)}));
    }
  }
  return partial;
}

ir::Operand Group::reduce_lanes(const Call& call, ir::Operand value, uint32_t lanes) const {
  for (uint32_t distance = 1; distance < lanes; distance *= 2)
    value =
        builder.compute(call.combination(), {value, shuffle(call, "bfly", value, integer(distance)).value});
  return value;
}

ir::Operand Group::lane_result(const Call& call, const ir::Operand& inclusive) const {
  if (call.function != Function::kExclusive) return inclusive;
  const auto [below, exists] = shuffle(call, "up", inclusive, integer(1));
  return builder.compute("selp." + call.type, {below, call.identity(), exists});
}

ir::Operand Group::within_warp(const Call& call) const {
  if (call.function == Function::kBroadcast)
    return from_lane(call, copy(call, call.value), source_item(call));
  if (call.function != Function::kReduce) return lane_result(call, scan_lanes(call));
  if (last_width == width && std::has_single_bit(width))
    return reduce_lanes(call, copy(call, call.value), width);
  return from_lane(call, scan_lanes(call), last_lane);
}

}  // namespace heddle::ptx::work_group
