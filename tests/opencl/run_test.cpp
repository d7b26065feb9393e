// OpenCL programs under the command.
#include "tests/opencl/opencl_test.h"

namespace heddle::test {
namespace {

bool applied(const Outcome& run, const std::string& pass) {
  const nlohmann::json& passes = run.result["kernels"][0]["passes"];
  return std::ranges::any_of(passes,
                             [&](const auto& each) { return each["name"] == pass && each["applied"]; });
}

TEST(OpenClRun, StallsCountOnTheLinesOfTheProgramsFile) {
  const Outcome run =
      run_kernel("scratch[l] = p[i];\nbarrier(CLK_LOCAL_MEM_FENCE);\np[i] = scratch[63 - l];", 6400, 64);
  EXPECT_EQ(run.out, "20476800\n");
  expect_sum_rules(run.result);
  EXPECT_THAT(run.result["compiler"].get<std::string>(), testing::StartsWith("clang "));
  std::map<int, nlohmann::json> lines;
  for (const auto& line : run.result["kernels"][0]["lines"]) lines[line["line"]] = line;
  EXPECT_THAT(lines[3]["file"].get<std::string>(), testing::EndsWith("/k.cl"));
  EXPECT_EQ(lines[3]["text"], "barrier(CLK_LOCAL_MEM_FENCE);");
  EXPECT_GT(lines[2]["stalls"]["memory_data.llc"], 0);
  EXPECT_GT(lines[3]["stalls"]["synchronization"], 0);
  EXPECT_GT(lines[4]["stalls"]["memory_data.scratchpad"], 0);
}

TEST(OpenClRun, AnAccessOutsideABufferIsAFaultButALoadFromItsPaddingAWarning) {
  const Outcome padded = run_kernel("p[i] += p[i + 10];", 10, 10);
  EXPECT_EQ(padded.out, "45\n");
  EXPECT_THAT(padded.err, HasSubstr("k.cl:2: warning: this loads from past the end of buffer 1"));
  for (const char* body : {"p[i + 1] = 0;", "p[i] = p[i + 23];"}) {
    const Outcome run = run_kernel(body, 10, 10);
    EXPECT_EQ(run.exit_code, 3);
    EXPECT_THAT(run.result.value("diagnosis", ""),
                testing::ContainsRegex("k.cl:2: fault in kernel k.*past the end of buffer 1"));
  }
}

TEST(OpenClRun, TheDigestSeesSharedMemoryThatTwoQueuesWrote) {
  const auto digest = [](const char* value, const char* sms) {
    const Outcome run = Heddle().run({"-s", sms, HEDDLE_OPENCL_PROGRAMS, "--", "queues", value});
    EXPECT_THAT(run, Passes());
    return run.result["output_digest"];
  };
  EXPECT_NE(digest("1", "gpu.sm_count=1"), digest("2", "gpu.sm_count=1"));
  EXPECT_EQ(digest("1", "gpu.sm_count=1"), digest("1", "gpu.sm_count=4"));
}

TEST(OpenClRun, CoarseningKeepsLocalArgumentsAndWorkGroupFunctionsApart) {
  const std::string body =
      "scratch[l] = p[i] * i;\nbarrier(CLK_LOCAL_MEM_FENCE);\np[i] = l * scratch[63 - l] + "
      "work_group_broadcast(i, 7)";
  for (const char* lowering : {"beignet", "tuned"}) {
    for (const auto& [level, more] :
         {std::pair{"block", " + work_group_scan_inclusive_add(i);"}, {"thread", ";"}}) {
      const Outcome merged =
          run_kernel(body + more, 64 * 11, 64,
                     {"-s", "compiler.coarsen=4", "-s", std::string("compiler.coarsen_level=") + level, "-s",
                      std::string("compiler.work_group_functions=") + lowering});
      EXPECT_TRUE(applied(merged, "coarsen")) << merged;
      EXPECT_EQ(merged.result["output_digest"], run_kernel(body + more, 64 * 11, 64).result["output_digest"]);
    }
  }
}

TEST(OpenClRun, ContextCollectionFillsTheWarpsOfADivergentLoop) {
  const std::string body = R"(
      for (int task = i; task < 64 * get_global_size(0); task += get_global_size(0)) {
        if ((task * 2654435761u >> 20) % 8 == 0) {
          uint x = task;
          _Pragma("unroll") for (int step = 0; step < 100; ++step) x = x * x + step;
          atomic_add(&p[task % 256], x & 255);
        }
      })";
  const Outcome plain = run_kernel(body, 1024, 64),
                collected = run_kernel(body, 1024, 64, {"-s", "compiler.ccc=auto"});
  EXPECT_TRUE(applied(collected, "ccc")) << collected;
  EXPECT_EQ(collected.out, plain.out);
  EXPECT_LT(collected.result["total"]["cycles"].get<double>(),
            0.6 * plain.result["total"]["cycles"].get<double>());
}

TEST(OpenClRun, TheWorkloadsPassOnGenAndNvidiaMachines) {
  for (const char* machine : {"gen75", "gen8", "gen9", "gtx480"}) {
    for (const Words& target : {Words{"peaks", "--", "9001", "100"},
                                Words{"collectives", "--", "999", "scan_add", "long", "9x7", "5"},
                                Words{"throughput", "--", "1", "2"}}) {
      Words command{"-c", machine};
      append(command, target);
      const Outcome run = Heddle().run(command);
      EXPECT_THAT(run, Passes());
      expect_sum_rules(run.result);
    }
  }
}

TEST(Gen, SkippingCyclesChangesNothing) {
  for (const Words& target : {Words{"peaks", "--", "30000", "32"}, Words{"saxpy", "--", "40001"}}) {
    Words settings{"l2.bytes=16384", "llc.bytes=65536", "l2.writeback_entries=2", "sm.warp_width=32"};
    const Outcome skipping = on_gen9(settings, target);
    EXPECT_THAT(skipping, Passes());
    EXPECT_GT(skipping.result["total"]["counters"]["llc.misses"], 0);
    settings.emplace_back("simulator.skip_cycles=false");
    expect_same_results(skipping, on_gen9(settings, target));
  }
}

TEST(Gen, AnEuComputesAtTheRateMeasuredOnAnHd530) {
  constexpr double kMeasured = 325.96 / 23;  // GFLOPS, by clpeak
  for (const char* width : {"8", "16", "32"}) {
    const Outcome run = on_gen9({std::string("sm.warp_width=") + width}, {"throughput", "--", "1", "1"});
    EXPECT_NEAR(std::stod(run.err) / 24, kMeasured, 0.15 * kMeasured) << width;
  }
}

TEST(Gen, ASubsliceHasSixteenBarriersAndAThreadFixedRegisters) {
  const nlohmann::json waits =
      run_kernel("barrier(CLK_LOCAL_MEM_FENCE); p[i] *= p[i];", 16 * 999, 16).result["kernels"][0];
  EXPECT_EQ(waits["peak_warps_per_sm"], 16);
  EXPECT_EQ(waits["occupancy"]["limiter"], "barriers");

  // 40 values are live at once, and a work-item has 128, 64 or 32 registers.
  const std::string body = R"(
      int v[40];
      _Pragma("unroll") for (int n = 0; n < 40; ++n) v[n] = ((volatile global int*)p)[i] + n;
      _Pragma("unroll") for (int n = 39; n >= 0; --n) ((volatile global int*)p)[i] = v[n];)";
  for (const int width : {8, 16, 32}) {
    const nlohmann::json kernel =
        run_kernel(body, width * 400, width, {"-s", "sm.warp_width=" + std::to_string(width)})
            .result["kernels"][0];
    EXPECT_EQ(kernel["peak_warps_per_sm"], 56);
    EXPECT_EQ(kernel["spill_bytes"] > 0, width == 32);
  }
}

TEST(Gen, TheSchedulersVerilogDoesNotCoIssue) {
  const Outcome run = on_gen9({"rtl.warp_scheduler=check"}, {"collectives"});
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("sm.issue_width"));
}

}  // namespace
}  // namespace heddle::test
