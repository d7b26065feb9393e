// Floating-point formats in long double arithmetic, which holds all their values and every 64-bit integer.
#pragma once

#include <cfenv>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/ptx/semantics/harness.h"

namespace heddle::ptx::testing {

using Real = long double;

struct RoundingMode {
  std::string name;  ///< with its dot
  int host;

  /// Calls `compute` with the host in this mode.
  auto during(const auto& compute) const {
    std::fesetround(host);
    const volatile auto result = compute();
    std::fesetround(FE_TONEAREST);
    return result;
  }
  Real to_whole(Real value) const {
    return during([&] { return std::nearbyint(value); });
  }
};
inline const RoundingMode kNearest{".rn", FE_TONEAREST};
inline const std::vector<RoundingMode> kRoundingModes{
    kNearest, {".rz", FE_TOWARDZERO}, {".rm", FE_DOWNWARD}, {".rp", FE_UPWARD}};

struct FloatType {
  std::string name;  ///< with its dot
  int bits;
  int precision;  ///< with the hidden bit

  int max_exponent() const { return (1 << (bits - precision - 1)) - 1; }
  Real smallest_normal() const { return std::ldexp(1.0L, 1 - max_exponent()); }
  uint64_t nan() const { return UINT64_MAX >> (65 - bits); }
  uint64_t infinity() const { return nan() >> (precision - 1) << (precision - 1); }

  Real value(uint64_t pattern) const {
    const uint64_t fraction = pattern % (uint64_t{1} << (precision - 1));
    const int field = static_cast<int>((pattern & nan()) >> (precision - 1));
    const Real scaled = std::ldexp(static_cast<Real>(fraction), 1 - precision);
    Real size = field == 0 ? scaled * smallest_normal() : std::ldexp(1 + scaled, field - max_exponent());
    if ((pattern & infinity()) == infinity()) size = fraction == 0 ? INFINITY : NAN;
    return bit(pattern, bits - 1) ? -size : size;
  }

  uint64_t pattern(Real exact, const RoundingMode& mode = kNearest) const {
    if (std::isnan(exact)) return nan();
    const uint64_t sign = std::signbit(exact) ? nan() + 1 : 0;
    if (std::isinf(exact)) return sign | infinity();
    const int exponent = std::fabs(exact) < smallest_normal() ? 1 - max_exponent() : std::ilogb(exact);
    if (exponent > max_exponent()) {
      const bool overflows = std::fabs(mode.to_whole(std::copysign(0.75L, exact))) == 1;
      return sign | (overflows ? infinity() : infinity() - 1);
    }
    const auto units =
        static_cast<uint64_t>(std::fabs(mode.to_whole(std::ldexp(exact, precision - 1 - exponent))));
    return sign | ((static_cast<uint64_t>(exponent + max_exponent() - 1) << (precision - 1)) + units);
  }

  /// A pattern after `.ftz`, if that is among the flags.
  uint64_t flushed(const std::string& flags, uint64_t of) const {
    const bool flush = flags.find(".ftz") != std::string::npos && (of & infinity()) == 0;
    return flush ? of & (nan() + 1) : of;
  }

  /// A result's pattern after the flags `.sat`, `.relu` and `.ftz`.
  uint64_t finished(const std::string& flags, uint64_t of) const {
    const Real result = value(of);
    if (flags.find(".sat") != std::string::npos && !(result > 0 && result < 1))
      return result >= 1 ? pattern(1) : 0;
    if (flags.find(".relu") != std::string::npos && result <= 0) return 0;
    return std::isnan(result) ? nan() : flushed(flags, of);
  }
};
inline const FloatType kF16{".f16", 16, 11}, kBf16{".bf16", 16, 8}, kF32{".f32", 32, 24},
    kF64{".f64", 64, 53};

}  // namespace heddle::ptx::testing
