#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "model/memory/dma_engine.h"
#include "model/memory/l1_cache.h"
#include "model/memory/read_only_cache.h"
#include "model/memory/scratchpad.h"
#include "model/memory/stash.h"
#include "model/sm/coalescer.h"
#include "model/sm/lane_data.h"
#include "model/sm/resident_warp.h"
#include "model/sm/transfer_plan.h"
#include "model/system/arena.h"
#include "model/system/chip.h"

namespace heddle::model {

class ArbiterTwin;
class TextureFetch;
class WarpTracer;

/// Holds one memory instruction at a time, and does one transaction or one pass through the scratchpad's
/// banks a cycle. While a cache refuses that transaction, no other memory instruction can issue.
class LoadStoreUnit final : L1Cache::Client, DmaEngine::Client {
 public:
  class Listener {
   public:
    /// An access that had counted as outstanding has ended, and its results are in the scoreboard.
    /// While it lasted, a warp that waited for it had `blame` as its own.
    virtual void access_done(ResidentWarp& warp, const uint64_t* blame, Stall level, Cycle now) = 0;

   protected:
    ~Listener() = default;
  };

  /// The tracer may be null.
  LoadStoreUnit(Chip& chip, NetworkPort& port, Scratchpad& scratchpad, Listener& listener,
                WarpTracer* tracer);
  ~LoadStoreUnit();

  /// The twin may be null.
  void attach(ArbiterTwin* twin) { arbiter_twin_ = twin; }

  L1Cache& l1() { return *l1_; }
  ReadOnlyCache& constant_cache() { return constant_cache_; }

  bool accepts(Cycle now) const { return current_ == nullptr && now >= free_at_ && !held_; }
  /// Why it does not accept, and the instruction whose bank conflict that is, if it is one.
  Stall refusal() const { return held_ ? dma_label() : refusal_; }
  InstructionProfile* conflicting() const { return conflicting_; }

  /// Takes the warp's next instruction, for some lanes; it must accept.
  std::optional<Fault> issue(ResidentWarp& warp, ptx::LaneMask lanes, Cycle now);

  void tick(Cycle now) {
    if (current_ != nullptr && now >= free_at_) send_next(now);
  }
  /// Under l1.shares_scratchpad: the L1 takes this much of the scratchpad.
  void lend_scratchpad(uint32_t bytes) {
    stash_.vacate_all();
    l1_->borrow(bytes);
  }

  // While the DMA engine has work, each cycle begins with tick_dma(). If then any warp that is ready for the
  // unit must wait for the engine, hold() makes all do so for that cycle.
  const DmaEngine& dma() const { return dma_; }
  bool uses_dma() const { return dma_.busy() || held_; }
  void tick_dma(Cycle now);
  bool must_wait_for_dma(const ResidentWarp& warp) const;
  void hold() { held_ = true; }
  /// Where to book a cycle in which only the engine has work.
  uint64_t* blame_transfer() const;
  /// The blame of the oldest transfer that a warp's wait_group has to wait for, or null.
  uint64_t* awaited_transfer(const ResidentWarp& warp);

  /// When it goes on by itself, or becomes free; kNever while a cache refuses it.
  Cycle next_cycle(Cycle now) const { return free_at_ > now ? free_at_ : kNever; }
  bool working() const { return current_ != nullptr; }

  /// How many accesses it has taken for a cache, and how many of those the cache has whole.
  uint64_t accesses_taken() const { return accesses_taken_; }
  uint64_t accesses_sent() const { return accesses_taken_ - (working() ? 1 : 0); }

  void constant_line_arrived(const Packet& packet, Cycle now);

  /// For a launch that is cut short: books the cycles lost to loads that will never return.
  void abandon();
  /// They have got past the L1, and how much further is not known.
  static constexpr Stall kAbandonedLevel = Stall::kDataL2;

 private:
  /// Where the transactions of a load go. Those to local memory always go to the L1.
  enum class Path : uint8_t { kL1, kL2, kConstantCache, kTexture, kDma };

  /// An access that leaves the scratchpad, or a transfer, from its issue to its last reply.
  struct Access : InArena {
    ResidentWarp* warp = nullptr;  ///< null while the entry is spare
    const Instruction* instruction = nullptr;
    InstructionProfile* profile = nullptr;
    uint64_t stalled_cycles = 0;
    uint32_t index = 0;
    uint32_t unfinished = 0;  ///< transactions
    ptx::LaneMask lanes = 0;
    Path path = Path::kL1;
    bool consecutive = false;
    bool stashed = false;
    std::array<LaneOffsets, 4> offsets{};  ///< by word; only split lanes have more than the first
    LaneBuffer buffer{};
    std::unique_ptr<TextureFetch> fetch;  ///< kept for the entry's next fetch
    Cycle last_lanes_start = 0;           ///< of a fetch, in the texture units
    Cycle last_pass = 0;                  ///< of a stashed access through the banks
    uint32_t translation = 0;             ///< what its misses add
    uint64_t group = 0;                   ///< of a transfer
    TraceEvent event;                     ///< filled in only for a tracer

