#include <csignal>
#include <filesystem>

#include "model/system/wording.h"
#include "tests/sweep/cluster.h"
#include "tests/sweep/sweep_test.h"

namespace heddle::test {
namespace {

class SweepOnSlurm : public SweepTest {
 protected:
  static constexpr const char* kSmallPlan =
      "axes.gpu.sm_count = [1, 2, 3, 4, 5]\n[[workload]]\ntarget = 'p.sh'";

  /// Puts scripts in the place of Slurm's commands, and of all else on PATH.
  void pretend(const std::string& sbatch, const std::string& squeue) {
    environment["PATH"] = path("bin");
    if (!exists("bin/env")) {
      write_script("bin/scontrol", "echo 'MaxArraySize = 100'");
      std::filesystem::create_symlink(find_program("env").value(), path("bin/env"));
    }
    if (!sbatch.empty()) write_script("bin/sbatch", sbatch);
    if (!squeue.empty()) write_script("bin/squeue", squeue);
  }

  std::string refusal() const {
    const Outcome outcome = sweep(kSmallPlan, "out", {"--slurm"});
    EXPECT_EQ(outcome.exit_code, 2) << outcome;
    return outcome.err;
  }
};

TEST_F(SweepOnSlurm, MissingOrFailingCommandsAreNamed) {
  pretend("", "");
  EXPECT_THAT(refusal(), HasSubstr("--slurm needs sbatch, which is not on PATH"));
  pretend("echo 'invalid partition' >&2; exit 1", "");
  EXPECT_THAT(refusal(), HasSubstr("--slurm needs squeue"));
  pretend("", "echo 'no controller' >&2; exit 1");
  EXPECT_THAT(refusal(), HasSubstr("squeue failed with exit code 1: no controller"));
  pretend("", "true");
  EXPECT_THAT(refusal(), HasSubstr("sbatch failed with exit code 1: invalid partition"));
  pretend("echo QOSMaxSubmitJobPerUserLimit >&2; exit 1", "");
  EXPECT_THAT(refusal(), HasSubstr("sbatch failed with exit code 1: QOSMaxSubmitJobPerUserLimit"));
  EXPECT_EQ(runs(), 0);
}

// Real limits need Slurm's accounting database. This queue takes three tasks, and a look at it empties it.
TEST_F(SweepOnSlurm, ArraysShrinkToFitASubmitLimit) {
  write("queued", "0");
  pretend(R"(while [ "${1#--}" != "$1" ]; do
  case $1 in --array=*) last=${1#*0-};; esac
  shift
done
read -r queued <queued
[ $((queued + last)) -lt 3 ] || { echo AssocMaxSubmitJobLimit; exit 1; }
echo $((queued + last + 1)) >queued
printf '%s ' $((last + 1)) >>sizes
while [ "$last" -ge 0 ]; do SLURM_ARRAY_TASK_ID=$last /bin/sh "$@"; last=$((last - 1)); done)",
          "echo 0 >queued");
  const Outcome outcome = sweep(kSmallPlan, "out", {"--slurm"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome;
  EXPECT_THAT(table()["sm_cycles"], ElementsAre("100", "200", "300", "400", "500"));
  EXPECT_EQ(runs(), 5);

  write("sizes", "");
  EXPECT_EQ(sweep(kSmallPlan, "limited", {"--slurm", "-j", "2"}).exit_code, 0);
  EXPECT_EQ(read("sizes"), "2 2 1 ");
}

// The second look at this queue finds it empty.
TEST_F(SweepOnSlurm, AnUnusualWaitIsExplainedOnce) {
  write("queue", "");
  pretend(R"(for word; do case $word in --job-name=*) name=${word#*=};; esac; done
printf "7 %s PENDING $name %s\n" 0 Priority 1 'job requeued in held state' 2 'job requeued in held state' >queue)",
          R"(while read -r line; do echo "$line"; done <queue; : >queue)");
  EXPECT_THAT(model::split(sweep(kSmallPlan, "out", {"--slurm"}).err, '\n'),
              AllOf(testing::Contains("Job 7 waits in Slurm: job requeued in held state").Times(1),
                    Each(Not(HasSubstr("Priority")))));
}

TEST_F(SweepOnSlurm, ARealClusterGivesTheLocalResultDespiteKillsAndCancellations) {
  if (const auto program = Cluster::missing_program()) GTEST_SKIP() << *program << " is missing (slurm-wlm)";
  if (const auto reason = enter_private_network()) GTEST_SKIP() << *reason;
  const Cluster cluster(4);
  ASSERT_FALSE(HasFailure());
  environment["SLURM_CONF"] = cluster.config();
  const auto tasks = [&](const std::string& state, const std::string& format = "%i") {
    return model::split(cluster.ask({"squeue", "-h", "-r", "--states=" + state, "--format=" + format}), '\n');
  };

  write("plans/count.txt", "3");
  write("plans/fill.cu", R"(__device__ int cells[64];
__global__ void fill() { cells[threadIdx.x] = 1; }
int main() { fill<<<1, 64>>>(); return cudaDeviceSynchronize(); })");
  environment["HEDDLE_CACHE_DIR"] = path("plans/cache");
  write_program("p.sh", R"sh(until [ -e "$SCRATCH/go" ]; do sleep 0.05; done; set -- "$(cat "$1")")sh");
  write(kPlan, R"toml(axes.gpu.sm_count = [1, 2, 3]
slurm = {partition = "small", time = "10:00", memory = "200M", account = "lab", options = ["--comment=it's $(x)"]}
workload = [{target = "p.sh", args = ["count.txt"]}, {target = "fill.cu"}])toml");
  const std::string folder = "o u't \"%a%j\" \\ $(touch ran) `touch ran`\n#SBATCH -p none";
  const Arguments on_slurm = sweep_call(folder, {"--slurm"});

  // The submitter dies, and a task is cancelled while it waits.
  const auto first = start(on_slurm);
  ASSERT_TRUE(eventually([&] { return tasks("pending").size() == 6; }, 100)) << cluster.logs();
  EXPECT_THAT(tasks("pending", "%P %l %m %a %k"), Each("small 10:00 200M lab it's $(x)"));
  first->send(SIGKILL);
  first->wait();
  cluster.ask({"scancel", tasks("pending").back()});
  ASSERT_EQ(tasks("pending").size(), 5);

  // The next call submits only that one, and outlives its shell. The node sees neither the plan's files nor
  // the cache.
  const auto second = start(on_slurm);
  ASSERT_TRUE(eventually([&] { return tasks("pending").size() == 6; }, 100));
  second->send(SIGHUP);
  std::filesystem::rename(path("plans"), path("hidden"));
  cluster.ask({"scontrol", "update", "PartitionName=small", "State=UP"});
  ASSERT_TRUE(eventually([&] { return runs() == 3 && tasks("pending,running").size() == 3; }, 100))
      << cluster.logs();
  cluster.ask({"scancel", tasks("running").front()});
  ASSERT_TRUE(eventually([&] { return tasks("running,completing").size() == 2; }, 100));
  write("go", "");
  const Outcome cancelled = finish(*second);
  EXPECT_EQ(cancelled.exit_code, 3) << cancelled;
  EXPECT_THAT(cancelled.err, AllOf(HasSubstr("already has 5 tasks"), HasSubstr("Submitting 1 task"),
                                   HasSubstr("1 interrupted, 5 ok"), HasSubstr("CANCELLED")));

  std::filesystem::rename(path("hidden"), path("plans"));
  const Outcome resumed = call(on_slurm);
  ASSERT_EQ(resumed.exit_code, 0) << resumed;
  EXPECT_THAT(resumed.err, HasSubstr("Submitting 1 task"));
  EXPECT_EQ(runs(), 4);
  EXPECT_THAT(list(folder + "/batches"), IsEmpty());
  EXPECT_FALSE(exists("ran"));

  ASSERT_EQ(call(sweep_call("local")).exit_code, 0);
  EXPECT_EQ(table(folder).without_host(), table("local").without_host());
  EXPECT_EQ(table(folder)["cycles"][0], "300");
  const auto result_in = [&](const std::string& sweep) {
    auto result = nlohmann::json::parse(read(sweep + '/' + table(sweep)["folder"].back() + "/result.json"));
    result.erase("host");
    return result;
  };
  EXPECT_EQ(result_in(folder), result_in("local"));
  EXPECT_THAT(result_in(folder)["sources"].dump(), HasSubstr("cells[threadIdx.x]"));
}

}  // namespace
}  // namespace heddle::test
