#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/memory/address_map.h"
#include "model/memory/cache_array.h"
#include "model/memory/denovo/line_owners.h"
#include "model/memory/link.h"
#include "model/system/arena.h"
#include "model/system/chip.h"

namespace heddle::model {

/// One bank of the shared L2, and the point of coherence for its lines.
///
/// It is sectored and write-back. A write allocates without fetching, so dirtiness is kept by the byte.
/// Requests to a line that is being fetched queue behind that fetch, and so keep their order.
class L2Slice final : public ClockedModule {
 public:
  LinkReceiver requests;
  LinkSender replies;
  LinkSender to_dram;
  LinkReceiver from_dram;
  std::optional<LinkReceiver> recalled;  ///< from the network of replies, if L1s own words

  L2Slice(const sc_core::sc_module_name& name, Chip& chip, Node node);

  // The untimed path, in l2_slice_untimed.cpp. All but publish() need memory to be current.

  /// Brings memory up to date, and changes nothing that affects timing.
  void publish();
  /// Takes the cached copy of a line, if there is one, from memory again; timing is unaffected too.
  void refresh(LineNumber line);
  void refresh(LineNumber first, LineNumber last);
  /// Makes a line present, as a copy from the host does.
  void install(LineNumber line);
  /// Keeps the lines that have owners, if they are busy. The owners drop the others.
  void flush(const LineTest& is_busy);
  void read_memory(LineNumber line, std::byte* into);
  void write_memory(LineNumber line, const std::byte* data, ByteMask bytes);

 private:
  using Slot = CacheArray::Slot;
  class Messenger;

  struct LineState {
    ByteMask dirty = 0;
    ByteMask unwritten = 0;  ///< those dirty bytes that publish() has not put in memory yet
    Packet* first_waiter = nullptr;
    Packet* last_waiter = nullptr;
    std::unique_ptr<LineOwners> owners;  ///< from the first registration until a recall
    SectorMask fetching = 0;
    uint8_t fetches = 0;
    bool unpublished = false;  ///< its slot is listed in unpublished_
    bool fetch_is_stale = false;
    Stall supplier = Stall::kDataLlc;  ///< the furthest that has answered one of the fetches
  };

  struct Reply {
    Cycle ready;
    Packet* packet;
  };

  Cycle tick(Cycle now) override;

  /// Returns false if the request must wait for DRAM to answer something.
  bool accept(Packet& request, Cycle now);
  Slot allocate(CacheArray::Set set, const Packet& request, Cycle now);
  void write_back(Slot slot);
  void clean_early(CacheArray::Set set);
  void fetch(Slot slot, SectorMask sectors);
  void receive_from_dram(Packet& packet, Cycle now);
  void serve(Packet& request, Slot slot, Cycle now);
  /// Returns when the request gets the data port.
  Cycle occupy_port(const Packet& request, Cycle cycles, Cycle now);
  void add_to_trace(const Packet& request, Cycle begin, Cycle end);
  void mark_dirty(Slot slot, ByteMask bytes, ByteMask unwritten);

  // In l2_slice_registry.cpp. The slot is absent for a write-back to a line that has been recalled.
  SectorMask sectors_needed(const Message& request, Slot slot) const;
  void serve_message(Packet& request, Slot slot, Cycle now);
  void take_words(Slot slot, const Packet& packet, WordMask words);
  /// Returns true once the L2 has all words of a line. Until then, the request and all behind it wait.
  bool regain(Slot slot, const Packet& request, Cycle now);
  void receive_recalled(Packet& grant);

  CacheArray::Set set_for(LineNumber line) const { return array_.set_for(map_.index_in_slice(line)); }
  bool can_write_back() const { return write_backs_.size() < config_.writeback_entries; }
  bool writing_back(LineNumber line) const;
  void load_untimed(Slot slot) { read_memory(array_.line(slot), array_.data(slot)); }
  void store_untimed(Slot slot);

  Chip& chip_;
  const L2Config& config_;
  LineFormat format_;
  AddressMap map_;
  bool ideal_;
  Node node_;
  CacheArray array_;
  ArenaVector<LineState> lines_;
  std::vector<Slot> unpublished_;

  Cycle port_free_ = 0;
  uint32_t held_requests_ = 0;
  uint32_t fetches_ = 0;
  WordMask recalling_ = 0;
  std::vector<Packet*> write_backs_;
  Ring<Packet*> dram_queue_;
  Ring<Reply> reply_queue_;
};

}  // namespace heddle::model
