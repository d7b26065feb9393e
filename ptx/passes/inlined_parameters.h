// Once a call is inlined, its .param variables must become something else.
#pragma once

#include <cstdint>
#include <set>

#include "ptx/ir/module.h"

namespace heddle::ptx {

/// Turns each of those variables into registers if it is accessed in the same whole words throughout, and
/// otherwise into local memory.
void dissolve_parameters(ir::Function& kernel, const std::set<uint32_t>& variables);

}  // namespace heddle::ptx
