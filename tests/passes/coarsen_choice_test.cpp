// The re-use analysis and the choice of factor, on the examples of Stawinoga and Field's method.
#include <gmock/gmock.h>

#include "model/system/config_loader.h"
#include "ptx/passes/coarsen/occupancy_model.h"
#include "runtime/device/target.h"
#include "tests/passes/bench.h"
#include "tests/support/heddle.h"

namespace heddle::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// What `heddle opt` says of a kernel with that body, which is on line 3.
std::string explanation(const std::string& body) {
  const Heddle heddle;
  heddle.write("k.cu",
               "__global__ void k(float* a, float* b, float* c, int* idx, int n) {\n"
               "int i = blockIdx.x * blockDim.x + threadIdx.x;\n" +
                   body + "\n}");
  EXPECT_EQ(heddle.call({"cc", "-ptx", "k.cu", "-o", "k.ptx"}).exit_code, 0);
  return heddle.call({"opt", "k.ptx", "-o", "out.ptx", "-s", "compiler.coarsen=auto"}).out;
}

TEST(Reuse, StreamingIsSafe) {
  const std::string said = explanation("c[i] = a[i] + b[i];");
  EXPECT_THAT(said, HasSubstr("safe    the load at k.cu:3 re-uses no cache line"));
  EXPECT_THAT(said, HasSubstr("safe    the store at k.cu:3 is fully coalesced"));
  EXPECT_THAT(said, Not(HasSubstr("unsafe")));
}

TEST(Reuse, NeighboursAreReuse) {
  EXPECT_THAT(explanation("c[i] = a[i - 1] + a[i + 1];"),
              HasSubstr("left alone: the load at k.cu:3 re-uses cache lines of an earlier access"));
}

TEST(Reuse, ARowForEachThreadIsReuse) {
  EXPECT_THAT(explanation("float s = 0; for (int j = 0; j < n; ++j) s += a[i * n + j]; c[i] = s;"),
              HasSubstr("left alone: the load at k.cu:3 re-uses"));
}

TEST(Reuse, AnIndexFromMemoryIsUnsafe) {
  EXPECT_THAT(explanation("c[i] = a[idx[i]];"),
              HasSubstr("left alone: the load at k.cu:3 has an index that depends on loaded data"));
}

TEST(Reuse, UniformLoadsColumnsAndStoresInPlaceAreSafe) {
  const std::string said =
      explanation("float s = c[i]; for (int j = 0; j < n; ++j) s += a[j] * b[j * n + i]; c[i] = s;");
  EXPECT_THAT(said, HasSubstr("touches one cache line"));
  EXPECT_THAT(said, Not(HasSubstr("unsafe")));
  EXPECT_THAT(explanation("for (; i < n; i += gridDim.x * blockDim.x) c[i] += a[i];"),
              Not(HasSubstr("unsafe")));
}

TEST(Reuse, WarpsThatShareLinesAreReuse) {
  EXPECT_THAT(explanation("c[threadIdx.y * n + i] = a[i];"),
              HasSubstr("the load at k.cu:3 shares cache lines between warps"));
}

TEST(Reuse, BothSidesOfABranchCount) {
  for (const std::string test : {">", "<="}) {
    EXPECT_THAT(explanation("float s = a[i]; int j = i + n; if (s " + test +
                            " 0) { j = i + 1; b[i] = s; } c[i] = s + a[j];"),
                HasSubstr("unsafe"));
  }
}

model::Config machine(const std::string& name, const std::vector<std::string>& settings = {}) {
  return model::load_config({name, settings}, source_path("configs/machines"));
}

/// For 256 threads with 32 registers and 1 KiB of shared memory.
uint32_t paper_factor(const std::string& name, bool is_block_level, uint32_t blocks = 1 << 20) {
  std::map<uint32_t, ptx::Footprint> footprints;
  for (uint32_t factor = 1; factor <= 32; factor *= 2)
    footprints[factor] =
        is_block_level ? ptx::Footprint{256, 32, 1024 * factor} : ptx::Footprint{256 / factor, 32, 1024};
  return ptx::coarsen::factor_by_occupancy(footprints, runtime::target_of(machine(name), "k"), blocks,
                                           is_block_level ? blocks : 256);
}

TEST(OccupancyModel, PicksTheLargestFactorThatKeepsTheOccupancy) {
  EXPECT_EQ(paper_factor("kepler", true), 4);
  EXPECT_EQ(paper_factor("kepler", false), 2);
  for (const char* name : {"maxwell", "pascal"}) {
    EXPECT_EQ(paper_factor(name, true), 8);
    EXPECT_EQ(paper_factor(name, false), 4);
  }
}

TEST(Footprint, CountsTheBarriersOfAGenSubslice) {
  const ptx::Target target = runtime::target_of(machine("gen9"), "k");
  EXPECT_EQ(ptx::resident_blocks({.threads = 16, .has_barrier = true}, target), 16);
  EXPECT_GT(ptx::resident_blocks({.threads = 16}, target), 16);
}

TEST(OccupancyModel, LeavesAFullWaveAndDividesTheGrid) {
  constexpr uint32_t kWave = 20 * 8;
  EXPECT_EQ(paper_factor("pascal", true, kWave), 1);
  EXPECT_EQ(paper_factor("pascal", true, 7 * kWave), 4);
  EXPECT_EQ(paper_factor("pascal", true, 100 * kWave + 2), 2);
  EXPECT_EQ(paper_factor("pascal", true, 3 * kWave + 1), 1);
}

TEST(OccupancyModel, GivesThoseFactorsForARealKernel) {
  const std::string kernel = module_of("st.shared.u32 [tile], %r0;", ".shared .align 4 .b8 tile[1024];");
  const auto reason = [&](const char* name, const std::string& level) {
    const model::Config config = machine(name, {"compiler.coarsen=auto", "compiler.coarsen_model=occupancy",
                                                "compiler.coarsen_level=" + level});
    return Rewritten(kernel, config, {{1 << 20}, {256}}).reason();
  };
  EXPECT_EQ(reason("kepler", "block"), "merged 4 blocks along x into one");
  EXPECT_EQ(reason("maxwell", "block"), "merged 8 blocks along x into one");
  EXPECT_EQ(reason("kepler", "thread"), "merged 2 threads along x, 32 apart, into one");
  EXPECT_EQ(reason("pascal", "thread"), "merged 4 threads along x, 32 apart, into one");
}

TEST(TimeModel, LeavesAGridAloneThatWouldNoLongerFillTheMachine) {
  const std::string kernel = module_of(
      "div.u32 %r10, %r4, %r3; div.u32 %r10, %r10, %r3; div.u32 %r10, %r10, %r3; st.global.u32 [%a1], %r10;");
  const model::Config config = machine("pascal", {"compiler.coarsen=auto"});
  EXPECT_TRUE(Rewritten(kernel, config, {{20000}, {256}}).applied());
  EXPECT_EQ(Rewritten(kernel, config, {{20}, {256}}).reason(),
            "no factor is estimated to make it 1.25 times as fast");
}

}  // namespace
}  // namespace heddle::test
