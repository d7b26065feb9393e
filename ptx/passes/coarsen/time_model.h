// Our way to pick the factor: a static estimate of the time that each would take.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ptx/code/program.h"
#include "ptx/code/target.h"
#include "ptx/passes/footprint.h"

namespace heddle::ptx::coarsen {

/// One warp's work, if both sides of each branch run, and each loop eight times.
struct Effort {
  double busy_cycles =
      0;               ///< of the SM's busiest part: its schedulers, a kind of pipe, or the load/store unit
  double latency = 0;  ///< from start to end, with the SM to itself
  size_t code_size = 0;
};

Effort effort_of(const Program& program, const Target& target);

/// `traffic` is the bytes that the whole launch moves to and from DRAM.
double estimated_cycles(const Effort& effort, const Footprint& footprint, uint64_t blocks, double traffic,
                        const Target& target);

}  // namespace heddle::ptx::coarsen
