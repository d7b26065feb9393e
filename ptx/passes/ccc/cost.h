// What a path costs, and what collecting it would.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "ptx/passes/ccc/paths.h"

namespace heddle::ptx::ccc {

/// In warp instructions, with both sides of each branch and kLongLoop iterations of each loop within the
/// task.
struct Cost {
  static constexpr double kLongLoop = 64;

  double task = 0;
  double accesses = 0;  ///< among them: to global memory, at addresses that differ by thread
  double overhead = 0;  ///< of one collection
};

Cost cost_of(const Kernel& kernel, const Path& path);

/// Why `auto` expects no gain; empty if it expects one.
std::string lack_of_gain(const Cost& cost);

/// By how much the kernel's instructions fall if those paths are collected, and a quarter of the lanes take
/// each.
double expected_gain(const Kernel& kernel, std::span<const Path> paths);

}  // namespace heddle::ptx::ccc
