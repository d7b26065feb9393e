#include <gmock/gmock.h>

#include <filesystem>

#include "cli/advise/hardware_cost.h"
#include "runtime/host/words.h"
#include "tests/support/heddle.h"

namespace heddle::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Advise : public testing::Test, public Heddle {
 protected:
  /// Synthesis takes minutes, so it fails unless a test wants it.
  Advise() {
    write_script("tools/yosys", "exit 1");
    environment["PATH"] = path("tools") + ':' + std::getenv("PATH");
  }

  static Arguments planted(const std::string& kind, const Words& settings = {}) {
    Arguments words{"-s", "gpu.sm_count=2"};
    for (const std::string& setting : settings) append(words, {"-s", setting});
    append(words, {source_path("tests/advise/planted.cu")});
    if (!kind.empty()) append(words, {"--", kind});
    return words;
  }

  Outcome try_to_advise(Arguments words) const {
    words.insert(words.begin(), "advise");
    return call(words);
  }

  json advise(const Arguments& words) const {
    const Outcome outcome = try_to_advise(words);
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
    EXPECT_EQ(outcome.out, "");
    return json::parse(read("heddle-advice/advice.json"));
  }

  json repeat(const json& trial) const {
    Heddle shell;
    shell.executable = "/bin/sh";
    const std::string folder = std::filesystem::path(executable).parent_path();
    const Outcome outcome =
        shell.call({"-c", "PATH=$0:$PATH; " + trial["command"].get<std::string>(), folder});
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
    return outcome.result["total"];
  }

  /// The change with that key is among the first three, and its command gives its figures.
  json expect_remedy(const std::string& key, const Arguments& words) const {
    const json advice = advise(words);
    const json& changes = advice["changes"];
    EXPECT_TRUE(std::is_sorted(changes.begin(), changes.end(),
                               [](const json& a, const json& b) { return a["speedup"] > b["speedup"]; }));
    for (size_t rank = 0; rank < 3; ++rank) {
      const json& change = changes.at(rank);
      if (!change["set"].contains(key)) continue;
      const json before = repeat(advice["baseline"]), after = repeat(change);
      EXPECT_EQ(after["cycles"], change["cycles"]);
      EXPECT_DOUBLE_EQ(change["speedup"], before["cycles"].get<double>() / after["cycles"].get<double>());
      EXPECT_DOUBLE_EQ(change["energy_ratio"],
                       after["energy_joules"].get<double>() / before["energy_joules"].get<double>());
      EXPECT_GT(change["speedup"], 1.1);
      EXPECT_EQ(change["output_matches"], true);
      return change;
    }
    ADD_FAILURE() << key << " is not among the first three of " << changes.dump(1);
    return {};
  }
};

TEST_F(Advise, TooFewMissRegisters) {
  json change = expect_remedy("l1.mshr_entries", planted("gather", {"l1.mshr_entries=4"}));
  EXPECT_EQ(change["kind"], "hardware");
  EXPECT_EQ(change["stalls"][0]["label"], "memory_structural.mshr_full");
  EXPECT_THAT(change["lines"].dump(), HasSubstr("\"line\":13"));
  // On each of two SMs, an entry has a tag and eight times a destination and a lane mask.
  EXPECT_EQ(change["cost"]["storage_bits"],
            2 * (change["set"]["l1.mshr_entries"].get<int>() - 4) * (48 + 8 * (16 + 32)));
}

TEST_F(Advise, TooSmallAStoreBuffer) {
  expect_remedy("l1.store_buffer_entries", planted("scatter", {"l1.store_buffer_entries=2"}));
}
TEST_F(Advise, TooSmallAnL1) { expect_remedy("l1.bytes", planted("look_up", {"l1.bytes=8192"})); }
TEST_F(Advise, TooNarrowAMemoryBus) {
  expect_remedy("dram.bytes_per_cycle", planted("gather", {"dram.bytes_per_cycle=1"}));
}
TEST_F(Advise, TooNarrowAnInterconnect) {
  expect_remedy("interconnect.flit_bytes", planted("gather", {"interconnect.flit_bytes=4"}));
}

