#include <gtest/gtest.h>

#include <set>

#include "ptx/semantics/semantics.h"

namespace heddle::ptx {
namespace {

using enum ValueType;
using Types = std::vector<ValueType>;

void expect_operands(const char* mnemonic, const Types& results, const Types& sources) {
  const std::optional<Semantics> found = find_semantics(mnemonic);
  ASSERT_TRUE(found) << mnemonic;
  EXPECT_EQ(found->results, results) << mnemonic;
  EXPECT_EQ(found->sources, sources) << mnemonic;
}

TEST(LookUp, GivesOperandTypes) {
  expect_operands("mad.wide.s32", {kInt64}, {kInt32, kInt32, kInt64});
  expect_operands("shl.b64", {kInt64}, {kInt64, kInt32});
  expect_operands("popc.b64", {kInt32}, {kInt64});
  expect_operands("bfi.b64", {kInt64}, {kInt64, kInt64, kInt32, kInt32});
  expect_operands("selp.f64", {kFloat64}, {kFloat64, kFloat64, kPredicate});
  expect_operands("setp.lt.and.f32", {kPredicate, kPredicate}, {kFloat32, kFloat32, kPredicate});
  expect_operands("cvt.rzi.u8.f16", {kInt8}, {kFloat16});
  expect_operands("unpack.b64.b32", {kInt32, kInt32}, {kInt64});
  expect_operands("shfl.sync.up.b32", {kInt32, kPredicate}, {kInt32, kInt32, kInt32, kInt32});
  expect_operands("activemask.b32", {kInt32}, {});
  expect_operands("addc.cc.u32", {kInt32}, {kInt32, kInt32});
}

TEST(LookUp, MarksCarriesAndCrossLaneInstructions) {
  const auto flags = [](const char* mnemonic) {
    const Semantics found = find_semantics(mnemonic).value();
    return std::array{found.reads_carry, found.writes_carry, found.crosses_lanes};
  };
  EXPECT_EQ(flags("add.u32"), (std::array{false, false, false}));
  EXPECT_EQ(flags("add.cc.u32"), (std::array{false, true, false}));
  EXPECT_EQ(flags("madc.hi.u64"), (std::array{true, false, false}));
  EXPECT_EQ(flags("vote.any.pred"), (std::array{false, false, true}));
}

TEST(LookUp, GivesTheUnitsClass) {
  using enum OpClass;
  const std::pair<const char*, OpClass> classes[] = {
      {"and.b32", kSimple},     {"add.s64", kIntAdd},        {"mad.lo.s32", kIntMultiplyAdd},
      {"rem.u32", kIntDivide},  {"fma.rn.f32", kFp32Fma},    {"sqrt.rn.f32", kFp32Divide},
      {"setp.lt.f64", kFp64},   {"div.rn.f64", kFp64Divide}, {"sqrt.approx.f32", kSpecialFunction},
      {"cvt.u64.u32", kSimple}, {"cvt.f64.f32", kConvert},   {"shfl.idx.b32", kShuffle}};
  for (const auto& [mnemonic, op_class] : classes)
    EXPECT_EQ(find_semantics(mnemonic).value().op_class, op_class) << mnemonic;
}

TEST(LookUp, TakesModifiersInAnyOrder) {
  for (const auto& [one, other] : {std::pair{"vote.ballot.sync.b32", "vote.sync.ballot.b32"},
                                   {"add.rz.ftz.sat.f32", "add.sat.f32.ftz.rz"},
                                   {"cvt.rzi.s32.f32", "cvt.s32.f32.rzi"}}) {
    EXPECT_EQ(find_semantics(one).value().execute, find_semantics(other).value().execute) << one;
    EXPECT_EQ(find_semantics(one).value().variant, find_semantics(other).value().variant) << one;
  }
}

TEST(LookUp, RefusesWhatItDoesNotUnderstand) {
  for (const char* mnemonic :
       {"", ".", "add", "add.", "add..s32", "add.s32.s32", "add.sat.u32", "add.rn.rz.f32", "add.ftz.f64",
        "add.s32.magic", "mul.s32", "mul.wide.s64", "fma.f32", "cvt.f32.s32", "cvt.rn.s32.f32", "cvt.f32.f64",
        "setp.ltu.s32", "rcp.approx.f64", "ld.global.u32"}) {
    EXPECT_FALSE(find_semantics(mnemonic)) << mnemonic;
  }
}

TEST(VectorTargets, EachHasHandlersOfItsOwn) {
  const std::vector<std::string> targets = vector_targets();
  EXPECT_EQ(targets.back(), "portable");
  std::vector<Handler> handlers;
  for (const std::string& target : targets) {
    ASSERT_TRUE(select_vector_target(target));
    EXPECT_EQ(vector_targets(), targets);
    handlers.push_back(find_semantics("fma.rn.f32").value().execute);
  }
  EXPECT_EQ(std::set(handlers.begin(), handlers.end()).size(), targets.size());

  ASSERT_TRUE(select_vector_target("auto"));
  EXPECT_FALSE(select_vector_target("mmx"));
  EXPECT_EQ(find_semantics("fma.rn.f32").value().execute, handlers.front());
}

}  // namespace
}  // namespace heddle::ptx
