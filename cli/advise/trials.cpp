#include "cli/advise/trials.h"

#include <algorithm>
#include <stdexcept>

#include <csignal>
#include "cli/resources.h"
#include "cli/result/result_json.h"
#include "cli/rtl/verilator.h"
#include "cli/sweep/engine.h"
#include "cli/sweep/snapshot.h"
#include "model/system/config_schema.h"

namespace heddle::cli {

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

std::string Trials::command_for(const Settings& settings, const Job& job) const {
  Words words{"heddle", "run", "-c", machine_.machine};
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
  // The copy, since what came through a pipe is nowhere else.
  const bool reads = !job.standard_input.source.empty();
  return shell_line(words) + (reads ? " < " + shell_line({folder_.copy_of(job.standard_input)}) : "");
}

std::vector<Trial> Trials::run(const std::vector<Settings>& variations) {
  std::vector<Point> points;
  for (const Settings& settings : variations) {
    const model::Config config = config_with(settings);
    points.push_back(maker_.at(config, verilate_blocks(config)));
  }
  // The engine blocks the signals that stop it, and Ctrl-C must work between its runs too.
  sigset_t blocked;
  sigprocmask(SIG_SETMASK, nullptr, &blocked);
  const EngineRun engine = run_points(points, folder_, {.at_once = at_once_});
  if (engine.interruption != 0) throw Interruption{engine.interruption};
  sigprocmask(SIG_SETMASK, &blocked, nullptr);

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
