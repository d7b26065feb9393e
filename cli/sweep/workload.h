#pragma once

#include <cstdint>
#include <string>

#include "cli/compile/cuda_compiler.h"
#include "runtime/host/words.h"

namespace heddle::cli {

struct PointLimits {
  uint64_t max_cycles = UINT64_MAX;
  double seconds = 0;  ///< of the wall clock; 0 for no limit
};

/// A program and its input, as the user names them.
struct Workload {
  std::string name{};
  std::string place{};   ///< where it was asked for, to begin messages with
  std::string folder{};  ///< from which its paths count
  CudaSources target{};
  Words arguments{};
  Words inputs{};  ///< files and folders that it reads, besides those among its arguments
  std::string standard_input{};
  PointLimits limits{};
  std::string fingerprint{};  ///< of what else may decide its results; points of another are not reused
};

}  // namespace heddle::cli
