// Seeded operand values, rich in the edge cases of their type.
#pragma once

#include <cstdint>
#include <random>
#include <string>

#include "ptx/semantics/semantics.h"

namespace heddle::ptx::testing {

inline unsigned width_of(ValueType type) {
  constexpr unsigned kWidths[] = {1, 8, 16, 32, 64, 16, 32, 64};
  return kWidths[static_cast<size_t>(type)];
}

class RandomValues {
 public:
  explicit RandomValues(const std::string& seed) {
    std::seed_seq sequence(seed.begin(), seed.end());
    engine_.seed(sequence);
  }

  uint64_t bits() { return engine_(); }
  unsigned below(size_t limit) { return bits() % limit; }
  bool one_in(unsigned chances) { return below(chances) == 0; }

  uint64_t value(ValueType type) {
    if (type == ValueType::kPredicate) return below(2);
    if (type == ValueType::kFloat16) return floating(5, 10);
    if (type == ValueType::kFloat32) return floating(8, 23);
    return type == ValueType::kFloat64 ? floating(11, 52) : integer(width_of(type));
  }

 private:
  /// Any pattern, a plausible shift amount, or a neighbour of a power of two or of its negative.
  uint64_t integer(unsigned width) {
    const uint64_t power = uint64_t{1} << (one_in(3) ? width - 1 : below(width));
    const uint64_t choices[] = {
        bits(), bits(), below(70), power + below(3) - 1, below(3) - 1 - power, below(3) - uint64_t{1}};
    return choices[below(std::size(choices))] & (UINT64_MAX >> (64 - width));
  }

  /// Zeros, subnormals, infinities, NaNs, near-ties, and the ranges where conversions overflow.
  uint64_t floating(unsigned exponent_bits, unsigned fraction_bits) {
    const uint64_t top = (uint64_t{1} << exponent_bits) - 1;
    const uint64_t one = top / 2;
    const uint64_t exponents[] = {0,
                                  below(3),
                                  top - below(3),
                                  bits(),
                                  one + below(8) - 4,
                                  one + below(8) - 4,
                                  one + below(68),
                                  one - below(160)};
    const uint64_t fraction =
        one_in(4) ? 0 : integer(fraction_bits) << (one_in(2) ? below(fraction_bits) : 0);
    const uint64_t sign_and_exponent =
        uint64_t{below(2)} << exponent_bits | (exponents[below(std::size(exponents))] & top);
    return sign_and_exponent << fraction_bits | (fraction & ((uint64_t{1} << fraction_bits) - 1));
  }

  std::mt19937_64 engine_;
};

}  // namespace heddle::ptx::testing
