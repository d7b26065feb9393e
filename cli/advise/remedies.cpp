#include "cli/advise/remedies.h"

#include <fmt/core.h>

#include <algorithm>
#include <variant>

#include "cli/report/explanation.h"
#include "cli/report/figures.h"
#include "cli/report/text.h"
#include "cli/report/waste.h"
#include "model/system/config_schema.h"
#include "ptx/passes/work_group/work_group.h"

namespace heddle::cli {
namespace {

using model::RtlBlock;
using model::Stall;
using Stalls = std::initializer_list<Stall>;

// A needless trial only costs time, and a missed one the answer. So these are low.
constexpr double kBlockingShare = 0.02;
constexpr double kWaitingShare = 0.1;
constexpr double kBusyDram = 0.3;
constexpr double kFullWarps = 0.95;
constexpr uint64_t kFirstL1Bytes = 16384;

Settings only(const std::string& key, const std::string& value) { return {std::pair(key, value)}; }

class Diagnosis {
 public:
  explicit Diagnosis(const Result& result) : result_(result), config_(result.config), schema_(config_) {}

  std::vector<Remedy> remedies() && {
    consider_compiler();
    consider_warps();
    consider_capacity();
    consider_queues();
    consider_caches();
    consider_bandwidth();
    return std::move(remedies_);
  }

 private:
  /// The larger of the two views, since each hides something.
  double share(Stall label) const {
    const model::Metrics& total = result_.total;
    return std::max(ratio(total.stalls[label], total.stalls.sum()),
                    ratio(total.warp_stalls[label], total.warp_stalls.sum()));
  }

  /// Names the largest of the labels; empty unless they have `least` together.
  std::string waits(Stalls labels, double least) const {
    double together = 0;
    for (const Stall label : labels) together += share(label);
    if (together < least) return "";
    const Stall largest = std::ranges::max(labels, {}, [&](Stall label) { return share(label); });
    return fmt::format("warps {} {} of the time", activity(largest), percent(share(largest)));
  }

  std::string memory_waits() const {
    return waits({Stall::kDataL1Coalescing, Stall::kDataL2, Stall::kDataRemoteL1, Stall::kDataLlc,
                  Stall::kDataMainMemory, Stall::kMshrFull, Stall::kStoreBufferFull, Stall::kPendingRelease,
                  Stall::kNetworkFull},
                 kWaitingShare);
  }

  bool any_kernel(const auto& test) const { return std::ranges::any_of(result_.kernels, test); }

  std::vector<Settings> other_choices(const std::string& name) const {
    const model::ConfigKey& key = *schema_.find(name);
    std::vector<Settings> choices;
    for (const std::string& choice : std::get<model::ChoiceField>(key.field).choices) {
      if (choice != key.text()) choices.push_back(only(name, choice));
    }
    return choices;
  }

  Settings::value_type times(const std::string& name, uint64_t factor) const {
    return {name, std::to_string(std::stoull(schema_.find(name)->text()) * factor)};
  }

  std::vector<Settings> growing(const std::string& name, std::initializer_list<uint64_t> factors) const {
    std::vector<Settings> choices;
    for (const uint64_t factor : factors) choices.push_back({times(name, factor)});
    return choices;
  }

  /// Without a symptom there is no remedy.
  void add(Remedy remedy) {
    if (!remedy.symptom.empty()) remedies_.push_back(std::move(remedy));
  }

  void consider_compiler() {
    const auto coarsened = [](const char* factor, const char* level) {
      return Settings{{"compiler.coarsen", factor}, {"compiler.coarsen_level", level}};
    };
    // Coarsening saves instructions and overlaps latencies, so no breakdown rules it out.
    std::vector<Settings> coarsenings{coarsened("auto", "block"), coarsened("auto", "thread"),
                                      coarsened("4", "block")};
    if (config_.compiler.coarsen != "off")
      coarsenings.insert(coarsenings.begin(), only("compiler.coarsen", "off"));
    const double length =
        ratio(result_.total.warp_instructions, result_.total.counters[model::Counter::kWarps]);
    add({"thread coarsening", fmt::format("a warp runs {:.0f} instructions", length), coarsenings});

    const double efficiency = warp_efficiency(result_.total, config_);
    if (efficiency < kFullWarps || config_.compiler.ccc != "off")
      add({"context collection", percent(efficiency) + " of the lanes are active",
           other_choices("compiler.ccc")});

    const auto has_group_calls = [](const KernelResult& kernel) {
      return std::ranges::count(kernel.passes, ptx::work_group::kName, &ptx::PassReport::name) > 0;
    };
    if (any_kernel(has_group_calls))
      add({"another work-group lowering", "kernels call work-group functions",
           other_choices("compiler.work_group_functions")});
  }

