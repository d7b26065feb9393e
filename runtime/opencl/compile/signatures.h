// What PTX does not tell about a kernel's parameters.
#pragma once

#include "runtime/opencl/compile/binary.h"

namespace heddle::opencl {

/// Reads the metadata of the kernels in a text of LLVM IR. The parameters' sizes stay zero.
std::vector<Signature> read_signatures(std::string_view llvm);

/// "clang 19.1.7"
std::string read_compiler(std::string_view llvm);

}  // namespace heddle::opencl
