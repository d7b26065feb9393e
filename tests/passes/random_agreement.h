// Seeded random kernels compute the same before and after a pass.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/passes/bench.h"

namespace heddle::test {

/// `vary` gives a seed's config. HEDDLE_SEEDS asks for more seeds. Over half of the kernels must be changed.
template <typename Kernel>
void expect_agreement(const model::Config& config, model::Config (*vary)(model::Config, uint32_t),
                      uint32_t first_seed, uint32_t seeds, bool timed) {
  if (const char* more = std::getenv("HEDDLE_SEEDS")) seeds = std::stoul(more);
  Bench bench(config);
  uint32_t applied = 0;
  for (uint32_t seed = first_seed; seed < first_seed + seeds; ++seed) {
    const Kernel kernel(seed);
    const Rewritten after(kernel.module, vary(config, seed), kernel.shape);
    if (!after.applied()) continue;
    applied += after.rewrite.reports.back().applied ? 1 : 0;
    const std::vector<uint32_t> expected = bench.run(kernel.module, {kernel.shape}, kernel.n);
    const bool agrees = !expected.empty() && bench.run(after.text, after.launch, kernel.n, timed) == expected;
    ASSERT_TRUE(agrees) << "seed " << seed << ": " << after.reason() << bench.diagnosis << kernel.module;
  }
  EXPECT_GT(applied, seeds / 2);
}

template <typename Kernel>
void expect_assembly(model::Config (*vary)(model::Config, uint32_t), uint32_t seeds) {
  if (!has_assembler()) GTEST_SKIP() << "there is no ptxas";
  const model::Config config = config_with({});
  std::vector<std::string> modules;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const Kernel kernel(seed);
    modules.push_back(Rewritten(kernel.module, vary(config, seed), kernel.shape).text);
  }
  EXPECT_EQ(assembler_errors(modules), "");
}

}  // namespace heddle::test
