// Our way to pick the factor: a static estimate of the time that each would take.
#pragma once

#include <cstdint>

#include "ptx/passes/effort.h"
#include "ptx/passes/footprint.h"

namespace heddle::ptx::coarsen {

/// `traffic` is the bytes that the whole launch moves to and from DRAM.
double estimated_cycles(const Effort& effort, const Footprint& footprint, uint64_t blocks, double traffic,
                        const Target& target);

}  // namespace heddle::ptx::coarsen
