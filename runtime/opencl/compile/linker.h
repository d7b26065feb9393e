#pragma once

#include <span>

#include "runtime/opencl/compile/binary.h"

namespace heddle::opencl {

/// Joins objects and libraries.
Binary make_library(std::span<const Binary> parts);

/// In the result, a kernel's argument for local memory is an offset into the launch's dynamic shared memory.
/// Throws std::runtime_error if a name is defined twice, or not at all.
Binary make_executable(std::span<const Binary> parts);

/// What an executable's variables in global memory take.
size_t global_variable_bytes(const Binary& executable);

}  // namespace heddle::opencl
