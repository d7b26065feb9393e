#include "model/system/timed_engine.h"

#include <algorithm>
#include <utility>

namespace heddle::model {
namespace {

constexpr Cycle kWatchPeriod = Cycle{1} << 15;

}  // namespace

TimedEngine::TimedEngine(const sc_core::sc_module_name& name, Chip& chip)
    : sc_module(name),
      chip_(chip),
      clock_(chip.config.gpu.clock_mhz),
      dispatcher_("dispatcher", chip),
      memory_system_("memory", chip) {
  for (uint32_t index = 0; index < chip.config.gpu.sm_count; ++index) {
    sms_.push_back(std::make_unique<Sm>(sc_core::sc_gen_unique_name("sm"), index, chip, dispatcher_));
    memory_system_.connect(index, sms_.back()->port);
  }
}

void TimedEngine::run_until(Cycle cycle) {
  while (!halted_) {
    if (run_ != nullptr) cycle = std::min(cycle, run_->stop_at);
    if (chip_.timeline.now() >= clock_.time_of(cycle)) break;
    chip_.timeline.run_until(clock_.time_of(cycle));
  }
  now_ = std::max(now_, cycle);
}

void TimedEngine::start(KernelRun& run) {
  run_ = &run;
  launched_at_ = now_ + chip_.config.gpu.launch_latency;
  next_watch_ = launched_at_ + kWatchPeriod;
  dispatcher_.start(run, launched_at_);
}

Cycle TimedEngine::limit() const {
  if (run_->sms_drained == sms_.size()) return kNever;
  // Until the first dispatch, the soonest that it could come stands in for it.
  const Cycle start = run_->first_dispatch != kNever ? run_->first_dispatch : std::max(now_, launched_at_);
  return saturating_add(start, std::max<Cycle>(run_->launch.max_cycles, 1));
}

bool TimedEngine::advance(uint64_t cycles, Gpu::Host host) {
  const Cycle end = saturating_add(now_, cycles);
  while (now_ < end && now_ < run_->stop_at) {
    if (host == Gpu::Host::kRunning) chip_.progressed = true;
    run_until(std::min({end, next_watch_, limit()}));
    if (now_ >= limit()) {
      run_->stop_at = now_;
      run_->reach_limit();
    } else if (now_ >= next_watch_) {
      watch_for_deadlock();
    }
  }
  if (host == Gpu::Host::kRunning) chip_.progressed = true;
  if (now_ < run_->stop_at) return false;
  finish();
  return true;
}

void TimedEngine::watch_for_deadlock() {
  next_watch_ = now_ + kWatchPeriod;
  // A period lasts until all that was sent before it has landed, since any of that could end a spin.
  if (chip_.packets.any_marked() || run_->stop_at != kNever) return;
  chip_.packets.mark();
  std::vector<const Warp*> warps;
  for (const auto& sm : sms_) {
    sm->list_warps(warps);
    chip_.progressed |= !sm->settled();
  }
  if (run_->check_deadlock(warps, std::exchange(chip_.progressed, false))) run_->stop_at = now_;
}

void TimedEngine::finish() {
  KernelRun& run = *std::exchange(run_, nullptr);
  const bool completed = run.result.outcome == Outcome::kCompleted;
  if (!completed) {
    for (const auto& sm : sms_) sm->abandon(now_);
    halted_ = true;
  }
  run.total_up();
  run.result.profile.start_cycle = run.first_dispatch;
  Metrics& metrics = run.metrics();
  metrics.cycles = (completed ? run.last_drain : now_) - run.first_dispatch;
  metrics.sm_cycles = metrics.cycles * sms_.size();
  metrics.stalls[Stall::kIdle] = metrics.sm_cycles - metrics.stalls.sum();
  metrics.warp_stalls[Stall::kNoStall] = metrics.warp_instructions;
  metrics.counters += std::exchange(chip_.counters, {});
}

}  // namespace heddle::model
