// The stacks of context collection, its optimisations, and its rules.
#include <gmock/gmock.h>

#include "ptx/ir/parser.h"
#include "ptx/ir/printer.h"
#include "ptx/passes/ccc/collect.h"
#include "ptx/passes/ccc/repetition.h"
#include "ptx/passes/edits.h"
#include "ptx/passes/flatten.h"
#include "tests/passes/bench.h"

namespace heddle::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr ptx::LaunchShape kOneWarp{{1}, {32}};
constexpr uint32_t kElements = 32 * 12;

std::string long_work(unsigned instructions = 300) {
  std::string text;
  for (unsigned i = 0; i < instructions; ++i) text += "mad.lo.u32 %r11, %r11, 5, %r10;";
  return text;
}

/// A loop over elements %r5, at %a3, with values %r10. Where that is a multiple of 4, a marked path on line 9
/// makes %r11 from it, and ends with `end`. If anything adds to %r20, that is stored at last.
std::string task_loop(const std::string& end, const std::string& after = "", const std::string& before = "",
                      const std::string& work = long_work()) {
  const bool sums = (end + after).find("%r20") != std::string::npos;
  return module_of(R"(.local .b32 own[2]; mov.u32 %r5, %r0; mov.u32 %r20, 0; st.local.u32 [own], %r0;
    TOP: mad.wide.u32 %a3, %r5, 4, %a0; ld.global.u32 %r10, [%a3];)" +
                       before + R"(
    and.b32 %r12, %r10, 3; setp.ne.u32 %p0, %r12, 0; .loc 1 9 0 @%p0 bra JOIN;
    .pragma "heddle_collect"; add.u32 %r11, %r10, %r5;)" +
                       work + end + R"(
    JOIN: .loc 1 11 0
    )" + after + "add.u32 %r5, %r5, %r3; setp.lt.u32 %p1, %r5, %r4; @%p1 bra TOP; OUT: .loc 1 20 0 " +
                       (sums ? "st.global.u32 [%a1+8192], %r20;" : ""),
                   ".shared .align 4 .b8 tile[1024];");
}

const std::string kStore = "st.global.u32 [%a3], %r11;";

/// The module with its marked path collected, whatever the rules say.
std::string forced(const std::string& text, const ptx::Dim3& block) {
  ptx::ir::Module module = ptx::ir::parse(text, "k.ptx");
  ptx::ir::Function flat = ptx::flattened(module.functions.back(), module);
  ptx::ccc::read_indices_first(flat);
  ptx::prepend_block(flat);
  const ptx::ccc::Kernel kernel(flat);
  ptx::ccc::Path path{kernel.marked_blocks().at(0), 0, ptx::ccc::BlockSet(flat.blocks.size())};
  for (uint32_t each = path.entry; kernel.structure.dominators.dominates(path.entry, each);
       path.join = ++each)
    path.blocks[each] = true;
  module.functions.back() = ptx::ccc::collect(kernel, {&path, 1}, block, 32);
  return ptx::ir::print(module);
}

class Rule : public testing::Test {
 protected:
  /// The pass refuses it for that reason, and is right to.
  void expect_needed(const std::string& module, const std::string& reason,
                     const Words& modes = {"marked", "auto"}, const ptx::LaunchShape& shape = kOneWarp) {
    for (const std::string& mode : modes) {
      const Rewritten kernel(module, config_with({"compiler.ccc=" + mode}), shape);
      EXPECT_FALSE(kernel.applied()) << mode;
      EXPECT_THAT(kernel.reason(), testing::AllOf(HasSubstr("the path at k.cu:9 stays"), HasSubstr(reason)))
          << mode;
    }
    const std::vector<uint32_t> right = bench.run(module, {shape}, kElements);
    ASSERT_FALSE(right.empty()) << bench.diagnosis;
    EXPECT_TRUE(bench.run(forced(module, shape.block), {shape}, kElements) != right);
  }

  Bench bench{config_with({})};
};

TEST_F(Rule, ThePlainLoopPassesAll) {
  const std::string module = task_loop(kStore);
  for (const std::string mode : {"marked", "auto"})
    EXPECT_EQ(Rewritten(module, config_with({"compiler.ccc=" + mode}), kOneWarp).reason(),
              "collected the path at k.cu:9");
  EXPECT_TRUE(bench.run(forced(module, {32}), {kOneWarp}, kElements) ==
              bench.run(module, {kOneWarp}, kElements));
}

