#include "cli/report/explanation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "cli/report/figures.h"
#include "cli/report/stall_rows.h"
#include "cli/report/text.h"

namespace heddle::cli {
namespace {

using model::Counter;
using model::Stall;

// Where a figure becomes worth a remark.
constexpr double kMostlyIssuing = 0.7;
constexpr double kSaturatedDram = 0.7;
constexpr double kDivergent = 0.75;
constexpr double kScattered = 4;  // a 16-byte access of each lane needs as many lines
constexpr double kHiddenShare = 0.15;

/// Completes "the SMs ..." and "warps ...".
std::string_view activity(Stall label) {
  switch (label) {
    case Stall::kNoStall:
      return "issue";
    case Stall::kIdle:
      return "have no work";
    case Stall::kControl:
      return "wait for instructions to be fetched";
    case Stall::kSynchronization:
      return "wait at a barrier or fence";
    case Stall::kComputeData:
      return "wait for arithmetic results";
    case Stall::kComputeStructural:
      return "wait for a busy arithmetic pipe";
    case Stall::kDataL1:
      return "wait for L1 hits";
    case Stall::kDataL1Coalescing:
      return "wait for lines that another load is fetching";
    case Stall::kDataL2:
      return "wait for the L2";
    case Stall::kDataRemoteL1:
      return "wait for another core's L1";
    case Stall::kDataMainMemory:
      return "wait for main memory";
    case Stall::kDataScratchpad:
      return "wait for shared memory";
    case Stall::kDataConstantCache:
      return "wait for the constant cache";
    case Stall::kMshrFull:
      return "wait for a free miss register (MSHR)";
    case Stall::kStoreBufferFull:
      return "wait for room in the store buffer";
    case Stall::kBankConflict:
      return "wait on shared-memory bank conflicts";
    case Stall::kPendingRelease:
      return "wait for a fence to drain the stores";
    case Stall::kPendingDma:
      return "wait for a DMA transfer";
    case Stall::kLsuBusy:
      return "wait for the busy load/store unit";
    case Stall::kNetworkFull:
      return "wait for the congested interconnect";
  }
  return {};
}

std::string sentence(std::string text) {
  if (text.empty()) return text;
  text[0] = static_cast<char>(std::toupper(text[0]));
  return text + '.';
}

// Evidence: each is empty if the line has nothing of its kind.

std::string transactions(std::string_view access, uint64_t count, uint64_t instructions) {
  if (instructions == 0 || count == 0) return "";
  const double each = ratio(count, instructions);
  return fmt::format("{:.1f} transactions per {}{}", each, each > kScattered ? "scattered " : "", access);
}

std::string loads(const model::LineCounters& counters) {
  const uint64_t count = counters[Counter::kLoadTransactions];
  std::string text = transactions("load", count, counters[Counter::kLoadInstructions]);
  const uint64_t misses = counters[Counter::kL1Misses] + counters[Counter::kL1Merges];
  if (text.empty() || misses + counters[Counter::kL1Hits] == 0) return text;
  text += fmt::format(", {} miss the L1", percent(ratio(misses, count)));
  const double from_dram = ratio(counters[Counter::kL2LoadMisses], count);
  if (from_dram >= 0.005) text += fmt::format(" and {} the L2", percent(from_dram));
  return text;
}

std::string stores(const model::LineCounters& counters) {
  return transactions("store", counters[Counter::kStoreTransactions], counters[Counter::kStoreInstructions]);
}

std::string atomics(const model::LineCounters& counters) {
  return transactions("atomic", counters[Counter::kAtomicTransactions],
                      counters[Counter::kAtomicInstructions]);
}

std::string conflicts(const model::LineCounters& counters) {
  if (counters[Counter::kScratchpadAccesses] == 0) return "";
  const double degree =
      1 + ratio(counters[Counter::kScratchpadConflicts], counters[Counter::kScratchpadAccesses]);
  return degree < 1.05 ? "no bank conflicts" : fmt::format("{:.1f}-way bank conflicts", degree);
}

std::string constants(const model::LineCounters& counters) {
  if (counters[Counter::kConstantMisses] == 0) return "";
  return percent(ratio(counters[Counter::kConstantMisses], counters[Counter::kConstantAccesses])) +
         " of constant reads miss";
}

std::string branches(const model::LineCounters& counters) {
  const uint64_t count = counters[Counter::kDivergentBranches];
  return count > 0 ? counted(count, "divergent branch") : "";
}

std::string lanes(const model::InstructionProfile& profile, const model::Config& config) {
  const double efficiency = warp_efficiency(profile, config);
  return profile.warp_instructions > 0 && efficiency < kDivergent ? percent(efficiency) + " of lanes active"
                                                                  : "";
}

/// What bears on the cause, the most telling first.
std::vector<std::string> evidence(Stall cause, const model::InstructionProfile& profile,
                                  const model::Config& config) {
  const model::LineCounters& counters = profile.counters;
  switch (cause) {
    case Stall::kDataScratchpad:
    case Stall::kBankConflict:
      return {conflicts(counters), lanes(profile, config)};
    case Stall::kStoreBufferFull:
    case Stall::kPendingRelease:
      return {stores(counters), atomics(counters)};
    case Stall::kIdle:
    case Stall::kControl:
    case Stall::kSynchronization:
    case Stall::kComputeData:
    case Stall::kComputeStructural:
      return {lanes(profile, config), branches(counters)};
    default:
      return {loads(counters),     atomics(counters),      constants(counters), stores(counters),
              conflicts(counters), lanes(profile, config), branches(counters)};
  }
}

/// The line that has most of a label's cycles, as a clause.
std::string blame(Stall cause, const Result& result, const std::vector<LineResult>& lines) {
  const auto worst =
      std::ranges::max_element(lines, {}, [&](const LineResult& line) { return line.profile.stalls[cause]; });
  if (worst == lines.end() || worst->line == 0 || worst->profile.stalls[cause] == 0) return "";
  const double share = ratio(worst->profile.stalls[cause], result.total.stalls[cause]);
  return fmt::format(", {} at {}", share > 0.75 ? "mostly" : "most often", short_place(*worst));
}

std::string idle_reason(const Result& result) {
  const auto idlest = std::ranges::max_element(
      result.kernels, {}, [](const KernelResult& kernel) { return kernel.metrics.stalls[Stall::kIdle]; });
  const double blocks = ratio(idlest->metrics.counters[Counter::kBlocks], idlest->launch_count);
  if (blocks < result.config.gpu.sm_count) {
    return fmt::format(": a launch has {} for {}", counted(std::llround(blocks), "block"),
                       counted(result.config.gpu.sm_count, "SM"));
  }
  return ": launches are short, or their blocks finish unevenly";
}

std::string main_finding(const Result& result, const std::vector<LineResult>& lines) {
  const model::Stalls& stalls = result.total.stalls;
  const double issuing = ratio(stalls[Stall::kNoStall], stalls.sum());
  if (issuing >= kMostlyIssuing) {
    return fmt::format("The SMs issue in {} of their cycles, so the number of instructions sets the pace.",
                       percent(issuing));
  }
  const Stall cause = main_cause(stalls);
  return fmt::format("The SMs {} in {} of their cycles{}.", activity(cause),
                     percent(ratio(stalls[cause], stalls.sum())),
                     cause == Stall::kIdle ? idle_reason(result) : blame(cause, result, lines));
}

/// Waiting at barriers is what GSI's priority hides most often: any memory stall outranks it.
std::string hidden_cause(const model::Metrics& total) {
  const StallRow& barriers = class_of(Stall::kSynchronization);
  const double share = barriers.share(total.warp_stalls);
  if (share < barriers.share(total.stalls) + kHiddenShare) return "";
  return fmt::format("Warps {} for {} of their time.", activity(Stall::kSynchronization), percent(share));
}

/// At most one remark, the weightiest.
std::string second_finding(const Result& result) {
  const double dram_load = ratio(dram_bandwidth(result), peak_dram_bandwidth(result.config));
  if (dram_load >= kSaturatedDram)
    return fmt::format("DRAM runs at {} of its peak: bandwidth is the limit.", percent(dram_load));
  const double efficiency = warp_efficiency(result.total, result.config);
  if (result.total.warp_instructions > 0 && efficiency < kDivergent) {
    return fmt::format("Only {} of the lanes are active.", percent(efficiency));
  }
  return hidden_cause(result.total);
}

}  // namespace

std::string finding(const Result& result, const std::vector<LineResult>& lines) {
  const std::string first = is_timed(result)
                                ? main_finding(result, lines)
                                : "A functional run: results and counts, but no cycles or stalls.";
  const std::string second = second_finding(result);
  return second.empty() ? first : first + ' ' + second;
}

std::string explain(const LineResult& line, const Result& result) {
  const Stall cause = is_timed(result) ? main_cause(line.profile.stalls) : Stall::kNoStall;
  std::vector<std::string> facts = evidence(cause, line.profile, result.config);
  std::erase(facts, "");
  facts.resize(std::min<size_t>(facts.size(), 2));
  if (!is_timed(result)) return sentence(join(facts, "; "));
  return sentence(fmt::format("warps {}{}{}", activity(cause), facts.empty() ? "" : ": ", join(facts, "; ")));
}

}  // namespace heddle::cli
