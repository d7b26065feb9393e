#include "cli/report/summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/report/energy.h"
#include "cli/report/explanation.h"
#include "cli/report/figures.h"
#include "cli/report/finding.h"
#include "cli/report/pass_notes.h"
#include "cli/report/sampling.h"
#include "cli/report/stall_rows.h"
#include "cli/report/table.h"
#include "cli/report/text.h"
#include "cli/report/waste.h"

namespace heddle::cli {
namespace {

using record::Status;

constexpr size_t kMaxDiagnosisLines = 22;
constexpr size_t kMaxKernelRows = 4;
constexpr size_t kMaxStallRows = 11;
constexpr size_t kMaxSourceLines = 5;
constexpr size_t kBarColumns = 28;
constexpr double kVisibleShare = 0.005;
constexpr double kShareOfWorstLine = 0.04;

Lines headline(const Result& result, const Style& style) {
  Lines lines;
  for (const std::string& sentence : findings(result)) append(lines, wrap(sentence, kScreenColumns));
  for (std::string& line : lines) line = style.paint(Ink::kBold, line);
  return lines;
}

Lines sampling(const Result& result, const Style& style) {
  Lines lines;
  for (const std::string& note : sampling_notes(result)) append(lines, wrap(note, kScreenColumns));
  for (std::string& line : lines) line = style.paint(Ink::kYellow, line);
  return lines;
}

Lines diagnosis(const Result& result, const Style& style) {
  const std::string_view status = record::kStatusNames[static_cast<size_t>(result.status)];
  const std::string text = result.diagnosis.starts_with(status)
                               ? result.diagnosis
                               : fmt::format("{}: {}", status, result.diagnosis);
  Lines lines;
  for (const std::string& line : harmless_lines(text)) {
    const size_t indent = std::min(line.find_first_not_of(' '), line.size());
    append(lines, wrap(line.substr(indent), kScreenColumns, line.substr(0, indent)));
  }
  if (lines.size() > kMaxDiagnosisLines) {
    lines.resize(kMaxDiagnosisLines - 1);
    lines.emplace_back("(The result's \"diagnosis\" has the rest.)");
  }
  lines[0] = style.paint(Ink::kRed, lines[0]);
  return lines;
}

std::string duration(uint64_t cycles, const model::Config& config) {
  const double microseconds = ratio(cycles, config.gpu.clock_mhz);
  return microseconds < 1000 ? fmt::format("{:.1f} us", microseconds)
                             : fmt::format("{:.2f} ms", microseconds / 1000);
}

std::string host_sentence(const Result& result) {
  using model::HostCounter;
  const model::HostCounters& counts = result.host_counters;
  return fmt::format("Elapsed {}: CPU {} with {} of traffic, copies {} for {}",
                     duration(result.elapsed_cycles, result.config),
                     duration(counts[HostCounter::kCpuCycles], result.config),
                     counted(cpu_traffic(result), "byte"),
                     duration(counts[HostCounter::kCopyCycles], result.config),
                     counted(counts[HostCounter::kCopyBytes], "byte"));
}

Lines overview(const Result& result) {
  const model::Metrics& total = result.total;
  const std::string instructions = counted(total.warp_instructions, "warp instruction");
  const std::string efficiency = "warp efficiency " + percent(warp_efficiency(total, result.config));
  const std::string size = is_timed(result) ? fmt::format("{} ({})", counted(total.cycles, "cycle"),
                                                          duration(total.cycles, result.config))
                                            : instructions;
  const std::string launches =
      is_sampled(result) ? timed_launches(result) + " launches" : counted(result.launch_count, "launch");
  Lines lines = wrap(fmt::format("{} on {}: {} in {}{}", short_command(result), result.config.gpu.name, size,
                                 launches, is_timed(result) ? "" : ", " + efficiency),
                     kScreenColumns);
  if (!is_timed(result)) return lines;
  append(lines, wrap(fmt::format("{}, IPC {:.2f} of {:.0f}, {}, DRAM {:.0f} of {:.0f} GB/s", instructions,
                                 ipc(result), peak_ipc(result.config), efficiency, dram_bandwidth(result),
                                 peak_dram_bandwidth(result.config)),
                     kScreenColumns));
  if (has_energy(result)) append(lines, wrap(energy_sentence(result), kScreenColumns));
  if (result.config.cpu.tracing) append(lines, wrap(host_sentence(result), kScreenColumns));
  return lines;
}

Table kernel_table(const Result& result, std::span<const KernelResult* const> kernels, size_t name_columns) {
  const bool timed = is_timed(result);
  Table table("<>>>>><");
  table.add_heading({"Kernel", is_sampled(result) ? "Timed" : "Launches", timed ? "Cycles" : "Instructions",
                     timed ? "IPC" : "", "Warp eff.", "Registers", "Occupancy (limiter)"});
  for (const KernelResult* const kernel : kernels) {
    table.add({shorten(kernel_label(kernel->name), name_columns),
               timed ? timed_launches(*kernel) : grouped(kernel->launch_count),
               grouped(cost(*kernel, result)),
               kernel->metrics.cycles > 0 ? fmt::format("{:.2f}", ipc(*kernel)) : "",
               percent(warp_efficiency(kernel->metrics, result.config)),
               fmt::format("{}{}", kernel->registers, kernel->spill_bytes > 0 ? "+spill" : ""),
               fmt::format("{}/{} warps ({})", fitting_warps(*kernel, result.config),
                           result.config.sm.max_warps, limiter_in_words(kernel->occupancy))});
  }
  return table;
}

Lines kernels(const Result& result, const Style& style) {
  const std::vector<const KernelResult*> all = kernels_by_cost(result);
  const auto shown = std::span(all).first(all.size() <= kMaxKernelRows ? all.size() : kMaxKernelRows - 1);
  constexpr size_t kLeastName = 6;
  const size_t spare =
      kScreenColumns - std::min(kernel_table(result, shown, kLeastName).width(), kScreenColumns);
  Lines lines = kernel_table(result, shown, kLeastName + spare).lines(style);
  if (shown.size() < all.size()) {
    uint64_t rest = 0;
    for (const KernelResult* const kernel : std::span(all).subspan(shown.size()))
      rest += cost(*kernel, result);
    lines.push_back(fmt::format("and {}, with {}", counted(all.size() - shown.size(), "more kernel"),
                                counted(rest, is_timed(result) ? "cycle" : "warp instruction")));
  }
  return lines;
}

/// The rows that weigh most in either view, in their usual order. A class outweighs its sub-classes.
std::vector<const StallRow*> notable_rows(const model::Metrics& total) {
  const auto weight = [&](const StallRow* row) {
    return std::max(row->share(total.stalls), row->share(total.warp_stalls));
  };
  std::vector<const StallRow*> rows;
  for (const StallRow& row : stall_rows()) {
    if (weight(&row) >= kVisibleShare) rows.push_back(&row);
  }
  std::ranges::stable_sort(rows, std::greater{}, weight);
  rows.resize(std::min(rows.size(), kMaxStallRows));
  std::ranges::sort(rows);
  return rows;
}

Lines stall_bars(const model::Metrics& total, const Style& style) {
  Table table("<><><");
  table.add_heading(
      {"Stalls", "", fmt::format("{:<{}}", "of SM cycles (GSI)", kBarColumns), "", "of warp cycles"});
  for (const StallRow* const row : notable_rows(total)) {
    Table::Row cells{row->title()};
    for (const model::Stalls* const view : {&total.stalls, &total.warp_stalls}) {
      cells.emplace_back(percent(row->share(*view), 1), row->is_sub_class ? Ink::kFaint : Ink::kPlain);
      cells.emplace_back(style.bar(row->share(*view), kBarColumns), row->ink);
    }
    table.add(std::move(cells));
  }
  return table.lines(style);
}

Lines source_line(const LineResult& line, Measure measure, const Result& result, const Style& style) {
  const uint64_t whole =
      measure == Measure::kStalls ? result.total.sm_cycles : result.total.warp_instructions;
  const std::string figure = fmt::format("{:>6}  ", percent(ratio(cost(line, measure), whole), 1));
  const std::string place = short_place(line);
  const size_t used = std::min(figure.size() + columns(place) + 2, kScreenColumns);
  const std::string text = line.text.empty() ? "" : "  " + shorten(line.text, kScreenColumns - used);
  Lines lines{figure + style.paint(Ink::kCyan, place) + text};
  const std::string why = explain(line, measure, result.config, kScreenColumns - figure.size());
  append(lines, wrap(why, kScreenColumns, std::string(figure.size(), ' ')));
  return lines;
}

/// As many as fit in `room` lines.
Lines worst_lines(const Result& result, Measure measure, size_t room, const Style& style) {
  const std::vector<LineResult> ranked = lines_by_cost(result, measure);
  Lines lines{style.paint(Ink::kBold, measure == Measure::kStalls
                                          ? "Lines that stall most, as a share of SM cycles"
                                          : "Lines that issue most, as a share of instructions")};
  for (const LineResult& line : std::span(ranked).first(std::min(ranked.size(), kMaxSourceLines))) {
    const Lines entry = source_line(line, measure, result, style);
    if (lines.size() + entry.size() > room) break;
    if (ratio(cost(line, measure), cost(ranked.front(), measure)) < kShareOfWorstLine) break;
    append(lines, entry);
  }
  return lines.size() > 1 ? lines : Lines{};
}

/// Paragraphs, the weightiest first; one that no longer fits is left out.
class Screen {
 public:
  explicit Screen(Lines footer) : footer_(std::move(footer)) {}

