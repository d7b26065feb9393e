// The report as one HTML file that needs nothing else: the frame that cli/page builds, and then the data.
#pragma once

#include <span>
#include <string>

#include "cli/report/json_text.h"
#include "cli/report/lead.h"
#include "cli/report/rivals.h"
#include "cli/result/result.h"
#include "cli/result/sweep_results.h"

namespace heddle::cli {

inline constexpr const char* kPageFile = "report.html";

/// `kind` and `data` are as cli/page/types.d.ts declares them.
std::string page(const char* kind, const Lead& lead, JsonObject data);

std::string run_page(const Result& result);
std::string comparison_page(std::span<const StoredResult> results);
std::string sweep_page(const SweepResults& sweep);

/// Whether a file starts as a page of any kind does, whichever version wrote it.
bool is_page(const std::string& path);

/// The page that a run wrote beside a result; empty if there is none.
std::string page_beside(const std::string& result_path);

}  // namespace heddle::cli
