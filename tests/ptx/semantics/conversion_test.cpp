#include <gtest/gtest.h>

#include "tests/ptx/semantics/float_oracle.h"

namespace heddle::ptx::testing {
namespace {

const std::vector<FloatType> kFloatTypes{kF16, kBf16, kF32, kF64};

/// The flags if they apply to a value of this type: in `cvt`, only single precision is flushed.
std::string flags_for(const FloatType& type, const std::string& flags) {
  return flags == ".ftz" && type.bits != 32 ? "" : flags;
}

Real source(const FloatType& type, const std::string& flags, const Sources& in) {
  return type.value(type.flushed(flags_for(type, flags), in[0]));
}

TEST(Conversion, BetweenIntegers) {
  for (const IntegerType& to : integer_types("us", {8, 16, 32, 64})) {
    for (const IntegerType& from : integer_types("us", {8, 16, 32, 64})) {
      check("cvt" + to.name + from.name, [&](const Sources& in) { return to.value(from.value(in[0])); });
      check("cvt.sat" + to.name + from.name, [&](const Sources& in) { return to.clamp(from.value(in[0])); });
    }
  }
}

TEST(Conversion, FromIntegersToFloats) {
  for (const FloatType& to : kFloatTypes) {
    for (const IntegerType& from : integer_types("us", {8, 16, 32, 64})) {
      for (const RoundingMode& mode : kRoundingModes) {
        check("cvt" + mode.name + to.name + from.name,
              [&](const Sources& in) { return to.pattern(from.value(in[0]), mode); });
      }
      check("cvt.rn.sat" + to.name + from.name,
            [&](const Sources& in) { return to.pattern(from.value(in[0]) > 0); });
    }
  }
}

void check_float_to_integer(const IntegerType& to, const FloatType& from, const RoundingMode& mode,
                            const std::string& flags) {
  check("cvt" + mode.name + "i" + flags + to.name + from.name, [&](const Sources& in) {
    const Real whole = mode.to_whole(source(from, flags, in));
    if (std::isnan(whole))
      return to.bits == 64 || from.bits == 64 ? to.value(uint64_t{1} << (to.bits - 1)) : 0;
    return to.clamp(static_cast<Exact>(std::clamp(whole, -0x1p100L, 0x1p100L)));
  });
}

TEST(Conversion, FromFloatsToIntegers) {
  for (const IntegerType& to : integer_types("us", {8, 16, 32, 64})) {
    for (const RoundingMode& mode : kRoundingModes) {
      for (const FloatType& from : kFloatTypes) check_float_to_integer(to, from, mode, "");
      check_float_to_integer(to, kF32, mode, ".ftz");
    }
  }
}

void check_float_to_float(const FloatType& to, const FloatType& from, const std::string& flags) {
  const auto check_form = [&](const std::string& rounding, const std::function<uint64_t(Real)>& convert) {
    check("cvt" + rounding + flags + to.name + from.name, [&](const Sources& in) {
      return to.finished(flags_for(to, flags), convert(source(from, flags, in)));
    });
  };
  if (to.bits >= from.bits) check_form("", [&](Real x) { return to.pattern(x); });
  for (const RoundingMode& mode : kRoundingModes) {
    if (to.name == from.name) {
      check_form(mode.name + "i", [&](Real x) { return to.pattern(mode.to_whole(x)); });
    } else if (to.bits <= from.bits) {
      check_form(mode.name, [&](Real x) { return to.pattern(x, mode); });
    }
  }
}

TEST(Conversion, BetweenFloats) {
  for (const FloatType& to : kFloatTypes) {
    for (const FloatType& from : kFloatTypes) {
      check_float_to_float(to, from, "");
      check_float_to_float(to, from, ".sat");
      if (to.bits == 32 || from.bits == 32) check_float_to_float(to, from, ".ftz");
    }
  }
}

TEST(Conversion, MatchesValuesWorkedOutByHand) {
  check_examples({{"cvt.rn.f16.f32", {bits(65519.0F)}, 0x7bff},
                  {"cvt.rn.f16.f32", {bits(65520.0F)}, 0x7c00},
                  {"cvt.rz.f16.f32", {bits(1e9F)}, 0x7bff},
                  {"cvt.rn.f16.f32", {bits(0x1p-25F)}, 0},
                  {"cvt.rp.f16.f64", {1}, 1},
                  {"cvt.rn.relu.f16.f32", {bits(-2.0F)}, 0},
                  {"cvt.f32.f16", {0xc100}, bits(-2.5F)},
                  {"cvt.rn.bf16.f32", {0x3f81'8000}, 0x3f82},
                  {"cvt.rn.f16x2.f32", {bits(1.0F), bits(-2.0F)}, 0x3c00'c000},
                  {"cvt.rn.relu.bf16x2.f32", {bits(1.0F), bits(-2.0F)}, 0x3f80'0000},
                  {"cvt.rna.tf32.f32", {0x3f80'1000}, 0x3f80'2000},
                  {"cvt.rn.f32.u32", {0xffff'ffff}, bits(0x1p32F)},
                  {"cvt.rz.f32.s32", {0x0100'0003}, bits(16777218.0F)},
                  {"cvt.rm.f64.u64", {0}, 0},
                  {"cvt.rni.s32.f32", {bits(2.5F)}, 2},
                  {"cvt.rmi.s8.f32", {bits(-0.5F)}, 0xffff'ffff},
                  {"cvt.rzi.s32.f32", {bits(0x1p31F)}, 0x7fff'ffff},
                  {"cvt.rzi.u32.f32", {bits(-3.0F)}, 0},
                  {"cvt.rzi.s32.f32", {0x7fc0'0000}, 0},
                  {"cvt.rzi.s32.f64", {kF64.nan()}, 0x8000'0000},
                  {"cvt.pack.sat.s16.s32", {70000, 0xffff'fffe}, 0x7fff'fffe},
                  {"cvt.pack.sat.u8.s32.b32", {300, 0xffff'ffff, 0xaaaa'1234}, 0x1234'ff00}});
}

}  // namespace
}  // namespace heddle::ptx::testing
