#include "model/sm/warp_tracer.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "model/sm/load_store_unit.h"
#include "model/sm/partition.h"

namespace heddle::model {
namespace {

using Wait = ResidentWarp::Wait;

/// Empty for a vacant slot.
std::optional<Stall> label_of(const ResidentWarp& warp, Stall refusal) {
  const Partition& partition = *warp.partition;
  const auto is_in = [&](WarpState state) { return (partition[state] & warp.bit) != 0; };
  if (warp.wait == Wait::kBlockEnd) return Stall::kIdle;
  if (warp.wait == Wait::kLoad) return LoadStoreUnit::kAbandonedLevel;
  if (is_in(WarpState::kMemoryData)) return warp.held_for.label;
  if (is_in(WarpState::kComputeData)) return Stall::kComputeData;
  if (is_in(WarpState::kSynchronization)) return Stall::kSynchronization;
  if (is_in(WarpState::kControl)) return Stall::kControl;
  if (!is_in(WarpState::kReady)) return std::nullopt;
  const bool refused = refusal != Stall::kNoStall && (partition.ready_for(Unit::kLoadStore) & warp.bit) != 0;
  return refused ? refusal : Stall::kComputeStructural;
}

/// As in the profile: the instruction that is awaited, else the warp's next.
uint32_t blamed_pc(const ResidentWarp& warp) {
  if (warp.wait == Wait::kBlockEnd) return 0;
  const bool ready = ((*warp.partition)[WarpState::kReady] & warp.bit) != 0;
  if (ready || warp.wait == Wait::kLoad) return warp.warp.stack.pc();
  const auto distance =
      reinterpret_cast<const std::byte*>(warp.blame) - reinterpret_cast<const std::byte*>(warp.profile);
  return distance / sizeof(InstructionProfile);
}

TraceEvent::Kind kind_of_access(const ptx::Op& op) {
  using Kind = TraceEvent::Kind;
  const ptx::OpKind kind = op.kind;
  if (kind == ptx::OpKind::kTransfer)
    return op.transfer.form == ptx::Transfer::Form::kStoreTile ? Kind::kStore : Kind::kLoad;
  return kind == ptx::OpKind::kLoad     ? Kind::kLoad
         : kind == ptx::OpKind::kStore  ? Kind::kStore
         : kind == ptx::OpKind::kAtomic ? Kind::kAtomic
                                        : Kind::kTexture;
}

TraceEvent event_of(const ResidentWarp& warp, Stall label, uint32_t pc, Cycle begin) {
  return {.label = label,
          .unit = warp.warp.sm,
          .part = warp.warp.slot,
          .pc = pc,
          .place = warp.block->number,
          .begin = begin};
}

}  // namespace

void WarpTracer::issue(const ResidentWarp& warp, Cycle now) {
  Slot& slot = slots_[warp.warp.slot];
  close(slot, now);
  TraceEvent event = event_of(warp, Stall::kNoStall, warp.warp.stack.pc(), now);
  event.count = std::popcount(warp.warp.stack.active());
  event.end = slot.last_issue_end = now + 1;
  trace_.add(warp.run->result.profile.trace, event);
}

TraceEvent WarpTracer::begin_access(const ResidentWarp& warp, uint32_t transactions, Address first_line,
                                    Cycle now) {
  TraceEvent event = event_of(warp, Stall::kNoStall, warp.warp.stack.pc(), now);
  event.kind = kind_of_access(warp.code[event.pc].op);
  event.count = transactions;
  event.place = first_line;
  return event;
}

void WarpTracer::end_access(const ResidentWarp& warp, TraceEvent event, const uint64_t* blame, Stall level,
                            Cycle ready) {
  Slot& slot = slots_[warp.warp.slot];
  if (slot.awaited == blame) {
    slot.awaited = nullptr;
    slot.stall.label = level;
    slot.stall.pc = event.pc;
  }
  event.label = level;
  event.end = ready;
  trace_.add(warp.run->result.profile.trace, event);
}

void WarpTracer::observe(std::span<const ResidentWarp> warps, Stall refusal, Cycle now, Cycle next) {
  // Past the window, a stall that began in it may still wait for its label.
  if ((next <= trace_.begin() || now >= trace_.end()) && open_stalls_ == 0) return;
  for (const ResidentWarp& warp : warps) observe(warp, refusal, now);
}

void WarpTracer::observe(const ResidentWarp& warp, Stall refusal, Cycle now) {
  Slot& slot = slots_[warp.warp.slot];
  const std::optional<Stall> label = label_of(warp, refusal);
  if (!label) return close(slot, now + 1);  // a slot is held to the end of the cycle that frees it

  // A warp that has just issued shows its state for the next cycle.
  const TraceEvent stall = event_of(warp, *label, blamed_pc(warp), std::max(now, slot.last_issue_end));
  const uint64_t* const awaited = warp.wait == Wait::kLoad ? warp.blame : nullptr;
  if (slot.run != nullptr && slot.stall.label == stall.label && slot.stall.pc == stall.pc &&
      slot.awaited == awaited)
    return;
  close(slot, stall.begin);
  if (stall.begin >= trace_.end()) return;
  slot.run = warp.run;
  slot.stall = stall;
  slot.awaited = awaited;
  ++open_stalls_;
}

void WarpTracer::close(Slot& slot, Cycle end) {
  KernelRun* const run = std::exchange(slot.run, nullptr);
  if (run == nullptr) return;
  --open_stalls_;
  slot.stall.end = end;
  if (slot.stall.begin < end) trace_.add(run->result.profile.trace, slot.stall);
}

void WarpTracer::abandon(Cycle end) {
  for (Slot& slot : slots_) close(slot, end);
}

}  // namespace heddle::model
