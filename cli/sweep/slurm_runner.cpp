// An array's job name says which tasks of which batch it runs. So the queue itself tells what has been
// submitted, and there is no record that a kill could leave out of step with it.
#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include "cli/report/text.h"
#include "cli/resources.h"
#include "cli/sweep/runners.h"
#include "cli/sweep/task.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr const char* kSlurmBatch = "slurm";
constexpr std::string_view kJobPrefix = "heddle-";
constexpr Clock::duration kShortestPoll = 1s, kLongestPoll = 30s;
constexpr int kMaxSqueueFailures = 10;  ///< in a row

/// Every name and path is an argument, so none is ever read as shell code or as a directive.
constexpr std::string_view kScript = R"(#!/bin/sh
# Runs one point of a sweep. Arguments: heddle, its subcommand, the sweep's folder, the batch, the batch's
# folder, and the number of this array's first task.
task=$(($6 + SLURM_ARRAY_TASK_ID))
exec "$1" "$2" "$3" "$4" "$task" >"$5/$task.log" 2>&1
)";

/// A batch's name, and a task's number in it.
using TaskId = std::pair<std::string, size_t>;
using Queue = std::map<TaskId, SlurmTask>;

std::string job_name(const Batch& batch, size_t first_task) {
  return fmt::format("{}{}-{}", kJobPrefix, batch.name(), first_task);
}

Queue by_id(const std::vector<SlurmTask>& tasks) {
  Queue queue;
  for (const SlurmTask& task : tasks) {
    if (!task.job_name.starts_with(kJobPrefix)) continue;
    const std::string name = task.job_name.substr(kJobPrefix.size());
    const size_t dash = name.rfind('-');
    queue[{name.substr(0, dash), std::strtoul(name.c_str() + (dash + 1), nullptr, 10) + task.index}] = task;
  }
  return queue;
}

std::optional<PointOutcome> mishap_of(const SlurmTask& task) {
  if (task.state == "COMPLETED") return std::nullopt;
  const char* const status = task.state == "TIMEOUT"  ? point_status::kTimeout
                             : task.state == "FAILED" ? point_status::kError
                                                      : point_status::kInterrupted;
  return PointOutcome{.status = status, .reason = "its task ended in Slurm as " + task.state};
}

/// Slurm forgets a task at once if it is cancelled before its turn, and any other after some minutes.
std::optional<PointOutcome> mishap_of_forgotten(const std::string& attempt) {
  if (access(attempt.c_str(), F_OK) == 0) return std::nullopt;
  return PointOutcome{.status = point_status::kInterrupted,
                      .reason = "its task was cancelled or lost in Slurm"};
}

class SlurmRunner {
 public:
  SlurmRunner(Agenda& agenda, size_t at_once, const SlurmClient& slurm)
      : agenda_(agenda), at_once_(at_once), slurm_(slurm), queue_(by_id(slurm.queue())) {}

  void run() {
    attach();
    plan_batch();
    while (agenda_.interruption() == 0 && (next_ < points_.size() || !watched_.empty())) {
      submit_what_fits();
      sleep();
      if (!refresh_queue()) continue;
      collect();
      explain_waits();
    }
    if (watched_.empty()) return remove_idle_batches();
    agenda_.note(fmt::format("Slurm keeps {}. The same command collects them; to cancel them: scancel {}",
                             counted(watched_.size(), "task"), join(watched_jobs(), " ")));
  }

 private:
  /// The queue was read first, so no task can have slipped between it and the folder.
  void attach() {
    std::map<std::string, Words> keys;
    for (const Batch& batch : Batch::all_in(agenda_.folder())) {
      agenda_.salvage(batch);
      keys[batch.name()] = batch.read_keys();
    }
    for (const auto& [id, task] : queue_) {
      const Words& batch_keys = keys[id.first];
      if (task.has_ended() || task.state == "COMPLETING" || id.second >= batch_keys.size()) continue;
      const std::string& key = batch_keys[id.second];
      if (agenda_.lacks(key) && attached_.insert(key).second) watched_[id] = key;
    }
    if (!watched_.empty())
      agenda_.note(fmt::format("Slurm already has {}", counted(watched_.size(), "task")));
  }

  void plan_batch() {
    points_ = agenda_.missing();
    std::erase_if(points_, [&](const Point* point) { return attached_.contains(point->key); });
    if (points_.empty()) return;
    array_size_ = array_limit_ = slurm_.array_limit();
    batch_ = Batch::create(agenda_.folder(), kSlurmBatch, points_);
    write_file(script(), kScript);
    agenda_.note(fmt::format("Submitting {} to Slurm", counted(points_.size(), "task")));
  }

  std::string script() const { return batch_->folder() + "/task.sh"; }

