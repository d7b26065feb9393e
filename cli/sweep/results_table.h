// A sweep's results.csv.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "cli/result/sweep_results.h"
#include "cli/sweep/point.h"

namespace heddle::cli {

inline constexpr const char* kTableFile = "results.csv";

/// The rows of the workload that has this one. The first is its baseline.
std::span<const SweepRow> rows_around(const SweepResults& results, size_t row);

std::optional<double> speedup(const SweepRow& baseline, const SweepRow& row);

/// `reports` has one for each row. Only a row that is "ok" gets figures.
std::string results_csv(const SweepResults& results, std::span<const PointReport> reports);

}  // namespace heddle::cli
