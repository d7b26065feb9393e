#include "model/sm/block_dispatcher.h"

#include <algorithm>

namespace heddle::model {

BlockDispatcher::BlockDispatcher(const sc_core::sc_module_name& name, Chip& chip)
    : ClockedModule(name, chip.timeline, Clock(chip.config.gpu.clock_mhz), latency(chip.config)),
      config_(chip.config) {}

Mailbox<SmReport>& BlockDispatcher::connect(Mailbox<DispatchOrder>& orders) {
  sms_.push_back(
      {&orders, std::make_unique<Mailbox<SmReport>>(*this, latency(config_), mailbox_capacity(config_))});
  return *sms_.back().reports;
}

void BlockDispatcher::start(KernelRun& run, Cycle cycle) {
  run_ = &run;
  announce_at_ = cycle;
  next_block_ = next_sm_ = drained_ = 0;
  wake_at(cycle);
}

Cycle BlockDispatcher::tick(Cycle now) {
  if (run_ == nullptr) return kNever;
  if (announce_at_ <= now) {
    announce_at_ = kNever;
    broadcast(DispatchOrder::Kind::kLaunch, now);
  }
  if (next_block_ < run_->launch.shape.grid.count()) {
    grant_block(now);
  } else {
    collect_drains(now);
  }
  Cycle next = announce_at_;
  for (const SmWires& sm : sms_) next = std::min(next, sm.reports->next_arrival());
  return std::max(next, now + 1);
}

void BlockDispatcher::grant_block(Cycle now) {
  for (size_t tried = 0, index = next_sm_; tried < sms_.size(); ++tried) {
    const SmWires& sm = sms_[index];
    if (++index == sms_.size()) index = 0;
    if (sm.reports->next_arrival() > now) continue;
    sm.reports->take();
    sm.orders->post({DispatchOrder::Kind::kBlock, run_, next_block_}, clock().time_of(now));
    next_sm_ = index;
    if (++next_block_ == run_->launch.shape.grid.count()) broadcast(DispatchOrder::Kind::kExhausted, now);
    return;
  }
}

void BlockDispatcher::collect_drains(Cycle now) {
  for (const SmWires& sm : sms_) {
    while (sm.reports->next_arrival() <= now) drained_ += sm.reports->take() == SmReport::kDrained ? 1 : 0;
  }
  if (drained_ < sms_.size()) return;
  stop_run(*run_, *this, now);
  run_ = nullptr;
}

void BlockDispatcher::broadcast(DispatchOrder::Kind kind, Cycle now) {
  for (const SmWires& sm : sms_) sm.orders->post({kind, run_, 0}, clock().time_of(now));
}

}  // namespace heddle::model
