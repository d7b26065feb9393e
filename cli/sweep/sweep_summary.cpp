#include "cli/sweep/sweep_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/report/table.h"
#include "cli/report/text.h"
#include "cli/sweep/results_table.h"

namespace heddle::cli {
namespace {

constexpr size_t kMaxSummaryRows = 20;
constexpr size_t kMaxListedFailures = 5;
constexpr size_t kNameColumns = 32;
constexpr size_t kLineColumns = 160;

/// "l1.bytes=16384 sm.scheduler=lrr"
std::string settings_of(const SweepResults& results, const SweepRow& row) {
  Words settings;
  for (const SweepAxis& axis : results.axes) settings.push_back(axis.key + '=' + row.values[settings.size()]);
  return join(settings, " ");
}

Lines fastest_points(const SweepResults& results, const Style& style) {
  Table table("<>><");
  table.add_heading({"workload", "baseline cycles", "best speedup", "at"});
  size_t listed = 0;
  for (size_t row = 0; row < results.rows.size() && listed < kMaxSummaryRows;) {
    const std::span<const SweepRow> rows = rows_around(results, row);
    row += rows.size();
    const auto gain = [&](const SweepRow& other) { return speedup(rows.front(), other); };
    const SweepRow& best = *std::ranges::max_element(rows, {}, gain);
    const std::string name = shorten(best.workload, kNameColumns);
    if (gain(best)) {
      table.add(
          {name, grouped(rows.front().result->total.cycles), times(*gain(best)), settings_of(results, best)});
    } else if (!is_ok(rows.front()) && std::ranges::any_of(rows, is_ok)) {
      table.add({name, rows.front().status, "none", "no speedups without the baseline"});
    } else {
      continue;
    }
    ++listed;
  }
  return listed > 0 ? table.lines(style) : Lines{};
}

Lines failures(const SweepResults& results, const Style& style) {
  Lines lines;
  for (const SweepRow& row : results.rows) {
    if (is_ok(row) || row.status == point_status::kPending || lines.size() == kMaxListedFailures) continue;
    const std::string point =
        results.axes.empty() ? row.workload : row.workload + ' ' + settings_of(results, row);
    lines.push_back(style.paint(Ink::kRed, row.status) + ": " +
                    shorten(point + ": " + row.reason, kLineColumns));
  }
  return lines;
}

/// "24 points: 2 failed, 22 ok; 12 from earlier runs"
std::string tally(const SweepResults& results, size_t reused) {
  std::map<std::string, size_t> counts;
  for (const SweepRow& row : results.rows) ++counts[row.status];
  Words parts;
  for (const auto& [status, count] : counts) parts.push_back(grouped(count) + ' ' + status);
  return fmt::format("{}: {}{}", counted(results.rows.size(), "point"), join(parts, ", "),
                     reused > 0 ? fmt::format("; {} from earlier runs", grouped(reused)) : "");
}

}  // namespace

std::string summarize(const SweepResults& results, size_t reused, const Style& style) {
  Lines lines = fastest_points(results, style);
  append(lines, failures(results, style));
  lines.push_back(tally(results, reused));
  return join_lines(lines);
}

}  // namespace heddle::cli
