// Does to a PTX kernel what a vendor's assembler does.
#pragma once

#include "ptx/code/kernel_library.h"
#include "ptx/code/program.h"
#include "ptx/ir/module.h"

namespace heddle::ptx::lowering {

/// `kernel` may be a changed copy of one of the module's. Throws std::runtime_error past a limit.
Program lower(const ir::Module& module, const ir::Function& kernel, const CompileOptions& options);

}  // namespace heddle::ptx::lowering
