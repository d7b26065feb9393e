// Programs with the Verilog beside the model, or in its place.
#include "tests/rtl/rtl_test.h"

namespace heddle::test {
namespace {

using nlohmann::json;

const Texts kBlocks{"warp_manager", "warp_scheduler", "stall_classifier", "scratchpad_arbiter"};

Texts with_all(const std::string& mode, Texts settings) {
  for (const std::string& block : kBlocks)
    settings.push_back(std::string("rtl.").append(block).append("=").append(mode));
  return settings;
}

/// All that the simulation found, but for the counts of co-simulation itself.
json findings(const Outcome& run) {
  json kept{run.result["output_digest"], run.result["total"], run.result["kernels"], run.result["timeline"]};
  json flat = kept.flatten();
  for (auto entry = flat.begin(); entry != flat.end();)
    entry = entry.key().find("/rtl.") != std::string::npos ? flat.erase(entry) : std::next(entry);
  return flat;
}

void expect_no_difference(const RtlUser& heddle, const Texts& settings, const Texts& target) {
  const Outcome plain = heddle.simulate(settings, target);
  for (const char* mode : {"check", "drive"}) {
    const Outcome run = heddle.simulate(with_all(mode, settings), target);
    ASSERT_EQ(run.exit_code, 0) << run;
    EXPECT_EQ(run.out, "PASS\n");
    EXPECT_EQ(json::diff(findings(plain), findings(run)), json::array()) << mode << ' ' << target.front();
    const json& total = run.result["total"];
    for (const std::string& block : kBlocks)
      EXPECT_GE(total["counters"]["rtl." + block + ".cycles_checked"], total["sm_cycles"]) << block;
  }
}

class Machine : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Verilog, Machine, testing::Values("gtx480", "v100"),
                         [](const auto& test) { return test.param; });

TEST_P(Machine, RunsEveryWorkloadAsTheModelDoesUnderEachPolicy) {
  const RtlUser heddle;
  const std::vector<Texts> programs{{"bfs", "1500"},
                                    {"histogram", "20001"},
                                    {"mandelbrot", "70"},
                                    {"reduce", "20001"},
                                    {"saxpy", "20001"},
                                    {"sgemm", "32"},
                                    {"spmv", "1001"},
                                    {"stencil", "80"},
                                    {"raytrace", "70"},
                                    {"checksum", "21"},
                                    {"walk", "201"},
                                    {"polynomial", "7001"},
                                    {"search", "7001"},
                                    {"probe", "5"},
                                    {"uts", "200"},
                                    {"utsd", "600"},
                                    {"locks", "1"},
                                    {"implicit", "20"},
                                    {source_path("tests/rtl/mixed.cu"), "0"}};
  for (const std::string policy : {"block", "release", "warp"}) {
    for (const Texts& program : programs)
      expect_no_difference(heddle, {"sm.resource_management=" + policy},
                           {"-c", GetParam(), program[0], "--", program[1]});
  }
}

TEST(Verilog, AgreesUnderTheOtherSchedulersAndThrottlesAndWithoutSkipping) {
  const RtlUser heddle;
  const Texts mixed{source_path("tests/rtl/mixed.cu")};
  expect_no_difference(heddle, {"sm.scheduler=lrr", "sm.resource_management=warp", "sm.warp_threshold=43"},
                       mixed);
  expect_no_difference(
      heddle, {"sm.scheduler=two_level", "sm.resource_management=warp", "gpu.sm_count=3", "sm.dueling=true"},
      mixed);
  expect_no_difference(heddle, {"simulator.skip_cycles=false", "sm.reconvergence=independent"}, mixed);
}

TEST(Verilog, AnEditedSchedulerSteersUnderDrive) {
  const RtlUser heddle;
  heddle.edit("warp_scheduler/warp_scheduler.sv", "if (POLICY == 1)", "if (POLICY <= 1)");
  const json greedy = heddle.simulate({}).result["total"]["cycles"],
             in_turns = heddle.simulate({"sm.scheduler=lrr"}).result["total"]["cycles"];
  ASSERT_NE(greedy, in_turns);
  EXPECT_EQ(heddle.simulate({"rtl.directory=copy", "rtl.warp_scheduler=drive"}).result["total"]["cycles"],
            in_turns);
  EXPECT_EQ(heddle.simulate({"rtl.directory=copy", "rtl.warp_scheduler=check"}).result["status"], "mismatch");
}

TEST(Verilog, WhatCannotBeIsAMismatchUnderDriveToo) {
  const RtlUser heddle;
  heddle.edit("warp_manager/range_allocator.sv", "power = power & power >>", "power = power | power >>");
  heddle.edit("warp_scheduler/scoreboard.sv", "pending_q | reserve_i", "pending_q");
  EXPECT_THAT(
      heddle.simulate({"rtl.directory=copy", "sm.resource_management=warp", "rtl.warp_manager=drive"}).err,
      HasSubstr("where there are not enough free"));
  EXPECT_THAT(heddle.simulate({"rtl.directory=copy", "rtl.warp_scheduler=drive"}).err,
              HasSubstr("a warp that waits for"));
}

TEST(Verilog, ABarrierThatOpensEarlyIsAMismatchUnderDriveToo) {
  const RtlUser heddle;
  heddle.edit("warp_manager/barrier_table.sv", "= count >= (", "= count + 1'b1 >= (");
  EXPECT_THAT(
      heddle.simulate({"rtl.directory=copy", "sm.resource_management=warp", "rtl.warp_manager=drive"}).err,
      HasSubstr("exactly when all its warps have come"));
}

TEST(Verilog, WhatVerilatorCannotRunIsBlamedOnTheVerilog) {
  const auto run_with = [](const std::string& from, const std::string& to) {
    const RtlUser heddle;
    heddle.edit("stall_classifier/stall_classifier.sv", from, to);
    return heddle.simulate({"rtl.directory=copy", "rtl.stall_classifier=check"});
  };
  const std::string read = "assign cycles_o = cycles[counter_i];";
  const Outcome loop = run_with(
      read, "logic ring; assign ring = issued_i && !ring; assign cycles_o = cycles[counter_i] + 32'(ring);");
  EXPECT_EQ(loop.result["status"], "mismatch");
  EXPECT_THAT(loop.err, HasSubstr("combinational loop"));
  EXPECT_THAT(run_with(read, read + " initial $fatal;").err,
              HasSubstr("$stop at stall_classifier/stall_classifier.sv:"));
  EXPECT_THAT(
      run_with(read, read + " string s; always @(posedge clk_i) begin $display(s); s <= {s, \"x\"}; end").err,
      HasSubstr("it has a string"));
  EXPECT_THAT(run_with("[    2:0] refusal_i", "[3:0] refusal_i").err, HasSubstr("with the same widths"));
}

TEST(Verilog, TheClassifiersCountersEndAsTheResultsStalls) {
  const RtlUser heddle;
  heddle.edit("stall_classifier/stall_classifier.sv", "assign cycles[c] = cycles_q;",
              "assign cycles[c] = cycles_q; always @(posedge clk_i) if (rst_ni && step[c]) "
              "$display(\"counted %0d\", c);");
  const auto counts = [&](const char* skipping) {
    const Outcome run =
        heddle.simulate({"gpu.sm_count=1", "rtl.directory=copy", "rtl.stall_classifier=check", skipping},
                        {"reduce", "--", "3001"});
    std::vector<uint64_t> counters(16);
    for (size_t place = 0; (place = run.err.find("counted ", place)) != std::string::npos; ++place)
      ++counters.at(std::stoi(run.err.substr(place + 8, 2)));
    const json& stalls = run.result["total"]["stalls"];
    EXPECT_EQ(
        json({counters[2], counters[4], counters[5], counters[7]}),
        json({stalls["synchronization"], stalls["compute_data"], stalls["control"], stalls["no_stall"]}));
    return counters;
  };
  EXPECT_EQ(counts("simulator.skip_cycles=true"), counts("simulator.skip_cycles=false"));
}

TEST(Verilog, AMismatchHasItsCycleItsValuesAndAWaveformThatEndsThere) {
  const RtlUser heddle;
  heddle.edit("warp_manager/warp_manager.sv", ".give_i       (reclaim_block)", ".give_i (1'b0)");
  const Texts settings{"rtl.directory=copy", "sm.resource_management=warp", "rtl.warp_manager=check"};
  const std::string diagnosis = heddle.simulate(settings).result["diagnosis"];
  ASSERT_THAT(
      diagnosis,
      ContainsRegex(
          "at cycle [0-9]+, on SM [01]:\n  free_shared_o is [0-9]+ in the RTL, and [0-9]+ in the model"));
  const uint64_t cycle = std::stoull(diagnosis.substr(diagnosis.find("cycle ") + 6));
  const std::string waveform = heddle.read("heddle-out/mismatch.vcd");
  EXPECT_THAT(waveform, AllOf(HasSubstr(" free_shared_o "), HasSubstr("$scope module u_shared"),
                              HasSubstr('#' + std::to_string(10 * (cycle - 20)) + '\n')));
  EXPECT_EQ(std::stoull(waveform.substr(waveform.rfind("\n#") + 2)) / 10, cycle);

  Texts unskipped = settings;
  unskipped.emplace_back("simulator.skip_cycles=false");
  EXPECT_THAT(heddle.simulate(unskipped).err, HasSubstr(diagnosis.substr(0, diagnosis.find('\n'))));
  ASSERT_EQ(heddle.simulate({}).exit_code, 0);
  EXPECT_FALSE(heddle.exists("heddle-out/mismatch.vcd"));
}

TEST(Verilog, ATraceHasAWaveformOfItsWindow) {
  const RtlUser heddle;
  const Outcome run =
      heddle.simulate({"rtl.warp_manager=check"}, {"--trace", "30000:30100", "reduce", "--", "50001"});
  ASSERT_EQ(run.exit_code, 0) << run;
  const std::string waveform = heddle.read("heddle-out/warp_manager.vcd");
  EXPECT_EQ(std::stoull(waveform.substr(waveform.find("\n#") + 2)), 300'000);
  EXPECT_EQ(std::stoull(waveform.substr(waveform.rfind("\n#") + 2)), 300'995);
}

TEST(Verilog, WhatCannotRunIsRefusedWithItsCause) {
  RtlUser heddle;
  const auto refusal = [&](const Texts& settings, const Texts& target = {"saxpy"}) {
    const Outcome run = heddle.simulate(settings, target);
    EXPECT_EQ(run.exit_code, 2) << run;
    return run.err;
  };
  EXPECT_THAT(refusal({"rtl.warp_manager=check"}, {"--functional", "saxpy"}), HasSubstr("--functional"));
  EXPECT_THAT(refusal({"rtl.scratchpad_arbiter=check", "scratchpad.banks=2"}),
              HasSubstr("scratchpad.banks to be from 4"));
  EXPECT_THAT(refusal({"rtl.warp_manager=check", "rtl.directory=nowhere"}),
              HasSubstr("nowhere has no folder common"));
  heddle.edit("common/lowest_one.sv", "assign one_o", "assign one_o one_o");
  EXPECT_THAT(refusal({"rtl.stall_classifier=check", "rtl.directory=copy"}),
              HasSubstr("common/lowest_one.sv:14:"));

  std::filesystem::create_symlink(*find_program("env"), heddle.path("env"));
  heddle.environment["PATH"] = heddle.root();
  EXPECT_THAT(refusal({"rtl.warp_manager=check"}, {"/bin/true"}), HasSubstr("install the package verilator"));
  EXPECT_THAT(heddle.call({"synth", "warp_manager"}).err, HasSubstr("install the package yosys"));
}

TEST(Verilog, ASweepRunsAPointAgainOnlyAfterItsVerilogHasChanged) {
  const RtlUser heddle;
  heddle.edit("scratchpad_arbiter/scratchpad_arbiter.sv", "module scratchpad_arbiter",
              "module scratchpad_arbiter");
  heddle.write("plans/plan.toml",
               "[set]\ngpu.sm_count = 2\nrtl.directory = '../copy'\n[axes]\nrtl.scratchpad_arbiter = ['off', "
               "'check']\n[[workload]]\ntarget = 'histogram'\nargs = [9001]\n");
  const Texts sweep{"sweep", "plans/plan.toml", "-o", "out"};
  ASSERT_EQ(heddle.call(sweep).exit_code, 0);
  heddle.edit("scratchpad_arbiter/scratchpad_arbiter.sv", "atomic_i ? leaders", "1'b0 ? leaders");
  EXPECT_EQ(heddle.call(sweep).exit_code, 3);
  EXPECT_THAT(heddle.read("out/results.csv"),
              AllOf(HasSubstr("histogram,off,ok,"), HasSubstr("histogram,check,mismatch,")));
  EXPECT_EQ(heddle.list("out/points").size(), 3);
}

}  // namespace
}  // namespace heddle::test
