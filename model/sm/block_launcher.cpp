#include "model/sm/block_launcher.h"

#include <algorithm>
#include <utility>

namespace heddle::model {

BlockLauncher::BlockLauncher(ClockedModule& sm, uint32_t index, Chip& chip, BlockDispatcher& dispatcher,
                             Pipeline& pipeline, Scratchpad& scratchpad)
    : orders_(sm, BlockDispatcher::latency(chip.config)),
      reports_(dispatcher.connect(orders_)),
      sm_(sm),
      pipeline_(pipeline),
      manager_("warp_manager", chip.config),
      twin_(chip.twins != nullptr ? chip.twins->warp_manager(index) : nullptr),
      residents_(index, chip, pipeline, scratchpad),
      withdrawal_cycles_(chip.config.sm.max_blocks + chip.config.sm.max_warps),
      most_barriers_(chip.config.sm.max_barrier_blocks > 0 ? chip.config.sm.max_barrier_blocks : UINT32_MAX),
      duels_(Duel::has_rival(chip.config, index)),
      requested_(chip.config.sm.max_blocks),
      to_release_(chip.config.sm.max_blocks + chip.config.sm.max_warps),
      to_count_(chip.config.sm.max_warps) {
  pipeline.on_warp_retired = [this](ResidentWarp& warp, Cycle now) { warp_retired(warp, now); };
  pipeline.on_barrier_event = [this](ResidentWarp& warp, Cycle now) {
    to_count_.push(&warp);
    count_due_ = now + 1;
  };
}

void BlockLauncher::tick(Cycle now) {
  book_spatial_waste(now);
  while (orders_.next_arrival() <= now) obey(orders_.take(), now);
  if (std::min(work_due_, count_due_) <= now) step_manager(now);
  pipeline_.enrol_started();
  if (work_due_ == kNever && offered_ != nullptr && residents_.has_blocks(*offered_)) full_since_ = now;
}

void BlockLauncher::obey(const DispatchOrder& order, Cycle now) {
  switch (order.kind) {
    case DispatchOrder::Kind::kOffer:
      if (offered_ != nullptr) withdraw_requests(now);
      residents_.admit(*order.run);
      offered_ = order.run;
      offer_number_ = order.number;
      offer_is_new_ = true;
      work_due_ = now;
      break;
    case DispatchOrder::Kind::kBlock:
      residents_.start_block(requested_.pop(), *order.run, order.number, now);
      break;
    case DispatchOrder::Kind::kExhausted:
      withdraw_requests(now);
      residents_.mark_exhausted(*order.run);
      drain_if_done(*order.run, now);
      break;
    case DispatchOrder::Kind::kVerdict:
      throttled_ = order.number == 0;
      work_due_ = now;
      break;
  }
}

/// This takes a cycle for each block slot and warp slot, whether or not it was set aside. Otherwise the SMs
/// that have most work, and so least to give back, would be the first to ask for more.
void BlockLauncher::withdraw_requests(Cycle now) {
  offered_ = nullptr;
  placing_is_wanted_ = false;
  while (!requested_.empty()) release({Release::Kind::kBlock, requested_.pop(), now});
  work_due_ = now;
  asks_from_ = now + withdrawal_cycles_;
}

WarpManager::Inputs BlockLauncher::manager_inputs(Cycle now) {
  WarpManager::Inputs inputs;
  if (!to_release_.empty() && to_release_.front().cycle <= now) {
    const Release next = to_release_.pop();
    (next.kind == Release::Kind::kWarp ? inputs.free_warp : inputs.free_block) = next.slot;
    if (next.kind == Release::Kind::kBlock) barrier_holders_ &= ~(uint64_t{1} << next.slot);
  }
  if (!to_count_.empty())
    inputs.barrier = {to_count_.front()->block->slot, to_count_.front()->uncounted.value()};
  inputs.new_offer = std::exchange(offer_is_new_, false);
  // What was set aside in vain must go first, or it would fragment the register file.
  inputs.offer = offered_ != nullptr && now >= asks_from_ && to_release_.empty();
  if (inputs.offer && offered_->demand.uses_barriers)
    inputs.offer = static_cast<uint32_t>(std::popcount(barrier_holders_)) < most_barriers_;
  if (inputs.offer) {
    inputs.demand = offered_->demand;
    inputs.warps_to_start = throttled_ ? inputs.demand.warps : offered_->residency.warps_to_start;
    inputs.warp_limit = offered_->residency.warp_limit;
  }
  return inputs;
}

void BlockLauncher::step_manager(Cycle now) {
  const WarpManager::Inputs inputs = manager_inputs(now);
  const WarpManager::Outputs outputs =
      twin_ == nullptr ? manager_.step(inputs) : twin_->step(manager_, inputs, now);
  if (outputs.busy || !to_release_.empty()) {
    work_due_ = now + 1;
  } else {
    work_due_ = offered_ != nullptr && now < asks_from_ ? asks_from_ : kNever;
  }
  room_ = outputs.room;
  record_placement(outputs, now);
  if (!to_count_.empty()) pipeline_.barrier_counted(*to_count_.pop(), outputs.barriers_opened, now);
  count_due_ = to_count_.empty() ? kNever : now + 1;
}

void BlockLauncher::record_placement(const WarpManager::Outputs& outputs, Cycle now) {
  if (outputs.block_granted) {
    residents_.place_block(outputs.block_slot, outputs.shared_base);
    placing_is_wanted_ = true;
    if (offered_->demand.uses_barriers) barrier_holders_ |= uint64_t{1} << outputs.block_slot;
  }
  if (outputs.block_dropped) barrier_holders_ &= ~(uint64_t{1} << outputs.block_slot);
  if (outputs.warp_granted) residents_.place_warp(outputs.block_slot, outputs.warp_slot, now);
  if (!outputs.block_ready) return;
  if (placing_is_wanted_) {
    requested_.push(outputs.block_slot);
    report({SmReport::Kind::kWantsBlock, offered_, offer_number_}, now);
  } else {
    release({Release::Kind::kBlock, outputs.block_slot, now});
  }
}

void BlockLauncher::warp_retired(ResidentWarp& warp, Cycle now) {
  KernelRun& run = *warp.run;
  const uint32_t block_slot = warp.block->slot;
  if (residents_.retire(warp, now)) {
    release({Release::Kind::kBlock, block_slot, now + 1});
    if (duels_) report({SmReport::Kind::kFinishedBlock, &run, 0}, now);
    drain_if_done(run, now);
  } else if (run.residency.frees_warps_early && !throttled_) {
    residents_.vacate(warp, now);
    release({Release::Kind::kWarp, warp.warp.slot, std::max(now + 1, warp.last_write())});
  }
}

void BlockLauncher::release(const Release& what) {
  to_release_.push(what);
  work_due_ = std::min(work_due_, what.cycle);
}

void BlockLauncher::drain_if_done(KernelRun& run, Cycle now) {
  const Residents::Departure departure = residents_.leave_if_done(run);
  if (departure == Residents::Departure::kHadNoBlock) report_drained(run, now);
  if (departure != Residents::Departure::kHadBlocks) return;
  draining_.push_back(&run);
  pipeline_.l1().release();
  check_drained(now);
}

void BlockLauncher::check_drained(Cycle now) {
  if (pipeline_.l1().releasing()) return;
  for (KernelRun* run : draining_) report_drained(*run, now);
  draining_.clear();
}

void BlockLauncher::report_drained(KernelRun& run, Cycle now) {
  run.last_drain = std::max(run.last_drain, now + 1);
  ++run.sms_drained;
  report({SmReport::Kind::kDrained, &run, 0}, now);
}

void BlockLauncher::book_spatial_waste(Cycle now) {
  if (full_since_ == kNever) return;
  const Cycle cycles = now - std::exchange(full_since_, kNever);
  ResourceCycles& waste = offered_->metrics().resource_use.spatial_waste;
  waste[Resource::kWarpSlots] += cycles * room_.warp_slots;
  waste[Resource::kRegisters] += cycles * room_.register_rows * offered_->warp_width;
  if (offered_->demand.shared_bytes > 0) waste[Resource::kSharedMemory] += cycles * room_.shared_bytes;
}

}  // namespace heddle::model
