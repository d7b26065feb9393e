// What the compiler's passes did, for the summary.
#pragma once

#include "cli/report/text.h"
#include "cli/result/result.h"

namespace heddle::cli {

/// A sentence for each pass on each of the costliest kernels; empty if no pass was on.
Lines pass_notes(const Result& result);

}  // namespace heddle::cli
