// Register counts, limits and spills.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/ptx/kernel.h"
#include "tests/ptx/warp_interpreter.h"

namespace heddle::ptx::test {
namespace {

/// Keeps the values tid + 1 to tid + count live together, beside the address, and stores their sum.
std::string sum_of_live_values(int count) {
  std::string text = fmt::format(".reg .b32 v<{}>;", count + 1);
  for (int i = 1; i <= count; ++i) text += fmt::format("add.s32 v{0}, %r0, {0};", i);
  for (int i = 2; i <= count; ++i) text += fmt::format("add.s32 v1, v1, v{};", i);
  return text + "st.global.u32 [%rd0], v1;";
}

uint64_t expected_sum(uint64_t count, uint64_t thread) { return count * thread + count * (count + 1) / 2; }

Program compile_tuned(const std::string& tuning) {
  std::string text = module_text(sum_of_live_values(60));
  text.insert(text.find('{'), tuning);
  return KernelLibrary(text, "t").compile("k", options_with(63));
}

TEST(Allocation, UsesAsManyRowsAsAreLiveAtOnce) {
  const Program program = compile(sum_of_live_values(21));
  EXPECT_EQ(program.registers, 21 + 2);
  EXPECT_EQ(program.spill_bytes, 0);
}

TEST(Allocation, SpillsLittleMoreThanItMust) {
  const Program program = compile(sum_of_live_values(30), "", 24);
  EXPECT_LE(program.registers, 24);
  EXPECT_GE(program.spill_bytes, 4 * (32 - 24));
  EXPECT_LE(program.spill_bytes, 4 * (32 - 24 + 3));
  EXPECT_EQ(program.local_bytes, program.spill_bytes);
  EXPECT_EQ(run_warp(program).output[7], expected_sum(30, 7));
}

TEST(Allocation, HonoursTheKernelsOwnLimits) {
  EXPECT_EQ(compile_tuned("").registers, 62);
  EXPECT_LE(compile_tuned(".maxnreg 20").registers, 20);
  const Program bounded = compile_tuned(".maxntid 256 .minnctapersm 4");  // 32768 / 1024
  EXPECT_LE(bounded.registers, 32);
  EXPECT_GE(bounded.registers, 30);
}

TEST(Allocation, HandlesThousandsOfLiveRegisters) {
  const Program program = compile(sum_of_live_values(3000), "", 63);
  EXPECT_LE(program.registers, 63);
  EXPECT_EQ(run_warp(program).output[31], expected_sum(3000, 31));
}

TEST(Allocation, PredicatesTakeNoRows) {
  std::string text;
  for (int i = 0; i < 90; ++i) text += fmt::format("setp.gt.u32 %p{0}, %r0, {0};", i);
  for (int i = 0; i < 90; ++i) text += fmt::format("@%p{0} st.global.u32 [%rd0], {0};", i);
  const Program program = compile(text);
  EXPECT_EQ(program.registers, 3);
  EXPECT_EQ(program.predicates, 91);
  EXPECT_EQ(run_warp(program).output[20], 19);
}

TEST(Allocation, ALoopsCopiesCoalesce) {
  const Program program = compile(R"(
    mov.u32 %r1, %r0;
    loop: add.s32 %r2, %r1, 5; setp.lt.u32 %p1, %r2, 99; mov.u32 %r1, %r2; @%p1 bra loop;
    st.global.u32 [%rd0], %r1;)");
  EXPECT_EQ(outline(program), "icccjse");
}

TEST(Allocation, AWideValueSharesRegistersWithTheNarrowOnesOfWaitingLanes) {
  const Program program = compile(R"(
    add.s32 %r1, %r0, 1; add.s32 %r2, %r0, 2; and.b32 %r3, %r0, 1; setp.eq.u32 %p1, %r3, 1;
    @%p1 bra odd;
    ld.global.u64 %rd1, [%rd0]; add.s64 %rd1, %rd1, -1; st.global.u64 [%rd0], %rd1; bra end;
    odd: st.global.v2.u32 [%rd0], {%r1, %r2};
    end: bar.sync 0;)");
  EXPECT_EQ(program.registers, 5);  // the address, and %r1 to %r3 before the branch
  const std::vector<uint64_t> output = run_warp(program).output;
  for (uint64_t lane = 0; lane < kMaxLanes; ++lane) {
    EXPECT_EQ(output[lane], lane % 2 == 0 ? UINT64_MAX : (lane + 2) << 32 | (lane + 1));
  }
}

}  // namespace
}  // namespace heddle::ptx::test
