#include <gtest/gtest.h>

#include <map>

#include "tests/ptx/semantics/float_oracle.h"

namespace heddle::ptx::testing {
namespace {

using Comparisons = std::map<std::string, bool (*)(Real a, Real b)>;

const Comparisons kOrdered{
    {".eq", [](Real a, Real b) { return a == b; }}, {".ne", [](Real a, Real b) { return a < b || a > b; }},
    {".lt", [](Real a, Real b) { return a < b; }},  {".le", [](Real a, Real b) { return a <= b; }},
    {".gt", [](Real a, Real b) { return a > b; }},  {".ge", [](Real a, Real b) { return a >= b; }}};
const Comparisons kUnsigned{{".lo", kOrdered.at(".lt")},
                            {".ls", kOrdered.at(".le")},
                            {".hi", kOrdered.at(".gt")},
                            {".hs", kOrdered.at(".ge")}};
const Comparisons kUnordered{{".equ", [](Real a, Real b) { return !(a < b || a > b); }},
                             {".neu", [](Real a, Real b) { return a != b; }},
                             {".ltu", [](Real a, Real b) { return !(a >= b); }},
                             {".leu", [](Real a, Real b) { return !(a > b); }},
                             {".gtu", [](Real a, Real b) { return !(a <= b); }},
                             {".geu", [](Real a, Real b) { return !(a < b); }},
                             {".num", [](Real a, Real b) { return !std::isunordered(a, b); }},
                             {".nan", [](Real a, Real b) { return std::isunordered(a, b); }}};

const std::map<std::string, bool (*)(bool outcome, bool other)> kConnectives{
    {"", [](bool outcome, bool) { return outcome; }},
    {".and", [](bool outcome, bool other) { return outcome && other; }},
    {".or", [](bool outcome, bool other) { return outcome || other; }},
    {".xor", [](bool outcome, bool other) { return outcome != other; }}};

void check_comparisons(const Comparisons& comparisons, const std::string& type,
                       const std::function<Real(uint64_t)>& value) {
  for (const auto& [comparison, holds] : comparisons) {
    for (const auto& [connective, join] : kConnectives) {
      const auto outcome = [&](const Sources& in, bool wanted) {
        return join(holds(value(in[0]), value(in[1])) == wanted, in[2]);
      };
      const auto mnemonic = [&](const char* opcode, const char* result) {
        return std::string(opcode).append(comparison).append(connective).append(result).append(type);
      };
      check(mnemonic("setp", ""),
            [&](const Sources& in) { return Results(outcome(in, true), outcome(in, false)); });
      check(mnemonic("set", ".u32"), [&](const Sources& in) { return outcome(in, true) ? UINT32_MAX : 0; });
      check(mnemonic("set", ".f32"),
            [&](const Sources& in) { return bits(outcome(in, true) ? 1.0F : 0.0F); });
    }
  }
}

TEST(Comparison, OrdersIntegers) {
  for (const IntegerType& type : integer_types("us", {16, 32, 64})) {
    const auto value = [&](uint64_t pattern) { return static_cast<Real>(type.value(pattern)); };
    check_comparisons(kOrdered, type.name, value);
    if (!type.is_signed) check_comparisons(kUnsigned, type.name, value);
  }
}

TEST(Comparison, EquatesBitPatterns) {
  for (const IntegerType& type : integer_types("b", {16, 32, 64})) {
    check("setp.eq" + type.name, [](const Sources& in) { return Results(in[0] == in[1], in[0] != in[1]); });
    check("setp.ne" + type.name, [](const Sources& in) { return Results(in[0] != in[1], in[0] == in[1]); });
  }
}

TEST(Comparison, OrdersFloats) {
  for (const Comparisons& comparisons : {kOrdered, kUnordered}) {
    check_comparisons(comparisons, ".f32", f32);
    check_comparisons(comparisons, ".ftz.f32",
                      [](uint64_t pattern) { return f32(kF32.flushed(".ftz", pattern)); });
    check_comparisons(comparisons, ".f64", f64);
  }
}

}  // namespace
}  // namespace heddle::ptx::testing
