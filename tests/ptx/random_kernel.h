// Seeded random kernels, each with its result worked out by plain C++ one thread at a time.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heddle::ptx::test {

/// It has divergent branches and loops, early exits, guards, calls, values of both widths, and accesses
/// to every writable space, by specific and by generic addresses.
struct RandomKernel {
  explicit RandomKernel(uint32_t seed);

  std::string text;                ///< a module with the kernel "k", for run_warp()
  std::vector<uint64_t> expected;  ///< its output
};

}  // namespace heddle::ptx::test