TEST_F(Rule, NoResultInARegister) {
  expect_needed(task_loop("add.u32 %r20, %r20, %r11;"), "the same thread uses its result later");
}

TEST_F(Rule, NoResultThroughMemory) {
  expect_needed(task_loop(kStore, "ld.global.u32 %r13, [%a3]; add.u32 %r20, %r20, %r13;"),
                "the one at k.cu:11, which the same thread makes later");
}

TEST_F(Rule, NoLaterStoreOverItsOwn) {
  expect_needed(task_loop(kStore, "st.global.u32 [%a3], 5;"), "makes later");
}

TEST_F(Rule, NoLaterStoreOverWhatItReads) {
  expect_needed(task_loop("ld.global.u32 %r13, [%a3]; red.global.add.u32 [%a3+16384], %r13;",
                          "st.global.u32 [%a3], 5;"),
                "makes later", {"marked"});
}

TEST_F(Rule, NoIterationThatFeedsTheNext) {
  expect_needed(task_loop("st.global.u32 [%a3+128], %r11;"), "in another iteration", {"auto"});
}

TEST_F(Rule, NoPlaceThatAllIterationsWrite) {
  expect_needed(task_loop("st.global.u32 [%a1+16384], %r11;"), "in another iteration", {"auto"});
}

TEST_F(Rule, NoPointerThatMayStandStill) {
  const std::string module =
      module_of(R"(mov.u32 %r5, 0; add.u64 %a5, %a1, 16384; sub.u32 %r6, %r4, 384; mul.wide.u32 %a6, %r6, 4;
    TOP: mad.lo.u32 %r7, %r5, 32, %r0; mad.wide.u32 %a3, %r7, 4, %a0; ld.global.nc.u32 %r10, [%a3];
    and.b32 %r12, %r10, 3; setp.ne.u32 %p0, %r12, 0; .loc 1 9 0 @%p0 bra JOIN;
    .pragma "heddle_collect"; ld.global.u32 %r11, [%a5];)" +
                long_work() + R"(st.global.u32 [%a5], %r11;
    JOIN: add.u64 %a5, %a5, %a6; add.u32 %r5, %r5, 1; setp.lt.u32 %p1, %r5, 12; @%p1 bra TOP;)");
  expect_needed(module, "in another iteration", {"auto"});
}

TEST_F(Rule, NoAtomicsWhoseOrderMatters) {
  expect_needed(task_loop("cvt.rn.f32.u32 %f0, %r11; red.global.add.f32 [%a1+16384], %f0;",
                          "cvt.rn.f32.u32 %f1, %r10; red.global.add.f32 [%a1+16384], %f1;"),
                "may meet", {"auto"});
}

TEST_F(Rule, NoLocalMemory) {
  expect_needed(task_loop("ld.local.u32 %r13, [own]; st.global.u32 [%a3], %r13;"), "local memory at k.cu:9");
}

TEST_F(Rule, NoExitFromTheLoop) {
  expect_needed(task_loop(kStore + "setp.lt.u32 %p2, %r10, 500000; @%p2 bra OUT;"), "several ways on",
                {"marked"});
}

TEST_F(Rule, NoWarpOperationInThePath) {
  expect_needed(task_loop("activemask.b32 %r13; st.global.u32 [%a3], %r13;"), "a warp operation at k.cu:9");
}

TEST_F(Rule, NoBarrierWhileTasksWait) {
  const std::string own_word =
      "mov.u32 %r14, tile; mad.lo.u32 %r15, %r1, 4, %r14; st.shared.u32 [%r15], 0; bar.sync 0;";
  const std::string read_other =
      "bar.sync 0; xor.b32 %r16, %r1, 32; mad.lo.u32 %r16, %r16, 4, %r14; ld.shared.u32 %r17, [%r16]; "
      "add.u32 %r20, %r20, %r17; bar.sync 0;";
  expect_needed(task_loop("st.shared.u32 [%r15], %r11;", read_other, own_word), "wait across a barrier",
                {"marked", "auto"}, {{1}, {64}});
}

