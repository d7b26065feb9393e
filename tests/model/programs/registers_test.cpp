// Register counts: against the vendor's assembler, and as `compiler.registers` sets them.
#include <gmock/gmock.h>

#include "tests/model/programs/program_test.h"

namespace heddle::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::vector<Words> kWorkloads{{"bfs", "300"},    {"histogram", "700"}, {"mandelbrot", "16"},
                                    {"reduce", "500"}, {"saxpy", "400"},     {"sgemm", "16"},
                                    {"spmv", "300"},   {"stencil", "18"}};

Outcome run_on_v100(const Words& settings, const Words& workload) {
  return run_with(settings, {"-c", "v100", "--functional", workload[0], "--", workload[1]});
}

/// As the CUDA occupancy calculator has it for Volta and Turing.
uint64_t blocks_per_sm(uint64_t registers, uint64_t threads, uint64_t max_warps) {
  const uint64_t warps = std::min(max_warps, 65536 / 32 / ((registers + 7) / 8 * 8) / 4 * 4);
  return warps / ((threads + 31) / 32);
}

TEST(Registers, GiveTheOccupancyOfPtxasForFourKernelsInFive) {
  if (!find_program("ptxas")) GTEST_SKIP() << "there is no ptxas";
  // An assembler aims at the occupancy of its own target, and CUDA 13 has none before Turing.
  const bool has_volta = run_captured({{"ptxas", "--help"}}).output.find("'sm_70'") != std::string::npos;
  const uint64_t max_warps = has_volta ? 64 : 32;
  size_t agreeing = 0;
  for (const Words& workload : kWorkloads) {
    const Heddle heddle;
    ASSERT_EQ(
        heddle.call({"cc", "-ptx", source_path("workloads/" + workload[0] + ".cu"), "-o", "k.ptx"}).exit_code,
        0);
    const std::string log = run_captured({{"ptxas", "-v", has_volta ? "-arch=sm_70" : "-arch=sm_75",
                                           heddle.path("k.ptx"), "-o", heddle.path("k.cubin")}})
                                .output;
    ASSERT_THAT(log, HasSubstr("Used "));
    const uint64_t theirs = std::stoul(log.substr(log.find("Used ") + 5));

    const Outcome run = run_on_v100({"sm.max_warps=" + std::to_string(max_warps)}, workload);
    ASSERT_EQ(run.exit_code, 0) << run;
    const uint64_t ours = run.result["kernels"][0]["registers"];
    uint64_t threads = 1;
    for (const auto& size : run.result["launches"][0]["block"]) threads *= size.get<uint64_t>();
    agreeing += blocks_per_sm(ours, threads, max_warps) == blocks_per_sm(theirs, threads, max_warps) ? 1 : 0;
  }
  EXPECT_GE(5 * agreeing, 4 * kWorkloads.size());
}

TEST(Registers, ASetCountHoldsAboveAndBelowTheNeed) {
  for (const int count : {100, 12}) {
    const Outcome run = run_on_v100({"compiler.registers=sgemm*=" + std::to_string(count)}, {"sgemm", "32"});
    ASSERT_EQ(run.out, "PASS\n") << run;
    EXPECT_EQ(run.result["kernels"][0]["registers"], count);
    EXPECT_EQ(run.result["kernels"][0]["spill_bytes"] > 0, count == 12);
    EXPECT_THAT(run.err, Not(HasSubstr("warning")));
  }
}

TEST(Registers, APatternThatFitsNoKernelGetsAWarning) {
  const Outcome run = run_on_v100({"compiler.registers=saxpi=40"}, {"saxpy", "400"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.err, HasSubstr("warning: 'saxpi' in compiler.registers"));
}

TEST(Registers, ACountThatCannotWorkIsRefused) {
  EXPECT_THAT(run_on_v100({"compiler.registers=saxpy=4"}, {"saxpy", "400"}).err,
              HasSubstr("cannot be made to fit"));
  EXPECT_THAT(run_with({"compiler.registers=saxpy=64"}, {"saxpy", "--", "400"}).err,
              HasSubstr("sm.max_thread_registers is 63"));
}

}  // namespace
}  // namespace heddle::test
