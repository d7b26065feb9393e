#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/advise/advice.h"
#include "cli/commands/commands.h"
#include "cli/report/page.h"
#include "cli/report/text.h"
#include "cli/rtl/verilator.h"
#include "cli/sweep/costs.h"
#include "cli/sweep/engine.h"
#include "cli/sweep/grid.h"
#include "cli/sweep/plan.h"
#include "cli/sweep/point_maker.h"
#include "cli/sweep/results_table.h"
#include "cli/sweep/snapshot.h"
#include "cli/sweep/sweep_summary.h"
#include "cli/terminal.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

/// By workload, then by design.
std::vector<Point> make_points(const Plan& plan, const Grid& grid) {
  const std::string build = hash_of_build();
  std::vector<Words> libraries;
  libraries.reserve(grid.designs.size());
  for (const Design& design : grid.designs) libraries.push_back(verilate_blocks(design.config));
  std::vector<Point> points;
  for (const Workload& workload : plan.workloads) {
    PointMaker maker(workload, build);
    for (const Design& design : grid.designs)
      points.push_back(maker.at(design.config, libraries[&design - grid.designs.data()]));
  }
  return points;
}

SweepResults tabulate(const Plan& plan, const Grid& grid, const std::vector<Costs>& costs,
                      const std::vector<PointReport>& reports) {
  SweepResults results{
      .name = fs::path(plan.path).stem(), .machine = grid.machine, .axes = grid.axes, .rows = {}};
  for (const Workload& workload : plan.workloads) {
    for (const Design& design : grid.designs) {
      const PointReport& report = reports[results.rows.size()];
      results.rows.push_back({.workload = workload.name,
                              .values = design.values,
                              .status = report.outcome.status,
                              .reason = report.outcome.reason,
                              .folder = report.folder,
                              .result = report.result,
                              .costs = costs[&design - grid.designs.data()]});
    }
  }
  return results;
}

}  // namespace

int sweep_command(const SweepOptions& options) {
  const Plan plan = read_plan(options.plan);
  const Grid grid = expand(plan);
  SweepFolder folder(options.output);
  if (is_regular_file(folder.file(kAdviceFile)))
    throw std::runtime_error(options.output + " holds advice; choose another folder with -o");
  EngineOptions engine{.at_once = options.at_once};
  if (options.slurm) engine.slurm.emplace(plan.sbatch_options);
  print_aside(fmt::format("Preparing {} for {}\n", counted(plan.workloads.size(), "workload"),
                          counted(plan.workloads.size() * grid.designs.size(), "point")));
  const std::vector<Point> points = make_points(plan, grid);
  const std::vector<Costs> costs =
      synthesize_designs(plan.synth, grid, std::min(options.at_once.value_or(SIZE_MAX), usable_cores()));

  folder.lock();
  const EngineRun run = run_points(points, folder, engine);
  const SweepResults results = tabulate(plan, grid, costs, run.reports);
  write_file(folder.file(kTableFile), results_csv(results, run.reports));
  write_file(folder.file(kPageFile), sweep_page(results));

  const fs::path output = harmless(options.output);
  print_aside(fmt::format("\n{}Wrote {} and {}\n", summarize(results, run.reused, style_for(STDERR_FILENO)),
                          (output / kTableFile).string(), (output / kPageFile).string()));
  if (run.interruption != 0) return 128 + run.interruption;
  return std::ranges::all_of(results.rows, is_ok) ? 0 : kExitDeviceFailure;
}

}  // namespace heddle::cli