  void consider_warps() {
    const double occupancy = achieved_occupancy(result_.total, config_);
    if (occupancy < kFullWarps && config_.sm.resource_management != "warp")
      add({"warp-level management",
           percent(1 - occupancy) + " of the warp slots do no work",
           {only("sm.resource_management", "warp")},
           {RtlBlock::kWarpManager}});
    const double stalled = 1 - ratio(result_.total.stalls[Stall::kNoStall], result_.total.sm_cycles);
    if (stalled >= kBlockingShare)
      add({"another warp scheduler",
           "the SMs issue nothing in " + percent(stalled) + " of their cycles",
           other_choices("sm.scheduler"),
           {RtlBlock::kWarpScheduler}});
  }

  void consider_capacity() {
    const auto consider = [&](const char* limiter, const char* name, const char* key,
                              std::vector<RtlBlock> blocks = {}) {
      const auto is_limited = [&](const KernelResult& kernel) {
        return kernel.occupancy.limiter == limiter &&
               ratio(kernel.metrics.cycles, result_.total.cycles) >= kWaitingShare;
      };
      const auto kernel = std::ranges::find_if(result_.kernels, is_limited);
      if (kernel == result_.kernels.end()) return;
      add({name,
           fmt::format("an SM holds {} of {} warps, limited by {}", fitting_warps(*kernel, config_),
                       config_.sm.max_warps, limiter_in_words(kernel->occupancy)),
           growing(key, {2}), std::move(blocks)});
    };
    consider("registers", "more registers", "sm.registers");
    consider("shared_memory", "more shared memory", "scratchpad.bytes");
    consider("blocks", "more block slots", "sm.max_blocks", {RtlBlock::kWarpManager});
    if (!mostly_issues(result_))
      consider("warps", "more warp slots", "sm.max_warps",
               {RtlBlock::kWarpManager, RtlBlock::kWarpScheduler});
  }

  void consider_queues() {
    std::vector<Settings> registers = growing("l1.mshr_entries", {2, 4, 8});
    registers.insert(registers.begin() + 1, {times("l1.mshr_merges", 4)});
    add({"more miss registers", waits({Stall::kMshrFull}, kBlockingShare), registers});
    add({"a larger store buffer", waits({Stall::kStoreBufferFull}, kBlockingShare),
         growing("l1.store_buffer_entries", {2, 4, 8})});
    add({"longer queues in the L2",
         memory_waits(),
         {{times("l2.mshr_entries", 4)},
          {times("l2.mshr_entries", 4), times("l2.request_entries", 4), times("l2.writeback_entries", 4)}}});
    // An access that is wider than the banks keeps the unit busy, with no conflict.
    if (result_.total.counters[model::Counter::kScratchpadAccesses] == 0) return;
    add({"more shared-memory banks",
         waits({Stall::kBankConflict, Stall::kLsuBusy}, kBlockingShare),
         growing("scratchpad.banks", {2}),
         {RtlBlock::kScratchpadArbiter}});
  }

  void consider_caches() {
    add({"the other coherence protocol", memory_waits(), other_choices("memory.protocol")});
    add({"a larger L1", memory_waits(),
         config_.l1.bytes > 0 ? growing("l1.bytes", {2, 4, 8})
                              : std::vector<Settings>{only("l1.bytes", std::to_string(kFirstL1Bytes))}});
    add({"a larger L2", memory_waits(), growing("l2.bytes", {2, 8})});
    add({"a larger instruction cache", waits({Stall::kControl}, kWaitingShare),
         growing("instruction_cache.bytes", {2, 8})});
    const model::Counters& counts = result_.total.counters;
    const double misses =
        ratio(counts[model::Counter::kConstantMisses], counts[model::Counter::kConstantAccesses]);
    if (misses >= kBlockingShare)
      add({"a larger constant cache", percent(misses) + " of the constant reads miss",
           growing("constant_cache.bytes", {2, 8})});
  }

  void consider_bandwidth() {
    const double load = dram_load(result_.total, config_);
    Settings channels{times("dram.channels", 2)};
    if (config_.l2.slices % (2 * config_.dram.channels) != 0) channels.push_back(times("l2.slices", 2));
    add({"more DRAM bandwidth",
         load >= kBusyDram ? "DRAM runs at " + percent(load) + " of its peak"
                           : waits({Stall::kDataMainMemory}, kWaitingShare),
         {{times("dram.bytes_per_cycle", 2)}, channels}});
    add({"a wider interconnect",
         memory_waits(),
         {{times("l2.bytes_per_cycle", 2)},
          {times("interconnect.flit_bytes", 2)},
          {times("interconnect.flit_bytes", 2), times("l2.bytes_per_cycle", 2)}}});
  }

  const Result& result_;
  const model::Config& config_;
  model::ConfigSchema schema_;
  std::vector<Remedy> remedies_;
};

}  // namespace

std::vector<Remedy> remedies_for(const Result& result) { return Diagnosis(result).remedies(); }

bool is_software(const Settings& settings) {
  return std::ranges::all_of(settings,
                             [](const auto& setting) { return setting.first.starts_with("compiler."); });
}

std::vector<std::string> assignments(const Settings& settings) {
  std::vector<std::string> words;
  for (const auto& [key, value] : settings) words.push_back(fmt::format("{}={}", key, value));
  return words;
}

}  // namespace heddle::cli
