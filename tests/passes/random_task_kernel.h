// Seeded random kernels with marked, divergent paths.
#pragma once

#include <cstdint>
#include <string>

#include "ptx/code/program.h"

namespace heddle::test {

/// Each task adds a hash of its context to its element's word, and counts itself in another, so a task that
/// is lost, repeated or mixed up shows. Paths nest, stand side by side and in loops, and are loops
/// themselves.
struct RandomTaskKernel {
  explicit RandomTaskKernel(uint32_t seed);

  ptx::LaunchShape shape;
  uint32_t n = 0;      ///< elements, which seldom fill the last warp
  std::string module;  ///< for Bench
};

}  // namespace heddle::test
