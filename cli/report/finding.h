#pragma once

#include <string>
#include <vector>

#include "cli/result/result.h"

namespace heddle::cli {

/// The main thing to know about a run that launched a kernel, and at most one more: a sentence each.
std::vector<std::string> findings(const Result& result);

}  // namespace heddle::cli
