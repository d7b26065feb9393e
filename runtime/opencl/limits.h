// What the device reports, and calls are checked against.
#pragma once

#include <algorithm>

#include "model/system/config.h"

namespace heddle::opencl {

/// That of a long16, which any buffer and sub-buffer has.
inline constexpr size_t kBufferAlignment = 128;
inline constexpr size_t kPageBytes = 4096;

inline uint64_t memory_bytes(const model::Config& config) { return uint64_t{config.dram.megabytes} << 20; }
inline uint64_t largest_allocation(const model::Config& config) { return memory_bytes(config) / 2; }

inline size_t largest_group(const model::Config& config) {
  return std::min(config.sm.max_block_threads, config.sm.max_warps * config.sm.warp_width);
}

}  // namespace heddle::opencl
