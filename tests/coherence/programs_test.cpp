// Whole programs under each protocol, on each network.
#include <gmock/gmock.h>

#include "tests/model/programs/program_test.h"

namespace heddle::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Protocol : public testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  static bool is_denovo() { return std::get<0>(GetParam()) == "denovo"; }

  static Outcome run(Words settings, Words target) {
    settings.insert(settings.begin(), {"gpu.sm_count=4", "memory.protocol=" + std::get<0>(GetParam()),
                                       "interconnect.topology=" + std::get<1>(GetParam())});
    target.insert(target.begin(), {"-c", "gsi", "--max-cycles", "20000000"});
    return run_with(settings, target);
  }
};

INSTANTIATE_TEST_SUITE_P(Coherence, Protocol,
                         testing::Combine(testing::Values("gpu", "denovo"),
                                          testing::Values("crossbar", "mesh")),
                         [](const auto& test) {
                           return std::get<0>(test.param) + '_' + std::get<1>(test.param);
                         });

TEST_P(Protocol, RunsEveryWorkloadAlsoWithTinyCachesAndBuffers) {
  const Words tiny{"l1.bytes=128",
                   "l1.ways=2",
                   "l2.slices=4",
                   "l2.ways=2",
                   "l2.bytes=1024",
                   "l1.mshr_entries=2",
                   "l1.mshr_merges=2",
                   "l1.store_buffer_entries=2",
                   "l1.miss_queue_entries=2",
                   "interconnect.queue_entries=2",
                   "l2.request_entries=2",
                   "l2.mshr_entries=2",
                   "l2.writeback_entries=2"};
  const std::vector<Words> programs{
      {"bfs", "700"},     {"histogram", "9001"}, {"mandelbrot", "40"}, {"reduce", "9001"},
      {"saxpy", "9001"},  {"sgemm", "32"},       {"spmv", "301"},      {"stencil", "40"},
      {"raytrace", "40"}, {"checksum", "9"},     {"walk", "41"},       {"polynomial", "3001"},
      {"search", "2001"}, {"probe", "1"},        {"uts", "600"},       {"utsd", "1500"},
      {"locks", "2"},     {"implicit", "13"},    {"reuse", "2"},       {"handover", "5"},
      {"ladder", "3001"}, {"transpose", "40"},   {"patterns", "2001"}, {"frontier", "301"},
      {"cuckoo", "2001"}};
  for (const Words& program : programs) {
    for (const Words& settings : {Words{}, tiny}) {
      const Outcome outcome = run(settings, {program[0], "--", program[1]});
      ASSERT_EQ(outcome.out, "PASS\n") << program[0] << outcome;
      // Launches that overlap share their cycles.
      if (program[0] != "handover") expect_sum_rules(outcome.result);
    }
  }
  for (Words settings : {Words{}, tiny}) {
    if (!settings.empty())
      settings.insert(settings.end(),
                      {"cpu.cache_bytes=128", "cpu.cache_ways=2", "cpu.store_buffer_entries=2"});
    settings.emplace_back("cpu.tracing=true");
    EXPECT_EQ(run(settings, {"handover", "--", "5"}).out, "PASS\n");
  }
}

TEST_P(Protocol, ShowsNoForbiddenOutcomeButAStaleValueWithoutFences) {
  for (const std::string scope : {"block", "device", "system"}) {
    const Outcome litmus = run({}, {source_path("tests/coherence/litmus.cu"), "--", scope});
    EXPECT_THAT(litmus.out, StartsWith("message passing 0\nstore buffering 0\ncoherence order 0\nindependent "
                                       "reads 0\natomicity 0\nunfenced "))
        << scope << litmus;
    // A block's warps share one L1.
    EXPECT_EQ(litmus.out.ends_with("unfenced 0\n"), scope == "block") << scope << litmus.out;
  }
}

/// A fence of block scope promises the CPU nothing.
TEST_P(Protocol, ShowsNoForbiddenOutcomeWithTheCpuInARole) {
  for (const std::string scope : {"device", "system"}) {
    for (const std::string role : {"0", "2"}) {
      const Outcome litmus =
          run({"cpu.tracing=true"}, {source_path("tests/coherence/litmus.cu"), "--", scope, role});
      EXPECT_THAT(litmus.out,
                  StartsWith("message passing 0\nstore buffering 0\ncoherence order 0\nindependent "
                             "reads 0\natomicity 0\nunfenced "))
          << scope << role << litmus;
      EXPECT_FALSE(litmus.out.ends_with("unfenced 0\n")) << scope << role;
    }
  }
}

