// The runtime API, as programs see it.
#include "tests/runtime/cases.h"

namespace heddle::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string case_name(const testing::TestParamInfo<const char*>& info) { return info.param; }

class Memory : public testing::TestWithParam<const char*> {};

TEST_P(Memory, PassesTimed) { EXPECT_THAT(run_case("memory.cu", GetParam()), Passes()); }
TEST_P(Memory, PassesFunctionally) {
  EXPECT_THAT(run_case("memory.cu", GetParam(), {"--functional"}), Passes());
}

INSTANTIATE_TEST_SUITE_P(Runtime, Memory,
                         testing::Values("allocations", "copies", "pitched", "shared_with_host", "symbols",
                                         "reset"),
                         case_name);

class Execution : public testing::TestWithParam<const char*> {};

TEST_P(Execution, Passes) { EXPECT_THAT(run_case("execution.cu", GetParam()), Passes()); }

INSTANTIATE_TEST_SUITE_P(Runtime, Execution,
                         testing::Values("launches", "events", "properties", "host_threads", "rounding_mode",
                                         "host_releases_kernel"),
                         case_name);

TEST(RareCode, IsRightFromClang) { EXPECT_THAT(run_case("rare_code.cu", "all", {"-c", "v100"}), Passes()); }

TEST(RareCode, IsRightFromNvcc) {
  if (!has_nvcc()) GTEST_SKIP() << "there is no nvcc";
  EXPECT_THAT(run_case("rare_code.cu", "all", {"-s", "compiler.frontend=nvcc"}), Passes());
}

TEST(Runtime, ABadCopyNamesTheCallAndTheAllocation) {
  const Outcome run = run_case("memory.cu", "bad_copies");
  EXPECT_THAT(run, Passes());
  EXPECT_THAT(run.err, HasSubstr("cudaMemcpy: 400 bytes from offset 4 run past the end of cudaMalloc #1"));
}

TEST(Runtime, ABadLaunchNamesTheKernelAndTheCause) {
  const Outcome run = run_case("execution.cu", "bad_launches");
  EXPECT_THAT(run, Passes());
  EXPECT_THAT(run.err, AllOf(HasSubstr("count_up(int*): the grid is 0x1x1"),
                             HasSubstr("count_up(int*): the block is 33x32x1"),
                             HasSubstr("count_up(int*): 49153 bytes of dynamic shared memory"),
                             HasSubstr("reverse(int*): a block of 65 threads exceeds its launch bound")));
  EXPECT_EQ(run.result["launches"].size(), 0);
}

TEST(Runtime, OnlyABlockThatNeedsFewerRegistersGetsAVariant) {
  const Outcome run = run_case("execution.cu", "variants");
  ASSERT_THAT(run, Passes());
  ASSERT_EQ(run.result["kernels"].size(), 2);
  EXPECT_GE(run.result["kernels"][0]["registers"], 45);
  EXPECT_LE(run.result["kernels"][1]["registers"], 32768 / 1024);
}

TEST(Runtime, StreamsAreNumberedInTheResult) {
  const Outcome run = run_case("execution.cu", "streams");
  ASSERT_THAT(run, Passes());
  std::vector<int> streams;
  for (const auto& launch : run.result["launches"]) streams.push_back(launch["stream"]);
  EXPECT_THAT(streams, testing::ElementsAre(1, 1, 2, 2));
}

TEST(Runtime, MoreSharedMemoryThan48KiBNeedsAnOptIn) {
  EXPECT_THAT(run_case("execution.cu", "shared_opt_in", {"-s", "scratchpad.bytes=98304"}), Passes());
}

TEST(Runtime, WarpSizeFollowsTheMachine) {
  EXPECT_THAT(
      run_case("execution.cu", "warp_size", {"-s", "sm.warp_width=16", "-s", "sm.max_block_threads=512"}),
      Passes());
}

TEST(Runtime, QueuedWorkIsFinishedAtExit) {
  const Outcome run = run_case("execution.cu", "never_awaited");
  ASSERT_THAT(run, Passes());
  const uint64_t each = run.result["launches"][0]["warp_instructions"];
  EXPECT_EQ(run.result["total"]["warp_instructions"], 1100 * each);
}

TEST(Runtime, ServesSeveralUnitsBeforeAndAfterMain) {
  const Outcome run = Heddle().run({program_path("units/main.cu"), program_path("units/other.cu"),
                                    program_path("units/allocate.c"), program_path("units/fetch.cc")});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_EQ(run.out, "16\n-16\n");
  EXPECT_EQ(run.result["launches"].size(), 5);
  EXPECT_THAT(run.err, Not(HasSubstr("SystemC")));
}

TEST(Runtime, TheDigestFollowsWhatTheDeviceHandsBack) {
  for (const char* name : {"copied_output", "managed_output"}) {
    const auto digest = [&](const char* seed, const char* setting) {
      const Outcome run = Heddle().run({"-s", setting, program_path("memory.cu"), "--", name, seed});
      EXPECT_THAT(run, Passes());
      return run.result["output_digest"];
    };
    const auto first = digest("1", "gpu.sm_count=15");
    EXPECT_EQ(digest("1", "gpu.sm_count=1"), first) << name;
    EXPECT_NE(digest("2", "gpu.sm_count=15"), first) << name;
  }
}

TEST(Runtime, AProgramRunsOutsideTheCommandOnTheDefaultMachine) {
  const Outcome run = run_case("execution.cu", "print_path");
  const std::string program = run.out.substr(0, run.out.find('\n'));
  const Captured alone = run_captured({{program, "properties"}});
  EXPECT_EQ(alone.exit.code, 0);
  EXPECT_THAT(alone.output, AllOf(testing::EndsWith("PASS\n"), Not(HasSubstr("SystemC"))));
}

TEST(Runtime, AHostThatPollsMemoryIsToldWhyNothingHappens) {
  const Outcome run = run_case("execution.cu", "polls_without_queries");
  EXPECT_THAT(run.out, AllOf(HasSubstr("query the stream inside that loop"), testing::EndsWith("PASS\n")));
}

}  // namespace
}  // namespace heddle::test
