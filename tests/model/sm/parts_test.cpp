// The SM's plain parts, each on its own.
#include <gtest/gtest.h>

#include <map>
#include <numeric>
#include <random>
#include <set>

#include "model/inspect/stall_classifier.h"
#include "model/sm/bank_arbiter.h"
#include "model/sm/barriers.h"
#include "model/sm/coalescer.h"
#include "model/sm/occupancy.h"
#include "model/sm/reconvergence_stack.h"
#include "model/system/registry.h"
#include "ptx/semantics/semantics.h"

namespace heddle::model {
namespace {

TEST(ReconvergenceStack, RunsBothPathsAndThenJoinsThem) {
  ReconvergenceStack stack;
  stack.start(0b1111);
  EXPECT_TRUE(stack.branch({.target = 3, .reconverge = 4}, 0b0011));
  EXPECT_EQ(std::pair(stack.pc(), stack.active()), std::pair(1U, 0b1100U));
  EXPECT_FALSE(stack.branch({.target = 4, .reconverge = 4}, 0b1100));
  EXPECT_EQ(std::pair(stack.pc(), stack.active()), std::pair(3U, 0b0011U));
  stack.exit(0b0001);
  EXPECT_EQ(std::pair(stack.pc(), stack.active()), std::pair(4U, 0b1110U));
  stack.exit(0b1110);
  EXPECT_TRUE(stack.finished());
}

TEST(Barriers, OpenWhenTheLastWarpArrivesOrExits) {
  Barriers barriers(3);
  EXPECT_EQ(barriers.take({}), 0);
  EXPECT_EQ(barriers.take({}), 0);
  EXPECT_EQ(barriers.take({.exit = true}), 1);
  EXPECT_EQ(barriers.take({.number = 5, .warps = 2}), 0);
  EXPECT_EQ(barriers.take({.number = 5, .warps = 2}), 1 << 5);
}

TEST(StallClassifier, FollowsGsisOrder) {
  WarpsByClass inputs{1, 2, 4, 8, 16, 32};
  for (const StallClass expected :
       {StallClass::kMemoryStructural, StallClass::kMemoryData, StallClass::kSynchronization,
        StallClass::kComputeStructural, StallClass::kComputeData, StallClass::kControl}) {
    EXPECT_EQ(classify(inputs).stall_class, expected);
    inputs[static_cast<size_t>(expected)] = 0;
  }
  EXPECT_EQ(classify(inputs).stall_class, StallClass::kIdle);
}

std::unique_ptr<WarpScheduler> scheduler_with(const std::string& name,
                                              std::initializer_list<unsigned> warps) {
  auto scheduler = Registry<WarpScheduler>::create(name, {.active_warps = 2});
  for (const unsigned warp : warps) scheduler->add(warp);
  return scheduler;
}

TEST(WarpScheduler, GtoStaysWithAWarpAndThenTakesTheOldest) {
  const auto gto = scheduler_with("gto", {2, 0, 1});
  EXPECT_EQ(gto->pick({0b011, 0}), 0);
  EXPECT_EQ(gto->pick({0b111, 0}), 0);
  EXPECT_EQ(gto->pick({0b110, 0}), 2);
}

TEST(WarpScheduler, LrrTakesTurns) {
  const auto lrr = scheduler_with("lrr", {0, 1, 2});
  for (const unsigned expected : {0, 1, 2, 0}) EXPECT_EQ(lrr->pick({0b111, 0}), expected);
  EXPECT_EQ(lrr->pick({0b101, 0}), 2);
}

TEST(WarpScheduler, TwoLevelSwapsOnlyForALongWait) {
  const auto two_level = scheduler_with("two_level", {0, 1, 2});
  for (const unsigned expected : {0, 1, 0}) EXPECT_EQ(two_level->pick({0b111, 0}), expected);
  EXPECT_EQ(two_level->pick({0b100, 0}), WarpScheduler::kNobody);
  EXPECT_EQ(two_level->pick({0b100, 0b001}), 2);
}

TEST(WarpScheduler, NoneStarvesAReadyWarp) {
  for (const std::string& name : Registry<WarpScheduler>::names()) {
    const auto scheduler = scheduler_with(name, {0, 1, 2, 3, 4});
    std::set<unsigned> picked;
    for (int cycle = 0; cycle < 10'000; ++cycle) picked.insert(scheduler->pick({0b11111, 0}));
    picked.erase(WarpScheduler::kNobody);
    EXPECT_EQ(picked.size(), 5) << name;
  }
}

TEST(Occupancy, NamesItsLimiter) {
  const auto fit = [](BlockDemand demand, uint64_t grid = 1000) {
    const Occupancy result = occupancy(Config{}, demand, grid);
    return std::pair(result.warps_per_sm, std::string(result.limiter));
  };
  using Fit = std::pair<uint32_t, std::string>;
  EXPECT_EQ(fit({32, 16, 0}), Fit(32, "warps"));
  EXPECT_EQ(fit({8, 36, 0}), Fit(24, "registers"));
  EXPECT_EQ(fit({8, 16, 20 << 10}), Fit(16, "shared_memory"));
  EXPECT_EQ(fit({2, 16, 0}), Fit(16, "blocks"));
  EXPECT_EQ(fit({8, 16, 0}, 16), Fit(16, "grid"));
  EXPECT_EQ(register_budget(Config{}, 1024), 32);
}

LaneWindow window_of(const ptx::Row& offsets, ptx::LaneMask lanes, unsigned access_bytes) {
  LaneWindow window;
  compute_offsets(offsets.lanes.data(), 0, lanes, access_bytes, window);
  return window;
}

TEST(BankArbiter, ServesAnAtomicsLanesOneByOne) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    const unsigned banks = 1U << random() % 7;
    const unsigned range = 1U << random() % 10;
    const ptx::LaneMask lanes = random() | 1U << random() % 32;
    ptx::Row offsets;
    for (uint32_t& offset : offsets.lanes) offset = 4 * (random() % range);
    const LaneWindow window = window_of(offsets, lanes, 4);
    const BankArbiter arbiter(banks);
    unsigned passes = 0;
    for (ptx::LaneMask left = lanes; left != 0; ++passes)
      left &= ~arbiter.arbitrate({window, left, 4, true}).served;
    const BankArbiter::Cost cost = arbiter.cost({window, lanes, 4, true});
    ASSERT_EQ(cost.passes, passes);
    ASSERT_EQ(cost.conflicts, passes - (std::popcount(lanes) + banks - 1) / banks);
  }
}

TEST(GatherWords, LoadsEachActiveLanesWordOnEveryVectorTarget) {
  std::mt19937 random(3);
  for (const std::string& target : ptx::vector_targets()) {
    ASSERT_TRUE(ptx::select_vector_target(target));
    for (int trial = 0; trial < 2000; ++trial) {
      const unsigned first = random() % 40;
      const unsigned range = 1 + random() % (1U << random() % 7);
      const ptx::LaneMask lanes = (trial % 2 == 0 ? ~0U : random()) | 1U << random() % 32;
      ptx::Row offsets;
      for (uint32_t& offset : offsets.lanes) offset = 4 * (first + random() % range);
      const LaneWindow window = window_of(offsets, lanes, 4);
      std::vector<uint32_t> memory(window.highest / 4 + 1);  // no larger, so that ASan sees a stray load
      std::iota(memory.begin(), memory.end(), 1000);
      ptx::Row row{};
      gather_words(reinterpret_cast<const std::byte*>(memory.data()), window, row.lanes.data());
      for (unsigned lane = 0; lane < 32; ++lane)
        ASSERT_EQ(row.lanes[lane], (lanes >> lane & 1) != 0 ? 1000 + offsets.lanes[lane] / 4 : 0) << target;
    }
  }
}

TEST(BankArbiter, NeedsAsManyPassesAsTheFullestBankHasWords) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const unsigned bytes = 1U << random() % 5;
    const unsigned range = 1U << random() % 10;
    const ptx::LaneMask lanes = random() | 1U << random() % 32;
    ptx::Row offsets;
    std::map<unsigned, std::set<unsigned>> words_in_bank;
    for (unsigned lane = 0; lane < 32; ++lane) {
      const unsigned offset = offsets.lanes[lane] = random() % range * bytes;
      for (unsigned byte = offset; (lanes >> lane & 1) != 0 && byte < offset + bytes; ++byte)
        words_in_bank[byte / 4 % 32].insert(byte / 4);
    }
    size_t expected = 0;
    for (const auto& [bank, words] : words_in_bank) expected = std::max(expected, words.size());
    const LaneWindow window = window_of(offsets, lanes, bytes);
    ASSERT_EQ(BankArbiter(32).cost({window, lanes, bytes, false}).passes, expected) << "trial " << trial;
  }
}