TEST_F(Rule, NoThreadThatWaitsForATask) {
  // Each thread waits until its neighbour's path, if it has one, has signalled.
  const std::string wait =
      R"(xor.b32 %r13, %r5, 1; mad.wide.u32 %a4, %r13, 4, %a0; ld.global.u32 %r14, [%a4]; and.b32 %r14, %r14, 3;
    WAIT: atom.global.or.b32 %r15, [%a4+16384], 0; setp.ne.u32 %p2, %r15, -1; setp.eq.and.u32 %p2, %r14, 0, %p2; @%p2 bra WAIT;)";
  expect_needed(task_loop("red.global.or.b32 [%a3+16384], -1; red.global.add.u32 [%a1+32768], %r11;", wait),
                "may wait for another thread", {"auto"});
}

TEST_F(Rule, NoFenceWhileTasksWait) {
  // The neighbour reads what the fence has published.
  const std::string read =
      "membar.cta; xor.b32 %r13, %r5, 1; mad.wide.u32 %a4, %r13, 4, %a0; ld.volatile.global.u32 %r14, [%a4]; "
      "add.u32 %r20, %r20, %r14;";
  expect_needed(task_loop(kStore, read), "a fence or an ordered access at k.cu:11");
}

TEST_F(Rule, NoCarryIntoThePath) {
  expect_needed(task_loop("addc.u32 %r11, %r11, 0;" + kStore, "", "add.cc.u32 %r13, %r10, 0xfff80000;"),
                "the carry");
}

TEST(Collection, RunsFullPassesAndOneDrain) {
  Bench bench(config_with({}));
  uint32_t tasks = 0;
  for (uint32_t i = 0; i < kElements; ++i) tasks += Bench::initial(i) % 4 == 0 ? 1 : 0;
  const auto instructions = [&](unsigned length) {
    const Rewritten kernel(task_loop(kStore, "", "", long_work(length)), config_with({"compiler.ccc=marked"}),
                           kOneWarp);
    bench.run(kernel.text, kernel.launch, kElements);
    EXPECT_EQ(bench.metrics.counters[model::Counter::kScratchpadConflicts], 0);
    return std::pair(bench.metrics.warp_instructions, bench.metrics.thread_instructions);
  };
  const auto [warps, threads] = instructions(100);
  const auto [more_warps, more_threads] = instructions(101);
  EXPECT_EQ(more_threads - threads, tasks);
  EXPECT_EQ(more_warps - warps, (tasks + 31) / 32);
}

/// The words of context, from the size of the stack.
size_t context_words(const std::string& module, const std::string& setting) {
  const Rewritten kernel(module, config_with({"compiler.ccc=marked", setting}), kOneWarp);
  return *kernel.rewrite.kernel->variables.back().elements / 32;
}

TEST(Collection, TheContextHasWhatVariesAndCannotBeRecomputed) {
  const std::string module = task_loop("add.u32 %r11, %r11, %r4;" + kStore);
  EXPECT_EQ(context_words(module, "compiler.ccc_compress=false"), 4);  // the index, the value and an address
  EXPECT_EQ(context_words(module, "compiler.ccc_compress=true"), 2);
}

/// It must be collected, and give what it gave.
void expect_collected(const std::string& module, const Words& settings,
                      const ptx::LaunchShape& shape = kOneWarp) {
  const model::Config config = config_with(settings);
  const Rewritten kernel(module, config, shape);
  ASSERT_TRUE(kernel.rewrite.reports.back().applied) << kernel.reason();
  Bench bench(config);
  EXPECT_TRUE(bench.run(kernel.text, kernel.launch, kElements) == bench.run(module, {shape}, kElements));
}

const std::string kBranch =
    R"(ld.global.u32 %r10, [%a1]; and.b32 %r12, %r10, 3; setp.ne.u32 %p0, %r12, 0; @%p0 bra JOIN; .pragma "heddle_collect";)";

TEST(Collection, DoesNotRecomputeFromARegisterThatHasChanged) {
  expect_collected(module_of("mov.u32 %r6, 1; L: xor.b32 %r7, %r0, %r6; mad.lo.u32 %r6, %r6, 3, 1; "
                             "setp.lt.u32 %p1, %r6, 500; @%p1 bra L;" +
                             kBranch + "add.u32 %r11, %r7, %r0; st.global.u32 [%a1], %r11; JOIN:"),
                   {"compiler.ccc=marked"});
}

