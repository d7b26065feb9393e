// Plain loops over all lanes, which the compiler turns into each target's vector code.
#include "ptx/semantics/fused.h"

#include <bit>
#include <cmath>

#include "ptx/semantics/float_rules.h"
#include "ptx/semantics/lanes.h"

// Highway includes this file again for each target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ptx/semantics/fused.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace heddle::ptx::semantics::HWY_NAMESPACE {
namespace {

template <typename T>
using Lanes = std::array<T, kMaxLanes>;

HWY_INLINE FusedModifiers modifiers_of(const Op& op) { return std::bit_cast<FusedModifiers>(op.variant); }

/// All ones if the mask has the source.
template <typename Word>
HWY_INLINE Word spread(uint8_t mask, unsigned source) {
  return -static_cast<Word>(mask >> source & 1);
}

HWY_NOINLINE void flush_subnormals(Lanes<float>& values) {
  for (float& value : values) value = std::abs(value) < std::numeric_limits<float>::min() ? value * 0 : value;
}

template <typename T>
HWY_INLINE Lanes<T> read(const Op& op, const Frame& frame, unsigned source) {
  using Word = Bits<T>;
  const FusedModifiers modifiers = modifiers_of(op);
  const Word* words = frame.lanes<Word>(op.src[source]);
  const auto negation = spread<Word>(modifiers.negated, source);
  Lanes<T> values;
  if constexpr (std::floating_point<T>) {
    constexpr auto kSign = static_cast<Word>(kSignBit<T>);
    const Word kept = ~(spread<Word>(modifiers.absolute, source) & kSign);
    for (unsigned lane = 0; lane < kMaxLanes; ++lane)
      values[lane] = std::bit_cast<T>((words[lane] & kept) ^ (negation & kSign));
  } else {
    for (unsigned lane = 0; lane < kMaxLanes; ++lane) values[lane] = (words[lane] ^ negation) - negation;
  }
  if constexpr (std::same_as<T, float>) {
    if (modifiers.flush_to_zero) flush_subnormals(values);
  }
  return values;
}

template <typename T>
HWY_INLINE void write(const Op& op, const Frame& frame, const Lanes<T>& values, LaneMask mask) {
  using Word = Bits<T>;
  Word* __restrict words = frame.lanes<Word>(op.dst[0]);
#pragma GCC unroll 1  // unrolled first, a loop would not be vectorised
  for (Word lane = 0; lane < kMaxLanes; ++lane) {
    const Word is_active = -(Word{mask} >> lane & 1);
    words[lane] ^= (words[lane] ^ std::bit_cast<Word>(values[lane])) & is_active;
  }
}

template <Fused kInstruction>
HWY_INLINE uint32_t integer_result(uint8_t table, uint32_t a, uint32_t b, uint32_t c) {
  if constexpr (kInstruction == Fused::kSum) return a + b + c;
  if constexpr (kInstruction == Fused::kProductSum) return a * b + c;
  if constexpr (kInstruction == Fused::kShiftedSumU32) return (a >> (b & 31)) + c;
  if constexpr (kInstruction == Fused::kShiftedSumS32) return (static_cast<int32_t>(a) >> (b & 31)) + c;
  return apply_truth_table(table, a, b, c);
}

template <Fused kInstruction>
void integer(const Op& op, const Frame& frame, LaneMask mask) {
  const FusedModifiers modifiers = modifiers_of(op);
  const Lanes<uint32_t> a = read<uint32_t>(op, frame, 0);
  const Lanes<uint32_t> b = read<uint32_t>(op, frame, 1);
  Lanes<uint32_t> c = read<uint32_t>(op, frame, 2);
  for (unsigned lane = 0; lane < kMaxLanes; ++lane)
    c[lane] = integer_result<kInstruction>(modifiers.truth_table, a[lane], b[lane], c[lane]);
  if constexpr (kInstruction == Fused::kBitTest) {
    LaneMask is_set = 0;
    for (unsigned lane = 0; lane < kMaxLanes; ++lane) is_set |= LaneMask{c[lane] != 0} << lane;
    write_predicate(frame, op.dst[0], modifiers.relations == kEqual ? ~is_set : is_set, mask);
  } else {
    write(op, frame, c, mask);
  }
}

void predicate_logic(const Op& op, const Frame& frame, LaneMask mask) {
  const LaneMask holds = apply_truth_table(modifiers_of(op).truth_table, frame.predicate(op.src[0]),
                                           frame.predicate(op.src[1]), frame.predicate(op.src[2]));
  write_predicate(frame, op.dst[0], holds, mask);
}

enum class Arithmetic : uint8_t { kAdd, kMultiply, kFma };

template <typename T, Arithmetic kArithmetic>
void floating_point(const Op& op, const Frame& frame, LaneMask mask) {
  Lanes<T> a = read<T>(op, frame, 0);
  const Lanes<T> b = read<T>(op, frame, 1);
  if constexpr (kArithmetic == Arithmetic::kFma) {
    const Lanes<T> c = read<T>(op, frame, 2);
    for (unsigned lane = 0; lane < kMaxLanes; ++lane) a[lane] = std::fma(a[lane], b[lane], c[lane]);
  } else {
    for (unsigned lane = 0; lane < kMaxLanes; ++lane)
      a[lane] = kArithmetic == Arithmetic::kAdd ? a[lane] + b[lane] : a[lane] * b[lane];
  }
  for (T& value : a) value = __builtin_isnan(value) ? kCanonicalNan<T> : value;
  if constexpr (std::same_as<T, float>) {
    if (modifiers_of(op).flush_to_zero) flush_subnormals(a);
  }
  write(op, frame, a, mask);
}

template <typename T>
void compare(const Op& op, const Frame& frame, LaneMask mask) {
  using Word = Bits<T>;
  const FusedModifiers modifiers = modifiers_of(op);
  const Lanes<T> a = read<T>(op, frame, 0);
  const Lanes<T> b = read<T>(op, frame, 1);
  Word holds = 0;
  for (Word lane = 0; lane < kMaxLanes; ++lane) {
    const Word ordered = (a[lane] < b[lane] ? kLess : 0) | (a[lane] == b[lane] ? kEqual : 0) |
                         (a[lane] > b[lane] ? kGreater : 0);
    const Word relation = ordered != 0 ? ordered : Word{kUnordered};
    holds |= Word{(relation & modifiers.relations) != 0} << lane;
  }
  const LaneMask other = frame.predicate(op.src[2]);
  write_predicate(frame, op.dst[0], modifiers.joins_by_or ? holds | other : holds & other, mask);
}

void clear(const Op& op, const Frame& frame, LaneMask mask) {
  if (op.dst[0].kind != Operand::Kind::kRegister) return;
  op.dst[0].wide ? write(op, frame, Lanes<uint64_t>{}, mask) : write(op, frame, Lanes<uint32_t>{}, mask);
}

}  // namespace

