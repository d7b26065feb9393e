// Lowering, allocation and printing must not change what a kernel computes.
#include <gtest/gtest.h>

#include "ptx/ir/parser.h"
#include "ptx/ir/printer.h"
#include "tests/ptx/kernel.h"
#include "tests/ptx/random_kernel.h"
#include "tests/ptx/warp_interpreter.h"

namespace heddle::ptx::test {
namespace {

constexpr uint32_t kSeeds = 200;

TEST(Differential, RandomKernelsAgreeWithTheHostUnderAnyRegisterLimit) {
  uint32_t spilling = 0;
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    const RandomKernel kernel(seed);
    const KernelLibrary library(kernel.text, "random.ptx");
    for (const uint32_t limit : {255, 20, 10}) {
      const Program program = library.compile("k", options_with(limit));
      ASSERT_LE(program.registers, limit);
      ASSERT_EQ(run_warp(program, 0, kernel.expected.size()).output, kernel.expected)
          << "seed " << seed << " in " << limit << " registers";
      spilling += program.spill_bytes > 0 ? 1 : 0;
    }
  }
  EXPECT_GT(spilling, kSeeds / 2);
}

TEST(Differential, PrintedKernelsComputeTheSame) {
  for (uint32_t seed = kSeeds; seed < kSeeds + 20; ++seed) {
    const RandomKernel kernel(seed);
    const KernelLibrary library(ir::print(ir::parse(kernel.text, "random.ptx")), "printed.ptx");
    const Program program = library.compile("k", options_with(255));
    ASSERT_EQ(run_warp(program, 0, kernel.expected.size()).output, kernel.expected) << "seed " << seed;
  }
}

}  // namespace
}  // namespace heddle::ptx::test