TEST(Collection, DoesNotMoveAPathsLastStorePastALoad) {
  expect_collected(module_of("mov.u32 %r11, 1;" + kBranch + R"(mul.lo.u32 %r11, %r10, 7;
    JOIN: ld.global.u32 %r13, [%a1]; st.global.u32 [%a1], %r11; st.global.u32 [%a1+4096], %r13;
    setp.ne.u32 %p1, %r12, 1; @%p1 ret; .pragma "heddle_collect"; st.global.u32 [%a1+8192], %r0;)"),
                   {"compiler.ccc=marked"});
}

TEST(Collection, RepeatsAKernelWithGuardedLoads) {
  expect_collected(module_of("setp.lt.u32 %p1, %r0, %r4; @%p1 ld.global.u32 %r11, [%a1]; @!%p1 ret; and.b32 "
                             "%r10, %r11, 3; setp.ne.u32 %p0, %r10, 0; @%p0 ret;" +
                             long_work() + "st.global.u32 [%a1], %r11;"),
                   {"compiler.ccc=auto", "gpu.sm_count=1"}, {{20}, {32}});
}

TEST(Collection, CoalescedLoadsStayAheadOfIt) {
  const std::string module =
      task_loop(kStore, "", "", "ld.global.nc.u32 %r13, [%a3+16384]; add.u32 %r11, %r11, %r13;");
  const auto is_early = [&](const std::string& setting) {
    const std::string text =
        Rewritten(module, config_with({"compiler.ccc=marked", "compiler.ccc_early_loads=" + setting}),
                  kOneWarp)
            .text;
    return text.find("ld.global.nc") < text.find("vote.sync.ballot");
  };
  EXPECT_TRUE(is_early("true"));
  EXPECT_FALSE(is_early("false"));
}

TEST(Collection, WhereOneStackFitsTheCostliestPathGetsIt) {
  const std::string second = R"(setp.ne.u32 %p2, %r12, 1; @%p2 bra SKIP; .loc 1 13 0
    .pragma "heddle_collect"; mov.u32 %r11, %r10;)" +
                             long_work(900) + "red.global.add.u32 [%a3+16384], %r11; SKIP:";
  const auto reason = [&](const std::string& setting) {
    const model::Config config = config_with(
        {"compiler.ccc=marked", "scratchpad.block_bytes=3072", "compiler.ccc_costliest_first=" + setting});
    return Rewritten(task_loop("red.global.add.u32 [%a3+16384], %r11;", second), config, {{1}, {256}})
        .reason();
  };
  EXPECT_EQ(reason("true"),
            "collected the path at k.cu:13; the path at k.cu:9 stays, as its stack does not fit");
  EXPECT_THAT(reason("false"), testing::StartsWith("collected the path at k.cu:9;"));
}

TEST(Collection, AShortPathDoesNotBuyItsStackWithOccupancy) {
  const auto collected = [](unsigned length, const std::string& setting) {
    const model::Config config =
        config_with({"compiler.ccc=marked", "compiler.ccc_keep_occupancy=" + setting});
    return Rewritten(task_loop(kStore, "", "", long_work(length)), config, {{1}, {128}, 24 * 1024});
  };
  EXPECT_THAT(collected(10, "true").reason(), HasSubstr("would leave an SM 1 blocks of 2"));
  EXPECT_TRUE(collected(10, "false").applied());
  EXPECT_TRUE(collected(1000, "true").applied());
}

TEST(Collection, AutoLeavesShortPathsAndThoseThatWaitForMemory) {
  const auto reason = [](const std::string& work) {
    return Rewritten(task_loop(kStore, "", "", work), config_with({"compiler.ccc=auto"}), kOneWarp).reason();
  };
  EXPECT_THAT(reason(long_work(20)), HasSubstr("would not repay"));
  std::string loads;
  for (int i = 0; i < 100; ++i)
    loads += "ld.global.nc.u32 %r13, [%a3+" + std::to_string(4 * i) + "]; add.u32 %r11, %r11, %r13;";
  EXPECT_THAT(reason(loads), HasSubstr("waits for memory"));
}

}  // namespace
}  // namespace heddle::test
