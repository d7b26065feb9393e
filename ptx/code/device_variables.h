// The variables of a module that live in device memory.
#pragma once

#include <vector>

#include "ptx/code/kernel_library.h"
#include "ptx/ir/module.h"

namespace heddle::ptx {

/// Throws std::runtime_error if an initial value holds an address that the module cannot supply.
std::vector<DeviceVariable> device_variables(const ir::Module& module);

}  // namespace heddle::ptx
