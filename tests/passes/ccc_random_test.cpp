// Under context collection, random kernels run each task exactly once.
#include <random>

#include "tests/passes/random_agreement.h"
#include "tests/passes/random_task_kernel.h"

namespace heddle::test {
namespace {

model::Config random_collection(model::Config config, uint32_t seed) {
  std::mt19937 random(~seed);
  model::CompilerConfig& compiler = config.compiler;
  compiler.ccc = random() % 4 == 0 ? "auto" : "marked";
  for (bool* option : {&compiler.ccc_compress, &compiler.ccc_early_loads, &compiler.ccc_costliest_first})
    *option = random() % 4 != 0;
  if (random() % 5 == 0) compiler.coarsen = "2";
  if (random() % 2 == 0) compiler.coarsen_level = "thread";
  return config;
}

void expect_same(std::vector<std::string> settings, uint32_t first_seed, uint32_t seeds, bool timed = false) {
  settings.insert(settings.end(), {"gpu.sm_count=2", "sm.max_blocks=2"});
  expect_agreement<RandomTaskKernel>(config_with(settings), random_collection, first_seed, seeds, timed);
}

TEST(RandomCollection, AgreesWithAStack) { expect_same({}, 0, 150); }

TEST(RandomCollection, AgreesWithIndependentThreads) {
  expect_same({"sm.reconvergence=independent"}, 100'000, 80);
}

TEST(RandomCollection, AgreesWhenTimed) { expect_same({}, 200'000, 40, true); }

TEST(RandomCollection, AgreesInWarpsOf8) { expect_same({"sm.warp_width=8"}, 300'000, 40); }

TEST(RandomCollection, AgreesInWarpsOf16) { expect_same({"sm.warp_width=16"}, 400'000, 40); }

TEST(RandomCollection, GivesPtxThatTheAssemblerTakes) {
  expect_assembly<RandomTaskKernel>(random_collection, 50);
}

}  // namespace
}  // namespace heddle::test
