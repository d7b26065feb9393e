#include "cli/advise/trials.h"

#include <algorithm>
#include <stdexcept>

#include <fcntl.h>
#include <fmt/core.h>
#include <csignal>
#include "cli/resources.h"
#include "cli/result/result_json.h"
#include "cli/rtl/verilator.h"
#include "cli/run/supervisor.h"
#include "cli/sweep/engine.h"
#include "cli/sweep/snapshot.h"
#include "model/system/config_schema.h"
#include "runtime/host/files.h"
#include "runtime/host/temporary_folder.h"

namespace heddle::cli {
namespace {

/// Running a program blocks the signals that stop us, and Ctrl-C must work between the runs too.
auto interruptibly(const auto& run) {
  sigset_t blocked;
  sigprocmask(SIG_SETMASK, nullptr, &blocked);
  auto ending = run();
  if (ending.interruption != 0) throw Interruption{ending.interruption};
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
  return ending;
}

std::string fingerprint_of(const Result& result) {
  return fmt::format("{} {} {} {}", result.total.cycles, result.total.thread_instructions,
                     result.output_digest, result.exit_code);
}

}  // namespace

Trials::Trials(Workload workload, model::ConfigRequest machine, const SweepFolder& folder,
               std::optional<size_t> at_once)
    : workload_(std::move(workload)),
      machine_(std::move(machine)),
      folder_(folder),
      at_once_(at_once),
      build_(hash_of_build()),
      maker_(workload_, build_) {
  const model::Config config = config_with({});
  maker_.at(config, verilate_blocks(config));  // so a wrong call leaves no folder
}

model::Config Trials::config_with(const Settings& settings) const {
  model::ConfigRequest request = machine_;
  append(request.overrides, assignments(settings));
  return model::load_config(request, machine_directory());
}

bool Trials::can_try(const Settings& settings) const {
  try {
    const model::Config config = config_with(settings);
    verilate_blocks(config);
    const model::ConfigSchema before(config_with({})), after(config);
    return !std::ranges::equal(before.keys(), after.keys(), {}, &model::ConfigKey::text,
                               &model::ConfigKey::text);
  } catch (const std::runtime_error&) {
    return false;
  }
}

void Trials::give_up_after(uint64_t cycles) {
  Workload limited = workload_;
  limited.limits.max_cycles = std::min(limited.limits.max_cycles, cycles);
  maker_ = PointMaker(limited, build_);
}

Words Trials::words_for(const Settings& settings) const {
  Words words{"-c", machine_.machine};
  const auto add_each = [&](const char* option, const Words& values) {
    for (const std::string& value : values) append(words, {option, value});
  };
  add_each("-s", machine_.overrides);
  add_each("-s", assignments(settings));
  add_each("-I", workload_.target.include_directories);
  add_each("-D", workload_.target.definitions);
  if (workload_.limits.max_cycles != UINT64_MAX)
    add_each("--max-cycles", {std::to_string(workload_.limits.max_cycles)});
  append(words, workload_.target.files);
  if (!workload_.arguments.empty()) words.emplace_back("--");
  append(words, workload_.arguments);
  return words;
}

std::string Trials::command_for(const Settings& settings, const Job& job) const {
  // The copy, since what came through a pipe is nowhere else.
  const bool reads = !job.standard_input.source.empty();
  return "heddle run " + shell_line(words_for(settings)) +
         (reads ? " < " + shell_line({folder_.copy_of(job.standard_input)}) : "");
}

std::string Trials::fingerprint_in_place() const {
  const TemporaryFolder output;
  Words words{own_executable(), "run", "-o", output.path()};
  append(words, words_for({}));
  const std::string input = workload_.standard_input.empty() ? "/dev/null" : workload_.standard_input;
  const Descriptor source(open(input.c_str(), O_RDONLY | O_CLOEXEC)),
      sink(open("/dev/null", O_WRONLY | O_CLOEXEC));
  interruptibly([&] { return supervise({words}, {source.number(), sink.number(), sink.number()}, [] {}); });
  const std::string result = output.path() + '/' + kResultFile;
  return is_regular_file(result) ? fingerprint_of(read_result(result)) : "";
}

Trial Trials::run_baseline() {
  workload_.fingerprint = fingerprint_in_place();
  maker_ = PointMaker(workload_, build_);
  Trial baseline = run({Settings()}).front();
  baseline.differs_in_place = baseline.result && fingerprint_of(*baseline.result) != workload_.fingerprint;
  return baseline;
}

std::vector<Trial> Trials::run(const std::vector<Settings>& variations) {
  std::vector<Point> points;
  for (const Settings& settings : variations) {
    const model::Config config = config_with(settings);
    points.push_back(maker_.at(config, verilate_blocks(config)));
  }
  const EngineRun engine = interruptibly([&] { return run_points(points, folder_, {.at_once = at_once_}); });

  std::vector<Trial> trials;
  for (const PointReport& report : engine.reports) {
    const size_t index = trials.size();
    trials.push_back({variations[index],
                      command_for(variations[index], *points[index].job),
                      report.outcome,
                      report.folder,
                      {}});
    // The engine's copy has no lines.
    if (report.result) trials.back().result = read_result(folder_.file(report.folder + '/' + kResultFile));
  }
  return trials;
}

}  // namespace heddle::cli
