// Bessel functions of whole order. Near their zeros the error is small only in absolute terms. Their
// float forms round these doubles.
#pragma once

#include "exponential.h"
#include "trigonometric.h"

namespace __heddle {

/// The orders 0 and 1 of both kinds, from which recurrences give the rest.
struct Bessel {
  double j[2], y[2];
};

/// Hankel's expansion.
HEDDLE_DEVICE Bessel bessel_far(double x) {
  double sin_x, cos_x;
  sincos(x, &sin_x, &cos_x);
  const double amplitude = 1 / (sqrt(x) * sqrt(2 * kHalfPi));
  const double waves[] = {sin_x + cos_x, sin_x - cos_x, -sin_x - cos_x};  // each lags by a quarter turn
  Bessel result;
#pragma unroll
  for (int order = 0; order < 2; ++order) {
    double p = 0, q = 0, term = amplitude;
#pragma nounroll
    for (int k = 1; k < 24; k += 2) {
      p += term;
      term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
      q += term;
      term *= ((2 * k + 1) * (2 * k + 1) - 4 * order) / (8 * (k + 1) * x);
    }
    result.j[order] = p * waves[order] - q * waves[order + 1];
    result.y[order] = p * waves[order + 1] + q * waves[order];
  }
  return result;
}

/// J(k) / J(k - 1), from that ratio for k + 1.
HEDDLE_DEVICE double bessel_ratio(double k, double x, double next) { return x / (2 * k - x * next); }

/// Miller's downward recurrence, which sums Neumann's series for Y on the way, in units of J(0).
HEDDLE_DEVICE Bessel bessel_near(double x) {
  double ratio = 0, norm = 0, even = 0, odd = 0;
#pragma nounroll
  for (int k = (int)x + 40; k > 0; --k) {
    const int m = k / 2, sign = m % 2 == 0 ? 1 : -1;
    ratio = bessel_ratio(k, x, ratio);
    norm = (norm + (k % 2 == 0 ? 2 : 0)) * ratio;
    even = (even + (k % 2 == 0 ? 2.0 * sign / m : 0)) * ratio;
    odd = (odd + (k % 2 != 0 && m > 0 ? (double)(sign * k) / (m * (m + 1)) : 0)) * ratio;
  }
  constexpr double kEulerMinusLn2 = -0.11593151565841245;
  const double j0 = 1 / (1 + norm), unit = j0 / kHalfPi, logarithm = log(x) + kEulerMinusLn2;
  return {{j0, j0 * ratio}, {unit * (logarithm - even), unit * ((logarithm - 1) * ratio - odd) - unit / x}};
}

/// For x >= 0.
HEDDLE_DEVICE Bessel bessel(double x) {
  if (x == 0) return {{1, 0}, {-kInfinity, -kInfinity}};
  if (isinf(x)) return {};
  return x < 25 ? bessel_near(x) : bessel_far(x);
}

/// Stable for Y, and for J while the order stays below x.
HEDDLE_DEVICE double raise_order(const double (&lowest)[2], int order, double x) {
  double below = lowest[0], value = lowest[1];
#pragma nounroll
  for (int k = 1; k < order && isfinite(value); ++k) {
    const double above = 2.0 * k / x * value - below;
    below = value;
    value = above;
  }
  return order == 0 ? below : value;
}

HEDDLE_DEVICE double yn(int order, double x) {
  return order < 0 || x < 0 ? kNan : raise_order(bessel(x).y, order, x);
}

HEDDLE_DEVICE double jn(int order, double x) {
  if (order < 0) return kNan;
  const double size = fabs(x);
  const int stable = order > 1 && size < order ? (int)size : order;
  double value = raise_order(bessel(size).j, stable, size), ratio = 0;
#pragma nounroll
  for (long k = stable < order ? order + 20 + 3 * (long)sqrt(size) : 0; k > stable; --k) {
    ratio = bessel_ratio(k, size, ratio);
    if (k <= order) value *= ratio;
  }
  return order % 2 != 0 && signbit(x) ? -value : value;
}

HEDDLE_DEVICE double j0(double x) { return jn(0, x); }
HEDDLE_DEVICE double j1(double x) { return jn(1, x); }
HEDDLE_DEVICE double y0(double x) { return yn(0, x); }
HEDDLE_DEVICE double y1(double x) { return yn(1, x); }

/// The power series of the modified function of order 0 or 1. Its terms have one sign, so none cancel.
HEDDLE_DEVICE double modified_bessel(int order, double x) {
  double term = order == 0 ? (isnan(x) ? x : 1) : x / 2, total = term;
#pragma nounroll
  for (int k = 1; fabs(term) > fabs(total) * 0x1p-56; ++k) {
    term *= x / (2 * k) * (x / (2 * (k + order)));
    total += term;
  }
  return total;
}

HEDDLE_DEVICE double cyl_bessel_i0(double x) { return modified_bessel(0, x); }
HEDDLE_DEVICE double cyl_bessel_i1(double x) { return modified_bessel(1, x); }

}  // namespace __heddle