TEST_P(Protocol, TheCpuWorksTogetherWithKernels) {
  const std::string source = source_path("tests/coherence/cpu.cu");
  for (const char* name : {"volatile_flags", "registered", "plain_polls", "threads_count", "unseen_writes"}) {
    for (const char* ideal : {"memory.ideal=none", "memory.ideal=l1"}) {
      const Outcome outcome = run({"cpu.tracing=true", ideal}, {source, "--", name});
      EXPECT_EQ(outcome.out, "PASS\n") << name << ideal << outcome;
    }
  }
  const Words target{"handover", "--", "4"};
  expect_same_results(run({"cpu.tracing=true"}, target),
                      run({"cpu.tracing=true", "simulator.skip_cycles=false"}, target));
}

TEST_P(Protocol, AnSmFetchesWhatTheCpuOwns) {
  const Words target{source_path("tests/coherence/cpu.cu"), "--", "counted"};
  const Outcome traced = run({"cpu.tracing=true"}, target), untraced = run({}, target);
  ASSERT_EQ(traced.out + untraced.out, "PASS\nPASS\n") << traced << untraced;
  const nlohmann::json& counters = traced.result["total"]["host_counters"];
  EXPECT_EQ(counters["cpu.stores"], 1024);
  EXPECT_EQ(counters["cpu.loads"], 1024);
  EXPECT_EQ(counters["cpu.bytes_sent"], 4096);
  EXPECT_EQ(counters["cpu.bytes_received"], 4096);
  EXPECT_GT(traced.result["total"]["stalls"]["memory_data.remote_l1"], 0);
  EXPECT_EQ(untraced.result["total"]["stalls"]["memory_data.remote_l1"], 0);
  EXPECT_EQ(sum(untraced.result["total"]["host_counters"]), 0);
  EXPECT_EQ(traced.result["output_digest"], untraced.result["output_digest"]);
}

TEST_P(Protocol, DmaAndStashMoveTheRightWords) {
  for (const char* name : {"random_tiles", "atomics_and_bytes", "turns", "stages", "neighbours", "polls"}) {
    const Words target{source_path("tests/coherence/local_memories.cu"), "--", name};
    const Outcome skipping = run({}, target);
    ASSERT_EQ(skipping.out, "PASS\n") << name << skipping;
    expect_sum_rules(skipping.result);
    expect_same_results(skipping, run({"simulator.skip_cycles=false"}, target));
    for (const Words& settings :
         {Words{"l1.bytes=0", "l1.mshr_entries=1", "l1.store_buffer_entries=1", "dma.queue_entries=1"},
          Words{"memory.ideal=l1"}, Words{"memory.flush_before_launch=true"}})
      EXPECT_EQ(run(settings, target).out, "PASS\n") << name << settings[0];
    EXPECT_EQ(run({}, {"--functional", target[0], "--", name}).out, "PASS\n") << name;
  }
}

TEST_P(Protocol, OnlyAStashThatOwnsWordsKeepsThemForTheNextLaunch) {
  const Outcome reuse = run({"gpu.sm_count=1"}, {"reuse", "--", "2", "stash"});
  ASSERT_EQ(reuse.out, "PASS\n") << reuse;
  // Each of 2,048 fields has a line to itself, and is loaded and stored.
  EXPECT_EQ(reuse.result["launches"][0]["counters"]["stash.misses"], 4096);
  EXPECT_EQ(reuse.result["launches"][1]["counters"]["stash.hits"], is_denovo() ? 4096 : 0);
}

TEST_P(Protocol, ASpinOfManySmsThatNothingEndsIsADeadlock) {
  for (const char* l1 : {"l1.bytes=32768", "l1.bytes=0"}) {
    const Outcome spin =
        run({"gpu.sm_count=8", l1}, {source_path("tests/coherence/host_meets_owners.cu"), "--", "spin"});
    EXPECT_EQ(spin.result["status"], "deadlock") << l1 << spin;
  }
}

