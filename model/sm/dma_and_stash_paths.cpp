// How the load/store unit works with the DMA engine and the stash.
#include "model/sm/load_store_unit.h"
#include "model/sm/warp_tracer.h"

namespace heddle::model {

using ptx::OpKind;
using Form = ptx::Transfer::Form;

std::optional<Fault> LoadStoreUnit::issue_transfer(ResidentWarp& warp, const Instruction& instruction,
                                                   ptx::LaneMask lanes, Cycle now) {
  const ptx::Op& op = instruction.op;
  if (std::optional<Fault> fault = plan_.make(*warp.run, warp.warp, op, lanes)) return fault;
  chip_.progressed |= plan_.changed_memory();
  refusal_ = Stall::kLsuBusy;
  if (!plan_.runs().empty()) {
    Access& access = spare_access();
    open_access(warp, instruction, warp.profile[warp.warp.stack.pc()], {}, now);
    access.path = Path::kDma;
    access.unfinished = 1;
    access.group = warp.groups;
    access.event.count = plan_.lines();
    access.event.place = tile_of(warp.warp, op, std::countr_zero(lanes)).global;

    using Way = DmaEngine::Way;
    Way way = op.transfer.form == Form::kStoreTile ? Way::kOut : Way::kIn;
    if (op.transfer.form == Form::kCopy)
      way = !op.transfer.cached ? Way::kInCoherently : caches_all_loads_ ? Way::kInThroughCache : Way::kIn;
    for (const DmaRun& run : plan_.runs()) stash_.vacate(warp.block->shared_base + run.place, run.bytes);
    dma_.start(access.index, way, plan_.runs(), warp.block->shared_base, now);
  }
  release_unit(now + 1);
  return std::nullopt;
}

void LoadStoreUnit::transfer_done(uint32_t id, Stall level, Cycle now) {
  finish_transaction(*accesses_[id], level, now);
}

void LoadStoreUnit::tick_dma(Cycle now) {
  held_ = false;
  dma_.tick(now);
}

bool LoadStoreUnit::must_wait_for_dma(const ResidentWarp& resident) const {
  const Warp& warp = resident.warp;
  const ptx::Op& op = resident.code[warp.stack.pc()].op;
  const bool transfers = op.kind == OpKind::kTransfer;
  if (op.kind == OpKind::kTexture || (!transfers && op.memory.space == ptx::Space::kGlobal)) return false;
  const bool writes = transfers ? op.transfer.form != Form::kStoreTile : op.kind != OpKind::kLoad;
  // What lies out of bounds is about to fault.
  const auto collides = [&](uint64_t offset, uint64_t bytes) {
    const uint64_t size = warp.block->shared.size();
    return offset < size &&
           dma_.collides(resident.block->shared_base + offset, std::min(bytes, size - offset), writes);
  };
  for (const unsigned lane : SetBits(warp.stack.active() & warp.frame.predicate(op.guard))) {
    if (transfers) {
      const Tile tile = tile_of(warp, op, lane);
      if ((dma_.full() && op.transfer.form != Form::kMapTile) || collides(tile.shared, tile.bytes()))
        return true;
    } else if (const Location at = locate(warp, op, lane); at.space == ptx::Space::kShared) {
      if (collides(at.address, access_bytes(op))) return true;
    }
  }
  return false;
}

uint64_t* LoadStoreUnit::blame_transfer() const {
  const auto transfer = std::ranges::find_if(
      accesses_, [](const auto& access) { return access->warp != nullptr && access->path == Path::kDma; });
  return &(*transfer)->profile->stalls[dma_label()];
}

uint64_t* LoadStoreUnit::awaited_transfer(const ResidentWarp& warp) {
  Access* oldest = nullptr;
  for (const auto& access : accesses_) {
    if (access->warp != &warp || access->path != Path::kDma || access->group >= warp.awaited_groups) continue;
    if (oldest == nullptr || access->group < oldest->group) oldest = access.get();
  }
  return oldest != nullptr ? &oldest->stalled_cycles : nullptr;
}

void LoadStoreUnit::vacate_unmapped(const ResidentWarp& warp, unsigned bytes) {
  for (const unsigned lane : SetBits(resolved_.window.lanes & ~resolved_.stash_lanes))
    stash_.vacate(warp.block->shared_base + resolved_.window.offsets[lane], bytes);
}

/// Hits take no time beyond the passes through the banks, and misses leave one a cycle.
void LoadStoreUnit::send_stashed(Cycle now) {
  for (bool hit = true; hit && !unsent_.empty(); unsent_ = unsent_.subspan(1)) {
    const std::optional<bool> outcome = send_to_stash(unsent_.front(), now);
    if (!outcome) return;
    hit = *outcome;
  }
  if (free_at_ <= now) refusal_ = Stall::kLsuBusy;
  free_at_ = std::max(free_at_, now + 1);
  if (unsent_.empty()) release_unit(free_at_);
}

std::optional<bool> LoadStoreUnit::send_to_stash(const Transaction& transaction, Cycle now) {
  Access& access = *current_;
  const uint32_t base = access.warp->block->shared_base;
  const ptx::Op& op = access.instruction->op;
  const LineNumber line = translate(transaction);
  const WordMask words = words_of(transaction);
  LoadReply reply{LoadReply::Kind::kMissed};
  if (op.kind == OpKind::kLoad) {
    reply = l1_->load(
        {line, transaction.sectors, false, tag_of(transaction), words, false, L1Cache::Placement::kStash});
  } else {
    if (l1_->owns(line, words)) reply.kind = LoadReply::Kind::kHit;
    reply.refusal = send_store(transaction, line, now);
  }
  if (reply.refusal != L1Cache::kAccepted) {
    if (free_at_ <= now) refusal_ = reply.refusal;
    return std::nullopt;
  }

  const bool hit = reply.kind == LoadReply::Kind::kHit;
  ++access.profile->counters[hit ? Counter::kStashHits : Counter::kStashMisses];
  if (!hit) access.translation = config_.stash.translation_latency;
  if (hit && op.kind == OpKind::kLoad)
    line_arrived(tag_of(transaction), reply.line, Stall::kDataScratchpad, now);
  const Piece piece = Piece::of(transaction.word, access_bytes(op));
  for (const unsigned lane : SetBits(transaction.lanes))
    stash_.seat(base + resolved_.window.offsets[lane] + piece.first_byte, piece.bytes, line);
  return hit;
}

}  // namespace heddle::model
