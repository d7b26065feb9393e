#include "cli/sweep/task.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <stdexcept>

#include "cli/run/simulation.h"
#include "cli/run/source_text.h"
#include "cli/run/supervisor.h"
#include "cli/sweep/batch.h"
#include "cli/sweep/records.h"
#include "cli/sweep/snapshot.h"
#include "cli/sweep/verdict.h"
#include "cli/sweep/working_folder.h"
#include "runtime/host/process.h"
#include "runtime/host/temporary_folder.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Puts a file in place of a standard stream, for as long as this exists.
class Redirection {
 public:
  Redirection(int stream, const std::string& path)
      : stream_(stream), original_(fcntl(stream, F_DUPFD_CLOEXEC, 3)) {
    const int access = stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_APPEND;
    const Descriptor file(open(path.c_str(), access | O_CLOEXEC, 0666));
    if (!file || dup2(file.number(), stream) < 0) throw_errno("cannot open " + path);
  }
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;
  ~Redirection() { dup2(original_.number(), stream_); }

 private:
  int stream_;
  Descriptor original_;
};

/// The time limit, the sweep and the sweep's death all stop a point by SIGTERM, which the program's
/// supervisor takes. A SIGKILL would leave the program's own children behind.
void await_termination() {
  std::signal(SIGTERM, SIG_DFL);
  block_signals();
  prctl(PR_SET_PDEATHSIG, SIGTERM);
}

void terminate_after(double seconds) {
  const int64_t nanoseconds = std::chrono::ceil<std::chrono::nanoseconds>(Seconds(seconds)).count();
  const itimerspec once{
      .it_interval = {},
      .it_value = {.tv_sec = nanoseconds / std::nano::den, .tv_nsec = nanoseconds % std::nano::den}};
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGTERM;
  timer_t timer{};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0 || timer_settime(timer, 0, &once, nullptr) != 0)
    throw_errno("cannot set the time limit");
}

/// The original where that can be had, since a script or a program may look for files beside itself.
CudaProgram program_of(const Job& job, const SweepFolder& sweep) {
  return {.executable = is_current(job.program) ? job.program.source : sweep.copy_of(job.program),
          .compiler = job.compiler};
}

std::map<std::string, std::string> copies_of_sources(const Job& job, const SweepFolder& sweep) {
  std::map<std::string, std::string> copies;
  for (const auto& [path, source] : job.sources) copies[path] = sweep.copy_of(source);
  return copies;
}

PointOutcome run_point(const Point& point, const SweepFolder& sweep, const std::string& folder) {
  const Job& job = *point.job;
  const CudaProgram program = program_of(job, sweep);
  const std::string work = folder + "/work";
  const std::string printed = folder + "/stdout.txt", errors = folder + "/stderr.txt";
  OutputFolder output(folder);
  const WorkingFolder inputs(work, job.inputs, sweep);
  const Redirection in(STDIN_FILENO,
                       job.standard_input.source.empty() ? "/dev/null" : sweep.copy_of(job.standard_input));
  const Redirection out(STDOUT_FILENO, printed), error(STDERR_FILENO, errors);
  fs::current_path(work);
  setenv("PWD", work.c_str(), 1);

  RunRequest request{.target = job.target, .arguments = job.arguments, .max_cycles = job.limits.max_cycles};
  for (const Snapshot& library : job.verilated_blocks)
    request.verilated_blocks.push_back(library.source.empty() ? "" : sweep.copy_of(library));
  const Reaper reaper;
  const Clock::time_point start = Clock::now();
  if (job.limits.seconds > 0) terminate_after(job.limits.seconds);
  Result result = simulate(program, request, point.config, output);
  const Seconds wall_time = Clock::now() - start;
  quote_sources(result, copies_of_sources(job, sweep));
  output.commit(result);
  const std::string complaint = last_line_of(errors);
  PointOutcome outcome =
      judge(result, wall_time.count(), job.limits, complaint.empty() ? last_line_of(printed) : complaint);
  // The key stands for what these files held when the sweep began.
  outcome.settled = outcome.settled && std::ranges::all_of(job.shared, is_current);
  return outcome;
}

}  // namespace

void run_task(const std::string& sweep_folder, const std::string& batch_name, size_t task) {
  await_termination();
  const SweepFolder sweep(sweep_folder);
  const Batch batch(sweep, batch_name);
  const Point point = batch.assignment(task);
  const TemporaryFolder scratch(batch.folder(), "the sweep's folder");
  const std::string folder = scratch.path() + "/point";
  fs::create_directory(folder);

  PointOutcome outcome;
  try {
    outcome = run_point(point, sweep, folder);
  } catch (const std::runtime_error& error) {
    outcome = {.status = point_status::kError, .reason = error.what()};
  }
  write_outcome(folder + '/' + kOutcomeFile, outcome);
  std::error_code first_run;  // Slurm runs a task again after it has pre-empted it
  fs::rename(batch.attempt(task), scratch.path() + "/earlier", first_run);
  fs::rename(folder, batch.attempt(task));
}

}  // namespace heddle::cli
