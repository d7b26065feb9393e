#pragma once

#include "cli/advise/advice.h"

namespace heddle::cli {

/// Runs the program, then each remedy that its stalls suggest, then the best of those together. If the first
/// run has no speed, the advice holds only that.
Advice advise(Trials& trials);

}  // namespace heddle::cli
