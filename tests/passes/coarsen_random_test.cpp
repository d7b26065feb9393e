// Random kernels compute the same before and after coarsening.
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "tests/passes/random_agreement.h"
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

void expect_same(const std::vector<std::string>& settings, uint32_t first_seed, uint32_t seeds, bool timed) {
  expect_agreement<RandomGridKernel>(config_with(settings), random_coarsening, first_seed, seeds, timed);
}

TEST(RandomCoarsening, AgreesWithAStack) { expect_same({}, 0, 250, false); }

TEST(RandomCoarsening, AgreesWithIndependentThreads) {
  expect_same({"sm.reconvergence=independent"}, 100'000, 150, false);
}

TEST(RandomCoarsening, AgreesWhenTimed) { expect_same({"gpu.sm_count=2"}, 200'000, 60, true); }

TEST(RandomCoarsening, GivesPtxThatTheAssemblerTakes) {
  expect_assembly<RandomGridKernel>(random_coarsening, 60);
}

}  // namespace
}  // namespace heddle::test
