// GPU coherence: a write-through L1 with no sharer tracking.
//
//   event          array                    misses to the line    store buffer
//   load miss      filled by the reply      opens or joins one    sends the line first
//   coherent load  bypassed                 one of its own        sends the line first
//   store          updated if present       closed                merges; sent when old, full or coherent
//   atomic         invalidated              closed                sends the line first
//   acquire        all invalidated          all closed            kept
//   release        kept                     awaited               sends all, and takes none until all are
//                                                                 acknowledged
//
// A line of the stash goes through the same, but keeps every byte that is stored. DMA's accesses are
// coherent. The network and the L2 keep one line's packets in order. So a load that follows its SM's buffered
// store sees it, and a reply to a closed miss goes to its waiters without entering the array.
#include <algorithm>
#include <optional>
#include <unordered_map>
#include <vector>

#include "model/memory/cache_array.h"
#include "model/memory/l1_cache.h"
#include "model/memory/network_port.h"
#include "model/system/chip.h"
#include "model/system/registry.h"

namespace heddle::model {
namespace {

class GpuCoherence final : public L1Cache {
 public:
  explicit GpuCoherence(const Settings& settings)
      : config_(settings.config),
        format_(settings.chip.config.memory),
        port_(settings.port),
        client_(settings.client),
        counters_(settings.chip.counters),
        misses_(config_.mshr_entries) {
    if (config_.bytes == 0) return;
    const uint32_t most_borrowed = config_.shares_scratchpad ? settings.chip.config.scratchpad.bytes : 0;
    array_.emplace(config_.bytes + most_borrowed, config_.ways, config_.replacement,
                   settings.chip.config.memory);
  }

  LoadReply load(const Load& load) override {
    auto [line, sectors, coherent, tag, words, wide, placement] = load;
    coherent = coherent || placement == Placement::kBypass;
    const bool stashes = placement == Placement::kStash;
    if (stashes) stash_.try_emplace(line);
    const bool cached = (array_ || stashes) && !coherent;
    if (cached) {
      if (const std::byte* data = stashes ? nullptr : array_->read(line, sectors))
        return {.kind = LoadReply::Kind::kHit, .line = data};
      if (const StashedLine* stashed = find_stashed(line)) {
        if (((stashes ? bytes_of_words(words) : format_.bytes_of(sectors)) & ~stashed->valid) == 0)
          return {.kind = LoadReply::Kind::kHit, .line = stashed->data.data()};
      }
      if (MshrFile::Entry* miss = misses_.find_open(line, sectors)) {
        if (miss->waiters.size() == config_.mshr_merges) return {LoadReply::Kind::kRefused, Stall::kMshrFull};
        miss->waiters.push_back(tag);
        return {LoadReply::Kind::kMerged};
      }
      if (!config_.sectored && !stashes) sectors = format_.all_sectors();
    }
    if (const Stall refusal = prepare_request(line); refusal != kAccepted)
      return {LoadReply::Kind::kRefused, refusal};
    // Another thread's later load must not read an older value than this one does.
    if (coherent) forget(line);
    Packet& packet = port_.make(Packet::Client::kL1, Packet::Kind::kRead, line, sectors);
    packet.tag = misses_.allocate(line, sectors, cached, tag);
    port_.push(packet, 0);
    return {LoadReply::Kind::kMissed};
  }

  Stall store(const Store& store, Cycle now) override {
    if (releasing_) return Stall::kPendingRelease;
    auto entry = find_unsent(store.line);
    if (entry == unsent_.end() && buffer_full()) return Stall::kStoreBufferFull;
    const bool at_once = store.coherent || store.placement == Placement::kBypass;
    if (at_once && !port_.has_room()) return Stall::kNetworkFull;

    if (entry == unsent_.end()) {
      Packet& packet = port_.make(Packet::Client::kL1, Packet::Kind::kWrite, store.line, 0);
      entry = unsent_.insert(unsent_.end(), {store.line, now + config_.store_buffer_hold, &packet});
      ++buffered_;
    } else {
      ++counters_[Counter::kStoreMerges];
    }
    merge_bytes(entry->packet->data.data(), store.data, store.bytes, true);
    entry->packet->written |= store.bytes;
    if (at_once) write_through(entry);
    misses_.close(store.line);
    update_stash(store);
    update_array(store);
    plan_drain();
    return kAccepted;
  }

  Stall atomic(LineNumber line, SectorMask sectors, const LineAtomic& atomic, RequestTag tag,
               Cycle /*now*/) override {
    if (const Stall refusal = prepare_request(line); refusal != kAccepted) return refusal;
    forget(line);
    Packet& packet = port_.make(Packet::Client::kL1, Packet::Kind::kAtomic, line, sectors);
    packet.carry(atomic);
    packet.tag = misses_.allocate(line, sectors, false, tag);
    port_.push(packet, std::popcount(atomic.lanes) * atomic.operation.bytes);
    return kAccepted;
  }

  void unpin(LineNumber line) override { stash_.erase(line); }

  void borrow(uint32_t bytes) override {
    if (array_) array_->resize(config_.bytes + bytes);
  }

