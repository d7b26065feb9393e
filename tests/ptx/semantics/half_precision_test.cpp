#include <gtest/gtest.h>

#include "tests/ptx/semantics/float_oracle.h"

namespace heddle::ptx::testing {
namespace {

using Formula = std::function<Real(Real a, Real b, Real c)>;

/// Checks the single and the paired form.
void check_formula(const std::string& opcode, const std::string& flags, const FloatType& type,
                   const Formula& formula) {
  const auto half_at = [&](const Sources& in, unsigned shift) {
    const auto source = [&](size_t i) { return type.value(type.flushed(flags, in[i] >> shift & 0xffff)); };
    return type.finished(flags, type.pattern(formula(source(0), source(1), source(2)))) << shift;
  };
  check(opcode + flags + type.name, [&](const Sources& in) { return half_at(in, 0); });
  check(opcode + flags + type.name + "x2",
        [&](const Sources& in) { return half_at(in, 0) | half_at(in, 16); });
}

/// Rounds to odd in long double, so that only the final rounding counts.
Real fused(Real a, Real b, Real c) {
  const auto in_mode = [&](int mode) { return RoundingMode{"", mode}.during([&] { return a * b + c; }); };
  const Real below = in_mode(FE_DOWNWARD), above = in_mode(FE_UPWARD);
  if (!(below < above)) return a * b + c;
  return std::fmod(std::ldexp(below, 63 - std::ilogb(below)), 2) != 0 ? below : above;
}

void check_arithmetic(const FloatType& type, const std::string& flags) {
  check_formula("add", flags, type, [](Real a, Real b, Real) { return a + b; });
  check_formula("sub.rn", flags, type, [](Real a, Real b, Real) { return a - b; });
  check_formula("mul", flags, type, [](Real a, Real b, Real) { return a * b; });
  check_formula("fma.rn", flags, type, fused);
}

TEST(HalfPrecision, RoundsArithmeticOnce) {
  for (const std::string flags : {"", ".ftz", ".sat"}) check_arithmetic(kF16, flags);
  check_arithmetic(kBf16, "");
  check_formula("fma.rn", ".relu", kBf16, fused);
  // 1.5 * (1 + 2^-7) is a tie, which the smallest addend breaks.
  check_examples(
      {{"fma.rn.bf16", {0x3fc0, 0x3f81, 0}, 0x3fc2}, {"fma.rn.bf16", {0x3fc0, 0x3f81, 0x8001}, 0x3fc1}});
}

TEST(HalfPrecision, ChangesSignsAndPicksExtremes) {
  for (const FloatType& type : {kF16, kBf16}) {
    check_formula("neg", "", type, [](Real a, Real, Real) { return -a; });
    check_formula("abs", "", type, [](Real a, Real, Real) { return std::fabs(a); });
    check_formula("min", "", type, [](Real a, Real b, Real) {
      return a == b && std::signbit(b) ? b : (b < a || std::isnan(a) ? b : a);
    });
    check_formula("max", "", type, [](Real a, Real b, Real) {
      return a == b && std::signbit(a) ? b : (b > a || std::isnan(a) ? b : a);
    });
  }
}

TEST(HalfPrecision, Compares) {
  for (const FloatType& type : {kF16, kBf16}) {
    const auto less = [&](const Sources& in, unsigned shift) {
      return type.value(in[0] >> shift & 0xffff) < type.value(in[1] >> shift & 0xffff);
    };
    check("setp.lt" + type.name, [&](const Sources& in) { return Results(less(in, 0), !less(in, 0)); });
    check("setp.geu.or" + type.name + "x2",
          [&](const Sources& in) { return Results(!less(in, 0) || in[2], !less(in, 16) || in[2]); });
    check("set.lt" + type.name + type.name, [&](const Sources& in) { return type.pattern(less(in, 0)); });
    check("set.lt.u32" + type.name + "x2",
          [&](const Sources& in) { return 0xffff * less(in, 0) + 0xffff'0000 * less(in, 16); });
  }
  check_examples({{"set.eq.f16x2.f16x2", {0x0000'0001, 0x8000'0000}, 0x3c00'0000},
                  {"set.eq.ftz.f16x2.f16x2", {0x0000'0001, 0x8000'0000}, 0x3c00'3c00}});
}

TEST(HalfPrecision, Approximates) {
  check_examples({{"ex2.approx.f16", {0x3800}, 0x3da8},                 // the root of 2 is 1448.15 / 1024
                  {"ex2.approx.f16x2", {0xfc00'4c00}, 0x0000'7c00},     // of -infinity and 16
                  {"tanh.approx.f16x2", {0xfc00'3c00}, 0xbc00'3a18}});  // tanh(1) is 1559.74 / 2048
}

}  // namespace
}  // namespace heddle::ptx::testing
