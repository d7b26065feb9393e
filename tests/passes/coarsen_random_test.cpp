// Random kernels compute the same before and after coarsening.
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <random>

#include "tests/passes/bench.h"
#include "tests/passes/random_grid_kernel.h"

namespace heddle::test {
namespace {

model::Config random_coarsening(model::Config config, uint32_t seed) {
  std::mt19937 random(~seed);
  const auto any = [&](const auto& choices) { return choices[random() % choices.size()]; };
  config.compiler.coarsen = any(std::array{"2", "2", "3", "4", "8"});
  config.compiler.coarsen_level = any(std::array{"block", "thread"});
  config.compiler.coarsen_direction = any(std::array{"auto", "auto", "auto", "x", "y"});
  config.compiler.coarsen_stride = any(std::array{0, 0, 0, 1, 2, 3});
  return config;
}

void expect_agreement(const std::vector<std::string>& settings, uint32_t first_seed, uint32_t seeds,
                      bool timed) {
  if (const char* more = std::getenv("HEDDLE_SEEDS")) seeds = std::stoul(more);
  const model::Config config = config_with(settings);
  Bench bench(config);
  uint32_t applied = 0;
  for (uint32_t seed = first_seed; seed < first_seed + seeds; ++seed) {
    const RandomGridKernel kernel(seed);
    const Rewritten coarse(kernel.module, random_coarsening(config, seed), kernel.shape);
    if (!coarse.applied()) continue;
    ++applied;
    const std::vector<uint32_t> expected = bench.run(kernel.module, {kernel.shape}, kernel.n);
    const bool agrees = bench.run(coarse.text, coarse.launch, kernel.n, timed) == expected;
    ASSERT_TRUE(agrees && !testing::Test::HasFailure())
        << "seed " << seed << ": " << coarse.reason() << kernel.module;
  }
  EXPECT_GT(applied, seeds / 2);
}

TEST(RandomCoarsening, AgreesWithAStack) { expect_agreement({}, 0, 250, false); }

TEST(RandomCoarsening, AgreesWithIndependentThreads) {
  expect_agreement({"sm.reconvergence=independent"}, 100'000, 150, false);
}

TEST(RandomCoarsening, AgreesWhenTimed) { expect_agreement({"gpu.sm_count=2"}, 200'000, 60, true); }

TEST(RandomCoarsening, GivesPtxThatTheAssemblerTakes) {
  if (!has_assembler()) GTEST_SKIP() << "there is no ptxas";
  const model::Config config = config_with({});
  std::vector<std::string> modules;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    const RandomGridKernel kernel(seed);
    modules.push_back(Rewritten(kernel.module, random_coarsening(config, seed), kernel.shape).text);
  }
  EXPECT_EQ(assembler_errors(modules), "");
}

}  // namespace
}  // namespace heddle::test