  void acquire() override {
    if (array_) array_->invalidate_all();
    for (auto& [line, stashed] : stash_) stashed.valid = 0;
    misses_.close_all();
  }

  void release() override {
    misses_.mark_all();
    releasing_ = buffered_ > 0 || misses_.any_marked();
    plan_drain();
  }

  bool releasing() const override { return releasing_; }

  void receive(Packet& packet, Cycle now) override {
    if (packet.kind == Packet::Kind::kWrite) {
      --buffered_;
      plan_drain();
    } else {
      serve_miss(packet, now);
    }
    releasing_ = releasing_ && (buffered_ > 0 || misses_.any_marked());
    packet.release();
  }

  void tick(Cycle now) override {
    if (work_due_ <= now && port_.has_room()) write_through(unsent_.begin());
  }

 private:
  struct BufferedLine {
    LineNumber line;
    Cycle deadline;
    Packet* packet;
  };
  using Unsent = std::vector<BufferedLine>;

  struct StashedLine {
    ByteMask valid = 0;
    std::array<std::byte, kMaxLineBytes> data{};
  };

  StashedLine* find_stashed(LineNumber line) {
    if (stash_.empty()) [[likely]]
      return nullptr;
    const auto entry = stash_.find(line);
    return entry != stash_.end() ? &entry->second : nullptr;
  }

  bool buffer_full() const { return buffered_ == config_.store_buffer_entries; }
  Unsent::iterator find_unsent(LineNumber line) {
    return std::ranges::find(unsent_, line, &BufferedLine::line);
  }

  void plan_drain() {
    if (unsent_.empty()) {
      work_due_ = kNever;
    } else {
      work_due_ = releasing_ || buffer_full() ? 0 : unsent_.front().deadline;
    }
  }

  void write_through(Unsent::iterator entry) {
    Packet& packet = *entry->packet;
    packet.sectors = format_.sectors_touched(packet.written);
    port_.push(packet, format_.bytes_in(packet.sectors));
    unsent_.erase(entry);
    plan_drain();
  }

  /// Clears the way for a read or an atomic to go to the L2.
  Stall prepare_request(LineNumber line) {
    if (misses_.full()) return Stall::kMshrFull;
    if (!port_.has_room()) return Stall::kNetworkFull;
    if (const auto entry = find_unsent(line); entry != unsent_.end()) write_through(entry);
    return port_.has_room() ? kAccepted : Stall::kNetworkFull;
  }

  void forget(LineNumber line) {
    misses_.close(line);
    if (StashedLine* stashed = find_stashed(line)) stashed->valid = 0;
    if (!array_) return;
    const CacheArray::Slot slot = array_->find(array_->set_for(line), line);
    if (slot != CacheArray::kAbsent) array_->invalidate(slot);
  }

  void update_stash(const Store& store) {
    if (store.placement == Placement::kStash) stash_.try_emplace(store.line);
    if (StashedLine* stashed = find_stashed(store.line)) {
      merge_bytes(stashed->data.data(), store.data, store.bytes);
      stashed->valid |= store.bytes;
    }
  }

  void fill(const Packet& packet) {
    if (StashedLine* stashed = find_stashed(packet.line)) {
      format_.copy_sectors(stashed->data.data(), packet.data.data(), packet.sectors);
      stashed->valid |= format_.bytes_of(packet.sectors);
    } else if (array_) {
      array_->fill(packet.line, packet.sectors, packet.data.data());
    }
  }

  void update_array(const Store& store) {
    if (!array_) return;
    if (store.thread_private) {
      // A spill is read back soon, so whole sectors of local memory are allocated.
      const SectorMask whole = format_.sectors_covered(store.bytes);
      if (whole != 0) array_->fill(store.line, whole, store.data);
    }
    const CacheArray::Slot slot = array_->find(array_->set_for(store.line), store.line);
    if (slot == CacheArray::kAbsent) return;
    merge_bytes(array_->data(slot), store.data, store.bytes);
    array_->mark_used(slot);
  }

  void serve_miss(const Packet& packet, Cycle now) {
    const MshrFile::Entry& miss = misses_[packet.tag];
    Stall level = packet.level();
    if (packet.kind == Packet::Kind::kAtomic) {
      client_.atomic_done(miss.waiters.front(), packet.atomic->operation, level, now);
    } else {
      if (miss.open) fill(packet);
      for (const RequestTag waiter : miss.waiters) {
        client_.line_arrived(waiter, packet.data.data(), level, now);
        level = Stall::kDataL1Coalescing;
      }
    }
    misses_.release(packet.tag);
  }

  const L1Config& config_;
  LineFormat format_;
  NetworkPort& port_;
  Client& client_;
  Counters& counters_;
  std::optional<CacheArray> array_;
  std::unordered_map<LineNumber, StashedLine> stash_;
  MshrFile misses_;
  Unsent unsent_;          ///< the store buffer's entries that can still merge, oldest first
  uint32_t buffered_ = 0;  ///< those, and the ones that await their acknowledgement
  bool releasing_ = false;
};

const bool registered = Registry<L1Cache>::add<GpuCoherence>("gpu");

}  // namespace
}  // namespace heddle::model
