// What a change adds to the chip.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "model/system/config.h"

namespace heddle::cli {

/// Of the whole GPU; negative for a saving.
struct HardwareCost {
  int64_t storage_bits = 0;
  std::optional<double> area_um2{};  ///< of the blocks that exist as Verilog
  std::string note{};                ///< what the figures leave out
};

/// Of the arrays and queues whose size a remedy may change. docs/advice.md has the rules.
int64_t storage_bits(const model::Config& config);

/// Synthesises the blocks for both machines. If that cannot be done, the note says why.
HardwareCost hardware_cost(const model::Config& before, const model::Config& after,
                           std::span<const model::RtlBlock> blocks);

}  // namespace heddle::cli
