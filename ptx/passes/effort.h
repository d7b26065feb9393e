// A static estimate of what lowered code costs.
#pragma once

#include <cstddef>

#include "ptx/code/program.h"
#include "ptx/code/target.h"

namespace heddle::ptx {

/// One warp's work, if both sides of each branch run, and each loop eight times.
struct Effort {
  double busy_cycles =
      0;               ///< of the SM's busiest part: its schedulers, a kind of pipe, or the load/store unit
  double latency = 0;  ///< from start to end, with the SM to itself
  size_t code_size = 0;
};

Effort effort_of(const Program& program, const Target& target);

}  // namespace heddle::ptx