Handler target_fused_handler(Fused instruction) {
  using enum Arithmetic;
  static constexpr auto kHandlers = std::to_array<Handler>({
      integer<Fused::kSum>,
      integer<Fused::kProductSum>,
      integer<Fused::kShiftedSumU32>,
      integer<Fused::kShiftedSumS32>,
      integer<Fused::kLogic>,
      integer<Fused::kBitTest>,
      predicate_logic,
      floating_point<float, kAdd>,
      floating_point<double, kAdd>,
      floating_point<float, kMultiply>,
      floating_point<double, kMultiply>,
      floating_point<float, kFma>,
      floating_point<double, kFma>,
      compare<uint32_t>,
      compare<int32_t>,
      compare<uint64_t>,
      compare<int64_t>,
      compare<float>,
      compare<double>,
      clear,
  });
  static_assert(kHandlers.size() == static_cast<size_t>(Fused::kClear) + 1);
  return kHandlers[static_cast<size_t>(instruction)];
}

}  // namespace heddle::ptx::semantics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "ptx/semantics/vector_dispatch.h"

namespace heddle::ptx::semantics {

Handler fused_handler(Fused instruction) { return HEDDLE_DISPATCH(target_fused_handler)(instruction); }

}  // namespace heddle::ptx::semantics
#endif
