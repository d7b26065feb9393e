#pragma once

#include <vector>

#include "model/memory/address_map.h"
#include "model/memory/cache_array.h"
#include "model/memory/link.h"
#include "model/system/chip.h"

namespace heddle::model {

/// The part of the last-level cache that lies between one L2 slice and DRAM. It is write-back, and a write
/// allocates without a fetch.
///
/// Nothing reaches memory past it, so no copy in it could ever be stale. It therefore keeps only tags, and
/// moves the data on the untimed path.
class LlcSlice final : public ClockedModule {
 public:
  LinkReceiver requests;
  LinkSender replies;
  LinkSender to_dram;
  LinkReceiver from_dram;

  LlcSlice(const sc_core::sc_module_name& name, Chip& chip);

  /// Makes a line present, as the CPU's writes do.
  void install(LineNumber line);
  void flush();

 private:
  using Slot = CacheArray::Slot;

  struct Reply {
    Cycle ready;
    Packet* packet;
  };

  Cycle tick(Cycle now) override;
  /// Returns false if the request must wait for a write-back to end.
  bool accept(Packet& request, Cycle now);
  /// The line's own slot, or else the one that it would take.
  Slot slot_for(LineNumber line) const;
  void write_back(Slot slot);
  void reply(Packet& packet, Cycle now) { reply_queue_.push({now + chip_.config.llc.latency, &packet}); }

  Chip& chip_;
  LineFormat format_;
  AddressMap map_;
  CacheArray tags_;
  std::vector<ByteMask> dirty_;
  Cycle request_cycles_;
  Cycle port_free_ = 0;
  uint32_t write_backs_ = 0;
  Ring<Packet*> dram_queue_;
  Ring<Reply> reply_queue_;
};

}  // namespace heddle::model
