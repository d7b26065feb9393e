// The parts of an SM that Intel's GEN needs, with cycles worked out by hand.
#include <gtest/gtest.h>

#include "tests/model/test_gpu.h"

namespace heddle::test {
namespace {

const std::string kSeed = "cvt.rn.f32.u32 %f1, %r0;", kKeep = "st.global.f32 [%a0], %f1;";
const std::string kFma = "fma.rn.f32 %f1, %f1, %f1, %f1;";

/// One partition, with two pipes of four lanes.
model::Config one_eu(uint32_t warp_width, uint32_t issue_width = 4) {
  model::Config config = one_sm();
  config.sm.warp_width = warp_width;
  config.sm.partitions = config.sm.alu_pipes = 1;
  config.sm.scheduler = "lrr";
  config.sm.issue_width = issue_width;
  config.sm.pipe_lanes = 4;
  config.sm.sfu_takes_alu_work = true;
  return config;
}

class SimdWidth : public testing::TestWithParam<uint32_t> {};

INSTANTIATE_TEST_SUITE_P(CoIssue, SimdWidth, testing::Values(8, 16, 32));

TEST_P(SimdWidth, AWarpPassesThroughEitherPipeInParts) {
  const uint32_t width = GetParam(), passes = width / 4;
  TestGpu gpu(one_eu(width));
  EXPECT_EQ(gpu.cycles_per_step(kSeed, kFma, kKeep, width), 5 + 6 + passes - 1);
  EXPECT_NEAR(gpu.cycles_per_step(kSeed, kFma, kKeep, 32 * width), 16 * passes, 1);
  // Only one of the two has the special functions, and a scalar operation is one pass.
  EXPECT_NEAR(gpu.cycles_per_step(kSeed, "ex2.approx.f32 %f1, %f1;", kKeep, 4 * width), 4 * 8 * passes, 1);
  EXPECT_EQ(gpu.cycles_per_step(kSeed, "accumulate.add.f32 %f1, %f1, 1;", kKeep, width), 4 + 6);
}

/// Each step is two cycles of one of the pipes, and a branch.
double cycles_with_branches(uint32_t issue_width) {
  model::Config config = one_eu(8, issue_width);
  config.sm.instruction_buffer_entries = 16;
  return TestGpu(config).cycles_per_step(kSeed + "setp.eq.u32 %p1, %r0, 9999;", kFma + "@%p1 trap;", kKeep,
                                         32 * 8);
}

TEST(CoIssue, OneSlotServesOneUnitACycle) { EXPECT_NEAR(cycles_with_branches(1), 2 * 32, 1); }
TEST(CoIssue, MoreSlotsLetUnitsWorkAtOnce) { EXPECT_NEAR(cycles_with_branches(4), 32, 2); }

}  // namespace
}  // namespace heddle::test
