#include "cli/advise/advice_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/report/finding.h"
#include "cli/report/summary.h"
#include "cli/report/table.h"

namespace heddle::cli {
namespace {

/// Below this, a reader also wants to know what is in the way.
constexpr double kLargeGain = 1.1;

std::string spelled(const Settings& settings) { return join(assignments(settings), " "); }

const Change* best_of_kind(const Advice& advice, bool software) {
  const auto best = std::ranges::find_if(advice.changes, [&](const Change& change) {
    return change.helps() && is_software(change.trial.settings) == software;
  });
  return best != advice.changes.end() ? &*best : nullptr;
}

/// Empty unless it beats each of its parts.
const Change* better_together(const Advice& advice) {
  const auto& together = advice.combination;
  return together && together->speedup >= kWorthwhile * advice.changes.front().speedup ? &*together : nullptr;
}

Lines what_helps(const Advice& advice) {
  const Change& best = advice.changes.front();
  Lines sentences{fmt::format("The best change is {}: {:.2f} times as fast.", best.name, best.speedup)};
  const bool in_software = is_software(best.trial.settings);
  const char* const other_kind = in_software ? "hardware" : "the compiler";
  const Change* const other = best_of_kind(advice, !in_software);
  sentences.push_back(
      other != nullptr ? fmt::format("In {}, {} gives {:.2f} times.", other_kind, other->name, other->speedup)
                       : fmt::format("No change to {} helps.", other_kind));
  if (const Change* const together = better_together(advice))
    sentences.push_back(fmt::format("Together, the best give {:.2f} times.", together->speedup));
  if (best.speedup < kLargeGain) append(sentences, findings(advice.baseline.result.value()));
  return sentences;
}

Lines what_bounds(const Advice& advice) {
  Lines sentences{fmt::format("No change gains as much as {}.", percent(kWorthwhile - 1))};
  append(sentences, findings(advice.baseline.result.value()));
  if (advice.ideal_memory)
    sentences.push_back(fmt::format("If every access hit in the L1, it would be {:.2f} times as fast.",
                                    advice.ideal_memory->speedup));
  return sentences;
}

Lines ranking(const Advice& advice, bool software, const Style& style) {
  Table table(">><<<");
  table.add_heading({"speed", "energy", software ? "software" : "hardware", software ? "" : "cost", ""});
  bool any = false;
  for (const Change& change : advice.changes) {
    if (!change.helps() || is_software(change.trial.settings) != software) continue;
    any = true;
    table.add({{times(change.speedup), Ink::kGreen},
               times(change.energy_ratio),
               spelled(change.trial.settings),
               software ? "" : shorten(cost_in_words(change.cost), kScreenColumns / 2),
               {change.output_matches ? "" : "results differ", Ink::kYellow}});
  }
  Lines lines = any ? table.lines(style) : Lines{};
  if (any) lines.emplace_back();
  return lines;
}

Lines details(const std::string& title, const Change& change, const Style& style) {
  Lines lines{style.paint(Ink::kBold, fmt::format("{}: {}", title, change.name))};
  append(lines, wrap(reason_for(change), kScreenColumns, "  "));
  append(lines, {"  " + harmless(change.trial.command), ""});
  return lines;
}

}  // namespace

std::string reason_for(const Change& change) {
  Lines stalls, places;
  for (const StallSaving& stall : change.relief.stalls) {
    const std::string_view key = model::kStalls[static_cast<size_t>(stall.label)].key;
    stalls.push_back(fmt::format("{} by {}", stall.label == model::Stall::kNoStall ? "cycles of issue" : key,
                                 percent(ratio(stall.cycles(), stall.before))));
  }
  for (const LineSaving& line : change.relief.lines) places.push_back(line.place);
  std::string text = capitalized(change.symptom) + '.';
  if (!change.helps())
    return text + (change.speedup * kWorthwhile <= 1 ? " But it is slower." : " But it gains little.");
  if (stalls.empty()) return text;
  return fmt::format("{} It cuts {}{}{}.", text, join(stalls, ", "), places.empty() ? "" : "; most at ",
                     join(places, ", "));
}

std::string cost_in_words(const HardwareCost& cost) {
  Lines parts;
  const auto bits = static_cast<double>(cost.storage_bits);
  if (cost.area_um2) parts.push_back(fmt::format("{:+.3f} mm2", *cost.area_um2 / 1e6));
  if (bits != 0)
    parts.push_back(std::abs(bits) < 1e6 ? fmt::format("{:+.0f} kbit", bits / 1e3)
                                         : fmt::format("{:+.1f} Mbit", bits / 1e6));
  if (!cost.note.empty()) parts.push_back(cost.note);
  return parts.empty() ? "none" : join(parts, ", ");
}

Lead lead_of(const Advice& advice) {
  const bool helps = std::ranges::any_of(advice.changes, &Change::helps);
  Lead lead{helps ? what_helps(advice) : what_bounds(advice), lead_of(advice.baseline.result.value()).notes};
  if (advice.baseline.differs_in_place)
    lead.notes.emplace_back(
        "The trials are not the run that heddle run gives here. Either the program varies by itself, or it "
        "reads a file that --input must name.");
  if (std::ranges::any_of(advice.changes,
                          [](const Change& change) { return change.helps() && !change.output_matches; }))
    lead.notes.emplace_back(
        "Some changes alter what the device hands back. Races and floating-point atomics do that whenever "
        "the timing moves; check the program's own output.");
  for (const Trial& failure : advice.failures)
    lead.notes.push_back(fmt::format("With {}, the run ends as {}: {}", spelled(failure.settings),
                                     failure.outcome.status, failure.outcome.reason));
  return lead;
}

std::string summarize(const Advice& advice, const Style& style) {
  const Lead lead = lead_of(advice);
  Lines lines;
  for (const std::string& line : wrap(join(lead.findings, " "), kScreenColumns))
    lines.push_back(style.paint(Ink::kBold, line));
  for (const std::string& note : lead.notes) append(lines, wrap(note, kScreenColumns));
  lines.emplace_back();
  for (const bool software : {true, false}) append(lines, ranking(advice, software, style));
  for (const bool software : {true, false}) {
    if (const Change* const best = best_of_kind(advice, software))
      append(lines, details(software ? "Software" : "Hardware", *best, style));
  }
  if (const Change* const together = better_together(advice))
    append(lines, details("Together", *together, style));

  Lines useless;
  for (const Change& change : advice.changes) {
    if (!change.helps()) useless.push_back(fmt::format("{} ({})", change.name, times(change.speedup)));
  }
  if (!useless.empty()) append(lines, wrap("No help: " + join(useless, ", ") + '.', kScreenColumns));
  return join_lines(lines);
}

}  // namespace heddle::cli
