// Coarsening of whole programs, through `heddle run` and `heddle opt`.
#include <cmath>
#include <map>
#include <set>

#include "tests/model/programs/program_test.h"
#include "tests/passes/bench.h"
#include "tests/support/programs.h"

namespace heddle::test {
namespace {

using testing::HasSubstr;

class CoarsenedWorkload : public testing::TestWithParam<Words> {};

INSTANTIATE_TEST_SUITE_P(, CoarsenedWorkload,
                         testing::ValuesIn(std::vector<Words>{{"ladder", "9001"},
                                                              {"transpose", "100"},
                                                              {"patterns", "5001"},
                                                              {"bfs", "3000"},
                                                              {"histogram", "7001"},
                                                              {"mandelbrot", "70"},
                                                              {"reduce", "50001"},
                                                              {"saxpy", "4001"},
                                                              {"sgemm", "64"},
                                                              {"spmv", "3001"},
                                                              {"stencil", "90"},
                                                              {"raytrace", "40"},
                                                              {"checksum", "11"},
                                                              {"walk", "41"},
                                                              {"polynomial", "3001"},
                                                              {"search", "2001"},
                                                              {"probe", "3"}}),
                         [](const auto& test) { return test.param[0]; });

TEST_P(CoarsenedWorkload, PassesWithTheSameOutput) {
  const Words target{"--functional", GetParam()[0], "--", GetParam()[1]};
  const Outcome plain = run_with({}, target);
  for (const std::string level : {"block", "thread"}) {
    for (const std::string factor : {"2", "3", "16"}) {
      const Outcome run = run_with({"compiler.coarsen=" + factor, "compiler.coarsen_level=" + level}, target);
      ASSERT_THAT(run, Passes()) << level << factor;
      EXPECT_EQ(run.result["output_digest"], plain.result["output_digest"]);
      if (level == "block" && factor == "2") {
        EXPECT_EQ(run.result["kernels"][0]["passes"][0]["applied"], true) << run;
      }
    }
  }
}

TEST(CoarsenedRun, ReportsThePassTheNewLaunchAndTheSameLines) {
  const Words target{"reduce", "--", "40000"};
  const Outcome plain = run_with({}, target), run = run_with({"compiler.coarsen=4"}, target);
  ASSERT_THAT(run, Passes());
  expect_sum_rules(run.result);
  EXPECT_EQ(plain.result["launches"][0]["grid"][0], 79);
  EXPECT_EQ(run.result["launches"][0]["grid"][0], 20);
  EXPECT_EQ(run.result["kernels"][0]["shared_bytes"], 4 * 1024);
  EXPECT_THAT(run.err, HasSubstr("coarsen changed sum_blocks: merged 4 blocks along x into one"));
  EXPECT_THAT(run.err, HasSubstr("coarsen left sum_blocks alone: the launch has no blocks to merge"));
  const auto lines = [](const Outcome& outcome) {
    std::set<int> numbers;
    for (const auto& line : outcome.result["kernels"][0]["lines"]) numbers.insert(line["line"].get<int>());
    numbers.erase(26);  // the closing brace, whose exit may become part of a branch
    return numbers;
  };
  EXPECT_EQ(lines(run), lines(plain));
}

TEST(CoarsenedRun, ManyGridsShareTwoVariants) {
  const Heddle heddle;
  heddle.write("grids.cu", R"(
    __global__ void count(unsigned* total) { atomicAdd(total, gridDim.x + blockIdx.x); }
    int main() {
      unsigned *total, expected = 0;
      cudaMallocManaged(&total, 4);
      *total = 0;
      for (unsigned n = 2; n < 40; ++n) {
        count<<<n, 1>>>(total);
        expected += n * n + n * (n - 1) / 2;
      }
      return cudaDeviceSynchronize() != cudaSuccess || *total != expected;
    })");
  const Outcome run = heddle.run({"-s", "compiler.coarsen=4", "grids.cu"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_EQ(run.result["kernels"].size(), 2);
}

TEST(CoarsenedRun, AutoComesCloseToTheBestFactor) {
  const auto cycles = [](const std::string& factor) {
    const Outcome run =
        run_with({"gpu.sm_count=2", "compiler.coarsen=" + factor}, {"-c", "kepler", "ladder", "--", "65536"});
    std::map<std::string, double> by_kernel;
    for (const auto& kernel : run.result["kernels"]) by_kernel[kernel["name"]] = kernel["cycles"];
    return by_kernel;
  };
  const auto plain = cycles("off"), chosen = cycles("auto");
  auto best = plain;
  for (const char* factor : {"2", "4", "8", "16", "32"}) {
    for (const auto& [name, time] : cycles(factor)) best[name] = std::min(best[name], time);
  }
  double share = 1;
  for (const auto& [name, time] : chosen) {
    EXPECT_LT(time, 1.05 * plain.at(name)) << name;
    share *= std::pow(best[name] / time, 1.0 / 7);
  }
  EXPECT_GT(share, 0.9);
}

class Opt : public testing::Test {
 protected:
  Opt() {
    heddle.write("in.ptx", module_of("st.global.u32 [%a1], %r0; st.shared.u32 [sized], %r0;",
                                     ".extern .shared .b8 sized[];"));
  }

  Outcome opt(Words more) const {
    more.insert(more.begin(), {"opt", "in.ptx", "-o", "out.ptx"});
    return heddle.call(more);
  }

  Heddle heddle;
};

TEST_F(Opt, WritesPtxThatRunsWithTheLaunchBesideIt) {
  const Outcome run = opt({"-s", "compiler.coarsen=4", "--grid", "30", "--block", "16,2", "--shared", "64"});
  ASSERT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("Launch it with grid 8x1x1, block 16x2x1, 256 bytes of dynamic shared "
                                 "memory, then a 32-bit argument of 30"));
  EXPECT_THAT(run.out, testing::ContainsRegex("Registers.*Occupancy.*\n +1 .*\n +2 .*\n +32 "));
  EXPECT_EQ(nlohmann::json::parse(heddle.read("out.launch.json")),
            nlohmann::json::parse(R"({"format": 1, "kernels": [{
    "name": "k", "grid": [8, 1, 1], "block": [16, 2, 1], "shared_bytes": 256, "added_arguments": [30],
    "original": {"grid": [30, 1, 1], "block": [16, 2, 1], "shared_bytes": 64},
    "passes": [{"name": "coarsen", "applied": true, "reason": "merged 4 blocks along x into one, with guards for the remainder"}]}]})"));
  const std::vector<uint32_t> words =
      Bench(config_with({})).run(heddle.read("out.ptx"), {{{8}, {16, 2}, 256}, false, {30}}, 0);
  for (uint32_t i = 0; i < 1024; ++i) ASSERT_EQ(words[i], i < 30 * 32 ? i : Bench::initial(i));
}

TEST_F(Opt, WarnsOfMalformedInstructionsAndSaysWhichGridsTheCodeServes) {
  heddle.write("in.ptx", module_of("st.global.u32 [%a1];"));
  EXPECT_THAT(opt({"-s", "compiler.coarsen=4"}).out,
              testing::AllOf(HasSubstr("warning: unsupported instruction 'st.global.u32'"),
                             HasSubstr("x was a multiple of 4")));
}

TEST_F(Opt, SaysWhenNoPassIsOn) { EXPECT_THAT(opt({}).out, HasSubstr("turns on no pass")); }

TEST_F(Opt, RefusesAWrongCallAndWritesNothing) {
  heddle.write("bad.ptx", ".version 7.0\n.target sm_70\nnonsense");
  const std::pair<Outcome, std::string> calls[] = {
      {opt({"--grid", "4,0"}), "--grid takes"},
      {opt({"--block", "1,2,3,4"}), "--block takes"},
      {opt({"--block", "2048"}), "the block is 2048x1x1"},
      {opt({"--shared", "1073741824"}), "--shared exceeds"},
      {opt({"--shared", "1k"}), "--shared must be"},
      {opt({"-s", "compiler.coarsen=33"}), "off, auto or 1 to 32"},
      {heddle.call({"opt", "in.ptx", "-o", "./in.ptx"}), "is the input"},
      {heddle.call({"opt", "bad.ptx", "-o", "out.ptx"}), "bad.ptx:3"},
      {heddle.call({"opt", "none.ptx", "-o", "out.ptx"}), "none.ptx"},
  };
  for (const auto& [run, message] : calls) {
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.err, HasSubstr(message));
  }
  EXPECT_EQ(heddle.list("."), (Words{"bad.ptx", "in.ptx"}));
}

TEST_F(Opt, TheAssemblerTakesCoarsenedWorkloads) {
  if (!has_assembler()) GTEST_SKIP() << "there is no ptxas";
  std::vector<std::string> modules;
  for (const std::string name : {"ladder", "transpose", "patterns", "raytrace", "histogram"}) {
    ASSERT_EQ(heddle.call({"cc", "-ptx", source_path("workloads/" + name + ".cu"), "-o", "in.ptx"}).exit_code,
              0);
    for (const std::string level : {"block", "thread"}) {
      EXPECT_THAT(opt({"-s", "compiler.coarsen=3", "-s", "compiler.coarsen_level=" + level, "--grid", "100",
                       "--shared", "1024"})
                      .out,
                  HasSubstr("merged 3"));
      modules.push_back(heddle.read("out.ptx"));
    }
  }
  EXPECT_EQ(assembler_errors(modules), "");
}

}  // namespace
}  // namespace heddle::test
