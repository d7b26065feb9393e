// How many blocks of a kernel fit on an SM, and what stops more.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "model/system/config.h"
#include "ptx/code/program.h"

namespace heddle::model {

/// What one block takes, after rounding to the machine's allocation units.
struct BlockDemand {
  uint32_t warps = 0;
  uint32_t rows_per_warp = 0;  ///< registers for each thread
  uint32_t shared_bytes = 0;
  bool uses_barriers = false;
};

struct Occupancy {
  uint32_t blocks_per_sm = 0;  ///< 0 if the kernel cannot run
  uint32_t warps_per_sm = 0;
  std::string_view limiter;  ///< "warps", "blocks", "barriers", "registers", "shared_memory" or "grid"
};

/// A row is one register of each lane of a warp.
inline uint32_t register_rows(const SmConfig& sm) { return sm.registers / sm.warp_width; }

/// The most that a thread may have.
inline uint32_t thread_register_limit(const SmConfig& sm) {
  return sm.max_warp_registers == 0
             ? sm.max_thread_registers
             : std::min(sm.max_thread_registers, sm.max_warp_registers / sm.warp_width);
}

BlockDemand block_demand(const Config& config, const ptx::Program& program, const ptx::LaunchShape& shape);

/// The limiter is "grid" if the launch has too few blocks to reach any other limit.
Occupancy occupancy(const Config& config, const BlockDemand& demand, uint64_t grid_blocks);

/// The most registers that a thread may use if a block of this size is to fit.
uint32_t register_budget(const Config& config, uint32_t block_threads);

}  // namespace heddle::model
