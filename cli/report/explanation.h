// Plain words for a stall, and for what a line's counters say about it.
#pragma once

#include <string>
#include <string_view>

#include "cli/report/figures.h"
#include "cli/result/result.h"

namespace heddle::cli {

/// Completes "the SMs ..." and "warps ...".
std::string_view activity(model::Stall label);

/// Why a line stalls, with its first piece of evidence and any more that fit. A line that was ranked by
/// instructions gets only the evidence, which may be none.
std::string explain(const LineResult& line, Measure measure, const model::Config& config, size_t max_columns);

}  // namespace heddle::cli
