// The loops that make a Handler of a function on vectors. Compiled once for each vector target.
#if defined(HEDDLE_VECTOR_LOOP_INL_H) == defined(HWY_TARGET_TOGGLE)  // Highway's per-target include guard
#ifdef HEDDLE_VECTOR_LOOP_INL_H
#undef HEDDLE_VECTOR_LOOP_INL_H
#else
#define HEDDLE_VECTOR_LOOP_INL_H
#endif

#include <hwy/highway.h>

#include <utility>

#include "ptx/semantics/lanes.h"
#include "ptx/semantics/modifiers.h"

HWY_BEFORE_NAMESPACE();
namespace heddle::ptx::semantics::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A vector of T with as many lanes as a full vector of `Widest`.
template <typename T, typename Widest = T>
using Tag = hn::Rebind<T, hn::ScalableTag<Widest>>;
template <typename T, typename Widest = T>
using Vector = hn::Vec<Tag<T, Widest>>;

template <typename D>
inline constexpr unsigned kLanes = hn::MaxLanes(D());

/// The lanes of `mask` from `first` on.
template <typename D>
HWY_INLINE hn::Mask<D> expand_mask(D tag, LaneMask mask, unsigned first) {
  const uint64_t bits = mask >> first;
  return hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&bits));
}

/// Out of line, so that the common case of a full mask stays small.
template <typename T>
HWY_NOINLINE void blend(T* destination, const T* values, LaneMask mask) {
  constexpr Tag<T> tag;
#pragma GCC unroll 8
  for (unsigned lane = 0; lane < kMaxLanes; lane += kLanes<Tag<T>>) {
    const auto kept = hn::Load(tag, destination + lane);
    const auto merged = hn::IfThenElse(expand_mask(tag, mask, lane), hn::Load(tag, values + lane), kept);
    hn::Store(merged, tag, destination + lane);
  }
}

/// Writes a whole register. The results are complete by now, so it may overlap their sources.
template <typename V, size_t kCount>
HWY_INLINE void write_vectors(const Frame& frame, Operand destination, const V (&results)[kCount],
                              LaneMask mask) {
  using T = hn::TFromV<V>;
  constexpr hn::DFromV<V> tag;
  alignas(Row) T staged[kMaxLanes];
  const bool full = mask == ~LaneMask{0};
  T* target = full ? frame.lanes<T>(destination) : staged;
#pragma GCC unroll 8
  for (size_t i = 0; i < kCount; ++i) hn::Store(results[i], tag, target + i * (kMaxLanes / kCount));
  if (!full) blend(frame.lanes<Bits<T>>(destination), reinterpret_cast<const Bits<T>*>(staged), mask);
}

template <typename V>
HWY_INLINE V read_vector(const Frame& frame, Operand source, unsigned first) {
  return hn::Load(hn::DFromV<V>(), frame.lanes<hn::TFromV<V>>(source) + first);
}

template <typename Result, typename... Sources, size_t... kIndex>
HWY_INLINE void apply_to_rows(Result (*function)(Sources...), const Op& op, const Frame& frame, LaneMask mask,
                              std::index_sequence<kIndex...> /*sources*/) {
  constexpr unsigned kStep = kLanes<hn::DFromV<Result>>;
  Result results[kMaxLanes / kStep];
#pragma GCC unroll 8
  for (unsigned i = 0; i < kMaxLanes / kStep; ++i) {
    results[i] = function(read_vector<Sources>(frame, op.src[kIndex], i * kStep)...);
  }
  write_vectors(frame, op.dst[0], results, mask);
}

template <typename Result, typename... Sources>
constexpr std::index_sequence_for<Sources...> source_indices(Result (* /*function*/)(Sources...)) {
  return {};
}

/// The Handler for a function from vectors to a vector, all of equally many lanes.
template <auto kFunction>
HWY_FLATTEN void vectorwise(const Op& op, const Frame& frame, LaneMask mask) {
  apply_to_rows(kFunction, op, frame, mask, source_indices(kFunction));
}

/// `selp`.
template <typename T>
void select(const Op& op, const Frame& frame, LaneMask mask) {
  constexpr unsigned kStep = kLanes<Tag<T>>;
  const LaneMask first = frame.predicate(op.src[2]);
  Vector<T> results[kMaxLanes / kStep];
#pragma GCC unroll 8
  for (unsigned lane = 0; lane < kMaxLanes; lane += kStep) {
    results[lane / kStep] =
        hn::IfThenElse(expand_mask(Tag<T>(), first, lane), read_vector<Vector<T>>(frame, op.src[0], lane),
                       read_vector<Vector<T>>(frame, op.src[1], lane));
  }
  write_vectors(frame, op.dst[0], results, mask);
}

/// `setp`, for a test that holds in the relations `kRelations`. It also serves the opposite comparison.
template <typename T, auto kTest, uint8_t kRelations>
HWY_FLATTEN void compare(const Op& op, const Frame& frame, LaneMask mask) {
  LaneMask holds = 0;
#pragma GCC unroll 8
  for (unsigned lane = 0; lane < kMaxLanes; lane += kLanes<Tag<T>>) {
    const auto outcome =
        kTest(read_vector<Vector<T>>(frame, op.src[0], lane), read_vector<Vector<T>>(frame, op.src[1], lane));
    uint64_t bits = 0;
    hn::StoreMaskBits(Tag<T>(), outcome, reinterpret_cast<uint8_t*>(&bits));
    holds |= static_cast<LaneMask>(bits) << lane;
  }
  if (Modifiers::of(op).relations != kRelations) holds = ~holds;
  write_predicate(frame, op.dst[0], holds, mask);
  if (op.dst[1].kind != Operand::Kind::kNone) write_predicate(frame, op.dst[1], ~holds, mask);
}

}  // namespace heddle::ptx::semantics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
