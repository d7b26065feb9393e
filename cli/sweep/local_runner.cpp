#include <fcntl.h>

#include <map>
#include <utility>

#include "cli/resources.h"
#include "cli/run/supervisor.h"
#include "cli/sweep/runners.h"
#include "cli/sweep/task.h"
#include "runtime/host/process.h"

namespace heddle::cli {
namespace {

constexpr const char* kLocalBatch = "local";
constexpr std::chrono::milliseconds kProgressTick{500};

std::optional<PointOutcome> mishap_of(const Exit& exit) {
  if (exit.signal == 0) return std::nullopt;
  return PointOutcome{
      .status = is_interruption(exit.signal) ? point_status::kInterrupted : point_status::kError,
      .reason = "its process was ended by " + describe_signal(exit.signal)};
}

class LocalRunner {
 public:
  explicit LocalRunner(Agenda& agenda)
      : agenda_(agenda),
        points_(agenda.missing()),
        batch_(Batch::create(agenda.folder(), kLocalBatch, points_)) {}

  void run(size_t at_once) {
    size_t next = 0;
    while (agenda_.interruption() == 0 && (next < points_.size() || !running_.empty())) {
      while (next < points_.size() && running_.size() < at_once) start(next++);
      wait();
    }
    for (const auto& [task, process] : running_) process.send(SIGTERM);
    while (!running_.empty()) wait();
    batch_.remove();
  }

 private:
  void start(size_t task) {
    batch_.assign(task, *points_[task]);
    const Descriptor log(open(batch_.log(task).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!log) throw_errno("cannot write " + batch_.log(task));
    // In its own group, a task survives a kill of ours for long enough to end all that it started.
    const Command command{.arguments = {own_executable(), kTaskCommand, agenda_.folder().file(""),
                                        batch_.name(), std::to_string(task)},
                          .leads_group = true};
    running_.try_emplace(task, command, Process::Streams{log.number(), log.number(), log.number()});
  }

  void wait() {
    agenda_.pause(kProgressTick);
    for (auto entry = running_.begin(); entry != running_.end();) {
      const size_t task = entry->first;
      const std::optional<Exit> exit = entry->second.poll();
      if (exit) agenda_.conclude(batch_, task, points_[task]->key, mishap_of(*exit));
      entry = exit ? running_.erase(entry) : std::next(entry);
    }
  }

  Agenda& agenda_;
  std::vector<const Point*> points_;  ///< by task
  Batch batch_;
  std::map<size_t, Process> running_;  ///< likewise
};

}  // namespace

void run_locally(Agenda& agenda, size_t at_once) {
  for (const Batch& batch : Batch::all_in(agenda.folder())) {
    agenda.salvage(batch);
    if (batch.name().starts_with(kLocalBatch)) batch.remove();  // only Slurm knows whether its tasks go on
  }
  LocalRunner(agenda).run(at_once);
}

}  // namespace heddle::cli
