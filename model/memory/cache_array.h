// The tags and data of a set-associative, sectored cache. It knows neither time nor protocol.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "model/memory/address_map.h"
#include "model/memory/line.h"
#include "model/memory/replacement_policy.h"
#include "model/system/arena.h"

namespace heddle::model {

class CacheArray {
 public:
  /// Numbers the lines that the array can hold.
  using Slot = uint32_t;
  static constexpr Slot kAbsent = UINT32_MAX;
  static constexpr LineNumber kEmpty{UINT64_MAX};

  /// The slots that a line may take start at this one.
  enum class Set : Slot {};

  /// `bytes` is not zero.
  CacheArray(uint32_t bytes, uint32_t ways, const std::string& replacement, const MemoryConfig& memory,
             Density density = Density::kDense);

  Slot slots() const { return static_cast<Slot>(tags_.size()); }
  Set set_for(uint64_t index) const { return Set{sets_.bucket(index) * ways_}; }
  Set set_for(LineNumber line) const { return set_for(static_cast<uint64_t>(line)); }

  /// For a look-up that will come soon.
  void prefetch(Set set) const {
    __builtin_prefetch(&tags_[static_cast<Slot>(set)]);
    __builtin_prefetch(&tags_[static_cast<Slot>(set) + ways_ - 1]);
    __builtin_prefetch(&states_[static_cast<Slot>(set)]);
  }

  Slot find(Set set, LineNumber line) const {
    // No early exit: which way hits is too random for the host's branch predictor.
    Slot found = kAbsent;
    const auto first = static_cast<Slot>(set);
    for (Slot slot = first; slot < first + ways_; ++slot) found = tags_[slot] == line ? slot : found;
    return found;
  }

  /// The slot that a new line should take, or kAbsent if all of the set are pinned.
  Slot victim(Set set) const;
  /// Of some ways of a set, the one that replacement would give up first.
  Slot oldest(Set set, WayMask candidates) const {
    return static_cast<Slot>(set) + replacement_->victim_way(static_cast<Slot>(set), candidates);
  }
  /// Puts a line with no valid sectors in a slot.
  void assign(Slot slot, LineNumber line);
  void invalidate(Slot slot);
  void invalidate_all();
  /// Empties the array, and from then on uses only the sets that fit in `bytes`; there is at least one.
  void resize(uint32_t bytes);

  void mark_used(Slot slot) { replacement_->used(slot); }
  void set_pinned(Slot slot, bool pinned) { states_[slot].pinned = pinned; }
  bool pinned(Slot slot) const { return states_[slot].pinned; }
  LineNumber line(Slot slot) const { return tags_[slot]; }
  SectorMask& valid(Slot slot) { return states_[slot].valid; }
  std::byte* data(Slot slot) { return &data_[size_t{slot} * format_.bytes()]; }

  // For caches that hold no dirty data:

  /// The line's data if all of `sectors` are valid, which counts as a use; otherwise null.
  const std::byte* read(LineNumber line, SectorMask sectors);
  /// Makes sectors valid, evicting another line if need be.
  void fill(LineNumber line, SectorMask sectors, const std::byte* data);

 private:
  struct State {
    SectorMask valid = 0;
    bool pinned = false;
  };

  LineFormat format_;
  uint32_t ways_;
  bool hashed_;
  Interleaver sets_;
  ArenaVector<LineNumber> tags_;
  ArenaVector<State> states_;
  std::byte* data_;  ///< not initialised
  std::unique_ptr<ReplacementPolicy> replacement_;
};

}  // namespace heddle::model
