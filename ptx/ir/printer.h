// IR to PTX text.
#pragma once

#include <string>

#include "ptx/ir/module.h"

namespace heddle::ptx::ir {

/// Text that means the same, to our parser and to NVIDIA's assembler. Names that clash get a suffix.
std::string print(const Module& module);

}  // namespace heddle::ptx::ir
