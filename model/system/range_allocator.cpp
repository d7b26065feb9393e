#include "model/system/range_allocator.h"

#include <algorithm>

namespace heddle::model {

std::optional<uint64_t> RangeAllocator::allocate(uint64_t size) {
  const auto range = std::ranges::find_if(free_, [&](const Range& free) { return free.size >= size; });
  if (range == free_.end()) return std::nullopt;
  const uint64_t begin = range->begin;
  *range = {begin + size, range->size - size};
  if (range->size == 0) free_.erase(range);
  return begin;
}

void RangeAllocator::release(uint64_t begin, uint64_t size) {
  auto range = free_.insert(std::ranges::lower_bound(free_, begin, {}, &Range::begin), {begin, size});
  const auto join_next = [&](auto first) {
    const auto second = first + 1;
    if (second == free_.end() || first->begin + first->size != second->begin) return;
    first->size += second->size;
    free_.erase(second);
  };
  join_next(range);
  if (range != free_.begin()) join_next(range - 1);
}

uint64_t RangeAllocator::room_for(uint64_t size) const {
  uint64_t count = 0;
  for (const Range& range : free_) count += range.size / size;
  return count;
}

}  // namespace heddle::model
