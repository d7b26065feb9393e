#include "model/memory/cache_array.h"

#include <algorithm>

#include "model/system/registry.h"

namespace heddle::model {

CacheArray::CacheArray(uint32_t bytes, uint32_t ways, const std::string& replacement,
                       const MemoryConfig& memory, Density density)
    : format_(memory),
      ways_(ways),
      hashed_(memory.hash_addresses),
      sets_(bytes / memory.line_bytes / ways, hashed_),
      tags_(bytes / memory.line_bytes, kEmpty),
      states_(tags_.size()),
      data_(arena_array<std::byte>(bytes, density)),
      replacement_(Registry<ReplacementPolicy>::create(replacement, {slots() / ways, ways})) {}

CacheArray::Slot CacheArray::victim(Set set) const {
  const auto first = static_cast<Slot>(set);
  WayMask candidates = 0;
  for (uint32_t way = 0; way < ways_; ++way) {
    if (tags_[first + way] == kEmpty) return first + way;
    candidates |= WayMask{!states_[first + way].pinned} << way;
  }
  return candidates == 0 ? kAbsent : oldest(set, candidates);
}

void CacheArray::assign(Slot slot, LineNumber line) {
  tags_[slot] = line;
  states_[slot] = {};
  replacement_->inserted(slot);
}

void CacheArray::invalidate(Slot slot) { tags_[slot] = kEmpty; }

void CacheArray::invalidate_all() { std::ranges::fill(tags_, kEmpty); }

void CacheArray::resize(uint32_t bytes) {
  invalidate_all();
  sets_ = Interleaver(bytes / format_.bytes() / ways_, hashed_);
}

const std::byte* CacheArray::read(LineNumber line, SectorMask sectors) {
  const Slot slot = find(set_for(line), line);
  if (slot == kAbsent || (sectors & ~valid(slot)) != 0) return nullptr;
  mark_used(slot);
  return data(slot);
}

void CacheArray::fill(LineNumber line, SectorMask sectors, const std::byte* from) {
  const Set set = set_for(line);
  Slot slot = find(set, line);
  if (slot == kAbsent) {
    slot = victim(set);
    assign(slot, line);
  }
  format_.copy_sectors(data(slot), from, sectors);
  valid(slot) |= sectors;
}

}  // namespace heddle::model
