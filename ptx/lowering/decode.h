// The last step of lowering.
#pragma once

#include "ptx/code/program.h"
#include "ptx/lowering/allocate/allocate.h"
#include "ptx/lowering/code.h"

namespace heddle::ptx::lowering {

/// Lays the blocks end to end, and replaces each virtual register and constant by its place.
Program decode(const Code& code, const Assignment& assignment);

}  // namespace heddle::ptx::lowering
