#include <gtest/gtest.h>

#include "tests/ptx/semantics/float_oracle.h"
#include "tests/ptx/semantics/random_values.h"

namespace heddle::ptx::testing {
namespace {

using Oracle = std::function<Exact(uint64_t old, uint64_t operand)>;

void check_atomic(const std::string& operation, const std::string& type, ValueType values,
                  const Oracle& oracle) {
  SCOPED_TRACE(operation + type);
  const AtomicFunction atomic = find_atomic(operation, type.substr(1));
  ASSERT_NE(atomic, nullptr);
  RandomValues random(operation + type);
  for (int trial = 0; trial < 1000; ++trial) {
    const uint64_t old = random.value(values), operand = random.one_in(8) ? old : random.value(values);
    const uint64_t wanted =
        static_cast<uint64_t>(oracle(old, operand)) & (UINT64_MAX >> (64 - width_of(values)));
    ASSERT_EQ(atomic(old, operand, 77), wanted) << old << ", " << operand;
  }
}

void check_atomic(const std::string& operation, const IntegerType& type,
                  const std::function<Exact(Exact, Exact)>& oracle) {
  check_atomic(operation, type.name, type.bits == 32 ? ValueType::kInt32 : ValueType::kInt64,
               [&](uint64_t old, uint64_t operand) { return oracle(type.value(old), type.value(operand)); });
}

TEST(Atomics, UpdateIntegers) {
  for (const IntegerType& type : integer_types("b", {32, 64})) {
    check_atomic("and", type, std::bit_and());
    check_atomic("or", type, std::bit_or());
    check_atomic("xor", type, std::bit_xor());
    check_atomic("exch", type, [](Exact, Exact operand) { return operand; });
    check_atomic("cas", type, [](Exact old, Exact expected) { return old == expected ? 77 : old; });
  }
  for (const IntegerType& type : integer_types("us", {32, 64})) {
    if (type.name != ".s64") check_atomic("add", type, std::plus());
    check_atomic("min", type, [](Exact old, Exact operand) { return old < operand ? old : operand; });
    check_atomic("max", type, [](Exact old, Exact operand) { return old < operand ? operand : old; });
  }
}

TEST(Atomics, CountRoundALimit) {
  const IntegerType type{".u32", 32, false};
  check_atomic("inc", type, [](Exact old, Exact limit) { return old > limit ? 0 : (old + 1) % (limit + 1); });
  check_atomic("dec", type,
               [](Exact old, Exact limit) { return old > limit ? limit : (old + limit) % (limit + 1); });
}

TEST(Atomics, AddFloats) {
  check_atomic("add", ".f32", ValueType::kFloat32, [](uint64_t old, uint64_t operand) {
    return kF32.finished(".ftz", bits(f32(kF32.flushed(".ftz", old)) + f32(kF32.flushed(".ftz", operand))));
  });
  check_atomic("add", ".f64", ValueType::kFloat64, [](uint64_t old, uint64_t operand) {
    return kF64.finished("", bits(f64(old) + f64(operand)));
  });
  check_atomic("add", ".f16", ValueType::kFloat16, [](uint64_t old, uint64_t operand) {
    return kF16.pattern(kF16.value(old) + kF16.value(operand));
  });
  EXPECT_EQ(find_atomic("add", "f16x2")(0x3c00'4000, 0x3c00'c000, 0), 0x4000'0000);  // (1, 2) + (1, -2)
}

TEST(Atomics, AreUnknownForOtherTypes) {
  EXPECT_EQ(find_atomic("inc", "u64"), nullptr);
  EXPECT_EQ(find_atomic("mul", "u32"), nullptr);
}

}  // namespace
}  // namespace heddle::ptx::testing
