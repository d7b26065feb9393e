#include "model/sm/occupancy.h"

#include <algorithm>

#include "model/system/arithmetic.h"

namespace heddle::model {
namespace {

uint32_t rows_per_unit(const SmConfig& sm) { return sm.register_granularity / sm.warp_width; }

}  // namespace

BlockDemand block_demand(const Config& config, const ptx::Program& program, const ptx::LaunchShape& shape) {
  const uint64_t shared_bytes =
      round_up(uint64_t{program.shared_bytes} + shape.dynamic_shared_bytes, config.scratchpad.granularity);
  return {.warps = static_cast<uint32_t>(divide_up(shape.block.count(), config.sm.warp_width)),
          .rows_per_warp = round_up(program.registers, rows_per_unit(config.sm)),
          .shared_bytes = static_cast<uint32_t>(std::min<uint64_t>(shared_bytes, UINT32_MAX)),
          .uses_barriers = program.has_barrier()};
}

Occupancy occupancy(const Config& config, const BlockDemand& demand, uint64_t grid_blocks) {
  Occupancy result{.blocks_per_sm = config.sm.max_warps / demand.warps, .limiter = "warps"};
  const auto limit = [&](uint64_t blocks, std::string_view limiter) {
    if (blocks < result.blocks_per_sm)
      result = {.blocks_per_sm = static_cast<uint32_t>(blocks), .limiter = limiter};
  };
  limit(config.sm.max_blocks, "blocks");
  if (demand.uses_barriers && config.sm.max_barrier_blocks > 0)
    limit(config.sm.max_barrier_blocks, "barriers");
  limit(register_rows(config.sm) / (demand.warps * demand.rows_per_warp), "registers");
  if (demand.shared_bytes > 0) limit(config.scratchpad.bytes / demand.shared_bytes, "shared_memory");
  limit(divide_up(grid_blocks, config.gpu.sm_count), "grid");
  result.warps_per_sm = result.blocks_per_sm * demand.warps;
  return result;
}

uint32_t register_budget(const Config& config, uint32_t block_threads) {
  const uint32_t rows = register_rows(config.sm) / divide_up(block_threads, config.sm.warp_width);
  return std::min(thread_register_limit(config.sm), rows - rows % rows_per_unit(config.sm));
}

}  // namespace heddle::model
