// What compilation takes from a machine's config.
#pragma once

#include "model/system/config.h"
#include "ptx/code/kernel_library.h"
#include "ptx/code/target.h"

namespace heddle::runtime {

/// The shared memory that a block may have unless the program asks for more.
uint32_t default_shared_limit(const model::Config& config);

/// With the registers that `compiler.registers` gives the kernel of that demangled name.
ptx::Target target_of(const model::Config& config, const std::string& kernel);

/// For one kernel: the lowering of OpenCL's group functions if it has any, and those that the config turns
/// on.
ptx::Passes passes_of(const model::Config& config, bool has_group_functions = false);

}  // namespace heddle::runtime
