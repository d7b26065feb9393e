// The work-group functions: their results, their cost, and their diagnosis.
#include "tests/opencl/opencl_test.h"

namespace heddle::test {
namespace {

const Words kLowerings{"beignet", "shuffle", "tuned"};

std::string lowering(const std::string& name) { return "compiler.work_group_functions=" + name; }

class EachLoweringAndWidth : public testing::TestWithParam<std::tuple<std::string, int>> {
 protected:
  const int width = std::get<1>(GetParam());
  const Words settings{lowering(std::get<0>(GetParam())), "sm.warp_width=" + std::to_string(width)};
};

INSTANTIATE_TEST_SUITE_P(WorkGroup, EachLoweringAndWidth,
                         testing::Combine(testing::ValuesIn(kLowerings), testing::Values(8, 16, 32)),
                         [](const auto& test) {
                           return std::get<0>(test.param) + std::to_string(std::get<1>(test.param));
                         });

/// HEDDLE_ALL_SIZES=1 tries every size up to the limit.
TEST_P(EachLoweringAndWidth, MatchesTheHost) {
  Words command{HEDDLE_OPENCL_PROGRAMS, "--", "groups", "1", "3", "255", "256", "7x5", "16x2x2", "3x5x7"};
  for (const int size : {width, width + 1, 2 * width, 3 * width + 6}) command.push_back(std::to_string(size));
  for (int size = 2; size < 255 && !environment_variable("HEDDLE_ALL_SIZES").empty(); ++size)
    command.push_back(std::to_string(size));
  EXPECT_THAT(on_gen9(settings, command), Passes());
}

class EachLowering : public testing::TestWithParam<std::string> {
 protected:
  static Outcome run(const std::string& body, int items, int group, Words options = {}) {
    append(options, {"-s", lowering(GetParam())});
    return run_kernel(body, items, group, options);
  }
};

INSTANTIATE_TEST_SUITE_P(WorkGroup, EachLowering, testing::ValuesIn(kLowerings),
                         [](const auto& test) { return test.param; });

TEST_P(EachLowering, MatchesTheHostOnNvidiasMachinesToo) {
  EXPECT_THAT(run_with({lowering(GetParam())},
                       {"-c", "v100", HEDDLE_OPENCL_PROGRAMS, "--", "groups", "5", "97", "1023", "8x8x16"}),
              Passes());
}

TEST_P(EachLowering, WorksInAFunctionThatIsNotInlined) {
  // Each of 40 work-items gets the sum of 0 to 39.
  const std::string body =
      "int total(int); p[i] = total(i); }\n__attribute__((noinline)) int total(int x) { return "
      "work_group_reduce_add(x);";
  EXPECT_EQ(run(body, 40, 40).out, "31200\n");
  EXPECT_EQ(run(body, 40, 40, {"--functional"}).out, "31200\n");
}

TEST_P(EachLowering, ACallThatOnlySomeReachIsAFault) {
  const std::string call = "p[i] = work_group_reduce_add(i);";
  const std::pair<std::string, int> cases[] = {
      {"if (l < 16) " + call, 32},  // the later warp leaves
      {"if (l >= 16) " + call, 32},
      {"if (l != 3) " + call, 32},
      {"if (l != 3) " + call, 8},
      {"if (l < 16) " + call + "\nbarrier(CLK_LOCAL_MEM_FENCE);", 32},
      {"if (l % 2) " + call + "\nbarrier(CLK_LOCAL_MEM_FENCE);", 32},
      {"if (l < 16) " + call + " else p[i] = work_group_broadcast(i, 0);", 32},
      {"if (l < 4) " + call + " else p[i] = work_group_broadcast(i, 0);", 8},
      {"for (int turn = 0; turn <= l / 16; ++turn) " + call, 32}};
  for (const auto& [body, group] : cases) {
    for (const Words& mode : {Words{}, Words{"--functional"}}) {
      const Outcome outcome = run(body, 64, group, mode);
      EXPECT_EQ(outcome.exit_code, 3) << body;
      EXPECT_THAT(outcome.result.value("diagnosis", ""),
                  testing::ContainsRegex(
                      "only a part of the work-group reaches the work-group function at [^ ]*k.cl:2;"))
          << body;
    }
  }
}

TEST_P(EachLowering, WholeGroupsMaySkipACallAndSomeMayLeaveAfterIt) {
  const Outcome outcome =
      run("if (get_group_id(0) == 1) return;\np[i] = work_group_broadcast(i, 20);\nif (l > 3) "
          "return;\nbarrier(CLK_LOCAL_MEM_FENCE);",
          64, 32);
  EXPECT_EQ(outcome.out, std::to_string(32 * 20 + (32 + 63) * 16) + "\n") << outcome;
}

TEST_P(EachLowering, AWarpMayReachACallByTwoPaths) {
  for (const int group : {8, 16, 40, 64}) {
    for (const Words& mode : {Words{}, Words{"--functional"}}) {
      const auto sum_after = [&](const std::string& call) {
        return run("int r = 0; if (l < 4 || p[i] >= 0) r = " + call + "; p[i] = r;", group, group, mode).out;
      };
      EXPECT_EQ(sum_after("work_group_reduce_add(1)"), std::to_string(group * group) + "\n");
      EXPECT_EQ(sum_after("work_group_scan_inclusive_add(1)"),
                std::to_string(group * (group + 1) / 2) + "\n");
    }
  }
}

TEST_P(EachLowering, OtherPassesFollowTheGroupFromLaunchToLaunch) {
  for (const char* pass : {"compiler.coarsen=2", "compiler.ccc=auto"})
    EXPECT_THAT(
        on_gen9({lowering(GetParam()), pass}, {HEDDLE_OPENCL_PROGRAMS, "--", "groups", "32", "64", "8x6"}),
        Passes());
}

struct Cost {
  int barriers, store_instructions, store_messages, load_messages;

