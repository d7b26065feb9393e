// Plain sentences on what holds a program back.
#pragma once

#include <string>
#include <vector>

#include "cli/result/result.h"

namespace heddle::cli {

/// The main thing to know about a run that launched a kernel. `lines` is from lines_by_cost.
std::string finding(const Result& result, const std::vector<LineResult>& lines);

/// Why a line stalls, with the evidence of its counters; in a functional run, only the evidence.
std::string explain(const LineResult& line, const Result& result);

}  // namespace heddle::cli