TEST_F(Advise, TooFewMissRegistersInTheL2) {
  expect_remedy("l2.mshr_entries", planted("gather", {"l2.mshr_entries=1"}));
}
TEST_F(Advise, TooSmallAConstantCache) {
  expect_remedy("constant_cache.bytes", planted("constants", {"constant_cache.bytes=1024"}));
}
TEST_F(Advise, TooFewWarpSlots) {
  expect_remedy("sm.max_warps", planted("gather", {"sm.max_warps=8", "sm.max_block_threads=256"}));
}

TEST_F(Advise, TooNarrowAnL2PortNeedsNoWiderFlit) {
  json change = expect_remedy("l2.bytes_per_cycle", planted("look_up", {"l2.bytes_per_cycle=1"}));
  EXPECT_EQ(change["set"].size(), 1);
}

TEST_F(Advise, Divergence) {
  json change = expect_remedy("compiler.ccc", {"-s", "gpu.sm_count=2", "divergence", "--", "32768"});
  EXPECT_EQ(change["kind"], "software");
  EXPECT_EQ(change["cost"]["storage_bits"], 0);
}

TEST_F(Advise, ThreadsWithTooLittleToDo) {
  expect_remedy("compiler.coarsen", {"-s", "gpu.sm_count=2", "ladder", "--", "32768", "3"});
}
TEST_F(Advise, LocksUnderGpuCoherence) {
  expect_remedy("memory.protocol", {"-c", "gsi", "-s", "gpu.sm_count=4", "locks", "--", "4", "spin"});
}

TEST_F(Advise, ASlowLoweringOfWorkGroupFunctions) {
  expect_remedy("compiler.work_group_functions", {"-c", "gen9", "-s", "compiler.work_group_functions=beignet",
                                                  "collectives", "--", "4096", "reduce_add"});
}

TEST_F(Advise, WarpsThatWaitForTheirBlock) {
  json change = expect_remedy("sm.resource_management", {"-s", "gpu.sm_count=1", "checksum", "--", "32"});
  EXPECT_FALSE(change["cost"].contains("area_um2"));
  EXPECT_THAT(change["cost"]["note"], HasSubstr("logic of unknown area"));
}

TEST_F(Advise, TooFewBanksCostTheirSynthesisedArea) {
  if (!find_program("yosys")) GTEST_SKIP() << "there is no yosys";
  environment.erase("PATH");
  const Words machine{"sm.warp_width=8",         "sm.max_warps=4",        "sm.max_blocks=4",
                      "sm.max_block_threads=32", "scratchpad.bytes=4096", "scratchpad.banks=4"};
  json change = expect_remedy("scratchpad.banks", planted("share", machine));
  const auto area_with = [&](const std::string& banks) {
    Arguments words{"synth", "scratchpad_arbiter"};
    for (const std::string& setting : machine) append(words, {"-s", setting});
    append(words, {"-s", "scratchpad.banks=" + banks, source_path("tests/advise/planted.cu"), "--", "share"});
    const Outcome synth = call(words);
    EXPECT_EQ(synth.exit_code, 0) << synth;
    return json::parse(read("heddle-synth/synth.json"))["area_um2"].get<double>();
  };
  EXPECT_NEAR(change["cost"]["area_um2"], 2 * (area_with("8") - area_with("4")), 1);  // one on each SM
}

TEST_F(Advise, TwoBottlenecksGoBestTogether) {
  const json advice = advise(
      planted("gather", {"l1.mshr_entries=4", "l1.store_buffer_entries=1", "interconnect.flit_bytes=8"}));
  const json& together = advice.at("combination");
  EXPECT_GT(together["speedup"], advice["changes"][0]["speedup"].get<double>() * 1.1);
  EXPECT_EQ(repeat(together)["cycles"], together["cycles"]);
}

