#pragma once

#include <span>
#include <string>

#include "cli/report/style.h"
#include "cli/result/result.h"

namespace heddle::cli {

struct StoredResult {
  std::string path;
  Result result;
};

/// A column for each result, measured against the first.
std::string compare(std::span<const StoredResult> results, const Style& style);

}  // namespace heddle::cli
