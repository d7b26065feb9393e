// The policy of docs/tutorial.md, linked in as any other is.
#include <gmock/gmock.h>

#include "model/sm/warp_scheduler.h"
#include "model/system/config_loader.h"
#include "model/system/registry.h"
#include "runtime/host/files.h"
#include "tests/model/test_gpu.h"
#include "tests/support/scratch.h"

namespace heddle::test {
namespace {

/// The cycles between the first and the last of eight warps to finish the same work, on one partition.
uint32_t spread_under(const std::string& scheduler) {
  TestGpu gpu(model::load_config(
      {"gtx480", {"gpu.sm_count=1", "sm.partitions=1", "sm.alu_pipes=1", "sm.scheduler=" + scheduler}},
      source_path("configs/machines")));
  std::string work;
  for (const char* sum : {"%f1", "%f2", "%f3", "%f4"})
    work.append("add.f32 ").append(sum).append(", %f0, ").append(sum).append(";");
  gpu.warm(
      "cvt.rn.f32.u32 %f0, %r0; mov.f32 %f1, 1.0; mov.f32 %f2, 2.0; mov.f32 %f3, 3.0; mov.f32 %f4, 4.0;" +
          repeat(work, 50) +
          "mul.wide.u32 %a1, %r0, 4; add.u64 %a1, %a1, %a0; mov.u32 %r1, %clock; st.global.u32 [%a1], %r1;"
          "st.global.v4.f32 [%a0 + 4096], {%f1, %f2, %f3, %f4};",
      256);
  const auto [first, last] = std::ranges::minmax(gpu.read<uint32_t>(256));
  return last - first;
}

// 1,600 instructions take as many cycles. Greedy warps finish hundreds apart, and even ones within a few
// turns.
TEST(Tutorial, ItsSchedulerKeepsWarpsTogether) { EXPECT_LT(spread_under("fewest_issued"), 50); }
TEST(Tutorial, TheDefaultDoesNot) { EXPECT_GT(spread_under("gto"), 500); }

struct AlwaysTheFirstSlot final : model::WarpScheduler {
  explicit AlwaysTheFirstSlot(const Settings& /*settings*/) {}
  unsigned pick(const Inputs& /*inputs*/) override { return 0; }
  unsigned first(model::WarpMask warps) const override { return std::countr_zero(warps); }
};

TEST(Tutorial, APolicysMistakeIsNamed) {
  using Schedulers = model::Registry<model::WarpScheduler>;
  EXPECT_DEATH(Schedulers::add<AlwaysTheFirstSlot>("gto"), "the policy gto is registered twice");
  EXPECT_DEATH((Schedulers::add<AlwaysTheFirstSlot>("blind"), spread_under("blind")),
               "the policy blind has picked a warp that is not ready");
}

TEST(Tutorial, ShowsTheFileThatIsBuilt) {
  const auto text_of = [](const char* name) { return read_file(source_path(name), 1 << 20); };
  EXPECT_THAT(text_of("docs/tutorial.md"),
              testing::HasSubstr(text_of("examples/scheduler/fewest_issued.cpp")));
}

}  // namespace
}  // namespace heddle::test
