#include "cli/report/explanation.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "cli/report/stall_rows.h"
#include "cli/report/text.h"

namespace heddle::cli {
namespace {

using model::Counter;
using model::Stall;

/// Each fact is empty if the line has nothing of its kind.
class Evidence {
 public:
  Evidence(const model::InstructionProfile& profile, const model::Config& config)
      : profile_(profile), counters_(profile.counters), config_(config) {}

  /// The most telling first.
  std::vector<std::string> facts_on(Stall cause) const {
    switch (cause) {
      case Stall::kNoStall:
        return {loads(), atomics(), stores(), conflicts(), lanes(), branches()};
      case Stall::kDataL1:
      case Stall::kDataL1Coalescing:
      case Stall::kDataL2:
      case Stall::kDataRemoteL1:
      case Stall::kDataLlc:
      case Stall::kDataMainMemory:
      case Stall::kDataConstantCache:
        return {loads(), atomics(), constants(), lanes()};
      case Stall::kMshrFull:
        return {loads().empty() ? "this line queues behind the loads of others" : loads(), lanes()};
      case Stall::kLsuBusy:
      case Stall::kNetworkFull:
        return {loads(), atomics(), stores(), conflicts()};
      case Stall::kDataScratchpad:
      case Stall::kBankConflict:
      case Stall::kPendingDma:
        return {conflicts(), lanes()};
      case Stall::kStoreBufferFull:
      case Stall::kPendingRelease:
        return {stores(), atomics()};
      case Stall::kIdle:
      case Stall::kControl:
      case Stall::kSynchronization:
      case Stall::kComputeData:
      case Stall::kComputeStructural:
        break;
    }
    return {lanes(), branches()};
  }

 private:
  double per(Counter part, Counter whole) const { return ratio(counters_[part], counters_[whole]); }

  std::string transactions(std::string_view access, double each) const {
    if (each == 0) return "";
    // Neighbouring lanes that move 16 bytes each, the most there is, are the measure of coalesced.
    const double lanes = ratio(profile_.thread_instructions, profile_.warp_instructions);
    const bool scattered = each > std::max(2.0, 16 * lanes / config_.memory.line_bytes);
    return fmt::format("{:.1f} transactions per {}{}", each, scattered ? "scattered " : "", access);
  }

  std::string loads() const {
    std::string text = transactions("load", per(Counter::kLoadTransactions, Counter::kLoadInstructions));
    // Only timed launches have caches.
    const uint64_t served =
        counters_[Counter::kL1Hits] + counters_[Counter::kL1Merges] + counters_[Counter::kL1Misses];
    if (served == 0) return text;
    const auto share = [&](Counter counter) { return ratio(counters_[counter], served); };
    const double misses = share(Counter::kL1Misses) + share(Counter::kL1Merges);
    text += fmt::format(", {} miss L1", percent(misses));
    if (share(Counter::kL2LoadMisses) >= 0.01)
      text += fmt::format(" and {} L2", percent(share(Counter::kL2LoadMisses)));
    return text;
  }

  std::string stores() const {
    return transactions("store", per(Counter::kStoreTransactions, Counter::kStoreInstructions));
  }

  std::string atomics() const {
    return transactions("atomic", per(Counter::kAtomicTransactions, Counter::kAtomicInstructions));
  }

  std::string conflicts() const {
    if (counters_[Counter::kScratchpadAccesses] == 0) return "";
    const double degree = 1 + per(Counter::kScratchpadConflicts, Counter::kScratchpadAccesses);
    return degree < 1.05 ? "no bank conflicts" : fmt::format("shared accesses conflict {:.1f}-way", degree);
  }

  std::string constants() const {
    const double misses = per(Counter::kConstantMisses, Counter::kConstantAccesses);
    return misses > 0 ? percent(misses) + " of constant reads miss" : "";
  }

  std::string branches() const {
    const uint64_t count = counters_[Counter::kDivergentBranches];
    return count > 0 ? counted(count, "divergent branch") : "";
  }

  std::string lanes() const {
    return is_divergent(profile_, config_) ? percent(warp_efficiency(profile_, config_)) + " of lanes active"
                                           : "";
  }

  const model::InstructionProfile& profile_;
  const model::LineCounters& counters_;
  const model::Config& config_;
};

}  // namespace

std::string_view activity(Stall label) {
  switch (label) {
    case Stall::kNoStall:
      return "issue";
    case Stall::kIdle:
      return "have no work";
    case Stall::kControl:
      return "wait for instruction fetch";
    case Stall::kSynchronization:
      return "wait at a barrier or fence";
    case Stall::kComputeData:
      return "wait for arithmetic results";
    case Stall::kComputeStructural:
      return "wait for a busy arithmetic pipe";
    case Stall::kDataL1:
      return "wait for L1 hits";
    case Stall::kDataL1Coalescing:
      return "wait on another load's miss";
    case Stall::kDataL2:
      return "wait for the L2";
    case Stall::kDataRemoteL1:
      return "wait for another core's L1";
    case Stall::kDataLlc:
      return "wait for the last-level cache";
    case Stall::kDataMainMemory:
      return "wait for main memory";
    case Stall::kDataScratchpad:
      return "wait for shared memory";
    case Stall::kDataConstantCache:
      return "wait for the constant cache";
    case Stall::kMshrFull:
      return "wait for a miss register";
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

std::string explain(const LineResult& line, Measure measure, const model::Config& config,
                    size_t max_columns) {
  const Stall cause = measure == Measure::kStalls ? main_cause(line.profile.stalls) : Stall::kNoStall;
  std::string text = cause == Stall::kNoStall ? "" : fmt::format("warps {}", activity(cause));
  bool has_fact = false;
  for (const std::string& fact : Evidence(line.profile, config).facts_on(cause)) {
    const char* const separator = has_fact ? "; " : ": ";
    const std::string longer = text.empty() ? fact : join({text, fact}, separator);
    if (fact.empty() || (has_fact && longer.size() >= max_columns)) continue;
    text = longer;
    has_fact = true;
  }
  return text.empty() ? text : capitalized(text) + '.';
}

}  // namespace heddle::cli
