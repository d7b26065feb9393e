// What coarsening makes of a kernel, and when it leaves one alone.
#include <gmock/gmock.h>

#include "ptx/passes/coarsen/scheme.h"
#include "tests/passes/bench.h"

namespace heddle::test {
namespace {

using testing::HasSubstr;

constexpr ptx::LaunchShape kShape{{8}, {128}};
const std::string kShared = ".shared .align 4 .b8 tile[1024]; .extern .shared .align 4 .b8 sized[];";

Rewritten coarsened(const std::string& level, const std::string& body, const ptx::LaunchShape& shape = kShape,
                    const std::string& declarations = kShared, const std::string& factor = "4") {
  return {module_of(body, declarations),
          config_with({"compiler.coarsen=" + factor, "compiler.coarsen_level=" + level}), shape};
}

TEST(Coarsening, DoesSharedWorkOnceAndInterleavesTheRest) {
  for (const std::string level : {"block", "thread"}) {
    const Rewritten kernel = coarsened(level, R"(
      ld.global.u32 %r10, [%a0+65536]; div.u32 %r11, %r10, %r4;
      setp.ge.u32 %p0, %r0, %r4; @%p0 ret;
      ld.global.u32 %r12, [%a1]; xor.b32 %r13, %r12, %r11; st.global.u32 [%a1], %r13;)");
    ASSERT_TRUE(kernel.applied()) << kernel.reason();
    EXPECT_EQ(kernel.count("div.u32"), 1);
    EXPECT_EQ(kernel.count("ld.global"), 1 + 4);
    EXPECT_EQ(kernel.count("st.global"), 4);
    EXPECT_LT(kernel.text.rfind("ld.global"), kernel.text.find("st.global"));
  }
}

TEST(Coarsening, KeepsALoopSingleUnlessItsLengthDependsOnData) {
  const auto loop = [](const std::string& bound) {
    return coarsened("block",
                     "ld.global.u32 %r10, [%a1]; mov.u32 %r11, 0; TOP: add.u32 %r11, %r11, 1;"
                     "red.global.max.u32 [%a1], %r11; setp.lt.u32 %p0, %r11, " +
                         bound + "; @%p0 bra TOP;");
  };
  EXPECT_EQ(loop("%r4").count("bra"), 1);
  EXPECT_EQ(loop("%r4").count("add.u32"), 1);
  EXPECT_EQ(loop("%r0").count("bra"), 2);  // one loop, which goes on while any copy does
  EXPECT_EQ(loop("%r10").count("bra"), 4);
}

TEST(Coarsening, EveryOldIndexHasExactlyOneCopy) {
  using namespace ptx::coarsen;
  for (const uint32_t extent : {2, 31, 64, 100, 192, 256}) {
    for (const uint32_t factor : {2, 3, 4, 32}) {
      for (const uint32_t stride : {1, 3, 32}) {
        const Scheme scheme = scheme_for({factor, Level::kThread, 0, stride}, factor, {{1}, {extent}}, 32);
        std::vector<int> copies(extent);
        for (uint32_t i = 0; i < merged_extent(scheme, extent); ++i) {
          for (uint32_t k = 0; k < factor; ++k) {
            const uint32_t old = i / stride * factor * stride + i % stride + k * stride;
            ASSERT_TRUE(old < extent || (k > 0 && scheme.is_ragged));
            if (old < extent) ++copies[old];
          }
        }
        EXPECT_THAT(copies, testing::Each(1));
      }
    }
  }
}

TEST(Coarsening, ChangesTheLaunch) {
  const std::string body = "st.shared.u32 [sized], %r0;";
  EXPECT_EQ(coarsened("block", body, {{8}, {128}, 100}).launch, (ptx::Launch{{{2}, {128}, 4 * 112}}));
  EXPECT_EQ(coarsened("thread", body, {{8}, {128}, 100}).launch, (ptx::Launch{{{8}, {32}, 100}}));
  EXPECT_EQ(coarsened("block", "", {{101}, {128}}).launch, (ptx::Launch{{{26}, {128}}, false, {101}}));
  EXPECT_EQ(coarsened("block", "", {{1, 8}, {128}}).launch.shape.grid, (ptx::Dim3{1, 2}));
  EXPECT_EQ(coarsened("thread", "", {{8}, {16, 16}}).launch.shape.block, (ptx::Dim3{16, 4}));
}

TEST(Coarsening, ThreadsThatLeaveEarlyAndBlocksThatAreMissingHoldUpNoBarrier) {
  const std::string body = R"(
    mov.u32 %r10, tile; mad.lo.u32 %r11, %r1, 4, %r10;
    setp.ge.u32 %p0, %r0, %r4; @%p0 ret;
    ld.global.u32 %r12, [%a1]; st.shared.u32 [%r11], %r12; bar.sync 0;
    shr.u32 %r13, %r1, 1; mad.lo.u32 %r13, %r13, 4, %r10; ld.shared.u32 %r14, [%r13]; st.global.u32 [%a1], %r14;)";
  constexpr uint32_t kCount = 6 * 128 + 37;
  std::vector<uint32_t> expected(Bench::kWords);
  for (uint32_t i = 0; i < expected.size(); ++i)
    expected[i] = Bench::initial(i < kCount ? i / 128 * 128 + i % 128 / 2 : i);
  Bench bench(config_with({}));
  for (const std::string level : {"block", "thread"}) {
    const Rewritten kernel = coarsened(level, body, {{7}, {128}});
    ASSERT_TRUE(kernel.applied()) << kernel.reason();
    EXPECT_EQ(kernel.count("bar.sync"), 1);
    EXPECT_TRUE(bench.run(kernel.text, kernel.launch, kCount, true) == expected) << level;
  }
}

TEST(Coarsening, ReadsIndicesThroughCallsAndJumpTables) {
  const std::string function = R"(.func (.reg .b32 out) block(.param .b8 odd, .reg .b8 tiny, .reg .f16 half) {
    .reg .b32 %x; ld.param.u8 %x, [odd]; mov.u32 out, %ctaid.x; mad.lo.u32 out, out, 10, %x; })";
  const Rewritten kernel = coarsened("block", R"(
    { .param .b8 a; st.param.b8 [a], %r4; .reg .b8 t; .reg .f16 h; call (%r10), block, (a, t, h); }
    rem.u32 %r11, %r2, 3; TABLE: .branchtargets A, B, C; brx.idx %r11, TABLE;
    A: add.u32 %r10, %r10, 1000; B: add.u32 %r10, %r10, 1000; C: st.global.u32 [%a1], %r10;)",
                                     kShape, function);
  ASSERT_TRUE(kernel.applied()) << kernel.reason();
  const std::vector<uint32_t> words = Bench(config_with({})).run(kernel.text, kernel.launch, 0x105);
  for (uint32_t block = 0; block < 8; ++block)
    EXPECT_EQ(words[128 * block + 9], 1000 * (2 - block % 3) + 10 * block + 5);
  if (has_assembler()) {
    EXPECT_EQ(assembler_errors({kernel.text}), "");
  }
}

