#include "cli/report/result_table.h"

#include <fmt/format.h>

#include "cli/csv.h"
#include "cli/report/figure_table.h"
#include "cli/report/text.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

constexpr std::string_view kFirstColumns = "result,program,status,scope,kernel,";

/// A row, with the names of its columns.
struct Row {
  std::vector<std::string> names;
  std::vector<std::string> cells;

  void add_text(std::string_view name, std::string_view text) {
    names.emplace_back(name);
    cells.push_back(csv_text(text));
  }

  /// They stay empty unless `known`.
  void add_numbers(std::string_view group, const auto& values, const auto& table, bool known = true) {
    for (size_t i = 0; i < values.size(); ++i)
      add_text(fmt::format("{}.{}", group, table[i].key), known ? fmt::to_string(values[i]) : "");
  }

  void add_metrics(const Scope& scope) {
    for (const Figure& figure : figure_table()) {
      const std::optional<double> value = figure.value(scope);
      add_text(figure.key, value ? fmt::to_string(*value) : "");
    }
    const MetricsResult& metrics = scope.metrics;
    add_numbers("stalls", metrics.stalls.values, model::kStalls);
    add_numbers("warp_stalls", metrics.warp_stalls.values, model::kStalls);
    add_numbers("counters", metrics.counters.values, model::kCounters);
    add_numbers("energy_by_component", metrics.energy.value_or(model::Energy{}).by_component,
                model::kEnergyComponents, metrics.energy.has_value());
  }
};

}  // namespace

std::string result_table(std::span<const StoredResult> results) {
  const std::vector<DifferingKey> keys = differing_keys(results);
  Lines lines;
  for (size_t i = 0; i < results.size(); ++i) {
    const Result& result = results[i].result;
    const auto add_row = [&](const char* kind, const std::string& kernel, const Scope& scope) {
      Row row;
      row.add_text("result", results[i].name());
      row.add_text("program", join(result.command, " "));
      row.add_text("status", record::kStatusNames[static_cast<size_t>(result.status)]);
      row.add_text("scope", kind);
      row.add_text("kernel", kernel);
      for (const DifferingKey& key : keys) row.add_text(key.name, key.values[i].value_or(""));
      row.add_metrics(scope);
      if (lines.empty()) lines.push_back(join(row.names, ","));
      lines.push_back(join(row.cells, ","));
    };
    add_row("total", "", Scope(result, speedup(results.front().result, result)));
    for (const KernelResult& kernel : result.kernels) add_row("kernel", kernel.name, Scope(kernel, result));
  }
  return join_lines(lines);
}

bool is_result_table(const std::string& path) { return file_starts_with(path, kFirstColumns); }

}  // namespace heddle::cli
