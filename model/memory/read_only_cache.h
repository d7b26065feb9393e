#pragma once

#include <span>
#include <systemc>

#include "model/memory/cache_array.h"
#include "model/memory/l1_cache.h"
#include "model/memory/network_port.h"

namespace heddle::model {

/// An SM's instruction cache or constant cache. It fetches whole lines from the L2.
class ReadOnlyCache final : public sc_core::sc_module {
 public:
  ReadOnlyCache(const sc_core::sc_module_name& name, const ReadOnlyCacheConfig& config,
                const MemoryConfig& memory, NetworkPort& port, Packet::Client client)
      : sc_module(name),
        port_(port),
        client_(client),
        whole_line_(LineFormat(memory).all_sectors()),
        array_(config.bytes, config.ways, "lru", memory, Density::kSparse),
        misses_(config.mshr_entries) {}

  LoadReply load(LineNumber line, RequestTag tag) {
    if (const std::byte* data = array_.read(line, whole_line_))
      return {.kind = LoadReply::Kind::kHit, .line = data};
    if (MshrFile::Entry* miss = misses_.find_open(line, whole_line_)) {
      miss->waiters.push_back(tag);
      return {LoadReply::Kind::kMerged};
    }
    if (misses_.full()) return {LoadReply::Kind::kRefused, Stall::kMshrFull};
    Packet& packet = port_.make(client_, Packet::Kind::kRead, line, whole_line_);
    packet.tag = misses_.allocate(line, whole_line_, true, tag);
    port_.push(packet, 0);
    return {LoadReply::Kind::kMissed};
  }

  /// Takes a reply's data, and returns who waited for it. The list is good until the next load.
  std::span<const RequestTag> fill(const Packet& packet) {
    if (misses_[packet.tag].open) array_.fill(packet.line, whole_line_, packet.data.data());
    misses_.release(packet.tag);
    return misses_[packet.tag].waiters;
  }

  void invalidate() {
    array_.invalidate_all();
    misses_.close_all();
  }

 private:
  NetworkPort& port_;
  Packet::Client client_;
  SectorMask whole_line_;
  CacheArray array_;
  MshrFile misses_;
};

}  // namespace heddle::model