TEST(Coarsening, BlockLevelKeepsWarpSynchronousCodeAndThreadLevelRefusesIt) {
  for (const std::string body : {"shfl.sync.bfly.b32 %r10, %r0, 1, 31, -1;",
                                 "ld.volatile.shared.u32 %r10, [tile];", "mov.u32 %r10, %laneid;"}) {
    EXPECT_TRUE(coarsened("block", body).applied());
    const Rewritten refused = coarsened("thread", body);
    EXPECT_FALSE(refused.applied());
    EXPECT_THAT(refused.reason(), testing::AllOf(HasSubstr("warp-synchronous"), HasSubstr("k.cu:7")));
    EXPECT_EQ(refused.launch.shape, kShape);
  }
}

TEST(Coarsening, SaysWhyItLeavesAKernelAlone) {
  const std::string functions = kShared + R"(.extern .func elsewhere();
    .func deep(.reg .b32 x) { .reg .pred %q; mov.u32 x, %tid.x; setp.eq.u32 %q, x, 9999; @%q call deep, (x); })";
  const std::string leave = "setp.ge.u32 %p0, %r0, %r4; @%p0 ret;";
  const std::pair<std::string, std::string> cases[] = {
      {"L: atom.global.cas.b32 %r10, [%a0], 0, 1; setp.ne.u32 %p0, %r10, 0; @%p0 bra L;",
       "the loop at k.cu:7 may wait"},
      {"L: membar.gl; ld.global.u32 %r10, [%a0]; setp.eq.u32 %p0, %r10, 0; @%p0 bra L;", "may wait"},
      {"mov.u32 %r10, %clock;", "it reads %clock at k.cu:7"},
      {"mov.u32 %r10, %smid;", "%smid"},
      {"bar.sync 1, 64;", "for a part of the block"},
      {"and.b32 %r10, %r2, 1; bar.sync %r10;", "may differ between the merged threads"},
      {leave + "vote.sync.any.pred %p1, %p0, -1;", "all lanes of a warp"},
      {"setp.eq.u32 %p1, %r2, 0; @%p1 ret; setp.gt.u32 %p0, %r1, 9; @%p0 ret; vote.sync.any.pred %p1, %p0, "
       "-1;",
       "all lanes of a warp"},
      {"setp.eq.u32 %p1, %r2, 0; @%p1 bra L; setp.gt.u32 %p0, %r1, 31; @%p0 ret; bar.sync 0; ret; L: "
       "bar.sync 0;",
       "may pass different barriers"},
      {".local .b32 old; L: atom.global.cas.b32 %r10, [%a0], 0, 1; st.local.u32 [old], %r10; ld.local.u32 "
       "%r11, [old];"
       "setp.ne.u32 %p0, %r11, 0; @%p0 bra L;",
       "may wait"},
      {".shared .align 1024 .b8 a[4], b[4], c[4], d[4], e[4], f[4], g[4]; .shared .b8 h[5200]; ld.shared.u8 "
       "%r10, [h];"
       "st.shared.v4.u32 [a], {a, b, c, d}; st.shared.v4.u32 [e], {e, f, g, g};",
       "bytes of shared memory"},
      {leave + "setp.eq.u32 %p1, %r2, 0; @%p1 bra L; bar.sync 0; L: bar.sync 0;",
       "may pass different barriers"},
      {"setp.lt.u32 %p0, %r0, 9; @%p0 bra L; bar.sync 0; ret; L: bar.sync 0;", "on separate paths"},
      {"ld.shared.u32 %r10, [%r1];", "does not come from a variable"},
      {"ld.shared.u32 %r10, [sized];", "the launch has none"},
      {".shared .b8 big[16384]; ld.shared.u32 %r10, [big];", "4 blocks need 65536 bytes of shared memory"},
      {".local .b8 big[100000]; ld.local.u32 %r10, [big];", "more local memory"},
      {"add.cc.u32 %r10, %r0, 1; L: addc.u32 %r10, %r10, 1; setp.lt.u32 %p0, %r10, 9; @%p0 bra L;",
       "the carry"},
      {"cp.async.wait_all;", "does not handle 'cp.async.wait_all'"},
      {"call elsewhere;", "'elsewhere', which is called at k.cu:7, has no body"},
      {"call deep, (%r1);", "is recursive"},
      {"P: .callprototype _ (); call %a2, (), P;", "through a pointer"},
  };
  for (const auto& [body, reason] : cases) {
    const Rewritten kernel = coarsened("block", body, kShape, functions);
    EXPECT_FALSE(kernel.applied()) << body;
    EXPECT_THAT(kernel.reason(), HasSubstr(reason));
  }
  EXPECT_THAT(coarsened("block", "", {{1}, {128}}).reason(), HasSubstr("no blocks to merge"));
  const auto with_header = [](const std::string& header) {
    return Rewritten(".version 7.0\n.target sm_75\n.address_size 64\n.entry k" + header + "{ ret; }",
                     config_with({"compiler.coarsen=4"}), {{7}, {128}})
        .reason();
  };
  EXPECT_THAT(with_header("(.param .b8 all[4096])"), HasSubstr("no room for one more"));
  EXPECT_THAT(with_header("() .reqntid 64"), HasSubstr("blocks of 64 threads, not 128"));
  std::string lengthy;
  for (int i = 0; i < 2000; ++i) lengthy += "add.u32 %r0, %r0, %r0;";
  EXPECT_THAT(coarsened("block", lengthy, {{64}, {32}}, "", "32").reason(), HasSubstr("grow past"));
}

TEST(Coarsening, ALoopMayUseAtomicsIfTheyDoNotDecideItsEnd) {
  EXPECT_TRUE(coarsened("block", R"(ld.global.u32 %r10, [%a1];
    L: atom.global.add.u32 %r11, [%a0], 1; st.global.u32 [%a1], %r11;
    shr.u32 %r10, %r10, 1; setp.ne.u32 %p0, %r10, 0; @%p0 bra L;)")
                  .applied());
}

}  // namespace
}  // namespace heddle::test
