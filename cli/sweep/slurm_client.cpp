#include "cli/sweep/slurm_client.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "model/system/toml_file.h"
#include "model/system/wording.h"
#include "runtime/host/process.h"

namespace heddle::cli {
namespace {

constexpr size_t kDefaultArrayLimit = 1001;

constexpr auto kEndedStates =
    std::to_array<std::string_view>({"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL",
                                     "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"});

constexpr auto kUsualReasons = std::to_array<std::string_view>({"", "None", "Priority", "Resources"});

constexpr auto kReservedOptions =
    std::to_array<std::string_view>({"--array", "--clusters", "--cluster", "--error", "--job-name",
                                     "--output", "--test-only", "--wait", "--wrap"});

/// What sbatch says when an array is too large for a limit on the user, on the cluster or on arrays.
constexpr auto kSignsOfCrowding =
    std::to_array<std::string_view>({"job submit limit", "MaxSubmit", "temporarily", "array specification"});

/// A user's defaults, which would hide tasks from us or make sbatch wait.
constexpr std::array kMisleadingVariables{"SBATCH_WAIT",  "SQUEUE_ACCOUNT",   "SQUEUE_LICENSES",
                                          "SQUEUE_NAMES", "SQUEUE_PARTITION", "SQUEUE_QOS"};

std::string failure_of(const char* tool, const Captured& call) {
  return fmt::format("{} failed with exit code {}: {}", tool, call.exit.code, model::trim(call.output));
}

/// The number that follows `name` and an '=' in the output of scontrol.
std::optional<size_t> setting(const std::string& config, std::string_view name) {
  const size_t at = config.find('=', config.find(name));
  if (at == std::string::npos) return std::nullopt;
  return std::strtoul(config.c_str() + at + 1, nullptr, 10);
}

}  // namespace

bool SlurmTask::has_ended() const { return std::ranges::count(kEndedStates, state) > 0; }

bool SlurmTask::is_held_up() const {
  return state == "PENDING" && std::ranges::count(kUsualReasons, reason) == 0;
}

SlurmClient::SlurmClient(Words sbatch_options) : sbatch_options_(std::move(sbatch_options)) {
  for (const char* tool : {"sbatch", "squeue"}) {
    if (find_program(tool)) continue;
    throw std::runtime_error(fmt::format(
        "--slurm needs {}, which is not on PATH; use a login node of the cluster, or leave out --slurm",
        tool));
  }
  for (const char* variable : kMisleadingVariables) unsetenv(variable);
}

size_t SlurmClient::array_limit() const {
  const std::string config =
      find_program("scontrol") ? run_captured({{"scontrol", "show", "config"}}).output : "";
  const size_t limit = std::min(setting(config, "MaxArraySize").value_or(kDefaultArrayLimit),
                                setting(config, "max_array_tasks").value_or(SIZE_MAX));
  if (limit == 0) throw std::runtime_error("this cluster allows no job arrays: its MaxArraySize is 0");
  return limit;
}

std::optional<std::string> SlurmClient::submit(const std::string& job_name, size_t size,
                                               const Words& script) const {
  // Slurm would expand a '%' in the path of a log, so the script opens its own.
  Words command{"sbatch"};
  append(command, sbatch_options_);
  append(command, {"--job-name=" + job_name, fmt::format("--array=0-{}", size - 1), "--output=/dev/null",
                   "--error=/dev/null"});
  append(command, script);
  const Captured call = run_captured({command});
  if (call.exit.code == 0) return std::nullopt;
  const auto is_said = [&](std::string_view sign) { return call.output.find(sign) != std::string::npos; };
  if (std::ranges::any_of(kSignsOfCrowding, is_said)) return failure_of("sbatch", call);
  throw std::runtime_error(failure_of("sbatch", call));
}

std::vector<SlurmTask> SlurmClient::queue() const {
  const Captured call = run_captured({{"squeue", "--noheader", "--all", "--array", "--states=all",
                                       fmt::format("--user={}", getuid()), "--format=%F %K %T %j %r"}});
  if (call.exit.code != 0) throw std::runtime_error(failure_of("squeue", call));
  std::vector<SlurmTask> tasks;
  for (const std::string& line : model::split(call.output, '\n')) {
    SlurmTask task;
    std::istringstream fields(line);
    if (!(fields >> task.job_id >> task.index >> task.state >> task.job_name)) continue;
    std::getline(fields >> std::ws, task.reason);
    tasks.push_back(std::move(task));
  }
  return tasks;
}

void check_sbatch_option(const std::string& option, const std::string& place) {
  const std::string name = option.substr(0, option.find('='));
  if (!name.starts_with("--") || name == "--")
    model::refuse(place,
                  fmt::format("write each option of sbatch as --name or --name=value, not '{}'", option));
  if (std::ranges::count(kReservedOptions, name) > 0)
    model::refuse(place, fmt::format("a sweep could not follow its tasks with the option {}", name));
}

}  // namespace heddle::cli