TEST(Coalescer, MakesOneTransactionForEachLineWithItsLanesAndSectors) {
  std::mt19937 random(2);
  Coalescer coalescer{Config{}};
  for (int trial = 0; trial < 3000; ++trial) {
    const unsigned bytes = 1U << random() % 5;
    const unsigned stride = random() % 3;  // 2 stands for random addresses
    const uint64_t base = 0x10000 + random() % 64 * bytes;
    WarpAccess access;
    access.global_lanes = trial % 2 == 0 ? ~0U : random() | 1;
    std::array<uint64_t, 32> addresses{};
    std::map<Address, std::pair<ptx::LaneMask, SectorMask>> expected, actual;
    for (unsigned lane = 0; lane < 32; ++lane) {
      const uint64_t address = addresses[lane] =
          base + (stride == 2 ? random() % 500 : lane * stride) * bytes;
      if ((access.global_lanes >> lane & 1) == 0) continue;
      expected[address / 128 * 128].first |= 1U << lane;
      expected[address / 128 * 128].second |= 1U << address % 128 / 32;
    }
    access.pattern =
        compute_addresses(addresses.data(), 0, access.global_lanes, bytes, access.addresses.data());
    ptx::Op op;
    op.kind = ptx::OpKind::kLoad;
    op.memory = {0, ptx::Space::kGlobal, 1, static_cast<uint8_t>(bytes), false, false, false};
    LineCounters counters;
    for (const Transaction& found : coalescer.coalesce(op, access, counters))
      actual[found.line] = {found.lanes, found.sectors};
    ASSERT_EQ(actual, expected) << "trial " << trial;
    ASSERT_EQ(counters[Counter::kLoadTransactions], expected.size());
  }
}

}  // namespace
}  // namespace heddle::model
