#include <gtest/gtest.h>

#include "tests/ptx/semantics/float_oracle.h"

namespace heddle::ptx::testing {
namespace {

/// Checks an operation in each rounding mode against the host's own, in that mode.
void check_rounded(const std::string& opcode, const Words& single_flags, const auto& operation) {
  for (const RoundingMode& mode : kRoundingModes) {
    const std::string rounded = opcode + mode.name;
    for (const std::string& flags : single_flags) {
      check(rounded + flags + ".f32", [&](const Sources& in) {
        const auto source = [&](size_t i) { return f32(kF32.flushed(flags, in[i])); };
        return kF32.finished(flags,
                             bits(mode.during([&] { return operation(source(0), source(1), source(2)); })));
      });
    }
    check(rounded + ".f64", [&](const Sources& in) {
      return kF64.finished("",
                           bits(mode.during([&] { return operation(f64(in[0]), f64(in[1]), f64(in[2])); })));
    });
  }
}

TEST(FloatingPoint, AddsAndMultipliesInEveryMode) {
  const Words flags{"", ".ftz", ".sat", ".ftz.sat"};
  check_rounded("add", flags, [](auto a, auto b, auto) { return a + b; });
  check_rounded("sub", flags, [](auto a, auto b, auto) { return a - b; });
  check_rounded("mul", flags, [](auto a, auto b, auto) { return a * b; });
  check_rounded("fma", flags, [](auto a, auto b, auto c) { return std::fma(a, b, c); });
  check_rounded("mad", flags, [](auto a, auto b, auto c) { return std::fma(a, b, c); });
}

TEST(FloatingPoint, DividesInEveryMode) {
  const Words flags{"", ".ftz"};
  check_rounded("div", flags, [](auto a, auto b, auto) { return a / b; });
  check_rounded("rcp", flags, [](auto a, auto, auto) { return 1 / a; });
  check_rounded("sqrt", flags, [](auto a, auto, auto) { return std::sqrt(a); });
}

TEST(FloatingPoint, RoundsAsWorkedOutByHand) {
  constexpr uint64_t kOne = 0x3f80'0000, kHalfUlp = 0x3380'0000, kLargest = 0x7f7f'ffff, kSign = 0x8000'0000;
  check_examples(
      {{"add.f32", {kOne, kHalfUlp}, kOne},  // a tie goes to the even neighbour
       {"add.f32", {kOne + 1, kHalfUlp}, kOne + 2},
       {"add.rp.f32", {kOne, 1}, kOne + 1},
       {"add.rp.ftz.f32", {kOne, 1}, kOne},
       {"sub.rz.f32", {kOne, 1}, kOne - 1},
       {"sub.rm.f32", {kOne, kOne}, kSign},
       {"add.rz.f32", {kLargest, kLargest}, kLargest},
       {"add.rn.f32", {kLargest, kLargest}, 0x7f80'0000},
       {"div.rz.f32", {kOne, bits(3.0F)}, 0x3eaa'aaaa},
       {"div.rn.f32", {kOne, bits(3.0F)}, 0x3eaa'aaab},
       {"div.rn.f32", {0, 0}, 0x7fff'ffff},
       {"mul.sat.f32", {0, 0x7f80'0000}, 0},
       {"sqrt.rm.f64", {bits(2.0)}, 0x3ff6'a09e'667f'3bcc},
       {"sqrt.rp.f64", {bits(2.0)}, 0x3ff6'a09e'667f'3bcd},
       // (1 + e)^2 - (1 + 2e) = e^2, which a rounded product would lose.
       {"fma.rn.f32", {kOne + 1, kOne + 1, kSign | (kOne + 2)}, bits(0x1p-46F)},
       {"fma.rn.f64", {bits(1 + 0x1p-52), bits(1 + 0x1p-52), bits(-1 - 0x1p-51)}, bits(0x1p-104)}});
  EXPECT_EQ(std::fegetround(), FE_TONEAREST);
}

void check_signs_and_extremes(const FloatType& type, const std::string& flags) {
  const uint64_t sign = type.nan() + 1;
  check("neg" + flags + type.name, [&](const Sources& in) { return type.flushed(flags, in[0]) ^ sign; });
  check("abs" + flags + type.name, [&](const Sources& in) { return type.flushed(flags, in[0]) & ~sign; });
  for (const bool minimum : {true, false}) {
    check((minimum ? "min" : "max") + flags + type.name, [&](const Sources& in) {
      const uint64_t a = type.flushed(flags, in[0]), b = type.flushed(flags, in[1]);
      if ((a ^ b) == sign && type.value(a) == 0) return minimum ? sign : 0;
      return type.pattern(minimum ? std::fmin(type.value(a), type.value(b))
                                  : std::fmax(type.value(a), type.value(b)));
    });
  }
}

TEST(FloatingPoint, ChangesSignsAndPicksExtremes) {
  check_signs_and_extremes(kF32, "");
  check_signs_and_extremes(kF32, ".ftz");
  check_signs_and_extremes(kF64, "");
  check("copysign.f32", [](const Sources& in) { return bits(std::copysign(f32(in[1]), f32(in[0]))); });
  check("copysign.f64", [](const Sources& in) { return bits(std::copysign(f64(in[1]), f64(in[0]))); });
  check_examples({{"min.NaN.f32", {bits(1.0F), 0xffc0'0000}, 0x7fff'ffff},
                  {"max.NaN.f32", {bits(1.0F), 0}, bits(1.0F)}});
}

TEST(FloatingPoint, TestsClasses) {
  for (const FloatType& type : {kF32, kF64}) {
    const auto check_class = [&](const std::string& name, const std::function<bool(Real)>& is_member) {
      check("testp" + name + type.name, [&](const Sources& in) { return is_member(type.value(in[0])); });
    };
    const auto subnormal = [&](Real x) { return x != 0 && std::fabs(x) < type.smallest_normal(); };
    check_class(".finite", [](Real x) { return std::isfinite(x); });
    check_class(".infinite", [](Real x) { return std::isinf(x); });
    check_class(".number", [](Real x) { return !std::isnan(x); });
    check_class(".notanumber", [](Real x) { return std::isnan(x); });
    check_class(".normal", [&](Real x) { return std::isfinite(x) && !subnormal(x); });
    check_class(".subnormal", subnormal);
  }
}

}  // namespace
}  // namespace heddle::ptx::testing
