#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/report/page.h"
#include "cli/report/summary.h"
#include "cli/resources.h"
#include "cli/rtl/verilator.h"
#include "cli/run/output_folder.h"
#include "cli/run/simulation.h"
#include "cli/run/source_text.h"
#include "cli/run/target.h"
#include "cli/terminal.h"
#include "model/system/config_lists.h"

namespace heddle::cli {
namespace {

using record::Status;

/// Only the end of a run shows that no launch will fit a pattern.
void warn_of_idle_register_patterns(const Result& result) {
  const auto counts = model::parse_kernel_counts(result.config.compiler.registers);
  for (const model::KernelCount& count : counts.value()) {
    const auto fits = [&](const KernelResult& kernel) {
      return model::names_kernel(count.pattern, kernel.name);
    };
    if (std::ranges::none_of(result.kernels, fits))
      print_aside(fmt::format("heddle: warning: '{}' in compiler.registers fits no kernel that ran\n",
                              count.pattern));
  }
}

void warn_of_empty_trace(const Result& result) {
  const std::string hint = result.timeline
                               ? fmt::format("the first starts at cycle {}, and the run ends at {}",
                                             result.timeline->front().start_cycle, result.elapsed_cycles)
                               : "the run had none";
  print_aside(
      fmt::format("heddle: warning: the window of --trace holds no timed launch; {} (but each program that a "
                  "script starts counts from 0)\n",
                  hint));
}

}  // namespace

int exit_status(const Result& result) {
  switch (result.status) {
    case Status::kFault:
    case Status::kDeadlock:
    case Status::kLimit:
    case Status::kMismatch:
      return kExitDeviceFailure;
    case Status::kOk:
    case Status::kCrashed:
    case Status::kInterrupted:
      break;
  }
  return result.exit_code;
}

int run_command(const RunOptions& options) {
  const model::Config config = model::load_config(options.config, machine_directory());
  if (options.functional && config.rtl.any_on())
    throw std::runtime_error(
        "--functional has no cycles in which Verilog could run; set each block of rtl to off");
  OutputFolder output(options.output);
  CudaSources target = options.target;
  target.fit_to(config);
  const CudaProgram program = prepare_target(target, config.compiler);
  RunRequest request = options;
  request.verilated_blocks = verilate_blocks(config);
  output.create();

  Result result = simulate(program, request, config, output);
  quote_sources(result);
  warn_of_idle_register_patterns(result);
  if (!options.trace.empty() && output.trace().empty()) warn_of_empty_trace(result);
  const std::string path = output.commit(result);
  print_aside("\n" + summarize(result, path, style_for(STDERR_FILENO), page_beside(path)));
  return exit_status(result);
}

}  // namespace heddle::cli
