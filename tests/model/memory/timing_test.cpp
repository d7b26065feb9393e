// Latencies and bandwidths of the memory system, each worked out by hand from the config.
#include <gtest/gtest.h>

#include "tests/model/test_gpu.h"

namespace heddle::test {
namespace {

using model::Counter;

constexpr unsigned kL1Hit = 35;
// A cycle in the miss queue, two links each way, the slice, and the line's three further flits.
constexpr unsigned kL2Hit = kL1Hit + 1 + 4 * 20 + 50 + 3;
// The link both ways, a cycle to enter the queue, a second burst to the bank group, CAS and its data.
constexpr unsigned kRowHit = kL2Hit + 2 * 50 + 1 + 3 + 12 + 2;
constexpr unsigned kRowConflict = kRowHit + 12 + 12;  // precharge, activate

/// The cycles of one step along a chain of pointers that lie `stride` bytes apart.
double chase(const model::Config& config, uint64_t stride, const std::string& load = "ld.global.u64") {
  TestGpu gpu(config, 4 << 20);
  std::vector<uint64_t> chain(32 * stride / 8 + 1);
  for (uint64_t at = 0; at <= 31 * stride; at += std::max<uint64_t>(stride, 8))
    chain[at / 8] = gpu.buffer + at + stride;
  gpu.write(chain);
  return gpu.cycles_per_step("mov.u64 %a1, %a0;", load + " %a1, [%a1];",
                             "setp.eq.u64 %p1, %a1, 0; @%p1 trap;", 1);
}

/// One channel and plain addresses, and an L2 too small for any line to last from one run to the next.
model::Config bare_dram() {
  model::Config config = one_sm();
  config.dram.channels = config.l2.slices = 1;
  config.l2.ways = 2;
  config.l2.bytes = 256;
  config.memory.hash_addresses = false;
  return config;
}

TEST(MemoryLatency, L1Hit) { EXPECT_EQ(chase(one_sm(), 0), kL1Hit); }
TEST(MemoryLatency, L2Hit) { EXPECT_EQ(chase(one_sm(), 128), kL2Hit); }
TEST(MemoryLatency, AVolatileLoadGetsOneSectorFromTheL2) {
  EXPECT_EQ(chase(one_sm(), 0, "ld.volatile.global.u64"), kL2Hit - 3);
}
TEST(MemoryLatency, DramRowHit) { EXPECT_EQ(chase(bare_dram(), 128), kRowHit); }
TEST(MemoryLatency, DramRowConflict) { EXPECT_EQ(chase(bare_dram(), uint64_t{16} * 4096), kRowConflict); }
TEST(MemoryLatency, ConstantCacheHit) { EXPECT_EQ(chase(one_sm(), 0, "ld.const.u64"), 8); }

model::Config with_llc(uint32_t bytes) {
  model::Config config = bare_dram();
  config.llc.bytes = bytes;
  config.llc.ways = 2;
  return config;
}

TEST(MemoryLatency, LlcHit) { EXPECT_EQ(chase(with_llc(1 << 20), 128), kL2Hit + 2 * 50 + 20); }
TEST(MemoryLatency, LlcMiss) { EXPECT_EQ(chase(with_llc(256), 128), kRowHit + 2 * 50 + 20); }

TEST(LastLevelCache, HasWhatTheHostCopiedAndWritesBackWhatItEvicts) {
  TestGpu gpu(with_llc(4096));
  const std::string own_word = "mul.wide.u32 %a1, %r0, 128; add.u64 %a1, %a0, %a1;";
  gpu.write(std::vector<uint32_t>(16 * 32, 1));
  const model::Metrics read =
      gpu.run(own_word + "ld.volatile.global.u32 %r1, [%a1]; setp.eq.u32 %p1, %r1, 0; @%p1 trap;", 16)
          .profile.metrics;
  EXPECT_GT(read.stalls[model::Stall::kDataLlc], 0);
  EXPECT_EQ(read.stalls[model::Stall::kDataMainMemory], 0);

  // Of 1,024 lines, the L2 keeps 2 and the LLC 32, and a few are still on their way.
  const model::Metrics written = gpu.run(own_word + "st.global.u32 [%a1], %r0;", 1024).profile.metrics;
  EXPECT_NEAR(written.counters[Counter::kDramWriteBytes] / 64.0, 1024 - 34 - 32, 32);
  const std::vector<uint32_t> words = gpu.read<uint32_t>(1024 * 32);
  for (uint32_t line = 0; line < 1024; ++line) ASSERT_EQ(words[32 * line], line);
}

TEST(MemoryLatency, WithNoL1EveryLoadGoesToTheL2) {
  model::Config config = one_sm();
  config.l1.bytes = 0;
  EXPECT_EQ(chase(config, 0), kL2Hit - 3);
}

TEST(MemoryLatency, ASectoredL1FetchesOnlyWhatIsAskedFor) {
  model::Config config = one_sm();
  config.l1.sectored = true;
  EXPECT_EQ(chase(config, 32), kL2Hit - 3);
}

TEST(MemoryLatency, TheL1HasWhatAKernelLeavesOfASharedScratchpad) {
  model::Config config = one_sm();
  config.l1.shares_scratchpad = true;
  TestGpu gpu(config);
  // Two laps of 32 KiB, which is more than the L1's own 16 and less than the 64 that it can have.
  const std::string laps = R"(mov.u32 %r2, 0; mov.u32 %r3, 0;
    L: and.b32 %r1, %r2, 32767; cvt.u64.u32 %a1, %r1; add.u64 %a1, %a0, %a1; ld.global.u32 %r1, [%a1];
    add.u32 %r3, %r3, %r1; add.u32 %r2, %r2, 128; setp.lt.u32 %p1, %r2, 65536; @%p1 bra L;)";
  EXPECT_EQ(gpu.warm(laps + "st.global.u32 [%a0], %r3;").counters[Counter::kL1Hits], 256);
  EXPECT_EQ(gpu.warm(laps + "st.shared.u32 [scratch], %r3;").counters[Counter::kL1Hits], 0);
}

TEST(MemoryTraffic, ASetWritesItsOldestDirtyLinesBackEarly) {
  model::Config config = bare_dram();
  config.l2.ways = 64;
  config.l2.bytes = 64 * 128;
  config.l2.dirty_ways = 5;
  TestGpu gpu(config);
  // 16 warps write a line each, and then idle until the write-backs have landed.
  const model::LaunchResult result =
      gpu.run("mul.wide.u32 %a1, %r0, 4; add.u64 %a1, %a0, %a1; st.global.u32 [%a1], %r0;" +
                  repeat("membar.gl; bar.sync 0; ld.volatile.global.u32 %r1, [%a1];", 4),
              512);
  EXPECT_EQ(result.profile.metrics.counters[Counter::kDramWriteBytes], (16 - 5) * 128);
  const std::vector<uint32_t> words = gpu.read<uint32_t>(512);
  for (uint32_t i = 0; i < words.size(); ++i) ASSERT_EQ(words[i], i);
}

TEST(MemoryTraffic, WritesWaitForAFullBatchOrForTheirPeriod) {
  model::Config config = bare_dram();
  config.gpu.launch_latency = 0;
  config.dram.write_batch = 5;
  TestGpu gpu(config);
  // The L2 holds two lines, so of 8 written, 6 go to DRAM: a batch and one more. Code evicts the rest.
  const std::string write =
      "mul.wide.u32 %a1, %r0, 4; add.u64 %a1, %a0, %a1; st.global.u32 [%a1], %r0; membar.gl;";
  const std::string linger = repeat("div.u32 %r0, 77, %r0;", 3) + "st.shared.u32 [scratch], %r0;";
  EXPECT_EQ(gpu.run(write + linger, 256).profile.metrics.counters[Counter::kDramWriteBytes], 5 * 128);
  EXPECT_EQ(gpu.run(repeat(linger, 5)).profile.metrics.counters[Counter::kDramWriteBytes], 3 * 128);
}

TEST(MemoryLatency, AfterAFlushEachPageIsWalkedOnce) {
  model::Config config = one_sm();
  config.memory.flush_before_launch = true;
  config.memory.page_walk_latency = 5000;
  TestGpu gpu(config, 8 << 20);
  const auto walks = [&](const std::string& offset) {
    const std::string step = "ld.global.u64 %a1, [%a0 + " + offset + "]; add.u64 %a0, %a0, %a1;";
    return gpu.warm("ld.global.u64 %a1, [%a0]; add.u64 %a0, %a0, %a1;" + step + "st.global.u32 [%a0], 0;")
               .cycles /
           5000;
  };
  EXPECT_EQ(walks("4096"), 2) << "the code's page, and the data's";
  EXPECT_EQ(walks("4194304"), 3);
}

TEST(MemoryLatency, AnIdealL1AlwaysHits) {
  model::Config config = bare_dram();
  config.memory.ideal = "l1";
  EXPECT_EQ(chase(config, 128), kL1Hit);
}

TEST(MemoryLatency, AnIdealL2AlwaysHits) {
  model::Config config = bare_dram();
  config.memory.ideal = "l2";
  EXPECT_EQ(chase(config, 128), kL2Hit);
}

TEST(MemoryLatency, AFenceWaitsForItsStoresRoundTrip) {
  // The store and the fence issue, the release starts, the line enters and leaves the miss queue.
  EXPECT_EQ(TestGpu().cycles_per_step("", "st.global.u32 [%a0], %r0; membar.gl;", ""), 4 + 4 * 20 + 50);
}

/// Each thread loads 16 bytes of its own.
const std::string kStream = R"(
  mov.u32 %r1, %ctaid.x; mad.lo.u32 %r1, %r1, 256, %r0; mad.wide.u32 %a1, %r1, 16, %a0;
  ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%a1];
  xor.b32 %r1, %r1, %r2; xor.b32 %r3, %r3, %r4; setp.ne.u32 %p1, %r1, %r3; @%p1 trap;)";

