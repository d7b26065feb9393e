// Reads and writes operands lane by lane.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "ptx/code/op.h"
#include "ptx/semantics/types.h"

namespace heddle::ptx::semantics {

/// A result for each lane. Handlers hold results here until they have read all their sources, since a
/// destination may overlap those.
using LaneValues = std::array<uint64_t, kMaxLanes>;

inline bool has_lane(LaneMask mask, unsigned lane) { return (mask >> lane & 1) != 0; }

[[gnu::always_inline]] inline void for_lanes(LaneMask mask, const auto& visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<unsigned>(std::countr_zero(mask)));
}

/// The lanes of a source operand.
template <typename T>
class Source {
 public:
  Source(const Frame& frame, Operand operand) : lanes_(frame.lanes<Lane>(operand)) {}
  T operator[](unsigned lane) const { return from_bits<T>(lanes_[lane]); }

 private:
  using Lane = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  const Lane* lanes_;
};

template <Predicate T>
class Source<T> {
 public:
  Source(const Frame& frame, Operand operand) : holds_(frame.predicate(operand)) {}
  T operator[](unsigned lane) const { return T{has_lane(holds_, lane)}; }

 private:
  LaneMask holds_;
};

inline void write_predicate(const Frame& frame, Operand destination, LaneMask holds, LaneMask mask) {
  LaneMask& predicate = frame.predicates[destination.index];
  predicate = (predicate & ~mask) | (holds & mask);
}

/// Writes the lanes in `mask` to a register or predicate, or nowhere if the operand is absent.
void write_lanes(const Frame& frame, Operand destination, const LaneValues& values, LaneMask mask);

}  // namespace heddle::ptx::semantics
