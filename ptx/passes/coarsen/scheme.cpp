#include "ptx/passes/coarsen/scheme.h"

#include <fmt/core.h>

#include <algorithm>
#include "ptx/code/rounding.h"

namespace heddle::ptx::coarsen {
namespace {

/// The share of copies that may stand for no block before another direction is sought.
constexpr double kTolerableWaste = 0.125;

uint32_t block_axis(const Dim3& grid, uint32_t factor) {
  const auto waste = [&](uint32_t axis) {
    const uint64_t copies = round_up(uint64_t{grid[axis]}, factor);
    return 1 - static_cast<double>(grid[axis]) / static_cast<double>(copies);
  };
  return waste(0) <= kTolerableWaste ? 0 : std::ranges::min({0U, 1U, 2U}, {}, waste);
}

/// Taking whole rows keeps each warp's accesses as they were.
uint32_t thread_axis(const Dim3& block, uint32_t factor, uint32_t warp_width) {
  if (block.x % (factor * warp_width) == 0) return 0;
  if (block.y % factor == 0) return 1;
  return block.z % factor == 0 ? 2 : block.y > block.x ? 1 : 0;
}

}  // namespace

Scheme scheme_for(const Settings& settings, uint32_t factor, const LaunchShape& shape, uint32_t warp_width) {
  Scheme scheme{settings.level, factor};
  if (settings.level == Level::kBlock) {
    scheme.axis = settings.axis.value_or(block_axis(shape.grid, factor));
    scheme.dynamic_shared_bytes = shape.dynamic_shared_bytes;
  } else {
    scheme.axis = settings.axis.value_or(thread_axis(shape.block, factor, warp_width));
    const uint32_t threads = shape.block[scheme.axis];
    const bool keeps_warps = scheme.axis == 0 && threads % (factor * warp_width) == 0;
    scheme.stride = keeps_warps ? warp_width : divide_up(threads, factor);
    scheme.block = shape.block;
  }
  scheme.stride = settings.stride.value_or(scheme.stride);
  scheme.is_ragged = extents(shape, settings.level)[scheme.axis] % (factor * scheme.stride) != 0;
  return scheme;
}

uint32_t merged_extent(const Scheme& scheme, uint32_t extent) {
  const uint32_t group = scheme.factor * scheme.stride;
  return extent / group * scheme.stride + std::min(extent % group, scheme.stride);
}

std::string describe(const Scheme& scheme) {
  return fmt::format("merged {} {} along {}{} into one{}", scheme.factor,
                     scheme.level == Level::kBlock ? "blocks" : "threads", "xyz"[scheme.axis],
                     scheme.stride > 1 ? fmt::format(", {} apart,", scheme.stride) : "",
                     scheme.is_ragged ? ", with guards for the remainder" : "");
}

std::string validity(const Scheme& scheme) {
  if (scheme.level == Level::kThread) return "The code serves any grid, but only this block.";
  const std::string grids = scheme.is_ragged ? "any grid"
                                             : fmt::format("grids whose {} was a multiple of {}",
                                                           "xyz"[scheme.axis], scheme.factor * scheme.stride);
  return fmt::format("The code serves {}{}.", grids,
                     scheme.dynamic_shared_bytes > 0 ? ", but only this dynamic shared memory" : "");
}

}  // namespace heddle::ptx::coarsen