    const LaneOffsets& offsets_of(uint8_t word) const { return offsets[word == Piece::kWhole ? 0 : word]; }
  };

  /// What a cache hands back with a transaction's reply.
  struct Tag {
    ptx::LaneMask lanes;
    uint32_t access : 24;
    uint32_t word : 8;
  };

  std::unique_ptr<L1Cache> make_l1(NetworkPort& port);
  void issue_to_window(ResidentWarp& warp, const Instruction& instruction, InstructionProfile& profile,
                       Cycle now);
  void begin_access(ResidentWarp& warp, const Instruction& instruction, InstructionProfile& profile,
                    Cycle now);
  Access& spare_access();
  /// Makes the spare access the current one.
  void open_access(ResidentWarp& warp, const Instruction& instruction, InstructionProfile& profile,
                   std::span<const Transaction> transactions, Cycle now);
  /// Who serves it is not known yet, so the cycles lost to it gather in the access.
  static void await(Access& access) {
    access.warp->expect_results(*access.instruction,
                                {kNever, &access.stalled_cycles, Stall::kDataMainMemory});
  }
  void release_unit(Cycle earliest) {
    current_ = nullptr;
    free_at_ = std::max(earliest, next_issue_);
  }
  void send_next(Cycle now);
  RequestTag tag_of(const Transaction& transaction) const;
  Stall send_load(const Transaction& transaction, LineNumber line, RequestTag tag, Cycle now);
  WordMask words_of(const Transaction& transaction) const;
  Stall send_store(const Transaction& transaction, LineNumber line, Cycle now);
  Stall send_atomic(const Transaction& transaction, LineNumber line, RequestTag tag, Cycle now);
  LineNumber translate(const Transaction& transaction) const;
  void copy_from_line(Access& access, Tag tag, const std::byte* line) const;
  void finish_transaction(Access& access, Stall level, Cycle now);
  /// Completes the results, and says when they are ready.
  Cycle finish_access(const Access& access, const ptx::Frame& frame, Cycle now) const;

  // In texture_path.cpp.
  std::optional<Fault> issue_texture(ResidentWarp& warp, const Instruction& instruction, ptx::LaneMask lanes,
                                     Cycle now);
  Cycle finish_texture(const Access& access, const ptx::Frame& frame, Cycle now) const;

  // In dma_and_stash_paths.cpp.
  std::optional<Fault> issue_transfer(ResidentWarp& warp, const Instruction& instruction, ptx::LaneMask lanes,
                                      Cycle now);
  void transfer_done(uint32_t id, Stall level, Cycle now) override;
  /// While the L1 refuses the engine, that is the deeper cause.
  Stall dma_label() const {
    return dma_.refusal() == L1Cache::kAccepted ? Stall::kPendingDma : dma_.refusal();
  }
  void vacate_unmapped(const ResidentWarp& warp, unsigned bytes);
  void send_stashed(Cycle now);
  /// Says whether it was a hit, unless it was refused.
  std::optional<bool> send_to_stash(const Transaction& transaction, Cycle now);

  void line_arrived(RequestTag tag, const std::byte* line, Stall level, Cycle now) override;
  void atomic_done(RequestTag tag, const AtomicOperation& result, Stall level, Cycle now) override;

  Chip& chip_;
  const Config& config_;
  Scratchpad& scratchpad_;
  Listener& listener_;
  WarpTracer* tracer_;
  ArbiterTwin* arbiter_twin_ = nullptr;
  LineFormat format_;
  bool caches_all_loads_;
  std::unique_ptr<L1Cache> l1_;
  ReadOnlyCache constant_cache_;
  DmaEngine dma_;
  Stash stash_;
  TransferPlan plan_;

  Cycle free_at_ = 0;
  Cycle next_issue_ = 0;  ///< the earliest that sm.lsu_interval allows
  Cycle texture_free_at_ = 0;
  Stall refusal_ = Stall::kLsuBusy;
  InstructionProfile* conflicting_ = nullptr;
  bool held_ = false;
  Access* current_ = nullptr;
  uint64_t accesses_taken_ = 0;
  std::span<const Transaction> unsent_;

  std::vector<std::unique_ptr<Access>> accesses_;
  std::vector<Access*> spare_;
  WarpAccess resolved_;
  Coalescer coalescer_;
  LineAtomic atomic_{};
};

}  // namespace heddle::model
