#include <gtest/gtest.h>

#include <numbers>

#include "tests/ptx/semantics/float_oracle.h"

namespace heddle::ptx::testing {
namespace {

/// The specification bounds the error by a sum of these.
struct Bound {
  Real absolute = 0;
  Real relative = 0;
};

/// Walks evenly through the bit patterns of [low, high], which is positive, with both signs.
void check_error(const std::string& mnemonic, Real (*exact)(Real), float low, float high, Bound bound) {
  constexpr unsigned kWarps = 256;
  const uint64_t step = (bits(high) - bits(low)) / (kWarps * kMaxLanes);
  for (unsigned first = 0; first < kWarps * kMaxLanes; first += kMaxLanes) {
    Warp warp{.lanes = {}, .active = ~LaneMask{0}, .width = kMaxLanes};
    for (unsigned lane = 0; lane < kMaxLanes; ++lane)
      warp.lanes[lane][0] = (bits(low) + (first + lane) * step) | lane << 31;
    const auto results = run_warp(mnemonic, warp);
    for (unsigned lane = 0; lane < kMaxLanes; ++lane) {
      const Real x = f32(warp.lanes[lane][0]), wanted = exact(x),
                 error = std::fabs(f32(results[lane]) - wanted);
      ASSERT_TRUE(std::isnan(wanted) ? results[lane] == kF32.nan()
                                     : error <= bound.absolute + bound.relative * std::fabs(wanted))
          << mnemonic << " of " << x << " is off by " << error;
    }
  }
}

TEST(Approximate, StaysWithinTheSpecifiedError) {
  constexpr float kHundredPi = 100 * std::numbers::pi_v<float>;
  check_error("sin.approx.f32", sinl, 0x1p-12F, kHundredPi, {.absolute = 0x1p-21});
  check_error("cos.approx.f32", cosl, 0x1p-12F, kHundredPi, {.absolute = 0x1p-21});
  check_error("ex2.approx.f32", exp2l, 0x1p-12F, 126, {.relative = 0x1p-23});
  check_error("lg2.approx.f32", log2l, 0x1p-149F, 0x1p127F, {.relative = 0x1p-23});
  check_error("lg2.approx.f32", log2l, 0.5F, 2, {.absolute = 0x1p-23});
  check_error("tanh.approx.f32", tanhl, 0x1p-20F, 1000, {.relative = 0x1p-11});
  check_error("sqrt.approx.f32", sqrtl, 0x1p-149F, 0x1p127F, {.relative = 0x1p-23});
  check_error("rcp.approx.f32", [](Real x) { return 1 / x; }, 0x1p-126F, 0x1p126F, {.relative = 0x1p-23});
  check_error("rsqrt.approx.f32", [](Real x) { return 1 / sqrtl(x); }, 0x1p-149F, 0x1p127F,
              {.relative = 0x1p-23});
}

TEST(Approximate, GivesTheSameBitsOnEveryTarget) {
  check("rcp.approx.f32", [](const Sources& in) { return kF32.pattern(1 / kF32.value(in[0])); });
  check("sqrt.approx.f32", [](const Sources& in) { return kF32.pattern(sqrtl(kF32.value(in[0]))); });
  check("div.full.f32",
        [](const Sources& in) { return kF32.pattern(kF32.value(in[0]) / kF32.value(in[1])); });
}

TEST(Approximate, FollowsTheTablesOfSpecialValues) {
  constexpr uint64_t kInfinity = 0x7f80'0000, kNan = 0x7fff'ffff, kSign = 0x8000'0000, kOne = 0x3f80'0000;
  check_examples({{"sin.approx.f32", {kSign}, kSign},
                  {"sin.approx.f32", {kInfinity}, kNan},
                  {"sin.approx.ftz.f32", {kSign | 1}, kSign},
                  {"cos.approx.f32", {0}, kOne},
                  {"cos.approx.f32", {kSign | kInfinity}, kNan},
                  {"ex2.approx.f32", {kSign | kInfinity}, 0},
                  {"ex2.approx.f32", {bits(128.0F)}, kInfinity},
                  {"ex2.approx.f32", {bits(10.0F)}, bits(1024.0F)},
                  {"ex2.approx.f32", {bits(-149.0F)}, 1},
                  {"ex2.approx.ftz.f32", {bits(-149.0F)}, 0},
                  {"ex2.approx.f32", {0xffc0'0001}, kNan},
                  {"lg2.approx.f32", {kSign}, kSign | kInfinity},
                  {"lg2.approx.f32", {kOne}, 0},
                  {"lg2.approx.f32", {kInfinity}, kInfinity},
                  {"lg2.approx.f32", {1}, bits(-149.0F)},
                  {"lg2.approx.ftz.f32", {1}, kSign | kInfinity},
                  {"tanh.approx.f32", {kSign | kInfinity}, kSign | kOne},
                  {"tanh.approx.f32", {1}, 1},
                  {"rsqrt.approx.f32", {kSign}, kSign | kInfinity},
                  {"rsqrt.approx.f32", {kInfinity}, 0},
                  {"div.approx.f32", {bits(6.0F), bits(-3.0F)}, bits(-2.0F)},
                  {"div.approx.f32", {bits(0x1p127F), bits(0x1p127F)}, 0},
                  {"div.approx.f32", {kInfinity, bits(0x1p127F)}, kNan},
                  {"div.full.f32", {bits(0x1p127F), bits(0x1p127F)}, kOne},
                  {"rsqrt.approx.f64", {bits(16.0)}, bits(0.25)},
                  {"rsqrt.approx.ftz.f64", {bits(16.0) + 99}, bits(0.25)},
                  {"rcp.approx.ftz.f64", {bits(3.0)}, 0x3fd5'5555'0000'0000},
                  {"rcp.approx.ftz.f64", {0x0008'0000'0000'0000}, kF64.infinity()},
                  {"rcp.approx.ftz.f64", {kF64.infinity() + 1}, 0x7fff'ffff'0000'0000}});
}

}  // namespace
}  // namespace heddle::ptx::testing