  bool operator==(const Cost&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Cost& cost) {
    return out << cost.barriers << ' ' << cost.store_instructions << ' ' << cost.store_messages << ' '
               << cost.load_messages;
  }
};

/// Of one call in one group.
Cost cost_of(const std::string& how, int width, const std::string& function, const std::string& type,
             const std::string& shape) {
  const Outcome run = on_gen9({lowering(how), "sm.warp_width=" + std::to_string(width)},
                              {"collectives", "--", "1", function, type, shape, "1"});
  EXPECT_THAT(run, Passes());
  const nlohmann::json& counters = run.result["total"]["counters"];
  Cost cost{counters["barrier.instructions"], 0, counters["scratchpad.stores"],
            counters["scratchpad.accesses"]};
  cost.load_messages -= cost.store_messages;
  for (const auto& line : run.result["kernels"][0]["lines"]) {
    for (const auto& instruction : line["ptx"]) {
      if (instruction["text"].get<std::string>().find("st.shared") != std::string::npos)
        cost.store_instructions += instruction["warp_instructions"].get<int>();
    }
  }
  return cost;
}

TEST(WorkGroupCost, BeignetsBroadcastTakesEachThreadTwoBarriersAWriteAndARead) {
  for (const int width : {8, 16, 32}) {
    for (const auto& [shape, size] : {std::pair{"8", 8}, {"100", 100}, {"32x2", 64}, {"16x4x4", 256}}) {
      const int threads = (size + width - 1) / width;
      // Only the thread with the chosen work-item has a lane that sends its write.
      for (const char* type : {"int", "long"})
        EXPECT_EQ(cost_of("beignet", width, "broadcast", type, shape),
                  (Cost{2 * threads, threads, 1, threads}))
            << width << type << shape;
    }
  }
}

TEST(WorkGroupCost, BeignetsReadsGrowWithTheSquareOfTheThreads) {
  for (const int width : {8, 16, 32}) {
    for (const auto& [size, type] : {std::pair{8, "int"}, {100, "long"}, {256, "int"}}) {
      const int threads = (size + width - 1) / width;
      EXPECT_EQ(cost_of("beignet", width, "reduce_add", type, std::to_string(size)),
                (Cost{2 * threads, threads, threads, threads * threads}));
      EXPECT_EQ(cost_of("beignet", width, "scan_min", type, std::to_string(size)),
                (Cost{2 * threads, threads, threads, threads * (threads - 1) / 2}));
    }
  }
}

TEST(WorkGroupCost, TheOthersReadOnceAndTheTunedOneWaitsOnce) {
  EXPECT_EQ(cost_of("shuffle", 16, "reduce_add", "int", "256"), (Cost{32, 16, 16, 16}));
  EXPECT_EQ(cost_of("tuned", 16, "scan_add", "long", "256"), (Cost{16, 16, 16, 16}));
  EXPECT_EQ(cost_of("tuned", 16, "broadcast", "int", "256"), (Cost{16, 16, 1, 16}));
  EXPECT_EQ(cost_of("tuned", 16, "reduce_min", "int", "16"), (Cost{0, 0, 0, 0}));
}

}  // namespace
}  // namespace heddle::test
