// OpenCL C to PTX, by clang. Results are cached by content, headers included.
#pragma once

#include <map>

#include "runtime/opencl/compile/binary.h"
#include "runtime/opencl/compile/options.h"

namespace heddle::opencl {

/// Texts, by the names that include them.
using Headers = std::map<std::string, std::string>;

/// Returns an object. Throws std::runtime_error, whose message is the build log.
Binary compile(const std::string& source, const CompilerOptions& options, const Headers& headers = {});

}  // namespace heddle::opencl
