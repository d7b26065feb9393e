#include "cli/report/finding.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/report/explanation.h"
#include "cli/report/figures.h"
#include "cli/report/stall_rows.h"
#include "cli/report/text.h"
#include "cli/report/waste.h"

namespace heddle::cli {
namespace {

using model::Stall;

// Where a share becomes worth a remark.
constexpr double kSaturatedDram = 0.7;
constexpr double kLowOccupancy = 0.5;
constexpr double kHiddenShare = 0.15;

/// The line that has most of a label's cycles, as a clause.
std::string blame(Stall cause, const Result& result) {
  const std::vector<LineResult> lines = lines_by_cost(result, Measure::kStalls);
  const auto worst =
      std::ranges::max_element(lines, {}, [&](const LineResult& line) { return line.profile.stalls[cause]; });
  if (worst == lines.end() || worst->line == 0 || worst->profile.stalls[cause] == 0) return "";
  const double share = ratio(worst->profile.stalls[cause], result.total.stalls[cause]);
  return fmt::format(", {} at {}", share > 0.5 ? "mostly" : "most often", short_place(*worst));
}

std::string idle_reason(const Result& result) {
  const auto idlest = std::ranges::max_element(
      result.kernels, {}, [](const KernelResult& kernel) { return kernel.metrics.stalls[Stall::kIdle]; });
  const double blocks = ratio(idlest->metrics.counters[model::Counter::kBlocks], idlest->launch_count);
  if (blocks >= result.config.gpu.sm_count) return ": launches are short, or their blocks finish unevenly";
  return fmt::format(": a launch has {} for {}", counted(std::llround(blocks), "block"),
                     counted(result.config.gpu.sm_count, "SM"));
}

/// With many partitions and narrow pipes, an SM can issue in every cycle and yet be far from busy. Only the
/// warps' view shows that.
std::string behind_issuing(const Result& result) {
  const model::Stalls& warps = result.total.warp_stalls;
  const Stall cause = main_cause(warps);
  if (result.config.sm.pipe_lanes == 0 || cause == Stall::kComputeStructural)
    return ", so the number of instructions sets the pace";
  return fmt::format(", but warps {} for {} of their time", activity(cause),
                     percent(ratio(warps[cause], warps.sum())));
}

std::string main_finding(const Result& result) {
  if (!is_timed(result)) return "A functional run: results and counts, but no cycles or stalls.";
  const model::Stalls& stalls = result.total.stalls;
  const Stall cause = mostly_issues(result) ? Stall::kNoStall : main_cause(stalls);
  const std::string detail = cause == Stall::kNoStall ? behind_issuing(result)
                             : cause == Stall::kIdle  ? idle_reason(result)
                                                      : blame(cause, result);
  return fmt::format("The SMs {} in {} of their cycles{}.", activity(cause),
                     percent(ratio(stalls[cause], stalls.sum())), detail);
}

// Remarks: each is empty unless it applies.

std::string behind_idleness(const Result& result) {
  model::Stalls busy = result.total.stalls;
  if (mostly_issues(result) || main_cause(busy) != Stall::kIdle) return "";
  busy[Stall::kIdle] = 0;
  const Stall cause = main_cause(busy);
  if (busy[cause] == 0) return "";
  return fmt::format("When they have work, they {} {} of the time{}.", activity(cause),
                     percent(ratio(busy[cause], busy.sum())), blame(cause, result));
}

std::string saturated_dram(const Result& result) {
  const double load = dram_load(result.total, result.config);
  if (load < kSaturatedDram) return "";
  return fmt::format("DRAM runs at {} of its peak: bandwidth is the limit.", percent(load));
}

std::string divergence(const Result& result) {
  if (!is_divergent(result.total, result.config)) return "";
  return fmt::format("Only {} of a warp's lanes are active, on average.",
                     percent(warp_efficiency(result.total, result.config)));
}

std::string low_occupancy(const Result& result) {
  const KernelResult& kernel = *kernels_by_cost(result).front();
  const uint32_t warps = fitting_warps(kernel, result.config);
  if (mostly_issues(result) || ratio(warps, result.config.sm.max_warps) >= kLowOccupancy) return "";
  return fmt::format("Few warps hide latency: {} of {} on an SM, limited by {}.", warps,
                     result.config.sm.max_warps, limiter_in_words(kernel.occupancy));
}

/// This is what GSI's priority hides most often: any memory stall outranks it.
std::string hidden_barriers(const Result& result) {
  const StallRow& barriers = class_of(Stall::kSynchronization);
  const double share = barriers.share(result.total.warp_stalls);
  if (share < barriers.share(result.total.stalls) + kHiddenShare) return "";
  return fmt::format("Warps {} for {} of their time.", activity(Stall::kSynchronization), percent(share));
}

}  // namespace

std::vector<std::string> findings(const Result& result) {
  for (const auto remark :
       {behind_idleness, saturated_dram, divergence, warp_level_hint, low_occupancy, hidden_barriers}) {
    if (const std::string text = remark(result); !text.empty()) return {main_finding(result), text};
  }
  return {main_finding(result)};
}

}  // namespace heddle::cli
