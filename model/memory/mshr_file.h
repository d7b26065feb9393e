// Miss status holding registers: a cache's outstanding requests, and who waits for each.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "model/memory/line.h"
#include "model/system/arena.h"

namespace heddle::model {

/// A requester's own mark, which comes back with the data.
enum class RequestTag : uint64_t {};

class MshrFile {
 public:
  using Index = uint32_t;

  struct Entry {
    LineNumber line{};
    SectorMask sectors = 0;
    /// An open entry takes further waiters, and its reply may be cached. It closes when that reply
    /// would be stale for later loads.
    bool open = false;
    uint32_t round = 0;  ///< of marking, in which it was allocated
    Index next_open = kNone;
    ArenaVector<RequestTag> waiters;
  };

  explicit MshrFile(uint32_t entries) : entries_(entries), buckets_(std::bit_ceil(4 * entries), kNone) {
    for (Index index = entries; index-- > 0;) spare_.push_back(index);
  }

  bool full() const { return spare_.empty(); }
  const Entry& operator[](Index index) const { return entries_[index]; }

  /// An open entry that brings all of `sectors`, or null.
  Entry* find_open(LineNumber line, SectorMask sectors) {
    for (Index index = bucket(line); index != kNone; index = entries_[index].next_open) {
      Entry& entry = entries_[index];
      if (entry.line == line && (sectors & ~entry.sectors) == 0) return &entry;
    }
    return nullptr;
  }

  Index allocate(LineNumber line, SectorMask sectors, bool open, RequestTag waiter) {
    const Index index = spare_.back();
    spare_.pop_back();
    Entry& entry = entries_[index];
    entry.line = line;
    entry.sectors = sectors;
    entry.open = open;
    entry.round = round_;
    entry.waiters.clear();
    entry.waiters.push_back(waiter);
    if (open) entry.next_open = std::exchange(bucket(line), index);
    return index;
  }

  void close(LineNumber line) {
    close_if(bucket(line), [&](Index index) { return entries_[index].line == line; });
  }

  void close_all() {
    if (spare_.size() == entries_.size()) return;
    for (const Entry& entry : entries_) {
      if (entry.open) close(entry.line);
    }
  }

  /// Marks the entries that are in use now, so as to tell later whether any still is.
  void mark_all() {
    ++round_;
    marked_ = entries_.size() - spare_.size();
  }
  bool any_marked() const { return marked_ > 0; }

  void release(Index released) {
    marked_ -= entries_[released].round != round_ ? 1 : 0;
    close_if(bucket(entries_[released].line), [&](Index index) { return index == released; });
    spare_.push_back(released);
  }

 private:
  static constexpr Index kNone = UINT32_MAX;

  Index& bucket(LineNumber line) {
    return buckets_[(static_cast<uint64_t>(line) * kGoldenRatio >> 40) & (buckets_.size() - 1)];
  }

  template <typename Predicate>
  void close_if(Index& head, Predicate matches) {
    for (Index* link = &head; *link != kNone;) {
      Entry& entry = entries_[*link];
      if (matches(*link)) {
        entry.open = false;
        *link = entry.next_open;
      } else {
        link = &entry.next_open;
      }
    }
  }

  ArenaVector<Entry> entries_;
  ArenaVector<Index> buckets_;  ///< a hash table that chains the open entries
  ArenaVector<Index> spare_;
  uint32_t round_ = 0;
  size_t marked_ = 0;
};

}  // namespace heddle::model
