#include "model/system/timed_engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/memory/nodes.h"
#include "model/system/twins.h"

namespace heddle::model {

TimedEngine::TimedEngine(const sc_core::sc_module_name& name, Chip& chip)
    : sc_module(name),
      chip_(chip),
      clock_(chip.config.gpu.clock_mhz),
      dispatcher_("dispatcher", chip),
      memory_system_("memory", chip) {
  for (uint32_t index = 0; index < chip.config.gpu.sm_count; ++index) {
    sms_.push_back(std::make_unique<Sm>(sc_core::sc_gen_unique_name("sm"), index, chip, dispatcher_));
    memory_system_.connect(index, sms_.back()->port, sms_.back()->l1());
  }
  if (chip.config.cpu.tracing) {
    cpu_ = std::make_unique<HostCore>("cpu", chip);
    if (cpu_->port) memory_system_.connect(cpu_node(chip.config), *cpu_->port, cpu_->cache());
  }
  if (chip.twins != nullptr)
    chip.twins->connect({&chip.counters, &chip.trace, [this](Cycle now) { stop_soon(now); }});
}

void TimedEngine::start(KernelRun& run) {
  runs_.push_back(&run);
  last_arrival_ = now_ + chip_.config.gpu.launch_latency;
  chip_.trace.note_launch(last_arrival_);
  dispatcher_.start(run, last_arrival_);
}

/// What the CPU causes before any launch has reached the dispatcher belongs to none.
void TimedEngine::run_cpu_alone(Cycle end) {
  for (const KernelRun* run : runs_)
    end = std::min(end, run->result.profile.start_cycle + chip_.config.gpu.launch_latency);
  if (end <= now_) return;
  chip_.timeline.run_until(clock_.time_of(next_stop(end)));
  chip_.counters = {};
}

void TimedEngine::advance(Cycle end) {
  if (cpu_) run_cpu_alone(end);
  while (chip_.timeline.now() < clock_.time_of(next_stop(end)))
    chip_.timeline.run_until(clock_.time_of(next_stop(end)));
  share_out_cycles(std::exchange(now_, next_stop(end)));
  // Only whole periods, so that it does not matter where the simulation pauses.
  extend_histories(StallLog::period_start(now_));

  for (KernelRun* run : std::vector(runs_)) {
    if (run->stop_at > now_) continue;
    hear_twins(*run);
    if (run->result.outcome != Outcome::kCompleted) return halt();
    finish(*run);
  }
}

Cycle TimedEngine::next_stop(Cycle end) const {
  for (const KernelRun* run : runs_) end = std::min(end, run->stop_at);
  return end;
}

void TimedEngine::stop_soon(Cycle now) {
  for (KernelRun* run : runs_) stop_run(*run, dispatcher_, now);
}

/// A mismatch may be what caused a fault, so it takes that one's place.
void TimedEngine::hear_twins(KernelRun& run) {
  if (chip_.twins == nullptr) return;
  if (std::optional<std::string> mismatch = chip_.twins->catch_up(now_)) {
    run.result.outcome = Outcome::kMismatch;
    run.result.diagnosis = std::move(*mismatch);
  }
}

/// Gives the SMs' idle cycles, from `begin` until now, each to the launch that had been active longest.
void TimedEngine::share_out_cycles(Cycle begin) {
  for (const auto& sm : sms_) sm->catch_up(now_);
  std::ranges::stable_sort(runs_, {}, &KernelRun::first_dispatch);
  for (KernelRun* run : runs_) {
    begin = std::max(begin, run->first_dispatch);
    const Cycle end = active_until(*run);
    if (begin >= end) continue;
    for (const auto& sm : sms_)
      run->metrics().stalls[Stall::kIdle] += sm->idle_log().cycles_within(begin, end);
    chip_.stall_log.add_active(begin, end);
    active_cycles_ += end - begin;
    begin = end;
  }
  for (const auto& sm : sms_) sm->idle_log().clear();
}

void TimedEngine::extend_histories(Cycle end) {
  while (const std::optional<StallSample> sample = chip_.stall_log.take(end)) {
    new_history_.add(*sample);
    const Cycle period_end = StallLog::period_start(sample->start_cycle) + StallLog::kPeriod;
    for (KernelRun* run : runs_) {
      if (run->first_dispatch < period_end && active_until(*run) > sample->start_cycle)
        run->result.profile.history.add(*sample);
    }
  }
}

void TimedEngine::halt() {
  hear_twins(*runs_.front());
  for (const auto& sm : sms_) sm->abandon(now_);
  while (!runs_.empty()) {
    KernelRun& run = *runs_.front();
    if (has_work(run)) run.abort();
    finish(run);
  }
}

void TimedEngine::finish(KernelRun& run) {
  const Cycle end = active_until(run);
  run.finish();
  extend_histories(now_);
  LaunchProfile& profile = run.result.profile;
  profile.start_cycle = std::min(run.first_dispatch, end);
  profile.new_history = std::exchange(new_history_, {});
  profile.slots.finish(end);
  hand_over_trace(run);
  Metrics& metrics = run.metrics();
  metrics.cycles = end - profile.start_cycle;
  metrics.sm_cycles = metrics.stalls.sum();
  // Like idle cycles, the events that belong to no instruction go to the oldest launch.
  if (&run == runs_.front()) metrics.counters += std::exchange(chip_.counters, {});
  std::erase(runs_, &run);
}

void TimedEngine::hand_over_trace(KernelRun& run) {
  std::vector<TraceEvent>& events = run.result.profile.trace;
  const std::vector<TraceEvent> unowned = std::exchange(chip_.trace.unowned, {});
  events.insert(events.end(), unowned.begin(), unowned.end());
  if (!chip_.trace.overflowed()) return;
  run.result.warnings.push_back(fmt::format("warning: the trace ends at cycle {}, where it reached {} events",
                                            chip_.trace.end(), Trace::kMaxEvents));
}

bool TimedEngine::traffic_has_landed() {
  return next_stop(kNever) == kNever && memory_system_.traffic_has_landed();
}

bool TimedEngine::settled() {
  const Cycle since = std::exchange(last_look_, now_);
  return now_ > last_arrival_ &&
         std::ranges::all_of(sms_, [&](const auto& sm) { return sm->settled(since); });
}

void TimedEngine::list_warps(const KernelRun& run, std::vector<const Warp*>& warps) const {
  for (const auto& sm : sms_) sm->list_warps(run, warps);
}

}  // namespace heddle::model
