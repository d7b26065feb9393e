// How Stawinoga and Field pick the factor: the largest that costs no occupancy.
#pragma once

#include <cstdint>
#include <map>

#include "ptx/passes/footprint.h"

namespace heddle::ptx::coarsen {

/// `footprints` are by factor: 1, and those of 2, 4, 8, 16 and 32 that can run. `extent` is what the factor
/// must divide.
uint32_t factor_by_occupancy(const std::map<uint32_t, Footprint>& footprints, const Target& target,
                             uint64_t blocks, uint32_t extent);

}  // namespace heddle::ptx::coarsen