  /// Under a limit on submitted jobs, arrays shrink until they fit, and the rest wait for room.
  void submit_what_fits() {
    bool was_refused = false;
    while (next_ < points_.size() && watched_.size() < at_once_ && agenda_.interruption() == 0) {
      const size_t size = std::min({array_size_, points_.size() - next_, at_once_ - watched_.size()});
      if (const std::optional<std::string> refusal = submit(size)) {
        if (size == 1 && watched_.empty()) throw std::runtime_error(*refusal);
        if (size == 1) return;
        array_size_ = size / 2;
        was_refused = true;
      } else if (!was_refused) {
        array_size_ = std::min(2 * array_size_, array_limit_);
      }
      agenda_.pause(0ms);
    }
  }

  std::optional<std::string> submit(size_t size) {
    for (; assigned_ < next_ + size; ++assigned_) batch_->assign(assigned_, *points_[assigned_]);
    std::optional<std::string> refusal =
        slurm_.submit(job_name(*batch_, next_), size,
                      {script(), own_executable(), kTaskCommand, agenda_.folder().file(""), batch_->name(),
                       batch_->folder(), std::to_string(next_)});
    for (; !refusal && size > 0; --size, ++next_) watched_[{batch_->name(), next_}] = points_[next_]->key;
    return refusal;
  }

  /// Ever longer, to spare the controller that all users share.
  void sleep() {
    const Clock::time_point end =
        Clock::now() + std::clamp((Clock::now() - start_) / 20, kShortestPoll, kLongestPoll);
    while (agenda_.interruption() == 0 && Clock::now() < end) agenda_.pause(250ms);
  }

  /// A busy controller fails now and then, and that says nothing of the tasks.
  bool refresh_queue() {
    try {
      queue_ = by_id(slurm_.queue());
      squeue_failures_ = 0;
    } catch (const std::runtime_error& error) {
      if (++squeue_failures_ == kMaxSqueueFailures)
        throw std::runtime_error(error.what() +
                                 std::string("\nThe tasks go on; the same command collects them."));
      agenda_.note(fmt::format("heddle: warning: {}", error.what()));
    }
    return squeue_failures_ == 0;
  }

  void collect() {
    std::erase_if(watched_, [&](const auto& entry) {
      const auto& [id, key] = entry;
      const auto listed = queue_.find(id);
      if (listed != queue_.end() && !listed->second.has_ended()) return false;
      const Batch batch(agenda_.folder(), id.first);
      // Opening a folder makes NFS look at it again, rather than trust what it remembers.
      const Descriptor fresh(open(batch.folder().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
      agenda_.conclude(
          batch, id.second, key,
          listed != queue_.end() ? mishap_of(listed->second) : mishap_of_forgotten(batch.attempt(id.second)));
      return true;
    });
  }

  /// Slurm accepts a task that asks for more than its partition allows, and then never starts it.
  void explain_waits() {
    for (const auto& [id, task] : queue_) {
      if (watched_.contains(id) && task.is_held_up() && explained_.insert(task.reason).second)
        agenda_.note(fmt::format("Job {} waits in Slurm: {}", task.job_id, task.reason));
    }
  }

  void remove_idle_batches() {
    std::set<std::string> busy;
    for (const auto& [id, task] : queue_) {
      if (!task.has_ended()) busy.insert(id.first);
    }
    for (const Batch& batch : Batch::all_in(agenda_.folder())) {
      agenda_.salvage(batch);
      if (!busy.contains(batch.name())) batch.remove();
    }
  }

  Words watched_jobs() const {
    std::set<std::string> ids;
    for (const auto& [id, task] : queue_) {
      if (watched_.contains(id)) ids.insert(task.job_id);
    }
    return {ids.begin(), ids.end()};
  }

  Agenda& agenda_;
  size_t at_once_;
  const SlurmClient& slurm_;
  Clock::time_point start_ = Clock::now();
  Queue queue_;
  int squeue_failures_ = 0;
  std::map<TaskId, std::string> watched_;  ///< the keys of the tasks that we wait for
  std::set<std::string> attached_;         ///< those that an earlier call submitted
  std::set<std::string> explained_;        ///< Slurm's reasons for a wait that the user has been told

  std::optional<Batch> batch_;
  std::vector<const Point*> points_;  ///< by task
  size_t assigned_ = 0;               ///< the tasks before this one have their orders
  size_t next_ = 0;                   ///< and those before this one are submitted
  size_t array_limit_ = 0;
  size_t array_size_ = 0;
};

}  // namespace

void run_on_slurm(Agenda& agenda, size_t at_once, const SlurmClient& slurm) {
  try {
    SlurmRunner(agenda, at_once, slurm).run();
  } catch (const std::runtime_error&) {
    agenda.pause(0ms);
    if (agenda.interruption() == 0) throw;  // Ctrl-C reaches sbatch and squeue too
  }
}

}  // namespace heddle::cli
