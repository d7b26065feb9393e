// heddle synth, and its figures in sweeps. The machine is tiny, so that Yosys is quick.
#include "cli/rtl/gate_simulator.h"
#include "runtime/host/files.h"
#include "tests/rtl/rtl_test.h"
#include "tests/support/csv.h"

namespace heddle::test {
namespace {

using nlohmann::json;

constexpr const char* kMachine =
    "base = 'gtx480'\ngpu.sm_count = 1\nsm.warp_width = 8\nscratchpad.banks = 4\n";

json synthesize(const RtlUser& heddle, const Texts& more) {
  heddle.write("tiny.toml", kMachine);
  Texts arguments{"synth", "scratchpad_arbiter", "-c", "tiny.toml"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  const Outcome synth = heddle.call(arguments);
  EXPECT_EQ(synth.exit_code, 0) << synth;
  EXPECT_THAT(synth.out, AllOf(HasSubstr("Critical path"), testing::Not(HasSubstr("PASS"))));
  return json::parse(heddle.read("heddle-synth/synth.json"));
}

TEST(Synth, GivesAreaTimingAndThePowerOfAProgram) {
  const RtlUser heddle;
  const json busy = synthesize(heddle, {"histogram", "--", "9001"});
  EXPECT_EQ(busy["flip_flops"], 8);                                                 // the waiting lanes
  EXPECT_NEAR(busy["gate_equivalents"], busy["area_um2"].get<double>() / 24, 0.5);  // osu018's NAND2X1
  EXPECT_THAT(heddle.read("heddle-synth/timing.txt"),
              HasSubstr("Startpoint: " + busy["critical_path_from"].get<std::string>().substr(0, 5)));
  EXPECT_THAT(busy["critical_path_ns"].get<double>(), AllOf(testing::Gt(0.5), testing::Lt(5)));
  EXPECT_THAT(heddle.read("heddle-synth/netlist.v"), HasSubstr("DFFPOSX1"));

  // With no access to shared memory, only the clock toggles.
  const json idle = synthesize(heddle, {"saxpy", "--", "9001"});
  const double clock_pj = idle["clock_pj_per_cycle"];
  EXPECT_NEAR(idle["energy_pj_per_cycle"], clock_pj, 0.01 * clock_pj);
  EXPECT_NEAR(idle["power_mw"], clock_pj / idle["critical_path_ns"].get<double>(), 0.01 * clock_pj);
  EXPECT_GT(busy["energy_pj_per_cycle"], 2 * clock_pj);
}

TEST(Synth, TakesAnotherLibrary) {
  const RtlUser heddle;
  const json usual = synthesize(heddle, {"saxpy", "--", "100"});
  std::string cells = read_file(usual["liberty"], 1 << 24);
  const std::string area = "area : 96;";  // of the two plain flip-flops
  for (size_t place = 0; (place = cells.find(area)) != std::string::npos;)
    cells.replace(place, area.size(), "area : 106;");
  heddle.write("my $cells; 2.lib", cells);
  EXPECT_EQ(synthesize(heddle, {"--liberty", "my $cells; 2.lib", "saxpy", "--", "100"})["area_um2"],
            usual["area_um2"].get<double>() + 8 * 10);

  heddle.write("empty.lib", "");
  const Outcome empty =
      heddle.call({"synth", "scratchpad_arbiter", "-c", "tiny.toml", "--liberty", "empty.lib"});
  EXPECT_EQ(empty.exit_code, 2);
  EXPECT_THAT(empty.err, HasSubstr("yosys failed"));
}

TEST(Synth, RefusesAWrongBlockAndAForeignFolder) {
  const RtlUser heddle;
  EXPECT_THAT(heddle.call({"synth", "manager"}).err, HasSubstr("use warp_manager, warp_scheduler"));
  heddle.write("mine/netlist.v", "module mine; endmodule");
  EXPECT_THAT(heddle.call({"synth", "warp_manager", "-o", "mine"}).err, HasSubstr("holds netlist.v"));
}

TEST(Synth, ASweepHasItsFiguresAsColumns) {
  const RtlUser heddle;
  const json own = synthesize(heddle, {"saxpy", "--", "100"});
  heddle.write("plan.toml",
               "machine = 'tiny.toml'\n[axes]\nscratchpad.banks = [4, 8]\n[synth]\nblocks = "
               "'scratchpad_arbiter'\n[[workload]]\ntarget = 'saxpy'\nargs = [100]\n");
  const Outcome sweep = heddle.call({"sweep", "plan.toml", "-o", "out"});
  ASSERT_EQ(sweep.exit_code, 0) << sweep;
  const Csv table(heddle.read("out/results.csv"));
  const Texts areas = table["synth.scratchpad_arbiter.area_um2"];
  EXPECT_EQ(std::stod(areas[0]), own["area_um2"]);
  EXPECT_GT(std::stod(areas[1]), std::stod(areas[0]));
  EXPECT_EQ(table["synth.area_um2_per_sm"], areas);
}

TEST(GateSimulator, CountsTheTogglesOfAFlipFlopThatInvertsItself) {
  // q' = enable and not q. Nodes: 1 enable, 2 q, 3 the gate.
  const rtl::Design design{.block = {}, .inputs = {{"enable_i", 1, 0}}, .input_words = 1};
  cli::GateSimulator netlist("aag 3 1 1 1 1\n2\n4 6\n4\n6 2 5\n",
                             "input 0 0 enable_i\nwire 4 0 q\nwire 3 0 disable\n", design);
  for (const uint32_t enable : {1, 1, 1, 1, 0, 0, 0}) netlist.cycle({&enable, 1});
  EXPECT_EQ(netlist.toggles("q"), 4);  // 0 1 0 1 0 0 0
  EXPECT_EQ(netlist.toggles("disable"), 2);
}

}  // namespace
}  // namespace heddle::test