/// Bytes a cycle, from the difference between two lengths, which leaves out filling and draining.
double bandwidth(const model::Config& config, uint32_t blocks = 256) {
  TestGpu gpu(config, uint64_t{2} * blocks * 4096);
  const uint64_t half = gpu.warm(kStream, 256, blocks).cycles;
  return blocks * 4096.0 / static_cast<double>(gpu.warm(kStream, 256, 2 * blocks).cycles - half);
}

TEST(MemoryBandwidth, OneDramChannelMovesItsBusWidthEachCycle) {
  model::Config config = bare_dram();
  config.l2.bytes = 1 << 16;
  config.l2.ways = 8;
  config.dram.bytes_per_cycle = 8;
  EXPECT_NEAR(bandwidth(config), 8, 0.01 * 8);
}

TEST(MemoryBandwidth, AStreamGetsMostOfTheGtx480sPeak) {
  model::Config config;
  config.memory.flush_before_launch = true;
  const double peak = 6 * 32 * 924.0 / 700;
  const double measured = bandwidth(config, 1024);  // so long that the two runs' ends hardly count
  EXPECT_LE(measured, 1.01 * peak);
  EXPECT_GE(measured, 0.85 * peak);
}

TEST(MemoryBandwidth, OneSmGetsAFlitACycle) {
  model::Config config = one_sm();
  config.memory.ideal = "l2";
  EXPECT_NEAR(bandwidth(config), 32, 0.01 * 32);
}

