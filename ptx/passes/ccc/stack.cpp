#include "ptx/passes/ccc/stack.h"

#include <fmt/core.h>

#include <algorithm>
#include "ptx/code/rounding.h"

namespace heddle::ptx::ccc {
namespace {

constexpr int64_t kGoldenRatio = 0x9e3779b9;  ///< multiples of it spread evenly over 32 bits
constexpr int64_t kAllLanes = -1;             ///< those that a partial warp lacks count as exited

ir::Operand pair_of(const ir::Operand& low, const ir::Operand& high) {
  return {.kind = ir::Operand::Kind::kVector, .items = {low, high}};
}

}  // namespace

Team::Team(Builder& builder, const Dim3& block, uint32_t warp_width, uint32_t words, uint32_t stacks)
    : turning_warps(block.count() % warp_width == 0 ? block.count() / warp_width : 1),
      width(warp_width),
      word_bytes(4 * round_up(block.count(), warp_width)),
      lane(builder.compute("mov.u32", {symbol("%laneid")})),
      lanes_below(builder.compute("mov.u32", {symbol("%lanemask_lt")})),
      size(integer(warp_width)),
      counts(words * word_bytes) {
  ir::Operand thread = builder.compute("mov.u32", {symbol("%tid.x")});
  for (uint32_t axis = 1, step = block.x; axis < 3; step *= block[axis++]) {
    if (block[axis] > 1)
      thread = builder.compute(
          "mad.lo.u32", {builder.compute("mov.u32", {symbol(along("%tid", axis))}), integer(step), thread});
  }
  first = builder.compute("and.b32", {thread, integer(-int64_t{warp_width})});
  if (block.count() % warp_width != 0)
    size = builder.compute(
        "min.u32", {builder.compute("sub.u32", {integer(static_cast<int64_t>(block.count())), first}), size});

  ir::Variable declaration;
  declaration.name = "collected_contexts";
  declaration.space = ir::StateSpace::kShared;
  declaration.elements = counts / 4 + stacks;
  memory = builder.add_variable(std::move(declaration));
  base = builder.compute("mad.lo.u32", {first, integer(4), builder.compute("mov.u32", {memory})});
}

ir::Operand Team::turned(const ir::Operand& thread, bool is_back, Builder& builder) const {
  if (turning_warps == 1) return thread;
  const uint32_t threads = turning_warps * width;
  const ir::Operand block = builder.compute("add.u32", {builder.compute("mov.u32", {symbol("%ctaid.x")}),
                                                        builder.compute("mov.u32", {symbol("%ctaid.y")})});
  const ir::Operand warps = builder.compute(
      "mul.hi.u32", {builder.compute("mul.lo.u32", {block, integer(kGoldenRatio)}), integer(turning_warps)});
  const ir::Operand moved =
      builder.compute("mad.lo.s32", {warps, integer(is_back ? -int64_t{width} : width), thread});
  // Of the two, the one that lies outside the block is the greater without a sign.
  return builder.compute(
      "min.u32",
      {moved, builder.compute("add.s32", {moved, integer(is_back ? threads : -int64_t{threads})})});
}

ir::Operand in_any_lane(const ir::Operand& predicate, Builder& builder) {
  return builder.compute("vote.sync.any.pred", {predicate, integer(kAllLanes)});
}

Stack::Stack(const Team& team, uint32_t number, uint32_t first_word, uint32_t words,
             const ir::Function& kernel, Builder& builder)
    : team_(team),
      count_(address(team.memory, team.counts + 4 * number)),
      first_word_(first_word),
      words_(words),
      kernel_(kernel),
      builder_(builder),
      depth_(builder.compute("mov.u32", {integer(0)})) {}

void Stack::pool() {
  const auto barrier = [&] { builder_.emit("bar.sync", {integer(0)}); };
  builder_.emit("st.shared.u32", {count_, integer(0)});
  barrier();
  const ir::Operand holds = builder_.compute("setp.lt.s32", {team_.lane, depth_});
  const ir::Operand from = builder_.compute("mad.lo.s32", {team_.lane, integer(4), team_.base});
  const ir::Operand place = builder_.compute("mov.u32", {integer(0)});
  builder_.emit("atom.shared.add.u32", {place, count_, integer(1)}, holds);
  Registers task;
  for (uint32_t word = 0; word < words_; ++word)
    task.push_back(builder_.compute("ld.shared.b32", {at(from, first_word_ + word)}));
  barrier();
  const ir::Operand to = builder_.compute("mad.lo.s32", {team_.turned(place, false, builder_), integer(4),
                                                         builder_.compute("mov.u32", {team_.memory})});
  for (uint32_t word = 0; word < words_; ++word)
    builder_.emit("st.shared.b32", {at(to, first_word_ + word), task[word]}, holds);
  const ir::Operand beyond = builder_.compute(
      "sub.s32", {builder_.compute("ld.shared.u32", {count_}), team_.turned(team_.first, true, builder_)});
  builder_.emit("min.s32", {depth_, builder_.compute("max.s32", {beyond, integer(0)}), team_.size});
  barrier();
}

void Stack::push_unless(const ir::Operand& enough, const ir::Operand& has_task, const Registers& context,
                        Builder::Label done) {
  const ir::Operand lanes = builder_.compute("vote.sync.ballot.b32", {has_task, integer(kAllLanes)});
  tasks_ = builder_.compute("add.s32", {builder_.compute("popc.b32", {lanes}), depth_});
  rank_ = builder_.compute("popc.b32", {builder_.compute("and.b32", {lanes, team_.lanes_below})});
  const Builder::Label run = builder_.new_label();
  builder_.jump(run, builder_.compute("setp.ge.s32", {tasks_, enough}));
  const ir::Operand slot =
      builder_.compute("mad.lo.s32", {builder_.compute("add.s32", {depth_, rank_}), integer(4), team_.base});
  uint32_t word = first_word_;
  for (const ir::Operand& value : context) store(value, slot, word, has_task);
  builder_.emit("mov.u32", {depth_, tasks_});
  builder_.jump(done);
  builder_.place(run);
}

/// The warp barriers order each pop after the pushes before it, and before those that come later.
ir::Operand Stack::fill(const ir::Operand& has_task, const Registers& context) {
  const ir::Operand idle_rank = builder_.compute("sub.s32", {team_.lane, rank_});
  const ir::Operand above = builder_.compute("sub.s32", {depth_, idle_rank});
  const ir::Operand pops = builder_.compute("setp.gt.and.s32", {above, integer(0), !has_task});
  const ir::Operand slot = builder_.compute(
      "mad.lo.s32", {builder_.compute("add.s32", {above, integer(-1)}), integer(4), team_.base});
  builder_.emit("bar.warp.sync", {integer(kAllLanes)});
  uint32_t word = first_word_;
  for (const ir::Operand& value : context) load(value, slot, word, pops);
  builder_.emit("bar.warp.sync", {integer(kAllLanes)});
  builder_.emit("max.s32", {depth_, builder_.compute("sub.s32", {tasks_, team_.size}), integer(0)});
  return builder_.compute("or.pred", {has_task, pops});
}

void Stack::store(const ir::Operand& value, const ir::Operand& slot, uint32_t& word,
                  const ir::Operand& guard) {
  const ir::ScalarType type = kernel_.registers[value.index].type;
  if (type.is_predicate())
    return store(builder_.compute("selp.b32", {integer(1), integer(0), value}), slot, word, guard);
  if (type.bytes <= 4)
    return builder_.emit(fmt::format("st.shared.b{}", 8 * type.bytes), {at(slot, word++), value}, guard);
  const ir::Operand low = builder_.new_register("b32"), high = builder_.new_register("b32");
  builder_.emit("mov.b64", {pair_of(low, high), value});
  for (const ir::Operand& half : {low, high}) store(half, slot, word, guard);
}

void Stack::load(const ir::Operand& value, const ir::Operand& slot, uint32_t& word,
                 const ir::Operand& guard) {
  const ir::ScalarType type = kernel_.registers[value.index].type;
  if (!type.is_predicate() && type.bytes <= 4)
    return builder_.emit(fmt::format("ld.shared.b{}", 8 * type.bytes), {value, at(slot, word++)}, guard);
  const auto next_word = [&] {
    ir::Operand part = builder_.compute("mov.b32", {integer(0)});
    load(part, slot, word, guard);
    return part;
  };
  const ir::Operand low = next_word();
  if (type.is_predicate()) return builder_.emit("setp.ne.b32", {value, low, integer(0)}, guard);
  builder_.emit("mov.b64", {value, pair_of(low, next_word())}, guard);
}

}  // namespace heddle::ptx::ccc
