#include "model/system/executive.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace heddle::model {
namespace {

constexpr Cycle kLeastPeriod = Cycle{1} << 15;
/// From the drain of one launch to the first block of the next.
constexpr Cycle kDispatchHops = 4;

bool has_ended(const std::unique_ptr<KernelRun>& run) { return run->ended; }
bool has_failed(const std::unique_ptr<KernelRun>& run) { return run->result.outcome != Outcome::kCompleted; }

}  // namespace

Executive::Executive(Chip& chip)
    : chip_(chip),
      timed_("gpu", chip),
      functional_(chip.config),
      schedulers_(uint64_t{chip.config.gpu.sm_count} * chip.config.sm.partitions *
                  chip.config.sm.issue_width),
      period_(std::max(kLeastPeriod, kDispatchHops * chip.config.gpu.dispatch_latency)) {}

uint64_t Executive::instructions_in(uint64_t cycles) const {
  return cycles > UINT64_MAX / schedulers_ ? UINT64_MAX : cycles * schedulers_;
}

void Executive::limit_cycles(uint64_t cycles) { limit_ = saturating_add(cycles_spent(), cycles); }

void Executive::start(std::unique_ptr<KernelRun> run) {
  if (runs_.empty()) begin_period();
  chip_.progressed = true;
  run->result.profile.start_cycle = now();
  if (run->launch.functional) {
    functional_.start(*run);
  } else {
    timed_.start(*run);
  }
  runs_.push_back(std::move(run));
}

std::vector<std::unique_ptr<KernelRun>> Executive::advance(uint64_t cycles, Gpu::Host host, Cycle alarm) {
  if (runs_.empty()) {
    if (alarm != kNever && alarm > now() && !halted_) run_timed(alarm - now());
    return {};
  }
  const bool outside_may_write = host == Gpu::Host::kRunning || alarm != kNever;
  while (cycles > 0 && now() < alarm && std::ranges::none_of(runs_, has_ended)) {
    chip_.progressed |= outside_may_write;
    if (functional_.busy() && period_work_left_ > 0) {
      cycles = saturating_subtract(cycles, run_functional(cycles));
    } else if ((timed_.busy() || alarm != kNever) && now() < period_end_) {
      cycles -= run_timed(std::min(cycles, std::min(period_end_, alarm) - now()));
    } else {
      watch_for_deadlock();
      begin_period();
    }
  }
  chip_.progressed |= outside_may_write;
  return take_ended();
}

uint64_t Executive::run_functional(uint64_t cycles) {
  const uint64_t most = instructions_in(saturating_subtract(limit_, timed_.active_cycles()));
  const uint64_t allowed = saturating_add(saturating_subtract(most, functional_.executed()), 1);
  const uint64_t work = functional_.advance(std::min({instructions_in(cycles), period_work_left_, allowed}));
  period_work_left_ = saturating_subtract(period_work_left_, work);
  chip_.progressed |= functional_.take_progress();
  caches_stale_ = true;
  if (functional_.executed() > most) {
    reach_limit(**std::ranges::find_if(runs_, [](const auto& run) { return run->launch.functional; }));
  }
  return divide_up(work, schedulers_);
}

uint64_t Executive::run_timed(uint64_t cycles) {
  MemorySystem& caches = memory_system();
  if (std::exchange(caches_stale_, false)) caches.refresh_all();
  if (timed_.busy())
    cycles = std::min(cycles, std::max<uint64_t>(saturating_subtract(limit_, cycles_spent()), 1));
  const Cycle begin = now();
  timed_.advance(begin + cycles);
  caches.publish();

  if (cycles_spent() >= limit_) {
    const auto active = std::ranges::find_if(
        runs_, [&](const auto& run) { return run->first_dispatch != kNever && timed_.has_work(*run); });
    if (active != runs_.end()) reach_limit(**active);
  }
  return now() - begin;
}

void Executive::begin_period() {
  period_work_left_ = instructions_in(period_);
  period_end_ = now() + period_;
}

void Executive::watch_for_deadlock() {
  if (timed_.busy()) {
    // For the watch, a period lasts until all that was sent before it has landed: any of that could end a
    // spin.
    if (!timed_.traffic_has_landed()) return;
    chip_.progressed |= !timed_.settled();
  }
  std::vector<const Warp*> warps;
  KernelRun* oldest = nullptr;
  for (const auto& run : runs_) {
    const std::vector<const Warp*> own = warps_of(*run);
    if (warps.empty()) oldest = run.get();
    warps.insert(warps.end(), own.begin(), own.end());
  }
  if (watch_.deadlocked(warps, std::exchange(chip_.progressed, false)))
    stop(*oldest, Outcome::kDeadlock, describe_deadlock());
}

std::string Executive::describe_deadlock() const {
  std::string stuck;
  std::string waiting;
  for (const auto& run : runs_) {
    if (const std::vector<const Warp*> warps = warps_of(*run); !warps.empty()) {
      stuck += watch_.describe(*run, warps);
    } else if (waiting.empty()) {
      waiting = fmt::format(
          "kernel {} cannot go on until that ends: the SMs or gpu.concurrent_kernels leave no room\n",
          run->launch.display_name);
    }
  }
  return stuck + waiting;
}

std::vector<const Warp*> Executive::warps_of(const KernelRun& run) const {
  std::vector<const Warp*> warps;
  if (run.launch.functional) {
    functional_.list_warps(run, warps);
  } else {
    timed_.list_warps(run, warps);
  }
  return warps;
}

void Executive::reach_limit(KernelRun& run) {
  stop(run, Outcome::kLimit,
       fmt::format("the cycle limit was reached in kernel {}, with {} of {} blocks finished\n",
                   run.launch.display_name, run.blocks_finished, run.launch.shape.grid.count()));
}

void Executive::stop(KernelRun& culprit, Outcome outcome, std::string diagnosis) {
  // A fault that has not yet stopped the simulation came first.
  if (std::ranges::none_of(runs_, has_failed)) {
    culprit.result.outcome = outcome;
    culprit.result.diagnosis = std::move(diagnosis);
  }
  halt();
}

void Executive::halt() {
  halted_ = true;
  if (timed_.busy()) timed_.halt();
  functional_.halt();
  chip_.timeline.halt();
}

std::vector<std::unique_ptr<KernelRun>> Executive::take_ended() {
  if (std::ranges::any_of(runs_, [](const auto& run) { return has_ended(run) && has_failed(run); })) halt();
  std::vector<std::unique_ptr<KernelRun>> ended;
  for (auto& run : runs_) {
    if (run->ended) ended.push_back(std::move(run));
  }
  std::erase(runs_, nullptr);
  chip_.progressed |= !ended.empty();
  return ended;
}

LaunchProgress Executive::progress() const {
  const KernelRun& run = *runs_.front();
  return {run.blocks_finished, saturating_subtract(now(), run.first_dispatch), run.warp_instructions(),
          run.launch.number};
}

}  // namespace heddle::model