TEST(MemoryBandwidth, SmsShareOneSlicesPort) {
  model::Config config = bare_dram();
  config.gpu.sm_count = 4;
  config.memory.ideal = "l2";
  config.l2.bytes_per_cycle = 16;
  EXPECT_NEAR(bandwidth(config), 16, 0.01 * 16);
}

TEST(MemoryBandwidth, OneCreditAllowsOnePacketForEachRoundTripOfALink) {
  model::Config config = one_sm();
  config.memory.ideal = "l2";
  config.interconnect.queue_entries = 1;
  EXPECT_NEAR(bandwidth(config), 128.0 / (2 * 20 + 3), 0.03);
}

TEST(MemoryBandwidth, OneMshrAllowsOneLineForEachRoundTrip) {
  model::Config config = one_sm();
  config.memory.ideal = "l2";
  config.l1.mshr_entries = 1;
  EXPECT_NEAR(bandwidth(config), 128.0 / (kL2Hit - kL1Hit), 0.01);
}

TEST(MemoryCounters, FollowAStreamDownToDram) {
  model::Config config;
  config.memory.flush_before_launch = true;
  const model::Counters counters = TestGpu(config).warm(kStream, 256, 30).counters;
  const uint64_t lines = 30 * 4096 / 128;
  const uint64_t code_lines = counters[Counter::kInstructionMisses];
  EXPECT_EQ(code_lines, 15);
  EXPECT_EQ(counters[Counter::kLoadInstructions], 30 * 8);
  EXPECT_EQ(counters[Counter::kLoadTransactions], lines);
  EXPECT_EQ(counters[Counter::kL1Misses], lines);
  EXPECT_EQ(counters[Counter::kL2LoadMisses], lines);
  EXPECT_EQ(counters[Counter::kRequestFlits], lines + code_lines);
  EXPECT_EQ(counters[Counter::kReplyFlits], 4 * (lines + code_lines));
  EXPECT_EQ(counters[Counter::kDramReadBytes], 128 * (lines + 1));
}

TEST(MemoryCounters, TheStoreBufferMergesStoresToALine) {
  const model::Counters counters =
      TestGpu()
          .warm("st.global.u32 [%a0], %r0; st.global.u32 [%a0+4], %r0; st.global.u32 [%a0+64], %r0;")
          .counters;
  EXPECT_EQ(counters[Counter::kStoreMerges], 2);
  EXPECT_EQ(counters[Counter::kL2Accesses], 1);
  EXPECT_EQ(counters[Counter::kL2Sectors], 2);
}

TEST(MemoryCounters, ACopyLeavesItsLinesInTheL2) {
  TestGpu gpu;
  gpu.write(std::vector<uint32_t>(1024));
  EXPECT_EQ(gpu.run(kStream, 256, 2).profile.metrics.counters[Counter::kL2LoadMisses], 4096 / 128);
}

}  // namespace
}  // namespace heddle::test