TEST_P(Protocol, AFlushLeavesNothingInTheCaches) {
  for (const char* l1 : {"l1.bytes=32768", "l1.bytes=0"}) {
    const Outcome twice = run({"memory.flush_before_launch=true", l1},
                              {source_path("tests/coherence/host_meets_owners.cu"), "--", "twice"});
    ASSERT_EQ(twice.out, "PASS\n") << twice;
    // But for the few lines that were still being written back.
    EXPECT_GT(twice.result["launches"][1]["counters"]["dram.read_bytes"], 60'000) << l1;
  }
}

TEST_P(Protocol, TheConstantCacheSeesWhatAKernelWrote) {
  for (const char* ideal : {"memory.ideal=none", "memory.ideal=l1"})
    EXPECT_EQ(run({ideal}, {source_path("tests/coherence/host_meets_owners.cu"), "--", "constant"}).out,
              "PASS\n")
        << ideal;
}

TEST_P(Protocol, BlamesARemoteL1OnlyWhereL1sOwnWords) {
  const Words target{"locks", "--", "3", "ticket"};
  const Outcome skipping = run({}, target);
  const nlohmann::json& total = skipping.result["total"];
  EXPECT_EQ(total["stalls"]["memory_data.remote_l1"] > 0, is_denovo());
  EXPECT_EQ(total["counters"]["l2.forwards"] > 0, is_denovo());
  EXPECT_EQ(total["counters"]["interconnect.flit_hops"] > 0, std::get<1>(GetParam()) == "mesh");
  expect_same_results(skipping, run({"simulator.skip_cycles=false"}, target));
}

TEST(LocalMemories, AMisuseNamesItsCauseAndLine) {
  const Words causes{"invalid 260-byte dma_load at offset 0",
                     "invalid 64516-byte dma_store",
                     "must be multiples of 4",
                     "stash.maps allows no more",
                     "the stash has a tile mapped there",
                     "invalid 4294967296-byte dma_load",
                     "0 bytes past the end"};
  for (size_t how = 0; how < causes.size(); ++how) {
    const Outcome run =
        run_with({}, {source_path("tests/coherence/local_memories.cu"), "--", "misuse", std::to_string(how)});
    ASSERT_EQ(run.result["status"], "fault") << how << run;
    EXPECT_THAT(run.result["diagnosis"].get<std::string>(),
                AllOf(HasSubstr(causes[how]), HasSubstr("local_memories.cu:")));
  }
}

TEST(Cpu, AHitTakesItsLatencyAtItsOwnClock) {
  const Outcome run =
      run_with({"cpu.tracing=true", "cpu.clock_mhz=2000", "cpu.latency=3", "gpu.clock_mhz=500"},
               {"-c", "gsi", source_path("tests/coherence/cpu.cu"), "--", "hits"});
  ASSERT_EQ(run.out, "PASS\n") << run;
  // 40,000 stores to one word, whose one miss they hide, and the cycle in which it finds them complete.
  EXPECT_EQ(run.result["total"]["host_counters"]["cpu.cycles"], 40'000 * 3 / 4 + 1);
  EXPECT_EQ(run.result["total"]["elapsed_cycles"], 40'000 * 3 / 4 + 1);
}

TEST(LocalMemories, APollThroughTheEngineThatNothingEndsIsADeadlock) {
  const Outcome run = run_with({}, {"--max-cycles", "2000000",
                                    source_path("tests/coherence/local_memories.cu"), "--", "polls_in_vain"});
  EXPECT_EQ(run.result["status"], "deadlock") << run;
}

TEST(LocalMemories, AnSmThatOnlyTransfersIsNotIdle) {
  const Outcome run = run_with({"gpu.sm_count=1"}, {"-c", "gsi", "reuse", "--", "1", "dma"});
  ASSERT_EQ(run.out, "PASS\n") << run;
  // The store alone has 2,048 lines.
  EXPECT_LT(run.result["total"]["stalls"]["idle"], 1024);
}

TEST(Cpu, IsSharedByThreadsAndHostFunctions) {
  for (const char* name : {"volatile_under_a_mutex", "host_function_counts"}) {
    const Outcome run = run_with({"cpu.tracing=true"}, {source_path("tests/coherence/cpu.cu"), "--", name});
    EXPECT_EQ(run.out, "PASS\n") << name << run;
  }
}

TEST(Cpu, TheRuntimesUntimedCopiesAreNotCounted) {
  const std::string source = source_path("tests/coherence/prints.cu");
  const Outcome loaded = run_with({}, {source}), launched = run_with({}, {source, "--", "launch"});
  ASSERT_EQ(loaded.out + launched.out, "hello\n") << loaded << launched;
  // A copy engine gives the module's variables their values in both.
  EXPECT_EQ(launched.result["total"]["host_counters"], loaded.result["total"]["host_counters"]);
}

TEST(Cpu, GoesOnAfterAFault) {
  const Outcome run =
      run_with({"cpu.tracing=true"}, {source_path("tests/coherence/cpu.cu"), "--", "goes_on_after_a_fault"});
  EXPECT_EQ(run.out, "PASS\n") << run;
  EXPECT_EQ(run.result["status"], "fault");
}

TEST(Cpu, AnExecutableNeedsTheHooks) {
  const Heddle heddle;
  for (const bool hooked : {false, true}) {
    ASSERT_EQ(heddle
                  .call({"cc", hooked ? "--trace-host" : "-w", source_path("workloads/handover.cu"), "-o",
                         "program"})
                  .exit_code,
              0);
    const Outcome run = heddle.run({"-s", "cpu.tracing=true", "./program", "--", "2"});
    EXPECT_EQ(run.out, "PASS\n") << run;
    EXPECT_EQ(run.err.find("built without its hooks") == std::string::npos, hooked) << run;
    EXPECT_EQ(run.result["total"]["host_counters"]["cpu.atomics"] > 0, hooked);
    // Two chunks of 4 KiB, there and back.
    EXPECT_EQ(run.result["total"]["host_counters"]["copy.bytes"], 16'384);
    EXPECT_EQ(heddle.run({"./program", "--", "2"}).out, "PASS\n");
  }
}

}  // namespace
}  // namespace heddle::test
