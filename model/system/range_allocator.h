#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace heddle::model {

/// First-fit allocation of contiguous ranges of [0, size).
class RangeAllocator {
 public:
  explicit RangeAllocator(uint64_t size) : free_{{0, size}} {}

  /// `size` is not zero.
  std::optional<uint64_t> allocate(uint64_t size);
  void release(uint64_t begin, uint64_t size);

  /// How many further ranges of this size would fit.
  uint64_t room_for(uint64_t size) const;

 private:
  struct Range {
    uint64_t begin;
    uint64_t size;
  };

  std::vector<Range> free_;  ///< sorted, and never adjacent
};

}  // namespace heddle::model
