// Runs decoded code on one warp with a reconvergence stack, without the model.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ptx/code/program.h"

namespace heddle::ptx::test {

struct WarpRun {
  std::vector<uint64_t> output;         ///< the words at the kernel's first parameter
  std::vector<LaneMask> barrier_masks;  ///< the lanes that came to each barrier together
  std::string trap;                     ///< the message, if one was reached
};

/// The kernel's parameters are the address of `words` zeroed words, and the 32-bit `n`. Registers and
/// on-chip memory start with junk. A bad access throws std::out_of_range.
WarpRun run_warp(const Program& program, uint32_t n = 0, size_t words = kMaxLanes);

}  // namespace heddle::ptx::test
