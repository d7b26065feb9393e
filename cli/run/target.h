#pragma once

#include "cli/compile/cuda_compiler.h"

namespace heddle::cli {

/// Finds, and if need be builds, the program that `run` was given. One name that is not a source's means
/// an executable file, else a bundled workload, else a program on PATH. Paths count from `folder`. Throws
/// std::runtime_error.
CudaProgram prepare_target(CudaSources target, const model::CompilerConfig& config,
                           const std::string& folder = "");

}  // namespace heddle::cli
