// Context collection on whole programs.
#include "tests/model/programs/program_test.h"
#include "tests/passes/bench.h"
#include "tests/support/programs.h"

namespace heddle::test {
namespace {

using testing::HasSubstr;

const nlohmann::json& last_pass(const Outcome& run, size_t kernel = 0) {
  return run.result["kernels"][kernel]["passes"].back();
}

class CollectedWorkload : public testing::TestWithParam<Words> {};

INSTANTIATE_TEST_SUITE_P(, CollectedWorkload,
                         testing::ValuesIn(std::vector<Words>{{"divergence", "9001"},
                                                              {"frontier", "3001"},
                                                              {"cuckoo", "9001"},
                                                              {"flames", "9001"},
                                                              {"erfinv", "9001"},
                                                              {"rays", "5001"}}),
                         [](const auto& test) { return test.param[0]; });

TEST_P(CollectedWorkload, PassesInEveryWay) {
  const Words target{GetParam()[0], "--", GetParam()[1]};
  for (Words settings : std::vector<Words>{{},
                                           {"sm.reconvergence=independent"},
                                           {"sm.warp_width=8", "sm.max_warps=128"},
                                           {"sm.warp_width=16"},
                                           {"compiler.coarsen=2"},
                                           {"compiler.coarsen=2", "compiler.coarsen_level=thread"}}) {
    settings.insert(settings.end(),
                    {"gpu.sm_count=1", "compiler.ccc_keep_occupancy=false", "compiler.ccc=marked"});
    const Outcome run = run_with(settings, target);
    ASSERT_THAT(run, Passes()) << settings[0];
    EXPECT_EQ(last_pass(run)["applied"], true) << settings[0] << run;
    expect_sum_rules(run.result);
  }
  EXPECT_THAT(run_with({"gpu.sm_count=1", "compiler.ccc=auto"}, target), Passes());
}

TEST_P(CollectedWorkload, BuildsWithPlainNvccAndAssemblesAfterThePass) {
  if (!has_nvcc()) GTEST_SKIP() << "there is no nvcc";
  const Heddle heddle;
  const std::string source = source_path("workloads/" + GetParam()[0] + ".cu");
  const auto plain = run_captured({{"nvcc", "-ptx", "-I", source_path("runtime/cuda/include/portable"),
                                    source, "-o", heddle.path("plain.ptx")}});
  ASSERT_EQ(plain.exit.code, 0) << plain.output;
  EXPECT_THAT(heddle.read("plain.ptx"), testing::Not(HasSubstr("heddle_collect")));
  ASSERT_EQ(heddle.call({"cc", "-ptx", source, "-o", "in.ptx"}).exit_code, 0);
  EXPECT_THAT(
      heddle.call({"opt", "in.ptx", "-o", "out.ptx", "-c", "pascal", "-s", "compiler.ccc=marked"}).out,
      HasSubstr("ccc: collected"));
  EXPECT_EQ(assembler_errors({heddle.read("out.ptx")}), "");
}

class Collected : public FrontEndTest {};
HEDDLE_WITH_EACH_FRONT_END(Collected);

TEST_P(Collected, OneLaneInEightRunsThreeTimesFasterInFullWarps) {
  const auto kernels = [&](const std::string& mode) {
    const Outcome outcome =
        run({"-s", "gpu.sm_count=2", "-s", "compiler.ccc=" + mode, "divergence", "--", "32768"});
    EXPECT_THAT(outcome, Passes());
    return outcome.result["kernels"];
  };
  const nlohmann::json before = kernels("off");
  for (const std::string mode : {"marked", "auto"}) {
    const nlohmann::json after = kernels(mode);
    for (const size_t form : {0, 1}) {
      EXPECT_LT(before[form]["warp_efficiency"], 0.15);
      EXPECT_GT(after[form]["warp_efficiency"], 0.9) << mode << form;
      EXPECT_GT(before[form]["cycles"].get<double>(), 3 * after[form]["cycles"].get<double>())
          << mode << form;
    }
  }
}

TEST(CollectedRun, BlocksThatDoNotRepeatDrainOnAllSchedulers) {
  const auto cycles = [](const std::string& mode) {
    return run_with({"gpu.sm_count=2", "compiler.ccc=" + mode},
                    {"-c", "v100", "divergence", "--", "6144", "1"})
        .result["total"]["cycles"]
        .get<double>();
  };
  EXPECT_GT(cycles("off"), 2 * cycles("auto"));
}

TEST(CollectedRun, AComparisonShowsWarpEfficiencyByLine) {
  const Heddle heddle;
  for (const std::string mode : {"off", "auto"})
    heddle.run(
        {"-s", "gpu.sm_count=1", "-s", "compiler.ccc=" + mode, "-o", mode, "divergence", "--", "16384", "2"});
  EXPECT_THAT(heddle.call({"report", "off", "auto"}).out,
              testing::ContainsRegex("Warp efficiency by line *\ndivergence.cu:[0-9]+ +1[23]% +100%"));
}

TEST(CollectedRun, ArgumentsThatOverlapAreNotTakenToBeApart) {
  const Heddle heddle;
  heddle.write("k.cu", R"(
    __host__ __device__ unsigned costly(unsigned x) {
      for (int i = 0; i < 500; ++i) x = x * x + i;
      return x;
    }
    __global__ void pass_on(const unsigned* in, unsigned* out, int n) {
      for (int i = threadIdx.x; i < n; i += blockDim.x)
        if (in[i] % 3 == 0) out[i] = costly(in[i]);
    }
    int main() {
      unsigned *a, *b, expected[1032];
      cudaMallocManaged(&a, sizeof expected);
      cudaMallocManaged(&b, sizeof expected);
      for (int i = 0; i < 1032; ++i) a[i] = expected[i] = i * i / 5;
      for (int i = 0; i < 1000; ++i)
        if (expected[i] % 3 == 0) expected[i + 32] = costly(expected[i]);
      pass_on<<<1, 32>>>(a, b, 1000);
      pass_on<<<1, 32>>>(a, a + 32, 1000);
      pass_on<<<1, 32>>>(a, a + 1032, 0);
      cudaDeviceSynchronize();
      return memcmp(a, expected, sizeof expected) != 0;
    })");
  const Outcome run = heddle.run({"-s", "compiler.ccc=auto", "k.cu"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_EQ(last_pass(run, 0)["applied"], true) << run;
  EXPECT_EQ(run.result["kernels"][1]["launch_count"], 2);  // also with a pointer to the end
  EXPECT_THAT(last_pass(run, 1)["reason"].get<std::string>(), HasSubstr("the arguments overlap"));
}

TEST(CollectedRun, TailRecursionIsCollectedAndStacksDrainBeforeABarrier) {
  const Heddle heddle;
  heddle.write("k.cu", R"(#include <heddle/collect.h>
    __host__ __device__ void follow(unsigned n, int steps, int* out) {
      HEDDLE_COLLECT;
      if (n == 1) *out = steps;
      else follow(n % 2 ? 3 * n + 1 : n / 2, steps + 1, out);
    }
    __global__ void lengths(int* out) {
      __shared__ int found[100];
      follow(blockIdx.x * 100 + threadIdx.x + 1, 0, &found[threadIdx.x]);
      __syncthreads();
      out[blockIdx.x * 100 + threadIdx.x] = found[99 - threadIdx.x];
    }
    int main() {
      int *out, expected, wrong = 0;
      cudaMallocManaged(&out, 500 * sizeof(int));
      lengths<<<5, 100>>>(out);
      cudaDeviceSynchronize();
      for (int i = 0; i < 500; ++i) {
        follow(i / 100 * 100 + 100 - i % 100, 0, &expected);
        wrong += out[i] != expected;
      }
      return wrong != 0;
    })");
  const Outcome run = heddle.run({"-s", "compiler.ccc=marked", "k.cu"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_EQ(last_pass(run)["applied"], true) << run;
}

}  // namespace
}  // namespace heddle::test
