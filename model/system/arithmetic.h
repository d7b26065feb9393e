// Small integer and bit-mask helpers.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>

#include "ptx/code/rounding.h"

namespace heddle::model {

using ptx::divide_up;
using ptx::round_up;

/// A mask of the `count` lowest bits; `count` may be the type's whole width.
template <typename Mask>
constexpr Mask low_bits(unsigned count) {
  return count >= 8 * sizeof(Mask) ? ~Mask{0} : (Mask{1} << count) - 1;
}

/// For cycle counts and limits, of which the largest stands for "no end".
constexpr uint64_t saturating_add(uint64_t first, uint64_t second) {
  return first + std::min(second, UINT64_MAX - first);
}

constexpr uint64_t saturating_subtract(uint64_t first, uint64_t second) {
  return first - std::min(first, second);
}

/// Whether a mask's set bits are adjacent.
constexpr bool is_one_run(uint32_t mask) { return (mask & (mask + (mask & -mask))) == 0; }

/// Multiplying by this spreads a key over the product's high bits.
inline constexpr uint64_t kGoldenRatio = 0x9e37'79b9'7f4a'7c15;

/// The positions of a mask's set bits, lowest first: `for (unsigned lane : SetBits(mask))`.
template <std::unsigned_integral Mask>
class SetBits {
 public:
  explicit constexpr SetBits(Mask mask) : mask_(mask) {}

  constexpr SetBits begin() const { return *this; }
  constexpr SetBits end() const { return SetBits(0); }
  constexpr unsigned operator*() const { return static_cast<unsigned>(std::countr_zero(mask_)); }
  constexpr void operator++() { mask_ &= mask_ - 1; }
  constexpr bool operator==(const SetBits&) const = default;

 private:
  Mask mask_;
};

}  // namespace heddle::model
