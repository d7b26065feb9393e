#include <utility>

#include "tests/sweep/sweep_test.h"

namespace heddle::test {
namespace {

using SweepPlan = SweepTest;

const std::string kWorkload = "\n[[workload]]\ntarget = 'p.sh'\n";
const std::string kNotToml = ":1: not valid TOML, which is UTF-8 with words in double quotes";

TEST_F(SweepPlan, EveryWayToWriteAPlanGivesTheSameTable) {
  ASSERT_EQ(runs_of(R"(machine = "gtx480"
[set]
"gpu.sm_count" = 4
[axes]
"sm.scheduler" = ["lrr", "gto"]
"l1.mshr_entries" = [32, 64]
"sm.max_blocks" = [4]
[[workload]]
target = "p.sh"
args = ["2"])"),
            4);
  const Csv expected = table();
  EXPECT_THAT(
      Texts(expected.header().begin(), expected.header().begin() + 6),
      ElementsAre("workload", "sm.scheduler", "l1.mshr_entries", "sm.max_blocks", "status", "cycles"));
  EXPECT_THAT(expected["sm.scheduler"], ElementsAre("lrr", "lrr", "gto", "gto"));
  EXPECT_THAT(expected["l1.mshr_entries"], ElementsAre("32", "64", "32", "64"));

  write("plans/small.toml", "base = 'gtx480'\ngpu.sm_count = 4");
  for (const char* plan : {
           "\xEF\xBB\xBFmachine = 'GTX480'\r\n[set]\r\ngpu.sm_count = '4'\r\n[axes]\r\nsm.scheduler = "
           "['LRR', ' Gto']\r\n"
           "l1.mshr_entries = ['32', 64.0]\r\nsm.max_blocks = 4\r\n[[workload]]\r\ntarget = ['p.sh']\r\nargs "
           "= [2]\r\n",
           "[workload]\ntarget = 'p.sh'\nargs = '2'\n[set.gpu]\nsm_count = 0x4\n[axes.sm]\nscheduler = "
           "['lrr', 'gto']\n"
           "[axes.l1]\nmshr_entries = [32, 64]\n[axes]\n'sm.max_blocks' = [4]",
           "machine = 'small.toml'\ntime_limit = '1.5H'\nworkload = [{target = './p.sh', name = 'p.sh', args "
           "= 2}]\n"
           "axes = {sm.scheduler = ['lrr', 'gto'], l1 = {mshr_entries = [32, 64]}, 'sm.max_blocks' = [4]}\n"
           "slurm = {time = 01:00:00, memory = 512}",
       }) {
    EXPECT_EQ(runs_of(plan), 0) << plan;
    EXPECT_EQ(table().without_host(), expected.without_host()) << plan;
  }
}

TEST_F(SweepPlan, TheMachineCanBeAnAxis) {
  write("plans/machines/tiny.toml", "gpu.sm_count = 2");
  ASSERT_EQ(runs_of("[axes]\nmachine = ['gtx480', 'V100', 'machines/tiny.toml']" + kWorkload), 3);
  EXPECT_THAT(table()["machine"], ElementsAre("gtx480", "v100", "machines/tiny.toml"));
  EXPECT_THAT(table()["sm_cycles"], ElementsAre("1500", "8000", "200"));
}

TEST_F(SweepPlan, WorkloadsGetDistinctNames) {
  write_program("q.sh", "");
  EXPECT_EQ(runs_of(kWorkload + "args = [1]" + kWorkload + "args = [2]" + kWorkload + "args = [2]" +
                    kWorkload + "args = [3]\nname = 'mine'\n[[workload]]\ntarget = 'q.sh'"),
            4);
  EXPECT_THAT(table()["workload"], ElementsAre("p.sh 1", "p.sh 2", "p.sh 2 (2)", "mine", "q.sh"));
  EXPECT_THAT(table()["cycles"], ElementsAre("100", "200", "200", "300", "100"));
}

TEST_F(SweepPlan, AWrongPlanIsRefusedBeforeAnythingStarts) {
  write("plans/bad.cu", "#error no");
  write("plans/data/a", "");
  write("data/a", "");
  std::string too_many = "[axes]";
  for (const char* key : {"l1.latency", "l2.latency", "sm.branch_latency", "sm.barrier_latency", "l1.ways"})
    too_many += std::string("\n") + key + " = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]";

  const std::pair<std::string, std::string> cases[] = {
      {"", ": a plan needs a [[workload]]"},
      {"Machine = 'v100'", ":1: unknown key 'Machine'; the nearest is machine"},
      {"\n[[workloads]]\ntarget = 'p.sh'", ":2: unknown key 'workloads'; the nearest is workload"},
      {"machine = gtx480", kNotToml},
      {"\xFF\xFEm", kNotToml + "; the file is UTF-16"},
      {"machine = “v100”", kNotToml + "; the line has curly quotes"},
      {"machine\u00A0= 'v100'", kNotToml + "; the line has a no-break space"},
      {"max_cycles = 1\rtime_limit = 1\r", kNotToml},
      {"machine = 'gtx48'" + kWorkload, ":1: 'gtx48' is neither a file nor a bundled machine"},
      {"machine = ['v100']" + kWorkload, ":1: machine must be a machine's name"},
      {"machine = 'v100'\naxes.machine = ['kepler']" + kWorkload,
       ":2: machine is also set at plans/plan.toml:1"},
      {"axes = 3" + kWorkload, ":1: axes must be a section"},
      {"[axes]\nl1.mshr_entrys = [1]" + kWorkload,
       ":2: unknown key 'l1.mshr_entrys'; the nearest is l1.mshr_entries"},
      {"[set]\nGPU.SM_COUNT = 1" + kWorkload, ":2: unknown key 'GPU.SM_COUNT'; the nearest is gpu.sm_count"},
      {"[axes]\nsm.scheduler = ['gto',\n'no_such']" + kWorkload, ":3: sm.scheduler must be "},
      {"[axes]\nl1.ways = [4, 3]" + kWorkload, ":2: l1.bytes (16384) must be a multiple of"},
      {"[axes]\nl1.ways = []" + kWorkload, ":2: the axis l1.ways has no values"},
      {"[axes]\nl1.ways = [4, '4']" + kWorkload, ":2: the axis l1.ways has the value '4' twice"},
      {"[axes]\nl1.ways = [4]\n'l1.ways' = [2]" + kWorkload, ":3: l1.ways is also set at"},
      {"set.l1.ways = 2\naxes.l1.ways = [4]" + kWorkload, ":2: l1.ways is also set at"},
      {"set.l1.ways = [2, 4]" + kWorkload, ":1: l1.ways must be"},
      {too_many + kWorkload, ":6: with this axis, the plan is over the limit of 20,000 points"},
      {"time_limit = '5 days'" + kWorkload, ":1: time_limit must be seconds"},
      {"time_limit = 01:00:00" + kWorkload, ":1: time_limit must be seconds"},
      {"time_limit = nan" + kWorkload, ":1: time_limit must be seconds"},
      {"max_cycles = -1" + kWorkload, ":1: max_cycles must be a whole number"},
      {"slurm.mem = '1G'" + kWorkload, ":1: unknown key 'mem'; the nearest is memory"},
      {"slurm.options = ['-p', 'x']" + kWorkload, ":1: write each option of sbatch as --name"},
      {"slurm.options = ['--array=1-2']" + kWorkload, ":1: a sweep could not follow its tasks"},
      {"[[workload]]\nargs = [1]", ":1: a workload needs a target"},
      {kWorkload + "arg = [1]", ":4: unknown key 'arg'; the nearest is args"},
      {kWorkload + "args = [[1]]", ":4: args must be text"},
      {kWorkload + "args = [\"\\u0000\"]", ":4: args cannot hold a NUL"},
      {kWorkload + "name = 'a'" + kWorkload + "name = 'a'", ":6: an earlier workload has the name 'a'"},
      {kWorkload + "inputs = ['gone']", ":3: the input plans/gone is no file or folder"},
      {kWorkload + "args = ['data/a', '../data/a']",
       ":3: the inputs plans/data/a and plans/../data/a would both be"},
      {kWorkload + "stdin = 'data'", ":3: stdin must be a regular file"},
      {kWorkload + "[[workload]]\ntarget = 'bsf'", ":5: 'bsf' is neither a file nor a bundled workload"},
      {kWorkload + "[[workload]]\ntarget = 'bad.cu'", ":5: " + path("plans/bad.cu") + " does not compile"},
  };
  for (const auto& [plan, message] : cases) {
    const Outcome outcome = sweep(plan);
    EXPECT_EQ(outcome.exit_code, 2) << plan;
    EXPECT_THAT(outcome.err, HasSubstr(kPlan + message));
  }
  EXPECT_FALSE(exists("out"));
  EXPECT_EQ(runs(), 0);
}

TEST_F(SweepPlan, AWrongCallIsRefused) {
  EXPECT_THAT(sweep(kWorkload, "out", {"-j", "0"}).err, HasSubstr("-j must be a whole number from 1 up"));
  EXPECT_THAT(call({"sweep", kPlan}).err, HasSubstr("-o is required"));
  EXPECT_THAT(call({"sweep", "nothing", "-o", "out"}).err,
              AllOf(HasSubstr("'nothing' is neither a file nor a bundled study"), HasSubstr("scheduler")));
}

// A sweep turns to Slurm only once all its points are valid and built.
TEST_F(SweepPlan, TheBundledStudiesAreListedAndValid) {
  write_script("bin/sbatch", "");
  write_script("bin/squeue", "echo so far so good; exit 1");
  write_script("bin/yosys", "echo so far so good; exit 1");
  environment["PATH"] = path("bin:") + std::string(environment_variable("PATH"));
  const Texts files = list(source_path("configs/studies"));
  ASSERT_GE(files.size(), 2);
  for (const std::string& file : files) {
    if (!file.ends_with(".toml")) continue;  // a folder with a study's own machines
    const std::string name = file.substr(0, file.rfind('.'));
    EXPECT_THAT(call({"list"}).out, HasSubstr("\n  " + name + ' '));
    EXPECT_THAT(call({"sweep", name, "-o", name, "--slurm"}).err, HasSubstr("so far so good"));
  }
}

}  // namespace
}  // namespace heddle::test