TEST_F(Advise, WhereNothingHelpsItNamesTheBound) {
  const json advice = advise(planted("compute", {"sm.scheduler=two_level"}));
  EXPECT_THAT(advice["finding"], testing::AllOf(HasSubstr("No change gains"),
                                                HasSubstr("the number of instructions sets the pace")));
  EXPECT_FALSE(advice.contains("combination"));
}

TEST_F(Advise, ARaceShowsAsDifferingResults) {
  const Outcome outcome = try_to_advise(planted("order"));
  EXPECT_THAT(read("heddle-advice/advice.json"), HasSubstr("\"output_matches\": false")) << outcome;
}

TEST_F(Advise, EveryTrialGetsTheInput) {
  input = "compute";
  const json advice = advise(planted(""));
  EXPECT_EQ(advice["failures"].size(), 0);
  EXPECT_EQ(repeat(advice["changes"][0])["cycles"], advice["changes"][0]["cycles"]);

  write("kind.txt", "compute");
  const Outcome lacking = try_to_advise(planted("file"));
  EXPECT_EQ(lacking.exit_code, 7);
  EXPECT_THAT(lacking.err, HasSubstr("--input"));
  EXPECT_FALSE(exists("heddle-advice/advice.json"));
  Arguments words = planted("file");
  words.insert(words.begin(), {"--input", "kind.txt"});
  EXPECT_EQ(advise(words)["baseline"]["cycles"], advice["baseline"]["cycles"]);
}

TEST_F(Advise, WhatTrialsCannotSeeIsNeitherStaleNorSilent) {
  const json first = advise(planted("either"));
  EXPECT_EQ(first["notes"].size(), 0);
  write("kind.txt", "");
  EXPECT_THAT(advise(planted("either"))["notes"].dump(), HasSubstr("--input must name"));
  environment["PLANTED"] = "scatter";
  const json other = advise(planted("either"));
  EXPECT_NE(other["baseline"]["cycles"], first["baseline"]["cycles"]);
  EXPECT_EQ(other["notes"].size(), 0);
}

TEST_F(Advise, WhatCannotBeAdvisedOnSaysWhy) {
  write("mine/notes.txt", "");
  const std::tuple<Arguments, int, const char*> cases[] = {
      {{"saxpi"}, 2, "heddle: 'saxpi' is neither"},    {{"--functional", "saxpy"}, 2, "--functional"},
      {{"-o", "mine", "saxpy"}, 2, "holds notes.txt"}, {{"-s", "l1.bites=1", "saxpy"}, 2, "l1.bytes"},
      {planted("nothing"), 2, "no timed kernel"},      {planted("fault"), 3, "planted.cu:18"}};
  for (const auto& [words, status, complaint] : cases) {
    EXPECT_EQ(exists("heddle-advice"), status == 3);
    const Outcome outcome = try_to_advise(words);
    EXPECT_EQ(outcome.exit_code, status) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
  }
}

TEST_F(Advise, ASweepLeavesItsFolderAlone) {
  advise(planted("either"));
  write("plan.toml", "[[workload]]\ntarget = 'saxpy'\nargs = ['32']\n");
  const Outcome outcome = call({"sweep", "plan.toml", "-o", "heddle-advice"});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("holds advice"));
}

TEST(StorageBits, CountDataTagsAndOwnership) {
  const model::Config before;
  model::Config larger, denovo;
  larger.l1.bytes += 16384;
  denovo.memory.protocol = "denovo";
  EXPECT_EQ(cli::storage_bits(larger) - cli::storage_bits(before), 15 * 128 * (1024 + 48));
  EXPECT_EQ(cli::storage_bits(denovo) - cli::storage_bits(before), 15 * 4096 * 2 + 196608);
}

TEST(ShellLine, KeepsEveryWordAsItIs) {
  const Words words{"a b", "", "it's", "$(id)", "*", "~", "\n", "k=v"};
  std::string expected;
  for (const std::string& word : words) expected.append(word).push_back('|');
  EXPECT_EQ(run_captured({{"sh", "-c", "printf '%s|' " + shell_line(words)}}).output, expected);
}

}  // namespace
}  // namespace heddle::test
