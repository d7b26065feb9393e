// The instructions that look across lanes: votes, shuffles, matches and reductions.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "ptx/semantics/forms.h"

namespace heddle::ptx::semantics {
namespace {

template <typename T>
LaneMask lanes_holding(T value, Source<T> values, LaneMask among) {
  LaneMask equal = 0;
  for_lanes(among, [&](unsigned lane) { equal |= LaneMask{values[lane] == value} << lane; });
  return equal;
}

/// Calls `visit(lanes, members)` for each set of active lanes that name the same members. Only active
/// lanes count as members; the forms without `.sync` have no such operand and mean them all.
void for_groups(const Frame& frame, Operand member_masks, LaneMask mask, const auto& visit) {
  if (member_masks.kind == Operand::Kind::kNone) return visit(mask, mask);
  const Source<LaneMask> members(frame, member_masks);
  for (LaneMask rest = mask; rest != 0;) {
    const LaneMask named = members[std::countr_zero(rest)];
    const LaneMask lanes = lanes_holding(named, members, rest);
    visit(lanes, named & mask);
    rest &= ~lanes;
  }
}

/// Gives each lane `outcome(members)` for its group. src[1] names the members.
LaneValues per_group(const Op& op, const Frame& frame, LaneMask mask, const auto& outcome) {
  LaneValues results;
  for_groups(frame, op.src[1], mask, [&](LaneMask lanes, LaneMask members) {
    const uint64_t value = outcome(members);
    for_lanes(lanes, [&](unsigned lane) { results[lane] = value; });
  });
  return results;
}

void active_mask(const Op& op, const Frame& frame, LaneMask mask) {
  LaneValues results;
  results.fill(mask);
  write_lanes(frame, op.dst[0], results, mask);
}

bool all(LaneMask ayes, LaneMask members) { return ayes == members; }
bool any(LaneMask ayes, LaneMask /*members*/) { return ayes != 0; }
bool uniform(LaneMask ayes, LaneMask members) { return ayes == 0 || ayes == members; }
LaneMask ballot(LaneMask ayes, LaneMask /*members*/) { return ayes; }

template <auto kTally>
void vote(const Op& op, const Frame& frame, LaneMask mask) {
  const LaneMask ayes = frame.predicate(op.src[0]);
  const auto outcome = [&](LaneMask members) { return kTally(ayes & members, members); };
  write_lanes(frame, op.dst[0], per_group(op, frame, mask, outcome), mask);
}

template <typename T>
void match_any(const Op& op, const Frame& frame, LaneMask mask) {
  const Source<T> values(frame, op.src[0]);
  LaneValues results;
  for_groups(frame, op.src[1], mask, [&](LaneMask lanes, LaneMask members) {
    for_lanes(lanes, [&](unsigned lane) { results[lane] = lanes_holding(values[lane], values, members); });
  });
  write_lanes(frame, op.dst[0], results, mask);
}

template <typename T>
void match_all(const Op& op, const Frame& frame, LaneMask mask) {
  const Source<T> values(frame, op.src[0]);
  LaneValues results = per_group(op, frame, mask, [&](LaneMask members) {
    const bool agree =
        members != 0 && lanes_holding(values[std::countr_zero(members)], values, members) == members;
    return agree ? members : 0;
  });
  write_lanes(frame, op.dst[0], results, mask);
  for_lanes(mask, [&](unsigned lane) { results[lane] = results[lane] != 0; });
  write_lanes(frame, op.dst[1], results, mask);
}

// A NaN loses to a number.
constexpr auto kMinimum = [](auto a, auto b) { return std::isnan(a) ? b : std::min(a, b); };
constexpr auto kMaximum = [](auto a, auto b) { return std::isnan(a) ? b : std::max(a, b); };

template <typename T, auto kOperation>
void reduce(const Op& op, const Frame& frame, LaneMask mask) {
  const Source<T> values(frame, op.src[0]);
  const auto outcome = [&](LaneMask members) {
    T total = members != 0 ? values[std::countr_zero(members)] : 0;
    for_lanes(members & (members - 1), [&](unsigned lane) { total = kOperation(total, values[lane]); });
    return to_bits(total);
  };
  write_lanes(frame, op.dst[0], per_group(op, frame, mask, outcome), mask);
}

/// Not NVIDIA's: a scalar operation on one lane of a register and the lane below it. src[1] names the lane,
/// and the others keep their values.
template <typename T, auto kOperation>
void accumulate(const Op& op, const Frame& frame, LaneMask mask) {
  const Source<T> values(frame, op.src[0]);
  const Source<uint32_t> chosen(frame, op.src[1]);
  LaneValues results;
  for_lanes(mask, [&](unsigned lane) {
    const bool combines = lane == chosen[lane] && has_lane(mask << 1, lane);
    T value = combines ? kOperation(values[lane - 1], values[lane]) : values[lane];
    if constexpr (std::floating_point<T>)
      value = std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value;
    results[lane] = to_bits(value);
  });
  write_lanes(frame, op.dst[0], results, mask);
}

enum class Shuffle : uint8_t { kUp, kDown, kButterfly, kIndex };

/// The lane that `lane` reads, or nothing if that lies outside its segment or the warp. `control` holds
/// the bound within a segment and, from bit 8, the bits of a lane's number that name its segment.
template <Shuffle kMode>
std::optional<unsigned> shuffle_source(int lane, uint32_t operand, uint32_t control, int warp_width) {
  const int step = static_cast<int>(operand % kMaxLanes);
  const int segment_bits = static_cast<int>((control >> 8) % kMaxLanes);
  const int first = lane & segment_bits;
  const int bound = first | (static_cast<int>(control % kMaxLanes) & ~segment_bits);
  if (kMode == Shuffle::kUp) return lane - step >= bound ? std::optional(lane - step) : std::nullopt;
  int source = first | (step & ~segment_bits & (warp_width - 1));
  if (kMode == Shuffle::kDown) source = lane + step;
  if (kMode == Shuffle::kButterfly) source = lane ^ step;
  return source <= bound && source < warp_width ? std::optional(source) : std::nullopt;
}

/// PTX leaves the value of an inactive lane undefined. Here it is zero, never a stale register.
template <Shuffle kMode>
void shuffle(const Op& op, const Frame& frame, LaneMask mask) {
  const Source<uint32_t> values(frame, op.src[0]), operands(frame, op.src[1]), controls(frame, op.src[2]);
  LaneValues results;
  LaneMask in_range = 0;
  for_lanes(mask, [&](unsigned lane) {
    const auto source = shuffle_source<kMode>(lane, operands[lane], controls[lane], frame.warp_width);
    results[lane] = has_lane(mask, source.value_or(lane)) ? values[source.value_or(lane)] : 0;
    in_range |= LaneMask{source.has_value()} << lane;
  });
  write_lanes(frame, op.dst[0], results, mask);
  if (op.dst[1].kind != Operand::Kind::kNone) write_predicate(frame, op.dst[1], in_range, mask);
}

using Word = uint32_t;

template <auto kTally, typename Result = bool>
void add_vote(Forms& forms, const char* mode) {
  forms.add({"vote", mode}, across_lanes(vote<kTally>, OpClass::kSimple, kOperands<Result>, kOperands<bool>));
  forms.add({"vote sync", mode},
            across_lanes(vote<kTally>, OpClass::kSimple, kOperands<Result>, kOperands<bool, Word>));
}

template <Shuffle kMode>
void add_shuffle(Forms& forms, const char* mode) {
  constexpr OperandTypes kResults = kOperands<Word, bool>;
  forms.add({"shfl b32", mode},
            across_lanes(shuffle<kMode>, OpClass::kShuffle, kResults, kOperands<Word, Word, Word>));
  forms.add({"shfl sync b32", mode},
            across_lanes(shuffle<kMode>, OpClass::kShuffle, kResults, kOperands<Word, Word, Word, Word>));
}

template <typename T, auto kOperation>
void add_reduction(Forms& forms, const char* operation) {
  forms.add({"redux sync", operation},
            across_lanes(reduce<T, kOperation>, OpClass::kShuffle, kOperands<T>, kOperands<T, Word>));
}

template <typename T, typename Sum = T>
void add_accumulations(Forms& forms, const char* type, OpClass op_class) {
  const auto add = [&](const char* operation, Handler handler) {
    forms.add({"accumulate", operation, type},
              across_lanes(handler, op_class, kOperands<T>, kOperands<T, Word>));
    forms.add({"accumulate sync", operation, type},
              across_lanes(handler, op_class, kOperands<T>, kOperands<T, Word, Word>));
  };
  add("add", accumulate<Sum, std::plus<>{}>);
  add("min", accumulate<T, kMinimum>);
  add("max", accumulate<T, kMaximum>);
}

}  // namespace

void add_warp_forms(Forms& forms) {
  forms.add({"activemask b32"}, across_lanes(active_mask, OpClass::kSimple, kOperands<Word>, {}));
  add_vote<all>(forms, "all pred");
  add_vote<any>(forms, "any pred");
  add_vote<uniform>(forms, "uni pred");
  add_vote<ballot, Word>(forms, "ballot b32");
  add_shuffle<Shuffle::kUp>(forms, "up");
  add_shuffle<Shuffle::kDown>(forms, "down");
  add_shuffle<Shuffle::kButterfly>(forms, "bfly");
  add_shuffle<Shuffle::kIndex>(forms, "idx");
  for_types<uint32_t, uint64_t>([&]<typename T>() {
    constexpr OperandTypes kSources = kOperands<T, Word>;
    forms.add({"match any sync", bits_name<T>()},
              across_lanes(match_any<T>, OpClass::kShuffle, kOperands<Word>, kSources));
    forms.add({"match all sync", bits_name<T>()},
              across_lanes(match_all<T>, OpClass::kShuffle, kOperands<Word, bool>, kSources));
  });
  add_reduction<uint32_t, std::plus<>{}>(forms, "add u32|s32");
  add_reduction<uint32_t, kMinimum>(forms, "min u32");
  add_reduction<int32_t, kMinimum>(forms, "min s32");
  add_reduction<uint32_t, kMaximum>(forms, "max u32");
  add_reduction<int32_t, kMaximum>(forms, "max s32");
  add_reduction<uint32_t, std::bit_and<>{}>(forms, "and b32");
  add_reduction<uint32_t, std::bit_or<>{}>(forms, "or b32");
  add_reduction<uint32_t, std::bit_xor<>{}>(forms, "xor b32");
  add_accumulations<int32_t, uint32_t>(forms, "s32", OpClass::kIntAdd);
  add_accumulations<uint32_t>(forms, "u32", OpClass::kIntAdd);
  add_accumulations<int64_t, uint64_t>(forms, "s64", OpClass::kIntAdd);
  add_accumulations<uint64_t>(forms, "u64", OpClass::kIntAdd);
  add_accumulations<float>(forms, "f32", OpClass::kFp32Add);
  add_accumulations<double>(forms, "f64", OpClass::kFp64);
}

}  // namespace heddle::ptx::semantics
