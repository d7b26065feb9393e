#include "model/sm/block_launcher.h"

#include <algorithm>

#include "ptx/code/storage.h"

namespace heddle::model {

BlockLauncher::BlockLauncher(ClockedModule& sm, uint32_t index, Chip& chip, BlockDispatcher& dispatcher,
                             Pipeline& pipeline, Scratchpad& scratchpad)
    : sm_(sm),
      index_(index),
      chip_(chip),
      pipeline_(pipeline),
      scratchpad_(scratchpad),
      manager_("warp_manager", chip.config),
      orders_(sm, BlockDispatcher::latency(chip.config), BlockDispatcher::mailbox_capacity(chip.config)),
      reports_(dispatcher.connect(orders_)),
      register_file_(std::make_unique_for_overwrite<ptx::Row[]>(
          size_t{ptx::kStorageFactor} * chip.config.sm.registers / chip.config.sm.warp_width)),
      blocks_(chip.config.sm.max_blocks),
      requested_(blocks_.size()),
      to_release_(blocks_.size()) {
  for (uint32_t slot = 0; slot < blocks_.size(); ++slot) blocks_[slot].slot = slot;
  pipeline.on_block_finished = [this](ResidentBlock& block, Cycle now) { block_finished(block, now); };
}

void BlockLauncher::tick(Cycle now) {
  while (orders_.next_arrival() <= now) obey(orders_.take(), now);
  if (work_due_ <= now) step_manager(now);
}

void BlockLauncher::obey(const DispatchOrder& order, Cycle now) {
  switch (order.kind) {
    case DispatchOrder::Kind::kLaunch:
      run_ = order.run;
      phase_ = Phase::kAsking;
      pipeline_.begin_launch();
      work_due_ = now;
      break;
    case DispatchOrder::Kind::kBlock:
      start_block(blocks_[requested_.pop()], order.block, now);
      break;
    case DispatchOrder::Kind::kExhausted:
      phase_ = Phase::kFinishing;
      placing_is_wanted_ = false;
      while (!requested_.empty()) to_release_.push(requested_.pop());
      work_due_ = now;
      drain_if_empty();
      break;
  }
}

void BlockLauncher::step_manager(Cycle now) {
  WarpManager::Inputs inputs;
  inputs.release = !to_release_.empty();
  if (inputs.release) inputs.released_block = to_release_.pop();
  // What the last launch set aside in vain must go first, or it would fragment the register file.
  inputs.offer = phase_ == Phase::kAsking && to_release_.empty();
  if (inputs.offer) inputs.demand = run_->demand;

  const WarpManager::Outputs outputs = manager_.step(inputs);
  work_due_ = outputs.warp_granted || !to_release_.empty() ? now + 1 : kNever;
  if (!outputs.warp_granted) return;

  ResidentBlock& block = blocks_[outputs.block_slot];
  if (outputs.block_granted) {
    block.shared_base = outputs.shared_base;
    block.warps.clear();
    placing_is_wanted_ = true;
  }
  block.warps.push_back(&pipeline_.warp(outputs.warp_slot));
  block.warps.back()->register_base = outputs.register_base;
  if (!outputs.last_warp) return;
  if (placing_is_wanted_) {
    requested_.push(block.slot);
    reports_.post(SmReport::kWantsBlock, sm_.clock().time_of(now));
  } else {
    to_release_.push(block.slot);
  }
}

void BlockLauncher::start_block(ResidentBlock& resident, uint64_t number, Cycle now) {
  run_->start_block(resident.block, number, scratchpad_.at(resident.shared_base));
  resident.unretired_warps = run_->demand.warps;
  for (uint32_t index = 0; index < run_->demand.warps; ++index) {
    ResidentWarp& warp = *resident.warps[index];
    warp.block = &resident;
    warp.warp.block = &resident.block;
    warp.warp.index_in_block = index;
    warp.warp.sm = index_;
    run_->start_warp(warp.warp, &register_file_[size_t{ptx::kStorageFactor} * warp.register_base]);
    pipeline_.start(warp, *run_, now);
  }
  running_warps_ += run_->demand.warps;
  run_->first_dispatch = std::min(run_->first_dispatch, now);
  uint32_t& peak = run_->result.profile.peak_warps_per_sm;
  peak = std::max(peak, running_warps_);
}

void BlockLauncher::block_finished(ResidentBlock& resident, Cycle now) {
  chip_.progressed = true;
  ++run_->blocks_finished;
  running_warps_ -= run_->demand.warps;
  to_release_.push(resident.slot);
  work_due_ = std::min(work_due_, now + 1);
  drain_if_empty();
}

void BlockLauncher::drain_if_empty() {
  if (phase_ != Phase::kFinishing || running_warps_ > 0) return;
  phase_ = Phase::kDraining;
  pipeline_.l1().release();
}

void BlockLauncher::check_drained(Cycle now) {
  if (pipeline_.l1().releasing()) return;
  phase_ = Phase::kIdle;
  run_->last_drain = std::max(run_->last_drain, now + 1);
  ++std::exchange(run_, nullptr)->sms_drained;
  reports_.post(SmReport::kDrained, sm_.clock().time_of(now));
}

void BlockLauncher::list_warps(std::vector<const Warp*>& warps) const {
  for (const ResidentBlock& block : blocks_) {
    if (block.unretired_warps == 0) continue;
    for (const ResidentWarp* warp : block.warps) {
      if (!warp->warp.stack.finished()) warps.push_back(&warp->warp);
    }
  }
}

}  // namespace heddle::model
