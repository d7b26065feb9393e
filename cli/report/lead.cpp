#include "cli/report/lead.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/report/figures.h"
#include "cli/report/finding.h"
#include "cli/report/sampling.h"
#include "cli/report/text.h"
#include "cli/report/winner.h"

namespace heddle::cli {
namespace {

using record::Status;
using Values = std::vector<std::string>;

/// Completes "The run ...".
const char* ending_of(Status status) {
  switch (status) {
    case Status::kOk:
      break;
    case Status::kFault:
      return "ended in a fault on the device";
    case Status::kDeadlock:
      return "ended in a deadlock";
    case Status::kLimit:
      return "stopped at its cycle limit";
    case Status::kMismatch:
      return "stopped at a mismatch of the RTL";
    case Status::kCrashed:
      return "ended in a crash of the program";
    case Status::kInterrupted:
      return "was interrupted";
  }
  return "came to its end";
}

/// Empty if its figures can be taken as they are.
std::string caveat(const Result& result, const Result& first, const std::string& first_name) {
  if (result.status != Status::kOk) return fmt::format("{}, so it has no speed-up", ending_of(result.status));
  if (!is_timed(result)) return "has no cycles";
  if (result.exit_code != 0) return fmt::format("exited with status {}", result.exit_code);
  if (is_sampled(result)) return fmt::format("has cycles for only {} launches", timed_launches(result));
  if (first.status != Status::kOk || result.output_digest == first.output_digest) return "";
  return result.command == first.command
             ? "computed other output than " + first_name
             : fmt::format("has another command and other output than {}, so their work may differ",
                           first_name);
}

/// The settings, without those that `usual` has too.
std::string describe(const Values& values, const SweepResults& sweep, const Values& usual = {}) {
  std::vector<std::string> settings;
  for (size_t i = 0; i < values.size(); ++i) {
    if (usual.empty() || values[i] != usual[i])
      settings.push_back(fmt::format("{}={}", sweep.axes[i].key, values[i].empty() ? R"("")" : values[i]));
  }
  return join(settings, usual.empty() ? ", " : " with ");
}

/// The design that all workloads are measured against. If they have none in common, the plan's first.
const Values& baseline_design(const SweepResults& sweep, const std::vector<const SweepRow*>& baselines) {
  const Values* common = nullptr;
  for (const SweepRow* baseline : baselines) {
    if (baseline == nullptr) continue;
    if (common != nullptr && *common != baseline->values) return sweep.rows.front().values;
    common = &baseline->values;
  }
  return common != nullptr ? *common : sweep.rows.front().values;
}

/// Those besides the baseline that have a speed for every workload that has any, in the plan's order.
std::vector<Contender> complete_designs(const SweepResults& sweep,
                                        const std::vector<const SweepRow*>& baselines, const Values& usual) {
  std::vector<Contender> designs;
  std::map<Values, size_t> positions;
  size_t workloads = 0;
  for (size_t i = 0; i < sweep.rows.size(); ++i) {
    const SweepRow& row = sweep.rows[i];
    const auto [position, is_new] = positions.try_emplace(row.values, designs.size());
    if (is_new) designs.push_back({describe(row.values, sweep, usual), {}});
    if (baselines[i] != nullptr)
      designs[position->second].pairings.push_back({&*baselines[i]->result, &*row.result});
    workloads += baselines[i] == &row;
  }
  std::erase_if(designs, [&](const Contender& design) {
    const auto is_own_baseline = [](const Pairing& pairing) { return pairing.baseline == pairing.result; };
    return design.name.empty() || design.pairings.size() < workloads ||
           std::ranges::all_of(design.pairings, is_own_baseline);
  });
  return designs;
}

std::vector<std::string> sweep_notes(const SweepResults& sweep, const std::vector<const SweepRow*>& baselines,
                                     const Values& usual) {
  std::vector<std::string> notes;
  const auto failed = std::ranges::count_if(sweep.rows, [](const SweepRow& row) { return !is_ok(row); });
  if (failed > 0) {
    notes.push_back(fmt::format("{} of {} did not end well, and the charts leave {} out. The table says why.",
                                grouped(failed), counted(sweep.rows.size(), "point"),
                                failed == 1 ? "it" : "them"));
  }
  if (usual != sweep.rows.front().values) {
    notes.push_back(fmt::format("The plan's first design has no time, so all is measured against {}.",
                                describe(usual, sweep)));
  }
  for (const SweepRow& row : sweep.rows) {
    if (baselines[&row - sweep.rows.data()] != &row || row.values == usual) continue;
    notes.push_back(fmt::format("{} has no time on the baseline, so it is measured against {}.", row.workload,
                                describe(row.values, sweep)));
  }
  return notes;
}

}  // namespace

Lead lead_of(const Result& result) {
  Lead lead{.findings = {}, .notes = sampling_notes(result)};
  if (result.status != Status::kOk) {
    lead.findings.push_back(fmt::format("The run {}.", ending_of(result.status)));
  } else if (result.exit_code != 0) {
    lead.notes.push_back(fmt::format("The program exited with status {}.", result.exit_code));
  }
  if (result.kernels.empty()) {
    if (lead.findings.empty()) lead.findings.emplace_back("The program launched no kernel on the model.");
  } else if (!went_wrong(result)) {
    append(lead.findings, findings(result));
  }
  return lead;
}

Lead lead_of(std::span<const StoredResult> results) {
  const std::vector<std::string> names = short_names(results);
  const Result& first = results.front().result;
  Lead lead;
  std::vector<Contender> designs;
  for (size_t i = 0; i < results.size(); ++i) {
    const Result& result = results[i].result;
    if (i > 0 && speedup(first, result)) designs.push_back({names[i], {{&first, &result}}});
    if (const std::string text = caveat(result, first, names[0]); !text.empty())
      lead.notes.push_back(fmt::format("{} {}.", names[i], text));
  }
  lead.findings = designs.empty() ? Values{"There are no speeds to compare with that of the first result."}
                                  : name_winner(names[0], designs);
  return lead;
}

Lead lead_of(const SweepResults& sweep) {
  const std::vector<const SweepRow*> baselines = baselines_of(sweep);
  const Values& usual = baseline_design(sweep, baselines);
  const std::vector<Contender> designs = complete_designs(sweep, baselines, usual);
  Lead lead{.findings = {"There is no second design with a time for each workload, and so no winner."},
            .notes = sweep_notes(sweep, baselines, usual)};
  if (designs.empty()) return lead;
  lead.findings = name_winner("the baseline", designs);
  lead.findings.push_back(fmt::format("The baseline has {}.", describe(usual, sweep)));
  return lead;
}

std::vector<const SweepRow*> baselines_of(const SweepResults& sweep) {
  std::vector<const SweepRow*> baselines;
  baselines.reserve(sweep.rows.size());
  std::map<std::string_view, const SweepRow*> firsts;
  for (const SweepRow& row : sweep.rows) {
    const bool counts = is_ok(row) && row.result && has_speed(*row.result);
    baselines.push_back(counts ? firsts.try_emplace(row.workload, &row).first->second : nullptr);
  }
  return baselines;
}

}  // namespace heddle::cli
