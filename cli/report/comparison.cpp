#include "cli/report/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "cli/report/energy.h"
#include "cli/report/figures.h"
#include "cli/report/sampling.h"
#include "cli/report/stall_rows.h"
#include "cli/report/table.h"
#include "cli/report/text.h"

namespace heddle::cli {
namespace {

constexpr size_t kCellColumns = 24;
constexpr size_t kTitleColumns = 36;
constexpr size_t kMaxKernelRows = 10;
constexpr size_t kMaxLineRows = 6;
constexpr double kVisibleShare = 0.0005;
constexpr const char* kAbsent = "-";

/// Of all the kernel's variants.
uint64_t kernel_cycles(const Result& result, const std::string& name) {
  uint64_t cycles = 0;
  for (const KernelResult& kernel : result.kernels) cycles += kernel.name == name ? kernel.metrics.cycles : 0;
  return cycles;
}

class Comparison {
 public:
  explicit Comparison(std::span<const StoredResult> results)
      : results_(results), first_(results.front().result), table_('<' + std::string(results.size(), '>')) {
    Table::Row heading{""};
    for (const StoredResult& stored : results_)
      heading.emplace_back(shorten_front(stored.name(), kCellColumns));
    table_.add_heading(std::move(heading));
  }

  void add_setup() {
    add_row("program", [](const Result& result) { return shorten(short_command(result), kCellColumns); });
    add_row("status", [](const Result& result) {
      const std::string status(record::kStatusNames[static_cast<size_t>(result.status)]);
      return result.exit_code == 0 ? status : fmt::format("{}, exit {}", status, result.exit_code);
    });
    add_row("output", [&](const Result& result) {
      return &result == &first_ ? "" : result.output_digest == first_.output_digest ? "same" : "differs";
    });
    add_differing_keys();
  }

  void add_totals() {
    add_section("Totals");
    if (std::ranges::any_of(results_, [](const StoredResult& stored) { return is_sampled(stored.result); }))
      add_timed_row("timed launches", [](const Result& result) { return timed_launches(result); });
    add_timed_row("cycles", [](const Result& result) { return grouped(result.total.cycles); });
    add_timed_row("speed-up", [&](const Result& result) {
      const std::optional<double> factor = speedup(first_, result);
      return factor ? times(*factor) : kAbsent;
    });
    add_row("warp instructions",
            [](const Result& result) { return grouped(result.total.warp_instructions); });
    add_timed_row("IPC", [](const Result& result) { return fmt::format("{:.2f}", ipc(result)); });
    add_row("warp efficiency",
            [](const Result& result) { return percent(warp_efficiency(result.total, result.config)); });
    add_timed_row("DRAM GB/s",
                  [](const Result& result) { return fmt::format("{:.0f}", dram_bandwidth(result)); });
    if (std::ranges::any_of(results_, has_energy, &StoredResult::result)) add_energy();
    if (std::ranges::any_of(results_,
                            [](const StoredResult& stored) { return stored.result.config.cpu.tracing; })) {
      add_row("elapsed cycles", [](const Result& result) { return grouped(result.elapsed_cycles); });
      for (size_t i = 0; i < model::kHostCounters.size(); ++i)
        add_row(std::string(model::kHostCounters[i].key),
                [&](const Result& result) { return grouped(result.host_counters.values[i]); });
    }
  }

  void add_stalls(const char* title, model::Stalls model::Metrics::* view) {
    add_section(title);
    for (const StallRow& row : stall_rows()) {
      const auto share = [&](const Result& result) { return row.share(result.total.*view); };
      if (std::ranges::none_of(
              results_, [&](const StoredResult& stored) { return share(stored.result) >= kVisibleShare; }))
        continue;
      add_timed_row(row.title(), [&](const Result& result) { return percent(share(result), 1); });
    }
  }

  void add_kernels() {
    std::vector<std::string> names;
    for (const StoredResult& stored : results_) {
      if (!is_timed(stored.result)) continue;
      for (const KernelResult* const kernel : kernels_by_cost(stored.result)) {
        if (names.size() < kMaxKernelRows && std::ranges::count(names, kernel->name) == 0)
          names.push_back(kernel->name);
      }
    }
    add_section("Cycles of the longest kernels");
    for (const std::string& name : names) {
      add_row(shorten(kernel_label(name), kTitleColumns), [&](const Result& result) {
        const uint64_t cycles = kernel_cycles(result, name);
        return cycles > 0 ? grouped(cycles) : kAbsent;
      });
    }
  }

  /// The lines that issue most in the first result. They are known by their place.
  void add_lines() {
    std::vector<LineResult> ranked = lines_by_cost(first_, Measure::kInstructions);
    ranked.resize(std::min(ranked.size(), kMaxLineRows));
    if (!ranked.empty()) add_section("Warp efficiency by line");
    for (const LineResult& line : ranked) {
      add_row(shorten(short_place(line), kTitleColumns), [&](const Result& result) -> std::string {
        const std::vector<LineResult> lines = lines_by_cost(result, Measure::kInstructions);
        const auto same = std::ranges::find(lines, short_place(line), short_place);
        return same != lines.end() ? percent(warp_efficiency(same->profile, result.config)) : kAbsent;
      });
    }
  }

  std::string text(const Style& style) const { return join_lines(table_.lines(style)); }

 private:
  using Figure = std::function<std::string(const Result&)>;

  void add_section(const char* title) {
    table_.add({});
    table_.add_heading({title});
  }

  void add_row(const std::string& title, const Figure& figure) {
    Table::Row row{title};
    for (const StoredResult& stored : results_) row.emplace_back(figure(stored.result));
    table_.add(std::move(row));
  }

  void add_timed_row(const std::string& title, const Figure& figure) {
    add_row(title, [&](const Result& result) { return is_timed(result) ? figure(result) : kAbsent; });
  }

  void add_energy() {
    add_row("energy", [](const Result& result) {
      return has_energy(result) ? joules_in_words(joules(result.total)) : kAbsent;
    });
    add_row("mean power", [](const Result& result) {
      return has_energy(result) ? fmt::format("{:.0f} W", mean_watts(result.total, result.config)) : kAbsent;
    });
  }

  void add_differing_keys() {
    for (const DifferingKey& key : differing_keys(results_)) {
      Table::Row row{key.name};
      for (const auto& value : key.values) row.emplace_back(shorten(value.value_or(kAbsent), kCellColumns));
      table_.add(std::move(row));
    }
  }

  std::span<const StoredResult> results_;
  const Result& first_;
  Table table_;
};

}  // namespace

std::string compare(std::span<const StoredResult> results, const Style& style) {
  Comparison comparison(results);
  comparison.add_setup();
  comparison.add_totals();
  if (std::ranges::any_of(results, is_timed, &StoredResult::result)) {
    comparison.add_stalls("Stalls, of SM cycles (GSI)", &model::Metrics::stalls);
    comparison.add_stalls("Stalls, of warp cycles", &model::Metrics::warp_stalls);
    comparison.add_kernels();
  }
  comparison.add_lines();
  return comparison.text(style);
}

}  // namespace heddle::cli
