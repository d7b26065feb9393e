// Seeded random kernels whose result does not depend on the order of their threads.
#pragma once

#include <cstdint>
#include <string>

#include "ptx/code/program.h"

namespace heddle::test {

/// It has branches and loops on indices, arguments and data, with breaks and early exits, barriers, static
/// and dynamic shared memory, local memory, atomics, carries, calls, and sometimes shuffles.
struct RandomGridKernel {
  explicit RandomGridKernel(uint32_t seed);

  ptx::LaunchShape shape;
  uint32_t n = 0;
  std::string module;  ///< for Bench
};

}  // namespace heddle::test
