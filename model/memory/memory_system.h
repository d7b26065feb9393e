#pragma once

#include <memory>
#include <vector>

#include "model/memory/channel_port.h"
#include "model/memory/dram_channel.h"
#include "model/memory/l1_cache.h"
#include "model/memory/l2_slice.h"
#include "model/memory/llc_slice.h"
#include "model/memory/network.h"
#include "model/memory/network_port.h"

namespace heddle::model {

/// Everything below the cores: the networks of requests and of replies, the L2, any last-level cache, and
/// DRAM.
///
/// A launch invalidates what the L1s do not own. So the untimed path that keeps the host's view current has
/// only the L2 and the owned words to look after.
class MemorySystem final : public sc_core::sc_module {
 public:
  MemorySystem(const sc_core::sc_module_name& name, Chip& chip);

  /// For each SM, and for the CPU if there is one with a cache.
  void connect(unsigned node, NetworkPort& port, L1Cache& l1);

  /// Brings memory up to date with the caches.
  void publish();

  // These need publish() to have been called since the model last ran.

  /// Brings the caches up to date with a range of memory that something else has written.
  void refresh(uint64_t physical, uint64_t bytes);
  void refresh_all();
  /// After a copy: leaves as much of a range's end as fits in the caches that copies fill.
  void install(uint64_t physical, uint64_t bytes);
  void flush();

  /// Whether all that was under way at the last call that returned true has landed.
  bool traffic_has_landed();

  /// The contents at a physical address, through DMI; good to the end of their allocation.
  std::byte* direct_pointer(uint64_t physical);

 private:
  L2Slice& slice_of(LineNumber line) { return *slices_[map_.slice(line)]; }

  void refresh_owners(LineNumber first, LineNumber last);

  Chip& chip_;
  const Config& config_;
  LineFormat format_;
  AddressMap map_;
  PageWalker walker_;
  std::unique_ptr<Network> requests_;
  std::unique_ptr<Network> replies_;
  std::vector<L1Cache*> owners_;
  std::vector<std::unique_ptr<L2Slice>> slices_;
  std::vector<std::unique_ptr<LlcSlice>> llc_;
  std::vector<std::unique_ptr<ChannelPort>> ports_;
  std::vector<std::unique_ptr<DramChannel>> channels_;
};

}  // namespace heddle::model