  /// What the next paragraph may take, beside the blank line after it and the footer.
  size_t room() const { return kScreenLines - std::min(lines_.size() + 1 + footer_.size(), kScreenLines); }

  void add(const Lines& paragraph) {
    if (paragraph.empty() || paragraph.size() > room()) return;
    append(lines_, paragraph);
    lines_.emplace_back();
  }

  std::string text() const { return join_lines(lines_) + join_lines(footer_); }

 private:
  Lines lines_;
  Lines footer_;
};

void add_profile(Screen& screen, const Result& result, const Style& style) {
  screen.add(sampling(result, style));
  screen.add(headline(result, style));
  screen.add(overview(result));
  screen.add(kernels(result, style));
  screen.add(pass_notes(result));
  if (!is_timed(result)) return screen.add(worst_lines(result, Measure::kInstructions, screen.room(), style));
  screen.add(stall_bars(result.total, style));
  screen.add(harmless_lines(waste_sentences(result)));
  if (mostly_issues(result)) {
    // It shares the room with the stalls, unless its half holds no entry.
    Lines issuing;
    for (size_t room = screen.room() / 2; issuing.empty() && room <= screen.room(); ++room)
      issuing = worst_lines(result, Measure::kInstructions, room, style);
    screen.add(issuing);
  }
  screen.add(worst_lines(result, Measure::kStalls, screen.room(), style));
}

}  // namespace

std::string summarize(const Result& result, const std::string& path, const Style& style,
                      const std::string& page_path) {
  const bool ok = result.status == Status::kOk;
  const std::string exit =
      ok && result.exit_code != 0 ? fmt::format("The program exited with status {}. ", result.exit_code) : "";
  Lines footer{style.paint(Ink::kRed, exit) + style.paint(Ink::kFaint, "Full result: " + harmless(path))};
  if (!page_path.empty()) footer.push_back(style.paint(Ink::kFaint, "In a browser: " + harmless(page_path)));
  Screen screen(std::move(footer));
  if (!ok) screen.add(diagnosis(result, style));
  if (result.kernels.empty()) {
    if (ok) screen.add({short_command(result) + " launched no kernel on the model."});
    if (ok && result.config.cpu.tracing) screen.add(wrap(host_sentence(result), kScreenColumns));
    return screen.text();
  }

  if (went_wrong(result)) {
    screen.add(overview(result));
  } else {
    add_profile(screen, result, style);
  }
  return screen.text();
}

}  // namespace heddle::cli
