// The gamma function, and the error function's relatives. Their float forms round these doubles.
#pragma once

#include "exponential.h"

namespace __heddle {

constexpr double kHalfRootPi = 0.886226925452758;
constexpr double kRootTwo = 1.4142135623730951;

/// Steps to [1, 2), where lgamma is small enough to exponentiate without loss.
HEDDLE_DEVICE double tgamma(double x) {
  if (x > 172) return kInfinity;
  if (isnan(x) || (x < 0 && x == trunc(x))) return kNan;
  if (x < -200) return x / 2 - floor(x / 2) < 0.5 ? 0.0 : -0.0;
  // The products start small, so that they stay finite wherever the result is finite and not zero.
  const double headroom = x < -1 ? 0x1p-300 : 1;
  double factor = 0.5, divisor = headroom;
#pragma nounroll
  for (; x >= 2; x -= 1) factor *= x - 1;
#pragma nounroll
  for (; x < 1; x += 1) divisor *= x;
  return exp(lgamma(x)) * factor / divisor * (2 * headroom);
}

constexpr double erfcx_term(int n) { return n == 0 ? 1 : erfcx_term(n - 1) * (0.5 - n); }

HEDDLE_DEVICE double erfcx(double x) {
  if (x > 25) return series<erfcx_term, 0, 9>(1 / (x * x)) * (0.5 / kHalfRootPi) / x;
  if (x < -27) return kInfinity;
  return exp2(product(product(x, Pair<double>{x, 0}), log2_e<double>())) * erfc(x);
}

HEDDLE_DEVICE double normcdf(double x) {
  const Pair<double> z = product(-x, Pair<double>{0.7071067811865476, -4.833646656726457e-17});
  const double most = erfc(z.high) / 2;
  return x < -1 && most > 0 ? fma(-2 * z.high * z.low, most, most) : most;  // the tail magnifies z's rounding
}

/// Newton's method on erf, for |y| <= 1/2.
HEDDLE_DEVICE double invert_erf(double y) {
  double x = y * kHalfRootPi;
#pragma nounroll
  for (int step = 0; step < 4; ++step) x -= (erf(x) - y) * kHalfRootPi * exp(x * x);
  return copysign(x, y);
}

/// Newton's method on the logarithm of erfc, for y <= 1/2.
HEDDLE_DEVICE double invert_erfc(double y) {
  if (y == 0) return kInfinity;
  const double log_y = log(y);
  double x = sqrt(-log_y);
#pragma nounroll
  for (int step = 0; step < 5; ++step) {
    const double scaled = erfcx(x);
    x += (log(scaled) - fma(x, x, log_y)) * kHalfRootPi * scaled;
  }
  return x;
}

HEDDLE_DEVICE double erfinv(double y) {
  return fabs(y) <= 0.5 ? invert_erf(y) : copysign(invert_erfc(1 - fabs(y)), y);
}

HEDDLE_DEVICE double erfcinv(double y) {
  return fabs(1 - y) < 0.5 ? invert_erf(1 - y) : copysign(invert_erfc(y < 1 ? y : 2 - y), 1 - y);
}

HEDDLE_DEVICE double normcdfinv(double p) { return 0 - kRootTwo * erfcinv(2 * p); }

}  // namespace __heddle
