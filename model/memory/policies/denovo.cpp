// DeNovo (Sinclair, Alsop and Adve, MICRO 2015): an L1 that owns the words it writes or synchronises on.
// denovo/denovo_line.h has its transitions, and denovo/line_owners.h the L2's. This adds capacity and time.
//
// A line that a load or atomic waits for takes a miss register, and one that a store waits for, or that is
// being written back, an entry of the store buffer. A line that has to leave the array while it is busy stays
// beside it, as do those of the stash.
#include <algorithm>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "model/memory/cache_array.h"
#include "model/memory/denovo/denovo_line.h"
#include "model/memory/l1_cache.h"
#include "model/memory/network_port.h"
#include "model/memory/nodes.h"
#include "model/system/chip.h"
#include "model/system/registry.h"

namespace heddle::model {
namespace {

using Access = DenovoLine::Access;

/// The lower words of the aligned pairs among some.
constexpr WordMask pairs_in(WordMask words) { return words & words >> 1 & 0x5555'5555; }

class Denovo final : public L1Cache, DenovoLine::Cache {
 public:
  explicit Denovo(const Settings& settings)
      : chip_(settings.chip),
        config_(settings.config),
        format_(chip_.config.memory),
        port_(settings.port),
        client_(settings.client) {
    owns_words_ = true;
    if (config_.bytes == 0) return;
    const uint32_t most_borrowed = config_.shares_scratchpad ? chip_.config.scratchpad.bytes : 0;
    array_.emplace(config_.bytes + most_borrowed, config_.ways, config_.replacement, chip_.config.memory);
    slots_.resize(array_->slots());
  }

  LoadReply load(const Load& load) override {
    const SectorMask fetched = load.placement != Placement::kCache ? 0
                               : config_.sectored                  ? load.sectors
                                                                   : format_.all_sectors();
    access_ = {.kind = load.coherent ? Access::Kind::kCoherentLoad : Access::Kind::kLoad,
               .words = load.words,
               .prefetch = words_touched(format_.bytes_of(fetched)),
               .pairs = load.coherent && load.wide ? pairs_in(load.words) : 0,
               .tag = load.tag};
    if (const Stall refusal = admit(load.line); refusal != kAccepted)
      return {LoadReply::Kind::kRefused, refusal};
    const uint64_t requests = requests_;
    if (run(load.line, load.placement)) return {.kind = LoadReply::Kind::kHit, .line = access_.data.data()};
    return {requests_ == requests ? LoadReply::Kind::kMerged : LoadReply::Kind::kMissed};
  }

  Stall store(const Store& store, Cycle /*now*/) override {
    if (releasing()) return Stall::kPendingRelease;
    const WordMask words = words_touched(store.bytes);
    access_ = {.kind = Access::Kind::kStore,
               .words = words,
               .pairs = store.coherent && store.wide ? pairs_in(words) : 0,
               .bytes = store.bytes,
               .in_memory = store.in_memory};
    merge_bytes(access_.data.data(), store.data, store.bytes);
    if (const Stall refusal = admit(store.line); refusal != kAccepted) return refusal;
    const uint32_t buffered = buffered_;
    if (!run(store.line, store.placement) && buffered_ == buffered) ++chip_.counters[Counter::kStoreMerges];
    return kAccepted;
  }

  Stall atomic(LineNumber line, SectorMask /*sectors*/, const LineAtomic& atomic, RequestTag tag,
               Cycle now) override {
    const WordMask words = words_touched(atomic.bytes());
    access_ = {.kind = Access::Kind::kAtomic,
               .words = words,
               .pairs = atomic.operation.bytes > kWordBytes ? pairs_in(words) : 0,
               .tag = tag};
    if (const Stall refusal = admit(line); refusal != kAccepted) return refusal;
    if (spare_atomics_.empty())
      spare_atomics_.push_back(atomics_.emplace_back(std::make_unique<LineAtomic>()).get());
    access_.atomic = &(*spare_atomics_.back() = atomic);
    spare_atomics_.pop_back();
    // Lanes on one address go one a cycle.
    if (const unsigned repeats = atomic.repeats(); repeats > 1) work_due_ = now + repeats;
    now_ = now;
    if (run(line, Placement::kCache)) done(access_);
    return kAccepted;
  }

  void unpin(LineNumber number) override {
    const auto pinned = pinned_.extract(number);
    if (!pinned) return;
    pinned.mapped()->pinned = false;
    settle(*pinned.mapped());
  }

  bool owns(LineNumber number, WordMask words) override {
    const Line* const line = find(number);
    return line != nullptr && line->waiting().empty() && (words & ~line->registered()) == 0;
  }

  void borrow(uint32_t bytes) override {
    if (!array_) return;
    for (Line*& line : slots_) displace(std::exchange(line, nullptr));
    array_->resize(config_.bytes + bytes);
  }

  void acquire() override { ++acquires_; }

  void release() override {
    for (Line* line : busy_) {
      // The end of an access can end a launch, so this may be called about one that is done.
      for (Access& access : line->waiting())
        holding_release_ += access.words != 0 && !std::exchange(access.holds_release, true) ? 1 : 0;
    }
  }

  bool releasing() const override { return holding_release_ > 0; }

  void receive(Packet& packet, Cycle now) override {
    Line& line = *find(packet.line);
    const bool remote = packet.source < chip_.config.gpu.sm_count || packet.source == cpu_node(chip_.config);
    now_ = now;
    line.receive(packet.message, packet.data.data(), remote ? Stall::kDataRemoteL1 : packet.level(), *this);
    packet.release();
    settle(line);
  }

  void tick(Cycle /*now*/) override { work_due_ = kNever; }

  void refresh(LineNumber first, LineNumber last, const ReadWords& read) override {
    const auto reload = [&](Line* line) {
      if (line != nullptr && line->held() != 0 && line->number >= first && line->number <= last)
        read(line->number, line->held(), line->data.data());
    };
    const auto begin = static_cast<uint64_t>(first), span = static_cast<uint64_t>(last) - begin;
    if (span < lines_.size() / config_.ways) {
      for (uint64_t number = begin; number <= begin + span; ++number) reload(find(LineNumber{number}));
    } else {
      for (const auto& line : lines_) reload(line.get());
    }
  }

  void expel(LineNumber first, LineNumber last) override {
    for (CacheArray::Slot slot = 0; slot < slots_.size(); ++slot) {
      if (slots_[slot] == nullptr || slots_[slot]->number < first || slots_[slot]->number > last) continue;
      array_->invalidate(slot);
      displace(std::exchange(slots_[slot], nullptr));
    }
  }

  void flush(const LineTest& is_busy) override {
    std::erase_if(pinned_, [&](const auto& entry) {
      if (is_busy(entry.first)) return false;
      Line& line = *entry.second;
      line.pinned = false;
      if (!line.in_array) spare_.push_back(&(line = {}));
      return true;
    });
    for (CacheArray::Slot slot = 0; slot < slots_.size(); ++slot) {
      if (slots_[slot] == nullptr || is_busy(slots_[slot]->number)) continue;
      spare_.push_back(&(*std::exchange(slots_[slot], nullptr) = {}));
      array_->invalidate(slot);
    }
  }

  void mark() override {
    for (Line* line : busy_) {
      for (Access& access : line->waiting()) access.marked = true;
    }
  }

  bool any_marked() const override {
    return std::ranges::any_of(
        busy_, [](const Line* line) { return std::ranges::any_of(line->waiting(), &Access::marked); });
  }

 private:
  struct Line : DenovoLine {
    uint64_t acquires = 0;  ///< that it has seen
    bool in_array = false;
    bool pinned = false;
    bool listed = false;  ///< as busy
    bool takes_mshr = false;
    bool takes_buffer = false;

    bool is_leaving() const { return !in_array && !pinned; }
  };

  CacheArray::Slot slot_of(LineNumber number) const {
    return array_ ? array_->find(array_->set_for(number), number) : CacheArray::kAbsent;
  }

  /// An acquire reaches a line when that is next used.
  Line* find(LineNumber number) {
    Line* line = nullptr;
    if (const CacheArray::Slot slot = slot_of(number); slot != CacheArray::kAbsent) {
      line = slots_[slot];
    } else if (const auto pinned = pinned_.find(number); pinned != pinned_.end()) {
      line = pinned->second;
    } else if (const auto busy = std::ranges::find(busy_, number, &Line::number); busy != busy_.end()) {
      line = *busy;
    }
    if (line != nullptr && std::exchange(line->acquires, acquires_) != acquires_) line->acquire();
    return line;
  }

  Stall admit(LineNumber number) {
    if (work_due_ != kNever) return Stall::kLsuBusy;
    const Line* const line = find(number);
    if (line != nullptr && line->hits(access_)) return kAccepted;
    const bool stores = access_.kind == Access::Kind::kStore;
    if (stores && (line == nullptr || !line->takes_buffer) && buffered_ >= config_.store_buffer_entries)
      return Stall::kStoreBufferFull;
    if (!stores && (line == nullptr || !line->takes_mshr) && misses_ >= config_.mshr_entries)
      return Stall::kMshrFull;
    if (line != nullptr && line->waiting().size() >= config_.mshr_merges)
      return stores ? Stall::kStoreBufferFull : Stall::kMshrFull;
    // Loads could otherwise evict owned lines faster than those are written back.
    if (line == nullptr && buffered_ > config_.store_buffer_entries) return Stall::kStoreBufferFull;
    return port_.has_room() ? kAccepted : Stall::kNetworkFull;
  }

  bool run(LineNumber number, Placement placement) {
    Line* line = find(number);
    if (line == nullptr) {
      if (spare_.empty()) spare_.push_back(lines_.emplace_back(std::make_unique<Line>()).get());
      line = spare_.back();
      spare_.pop_back();
      line->number = number;
      line->acquires = acquires_;
    }
    const bool is_done = line->access(access_, *this);
    if (placement == Placement::kCache && array_) keep(*line);
    if (placement == Placement::kStash && !std::exchange(line->pinned, true)) pinned_.emplace(number, line);
    settle(*line);
    return is_done;
  }

  void keep(Line& line) {
    if (std::exchange(line.in_array, true)) return array_->mark_used(slot_of(line.number));
    const CacheArray::Slot slot = array_->victim(array_->set_for(line.number));
    array_->assign(slot, line.number);
    displace(std::exchange(slots_[slot], &line));
  }

  void displace(Line* line) {
    if (line == nullptr) return;
    line->in_array = false;
    settle(*line);
  }

  /// Brings the books up to date with a line that something has happened to.
  void settle(Line& line) {
    if (line.is_leaving() && !line.busy()) line.evict(*this);
    const auto stores = std::ranges::count(line.waiting(), Access::Kind::kStore, &Access::kind);
    const auto update = [](uint32_t& count, bool& takes, bool needs) {
      count += (needs ? 1 : 0) - (std::exchange(takes, needs) ? 1 : 0);
    };
    update(misses_, line.takes_mshr, stores < std::ssize(line.waiting()));
    update(buffered_, line.takes_buffer, stores > 0 || line.writing_back());
    if (std::exchange(line.listed, line.busy()) != line.busy()) {
      if (line.listed) {
        busy_.push_back(&line);
      } else {
        std::erase(busy_, &line);
      }
    }
    if (line.is_leaving() && !line.busy()) spare_.push_back(&line);
  }

  void send(const DenovoLine& line, const Message& message) override {
    Packet& packet = port_.make(Packet::Client::kL1, Packet::Kind::kMessage, line.number, 0);
    packet.message = message;
    copy_words(packet.data.data(), line.data.data(), message.data_words());
    const unsigned bytes = std::popcount(message.data_words()) * kWordBytes;
    if (!message.is_request()) return port_.answer(packet, message.peer, bytes);
    port_.push(packet, bytes);
    if (message.kind == Message::Kind::kWriteBack) {
      ++chip_.counters[Counter::kL1WriteBacks];
    } else {
      ++requests_;
    }
  }

  void wrote(const DenovoLine& line, ByteMask bytes, bool changed) override {
    chip_.owned_writes.note(line.number, line.data.data(), bytes);
    chip_.progressed |= changed;
  }

  void done(Access& access) override {
    holding_release_ -= access.holds_release ? 1 : 0;
    const Stall level =
        access.asked || access.level == Stall::kDataL1 ? access.level : Stall::kDataL1Coalescing;
    if (access.kind == Access::Kind::kAtomic) {
      client_.atomic_done(access.tag, access.atomic->operation, level, now_);
      spare_atomics_.push_back(access.atomic);
    } else if (access.kind != Access::Kind::kStore) {
      client_.line_arrived(access.tag, access.data.data(), level, now_);
    }
  }

  Chip& chip_;
  const L1Config& config_;
  LineFormat format_;
  NetworkPort& port_;
  Client& client_;
  std::optional<CacheArray> array_;  ///< for its tags
  std::vector<Line*> slots_;
  std::unordered_map<LineNumber, Line*> pinned_;
  std::vector<Line*> busy_;
  std::vector<std::unique_ptr<Line>> lines_;
  std::vector<Line*> spare_;
  std::vector<std::unique_ptr<LineAtomic>> atomics_;
  std::vector<LineAtomic*> spare_atomics_;

  Access access_;  ///< that is being taken
  Cycle now_ = 0;
  uint64_t acquires_ = 0;
  uint64_t requests_ = 0;
  uint32_t misses_ = 0;
  uint32_t buffered_ = 0;
  uint32_t holding_release_ = 0;
};

const bool registered = Registry<L1Cache>::add<Denovo>("denovo");

}  // namespace
}  // namespace heddle::model
