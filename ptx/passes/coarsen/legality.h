// When merging threads could change what a kernel does.
#pragma once

#include "ptx/passes/coarsen/variation.h"

namespace heddle::ptx::coarsen {

/// Throws Refusal, with the cause and its line, unless every correct kernel of this form stays correct.
void check_legality(const Variation& variation);

}  // namespace heddle::ptx::coarsen
