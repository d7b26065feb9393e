#include <csignal>
#include <fstream>

#include "tests/sweep/sweep_test.h"

namespace heddle::test {
namespace {

const std::string kScript = "\n[[workload]]\ntarget = 'p.sh'\n";

class SweepStopping : public SweepTest {
 protected:
  /// Starts a sweep as the leader of a process group, whose id it leaves in the file "group".
  std::unique_ptr<Process> start_in_group(const Arguments& arguments) {
    const std::string heddle = std::exchange(executable, "setsid");
    Arguments words{"sh", "-c", R"(echo $$ >group; exec "$0" "$@")", heddle};
    words.insert(words.end(), arguments.begin(), arguments.end());
    auto process = start(words);
    executable = heddle;
    return process;
  }
  void signal_group(int signal) const { kill(-std::stoi(read("group")), signal); }

  /// Its child leaves the session and ignores requests to stop.
  void write_stubborn_program() const {
    write_program("p.sh",
                  R"(setsid sh -c 'trap "" TERM; echo $$ >pid; mv pid "$SCRATCH/child"; exec sleep 100' &)");
  }

  bool child_has_ended() const {
    std::string pid, name, state;
    std::ifstream("/proc/" + std::to_string(std::stoi(read("child"))) + "/stat") >> pid >> name >> state;
    return state.empty() || state == "Z";
  }
};

TEST_F(SweepStopping, KilledAndStartedAgainItGivesTheSameTable) {
  const std::string plan =
      "[axes]\ngpu.sm_count = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]\n"
      "gpu.clock_mhz = [100, 200, 300, 400, 500, 600, 700, 800, 900, 1000]" +
      kScript + "args = [1]" + kScript + "args = [2]";
  ASSERT_EQ(runs_of(plan), 200);

  for (const size_t moment : {201, 230, 260, 300, 350}) {
    const auto sweep = start_in_group(sweep_call("again", {"-j", "3"}));
    const size_t before = runs();
    ASSERT_TRUE(eventually([&] { return runs() >= std::max(moment, before + 1); }, 1));
    if (moment % 100 == 0) {
      signal_group(SIGKILL);
    } else {
      sweep->send(SIGKILL);
    }
    ASSERT_EQ(sweep->wait().signal, SIGKILL);
  }
  ASSERT_EQ(call(sweep_call("again")).exit_code, 0);
  EXPECT_EQ(table("again").without_host(), table().without_host());
  EXPECT_LE(runs(), 400 + 5 * 3);  // a kill costs only the points that were running
  EXPECT_EQ(list("again/points").size(), 200);
}

TEST_F(SweepStopping, TwoSweepsOnOneFolderTakeTurns) {
  write(kPlan, "axes.gpu.sm_count = [1, 2, 3, 4, 5, 6]" + kScript);
  write_program("p.sh", R"(until [ -e "$SCRATCH/go" ]; do sleep 0.01; done)");
  const auto first = start(sweep_call());
  ASSERT_TRUE(eventually([&] { return runs() > 0; }));
  const std::string heddle = std::exchange(executable, "sh");
  const auto second = start({"-c", R"(exec "$0" sweep "$1" -o out 2>second)", heddle, kPlan});
  EXPECT_TRUE(
      eventually([&] { return exists("second") && read("second").find("waiting") != std::string::npos; }));
  write("go", "");
  EXPECT_EQ(first->wait().code, 0);
  EXPECT_EQ(second->wait().code, 0);
  EXPECT_EQ(runs(), 6);
  EXPECT_THAT(table()["sm_cycles"], ElementsAre("100", "200", "300", "400", "500", "600"));
}

TEST_F(SweepStopping, CtrlCLeavesWhatHadFinished) {
  write(kPlan, kScript + kScript + "args = '2 hang'" + kScript + "args = [3]");
  const auto sweep = start_in_group(sweep_call("out", {"-j", "1"}));
  ASSERT_TRUE(eventually([&] { return runs() == 2; }));
  signal_group(SIGINT);
  EXPECT_EQ(finish(*sweep).exit_code, 128 + SIGINT);
  EXPECT_THAT(table()["status"], ElementsAre("ok", "interrupted", "pending"));
  EXPECT_THAT(table()["cycles"], ElementsAre("100", "", ""));
  EXPECT_THAT(read("out/report.html"), HasSubstr(R"("status":"pending")"));
}

TEST_F(SweepStopping, ATimeLimitEndsTheWholeTree) {
  write_stubborn_program();
  EXPECT_EQ(sweep(kScript + "args = '1 hang'\ntime_limit = 2").exit_code, 3);
  EXPECT_THAT(table()["status"], ElementsAre("timeout"));
  EXPECT_TRUE(child_has_ended());
}

TEST_F(SweepStopping, NothingOutlivesAKilledSweep) {
  write_stubborn_program();
  write(kPlan, kScript + "args = '1 hang'");
  const auto sweep = start_in_group(sweep_call());
  ASSERT_TRUE(eventually([&] { return exists("child"); }));
  EXPECT_FALSE(child_has_ended());
  signal_group(SIGKILL);
  EXPECT_TRUE(eventually([&] { return child_has_ended(); }));
}

}  // namespace
}  // namespace heddle::test
