// Which threads are merged, and what that does to a launch.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ptx/code/program.h"

namespace heddle::ptx::coarsen {

enum class Level : uint8_t { kBlock, kThread };

/// What the user asks for. What is absent is chosen for each launch.
struct Settings {
  std::optional<uint32_t> factor{};
  Level level = Level::kBlock;
  std::optional<uint32_t> axis{};
  std::optional<uint32_t> stride{};
  bool follows_paper = false;  ///< picks the factor by occupancy alone
  bool precedes_marked_collection = false;
};

/// Along the axis, copy k of the new index i stands for the old index
/// (i / stride) * factor * stride + i % stride + k * stride.
struct Scheme {
  Level level = Level::kBlock;
  uint32_t factor = 1;
  uint32_t axis = 0;
  uint32_t stride = 1;
  /// Some copies stand for no old index. Copy 0 always stands for one.
  bool is_ragged = false;
  /// All else that the code depends on: at thread level the old block, and at block level the old bytes of
  /// dynamic shared memory.
  Dim3 block{};
  uint32_t dynamic_shared_bytes = 0;

  auto operator<=>(const Scheme&) const = default;
};

/// The count of blocks or of threads that the level merges.
inline const Dim3& extents(const LaunchShape& shape, Level level) {
  return level == Level::kBlock ? shape.grid : shape.block;
}

Scheme scheme_for(const Settings& settings, uint32_t factor, const LaunchShape& shape, uint32_t warp_width);

/// What is left of an extent.
uint32_t merged_extent(const Scheme& scheme, uint32_t extent);

/// "merged 4 blocks along x into one"
std::string describe(const Scheme& scheme);
/// A sentence on which other launches the code serves.
std::string validity(const Scheme& scheme);

}  // namespace heddle::ptx::coarsen
