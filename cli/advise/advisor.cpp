#include "cli/advise/advisor.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "cli/report/energy.h"
#include "cli/report/rivals.h"
#include "cli/report/text.h"
#include "cli/terminal.h"

namespace heddle::cli {
namespace {

/// A dearer choice must beat a cheaper one by this.
constexpr double kMargin = 1.01;
constexpr size_t kMostCombined = 5;
constexpr ptrdiff_t kMostSynthesised = 3;
/// A change may make a program spin for ever.
constexpr uint64_t kMostSlowdown = 8, kLeastLimit = 100'000;

class Advisor {
 public:
  explicit Advisor(Trials& trials) : trials_(trials), advice_{.baseline = trials.run_baseline()} {}

  Advice advise() && {
    if (!advice_.baseline.result || !has_speed(baseline())) return std::move(advice_);
    trials_.give_up_after(std::max(kLeastLimit, kMostSlowdown * baseline().total.cycles));
    try_remedies();
    try_together();
    if (std::ranges::none_of(advice_.changes, &Change::helps))
      advice_.ideal_memory = best_of(run({Settings(1, {"memory.ideal", "l1"})}));
    for (Change& change : advice_.changes) price(change, &change - advice_.changes.data() < kMostSynthesised);
    if (advice_.combination) price(*advice_.combination, true);
    return std::move(advice_);
  }

 private:
  const Result& baseline() const { return advice_.baseline.result.value(); }

  std::vector<Trial> run(std::vector<Settings> variations) {
    std::erase_if(variations, [&](const Settings& settings) { return !trials_.can_try(settings); });
    return trials_.run(variations);
  }

  /// Empty for a failure, which it notes.
  std::optional<Change> measure(const Trial& trial) {
    const std::optional<double> gain = trial.result ? speedup(baseline(), *trial.result) : std::nullopt;
    if (!gain || !trial.result || trial.result->exit_code != baseline().exit_code) {
      advice_.failures.push_back(trial);
      return std::nullopt;
    }
    return Change{.name = "",
                  .symptom = "",
                  .trial = trial,
                  .speedup = *gain,
                  .energy_ratio = ratio(joules(trial.result->total), joules(baseline().total)),
                  .output_matches = trial.result->output_digest == baseline().output_digest,
                  .relief = relief_between(baseline(), *trial.result)};
  }

  /// The trials are in the order of their cost.
  std::optional<Change> best_of(const std::vector<Trial>& trials) {
    std::optional<Change> best;
    for (const Trial& trial : trials) {
      std::optional<Change> change = measure(trial);
      if (change && (!best || change->speedup > best->speedup * kMargin)) best = std::move(change);
    }
    return best;
  }

  void try_remedies() {
    const std::vector<Remedy> remedies = remedies_for(baseline());
    std::vector<Settings> all;
    for (const Remedy& remedy : remedies) all.insert(all.end(), remedy.choices.begin(), remedy.choices.end());
    print_aside(fmt::format("Trying {}\n", counted(remedies.size(), "change")));
    const std::vector<Trial> trials = run(all);
    for (const Remedy& remedy : remedies) {
      std::vector<Trial> own;
      std::ranges::copy_if(trials, std::back_inserter(own), [&](const Trial& trial) {
        return std::ranges::count(remedy.choices, trial.settings) > 0;
      });
      std::optional<Change> best = best_of(own);
      if (!best) continue;
      best->name = remedy.name;
      best->symptom = remedy.symptom;
      best->blocks = remedy.blocks;
      advice_.changes.push_back(std::move(*best));
    }
    std::ranges::stable_sort(advice_.changes, std::greater{}, &Change::speedup);
  }

  /// The best two, the best three, and so on.
  void try_together() {
    std::vector<const Change*> parts;
    std::vector<Settings> unions;
    Settings together;
    for (const Change& change : advice_.changes) {
      if (!change.helps() || parts.size() == kMostCombined) break;
      Settings wider = together;
      wider.insert(wider.end(), change.trial.settings.begin(), change.trial.settings.end());
      if (!trials_.can_try(wider)) continue;
      together = wider;
      parts.push_back(&change);
      if (parts.size() > 1) unions.push_back(together);
    }
    if (unions.empty()) return;
    print_aside("Trying the best together\n");
    std::optional<Change> best = best_of(run(unions));
    if (!best) return;
    parts.resize(std::ranges::find(unions, best->trial.settings) - unions.begin() + 2);
    Lines names;
    for (const Change* part : parts) {
      names.push_back(part->name);
      for (const model::RtlBlock block : part->blocks) {
        if (std::ranges::count(best->blocks, block) == 0) best->blocks.push_back(block);
      }
    }
    best->name = join(names, " + ");
    best->symptom = "each helps alone";
    advice_.combination = std::move(best);
  }

  /// Synthesis takes longer than a trial, so it is only for the first few that help.
  void price(Change& change, bool leads) const {
    const bool skips_logic = !(leads && change.helps()) && !change.blocks.empty();
    if (skips_logic) change.blocks.clear();
    change.cost = hardware_cost(baseline().config, change.trial.result.value().config, change.blocks);
    if (skips_logic) change.cost.note = "logic, not synthesised";
  }

  Trials& trials_;
  Advice advice_;
};

}  // namespace

Advice advise(Trials& trials) { return Advisor(trials).advise(); }

}  // namespace heddle::cli
