#include <gmock/gmock.h>

#include "model/system/config_loader.h"
#include "model/system/config_printer.h"
#include "tests/support/scratch.h"

namespace heddle::model {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class ConfigLoader : public testing::Test {
 protected:
  using Overrides = std::vector<std::string>;

  static Config load(const std::string& machine, const Overrides& overrides = {}) {
    return load_config({machine, overrides}, test::source_path("configs/machines"));
  }
  Config load_text(std::string_view text) const { return load(scratch_.write("m.toml", text)); }

  static std::string refusal(const std::string& machine, const Overrides& overrides = {}) {
    try {
      load(machine, overrides);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "accepted";
  }
  std::string refusal_of_text(std::string_view text) const { return refusal(scratch_.write("m.toml", text)); }

  test::Scratch scratch_;
};

TEST_F(ConfigLoader, TheDefaultsAreTheGtx480) { EXPECT_EQ(to_toml(load("gtx480")), to_toml(Config{})); }

TEST_F(ConfigLoader, EverySpellingOfAKeyIsTheSame) {
  for (const char* text :
       {"[gpu]\nsm_count = 4", "gpu.sm_count = 4", "\"gpu.sm_count\" = 4", "gpu = {sm_count = 4}",
        "gpu.sm_count = \"4\"", "gpu.sm_count = ' 4 '", "gpu.sm_count = 4.0", "gpu.sm_count = 0x4",
        "\xEF\xBB\xBF[gpu]\r\nsm_count = 4\r\n"}) {
    EXPECT_EQ(load_text(text).gpu.sm_count, 4) << text;
  }
}

TEST_F(ConfigLoader, OverridesTakeBareWordsInAnyCase) {
  const Config config = load("GTX480", {"sm.scheduler=LRR", "l1.sectored = True", "memory.ideal=\"l2\"",
                                        "instruction.fp32_fma.latency=9", "compiler.flags=-DA=1 -DB"});
  EXPECT_EQ(config.sm.scheduler, "lrr");
  EXPECT_TRUE(config.l1.sectored);
  EXPECT_EQ(config.memory.ideal, "l2");
  EXPECT_EQ(config.instruction[static_cast<size_t>(ptx::OpClass::kFp32Fma)].latency, 9);
  EXPECT_EQ(config.compiler.flags, "-DA=1 -DB");
}

TEST_F(ConfigLoader, AVersionMayBeWrittenAsANumber) {
  EXPECT_EQ(load_text("gpu.compute_capability = 7.0").gpu.compute_capability, "7.0");
}

TEST_F(ConfigLoader, LaterSettingsWinAndABaseCountsFromItsFile) {
  scratch_.write("größe/low.toml", "base = 'gtx480'\ngpu.sm_count = 2\nl1.ways = 2\nl1.latency = 2");
  const std::string top = scratch_.write("größe/top.toml", "base = 'low.toml'\nl1.ways = 8\nl1.latency = 3");
  const Config config = load(top, {"l1.latency=4", "l1.latency=5"});
  EXPECT_EQ(config.gpu.sm_count, 2);
  EXPECT_EQ(config.l1.ways, 8);
  EXPECT_EQ(config.l1.latency, 5);
}

TEST_F(ConfigLoader, PrintedConfigLoadsBack) {
  const Config config =
      load("gtx480", {"gpu.name=a \"b\" \\ é #", "l1.bytes=0", "memory.hash_addresses=false"});
  const Config again = load_text(to_toml(config));
  EXPECT_EQ(again.gpu.name, "a \"b\" \\ é #");
  EXPECT_EQ(to_toml(again), to_toml(config));
}

TEST_F(ConfigLoader, AWrongKeyGetsItsPlaceAndTheNearestKey) {
  EXPECT_THAT(refusal_of_text("\n[l1]\nmshr_entrys = 4"),
              AllOf(HasSubstr("m.toml:3: "), HasSubstr("'l1.mshr_entrys'"),
                    HasSubstr("l1.mshr_entries (1 to 4096)")));
  EXPECT_THAT(refusal_of_text("[gpus]\nsm_count = 4"),
              AllOf(HasSubstr("m.toml:1: "), HasSubstr("is gpu.sm_count")));
  const std::pair<std::string, std::string> slips[] = {{"sm_count", "gpu.sm_count"},
                                                       {"sm.sheduler", "sm.scheduler"},
                                                       {"l1.mshr_entry", "l1.mshr_entries"},
                                                       {"GPU.SM_COUNT", "gpu.sm_count"},
                                                       {"dram.tRCD", "dram.t_rcd"},
                                                       {"gpu.sm_cuont", "gpu.sm_count"},
                                                       {"l2.way", "l2.ways"},
                                                       {"sm.count", "gpu.sm_count"}};
  for (const auto& [typed, meant] : slips) {
    EXPECT_THAT(refusal("gtx480", {typed + "=1"}),
                AllOf(StartsWith("-s " + typed), HasSubstr("is " + meant + " ")));
  }
}

TEST_F(ConfigLoader, AWrongValueGetsItsPlaceAndTheAllowedValues) {
  EXPECT_THAT(refusal_of_text("[sm]\nscheduler = 'no_such'"),
              AllOf(HasSubstr("m.toml:2: "), HasSubstr("gto"), HasSubstr("lrr"), HasSubstr("'no_such'")));
  for (const std::string value :
       {"0", "-1", "257", "4294967297", "1.5", "nan", "true", "''", "'4 SMs'", "[4]", "{a = 1}"}) {
    EXPECT_THAT(refusal_of_text("gpu.sm_count = " + value),
                HasSubstr("m.toml:1: gpu.sm_count must be 1 to 256"));
  }
  EXPECT_THAT(refusal("gtx480", {"sm.warp_width=24"}), HasSubstr("a power of two from 8 to 32"));
  EXPECT_THAT(refusal("gtx480", {"l1.sectored=2"}), HasSubstr("true or false"));
  EXPECT_THAT(refusal("gtx480", {"compiler.arch=../x"}), HasSubstr("such as sm_70"));
  EXPECT_THAT(refusal("gtx480", {"gpu.name=a\nb"}), HasSubstr("gpu.name must be"));
  EXPECT_THAT(refusal("gtx480", {"gpu.sm_count"}), HasSubstr("KEY=VALUE"));
}

TEST_F(ConfigLoader, ARealNumberHasManySpellingsAndLoadsBackExactly) {
  const std::pair<std::string, double> cases[] = {
      {"2", 2},     {"2.5", 2.5},   {"' 2.5 '", 2.5}, {"'+.5'", 0.5},
      {"1e3", 1e3}, {"1e-7", 1e-7}, {"1_000", 1000},  {"0.30000000000000004", 0.1 + 0.2}};
  for (const auto& [text, value] : cases) {
    const Config config = load_text("energy.issue_pj = " + text);
    EXPECT_EQ(config.energy.issue_pj, value) << text;
    EXPECT_EQ(load_text(to_toml(config)).energy.issue_pj, value) << text;
  }
  EXPECT_THAT(to_toml(load("gtx480", {"energy.issue_pj=-0.0"})), HasSubstr("\nissue_pj = 0\n"));
  for (const std::string value :
       {"nan", "inf", "-0.1", "1.01", "'1e999'", "'0,5'", "'0.5 W'", "''", "true"}) {
    EXPECT_THAT(refusal_of_text("energy.array_exponent = " + value),
                HasSubstr("m.toml:1: energy.array_exponent must be 0.0 to 1.0"));
  }
}

TEST_F(ConfigLoader, UnsetEnergyKeysComeFromTheNearestGeneration) {
  const std::string file = scratch_.write("m.toml", "gpu.compute_capability = '7.5'\nenergy.board_watts = 5");
  const EnergyConfig energy = load(file, {"energy.sm_watts=3"}).energy;
  EXPECT_EQ(energy.dynamic_scale, load("v100").energy.dynamic_scale);
  EXPECT_EQ(energy.board_watts, 5);
  EXPECT_EQ(energy.sm_watts, 3);
  EXPECT_EQ(load(file, {"gpu.compute_capability=2.0"}).energy.dynamic_scale, energy.dynamic_scale);
  EXPECT_EQ(load_text("gpu.sm_count = 4").energy.dynamic_scale, Config{}.energy.dynamic_scale);
  EXPECT_EQ(load_text("base = 'pascal'\ngpu.compute_capability = '2.0'").energy.dynamic_scale,
            load("pascal").energy.dynamic_scale);
}

TEST_F(ConfigLoader, ABrokenRuleBlamesTheLastKeyThatWasSet) {
  EXPECT_THAT(
      refusal_of_text("base = 'gtx480'\nl1.ways = 3\nl1.latency = 9"),
      HasSubstr("m.toml:2: l1.bytes (16384) must be a multiple of l1.ways * memory.line_bytes (384)"));
  EXPECT_EQ(load("gtx480", {"l1.ways=3", "l1.bytes=384"}).l1.bytes, 384);
}

TEST_F(ConfigLoader, SettingsThatContradictEachOtherAreRefused) {
  for (const std::string setting :
       {"sm.max_warps=47", "sm.max_warps=130", "sm.register_granularity=48", "sm.alu_pipes=3",
        "sm.sfu_pipes=3", "sm.fp64_pipes=3", "sm.instruction_buffer_entries=32",
        "instruction_cache.bytes=128", "constant_cache.ways=3", "l2.bytes=1024", "dram.channels=5",
        "memory.sector_bytes=128", "dram.bytes_per_cycle=128", "memory.line_bytes=32", "dram.bank_groups=32",
        "memory.interleave_bytes=64", "dram.row_bytes=128"}) {
    EXPECT_THAT(refusal("gtx480", {setting}), AllOf(StartsWith("-s " + setting), HasSubstr(") must be ")));
  }
}

TEST_F(ConfigLoader, BadFilesAreRefused) {
  EXPECT_THAT(refusal("gtx48"), AllOf(HasSubstr("'gtx48'"), HasSubstr("gtx480")));
  EXPECT_THAT(refusal(scratch_.root()), HasSubstr("cannot read"));
  EXPECT_THAT(refusal_of_text("\n\nsm.scheduler = lrr"), HasSubstr("m.toml:3: not valid TOML"));
  EXPECT_THAT(refusal_of_text("\"l1.ways\" = 2\n[l1]\nways = 4"), HasSubstr("l1.ways is also set at"));
  EXPECT_THAT(refusal_of_text("[gpu]\nbase = 'gtx480'"), HasSubstr("m.toml:2: base must stand before"));
  EXPECT_THAT(refusal_of_text(""), HasSubstr("m.toml: the file sets nothing"));
  EXPECT_THAT(refusal_of_text("base = 4"), HasSubstr("m.toml:1: base must be"));
  EXPECT_THAT(refusal_of_text("\nbase = 'gone.toml'"), HasSubstr("m.toml:2: 'gone.toml' is neither"));
}

TEST_F(ConfigLoader, LimitsHold) {
  scratch_.write("other.toml", "base = './m.toml'");
  EXPECT_THAT(refusal_of_text("base = 'other.toml'"),
              AllOf(HasSubstr("other.toml:1: "), HasSubstr("its own base")));

  scratch_.write("1", "gpu.sm_count = 3");
  for (int i = 2; i <= 17; ++i) scratch_.write(std::to_string(i), "base = '" + std::to_string(i - 1) + "'");
  EXPECT_EQ(load(scratch_.path("16")).gpu.sm_count, 3);
  EXPECT_THAT(refusal(scratch_.path("17")), HasSubstr("at most 16 files"));

  EXPECT_THAT(refusal_of_text(std::string(kMaxTomlBytes + 1, '#')), HasSubstr("at most 65536 bytes"));
  EXPECT_THAT(refusal_of_text("a = " + std::string(30'000, '[')), HasSubstr("m.toml:1: "));
  std::string deep_key;
  while (deep_key.size() < 2 * kMaxTomlDots) deep_key += "a.";
  EXPECT_THAT(refusal_of_text(deep_key + "a = 1"),
              HasSubstr("m.toml:1: values may be nested at most 32 deep"));
  EXPECT_THAT(refusal_of_text("[" + deep_key + "a.a]"), HasSubstr("at most 4096 dots"));
}

}  // namespace
}  // namespace heddle::model
