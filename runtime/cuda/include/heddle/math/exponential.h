// Exponentials, logarithms, powers and hyperbolic functions.
//
// A program's timing depends on these, so like a vendor's they use the special-function unit and no tables.
#pragma once

#include "libclc.h"
#include "series.h"

namespace __heddle {

template <typename T>
HEDDLE_DEVICE Pair<T> ln_2() {
  return constant<T>(0.6931471805599453, 2.3190468138462996e-17);
}
template <typename T>
HEDDLE_DEVICE Pair<T> log2_e() {
  return constant<T>(1.4426950408889634, 2.0355273740931033e-17);
}
template <typename T>
HEDDLE_DEVICE Pair<T> log2_10() {
  return constant<T>(3.321928094887362, 1.661617516973592e-16);
}
template <typename T>
HEDDLE_DEVICE Pair<T> log10_2() {
  return constant<T>(0.3010299956639812, -2.8037281277851704e-18);
}

constexpr double exp2_term(int n) { return power(0.6931471805599453, n) / factorial(n); }
constexpr double atanh_term(int n) { return 2.0 / (2 * n + 1); }
constexpr double sinh_term(int n) { return 1 / factorial(2 * n + 1); }

HEDDLE_DEVICE float exp2(float x) { return __nvvm_ex2_approx_f(x); }

HEDDLE_DEVICE float exp2(Pair<float> x) {
  const float most = exp2(x.high);
  return most == 2 * most ? most : fma(most, x.low * ln_2<float>().high, most);  // zero and infinity stand
}

HEDDLE_DEVICE double exp2(Pair<double> x) {
  if (!(fabs(x.high) < 1100)) return x.high < 0 ? 0 : x.high * kInfinity;
  const double whole = rint(x.high);
  return scale(series<exp2_term, 0, 14>(x.high - whole + x.low), (int)whole);
}

HEDDLE_DEVICE double exp2(double x) { return exp2(Pair<double>{x, 0}); }

template <typename T>
HEDDLE_DEVICE T exp(T x) {
  return exp2(product(x, log2_e<T>()));
}
template <typename T>
HEDDLE_DEVICE T exp10(T x) {
  return exp2(product(x, log2_10<T>()));
}

HEDDLE_DEVICE float reciprocal(float x) { return __nvvm_rcp_approx_ftz_f(x); }
HEDDLE_DEVICE double reciprocal(double x) { return 1 / x; }

/// For a positive finite x = m * 2^exponent with m near 1, gives ln(m) = 2 atanh((m - 1) / (m + 1)).
template <typename T>
HEDDLE_DEVICE Pair<T> log_of_fraction(T x, T* exponent) {
  int whole;
  const T above_one = normalize(x, T(0.7071067811865476), &whole) - 1;
  *exponent = (T)whole;
  const T inverse = reciprocal(above_one + 2);
  const T ratio = rounded_product(above_one, inverse);
  const T ratio_error = inverse * fma(-ratio, above_one, fma(T(-2), ratio, above_one));
  const T square = ratio * ratio;
  const T tail = fma(ratio, series<atanh_term, 1, terms<T>(6, 11)>(square), 2 * ratio_error);
  return {2 * ratio, fma(square, tail, 2 * ratio_error)};
}

template <typename T>
HEDDLE_DEVICE Pair<T> precise_log2(T x) {
  T exponent;
  const Pair<T> natural = log_of_fraction(x, &exponent);
  const Pair<T> fraction = product(sum(natural.high, natural.low), log2_e<T>());
  const Pair<T> total = sum(exponent, fraction.high);
  return {total.high, total.low + fraction.low};
}

/// `usual` if x is positive and finite, and otherwise what every logarithm gives there.
template <typename T>
HEDDLE_DEVICE T log_or_limit(T x, T usual) {
  return x > 0 ? (x < kInfinity ? usual : x) : (x == 0 ? -kInfinity : kNan);
}

template <typename T>
HEDDLE_DEVICE T log(T x) {
  T exponent;
  const Pair<T> fraction = log_of_fraction(x, &exponent);
  return log_or_limit(
      x, fma(exponent, ln_2<T>().high, fraction.high + fma(exponent, ln_2<T>().low, fraction.low)));
}

template <typename T>
HEDDLE_DEVICE T log2(T x) {
  const Pair<T> result = precise_log2(x);
  return log_or_limit(x, result.high + result.low);
}

template <typename T>
HEDDLE_DEVICE T log10(T x) {
  const Pair<T> result = product(precise_log2(x), log10_2<T>());
  return log_or_limit(x, result.high + result.low);
}

HEDDLE_DEVICE float pow(float x, float y) {
  if (x == 1 || y == 0 || (x == -1 && isinf(y))) return 1;
  const Pair<float> logarithm = precise_log2(fabs(x));
  Pair<float> exponent = product(y, Pair<float>{log_or_limit(fabs(x), logarithm.high), logarithm.low});
  if (exponent.high == 128 && exponent.low < 0)
    exponent = {128 - 0x1p-17f, exponent.low + 0x1p-17f};  // just finite
  const float size = exp2(exponent);
  if (y != trunc(y)) return x < 0 && isfinite(x) ? kNan : size;
  return y / 2 != trunc(y / 2) ? copysign(size, x) : size;
}

/// (e^x + sign * e^-x) / 2 for x >= 0. It is finite a little beyond where e^x is.
template <typename T>
HEDDLE_DEVICE T hyperbolic(T x, T sign) {
  const bool large = x > 80;
  const Pair<T> exponent = product(x, log2_e<T>());
  const T growth = exp2(Pair<T>{exponent.high - (large ? 1 : 0), exponent.low});
  return large ? growth : fma(sign / 2, reciprocal(growth), growth / 2);
}

template <typename T>
HEDDLE_DEVICE T cosh(T x) {
  return hyperbolic(fabs(x), T(1));
}

template <typename T>
HEDDLE_DEVICE T sinh(T x) {
  if (fabs(x) < 1) return fma(x * x * series<sinh_term, 1, terms<T>(6, 10)>(x * x), x, x);
  return copysign(hyperbolic(fabs(x), T(-1)), x);
}

}  // namespace __heddle
