#include "model/system/timeline.h"

#include <algorithm>
#include <cassert>

namespace heddle::model {

Timeline::Timeline(const sc_core::sc_module_name& name, bool skip_cycles, bool is_guest)
    : sc_module(name),
      kernel_time_(sc_core::sc_time_stamp()),
      stop_(is_guest ? UINT64_MAX : 0),
      skip_cycles_(skip_cycles),
      is_guest_(is_guest) {
  if (is_guest) return;
  SC_METHOD(pause);
  sensitive << stop_event_;
  dont_initialize();
}

void Timeline::run_until(Picoseconds time) {
  if (time <= now()) return;
  stop_at(time);
  if (is_guest_) {
    sc_core::wait(stop_event_);
    stop_ = UINT64_MAX;
  } else {
    sc_core::sc_start();
  }
}

void Timeline::halt() {
  stop_ = 0;
  halted_ = true;
}

Picoseconds Timeline::stop_after(Picoseconds time) {
  const Picoseconds safe = time + longest_lookahead_;
  if (safe < stop_) stop_at(safe);
  return safe;
}

void Timeline::stop_at(Picoseconds time) {
  stop_ = time;
  stop_event_.notify(delay_until(time));
}

void Timeline::pause() { sc_core::sc_pause(); }

ClockedModule::ClockedModule(const sc_core::sc_module_name& name, Timeline& timeline, Clock clock,
                             Picoseconds lookahead)
    : sc_module(name),
      timeline_(timeline),
      clock_(clock),
      lookahead_(timeline.skip_cycles_ ? lookahead : kNoLookahead) {
  timeline.longest_lookahead_ = std::max(timeline.longest_lookahead_, lookahead);
  SC_METHOD(run);
  sensitive << wake_event_;
}

void ClockedModule::share_process_with(ClockedModule& neighbour, Picoseconds lookahead) {
  timeline_.longest_lookahead_ = std::max(timeline_.longest_lookahead_, lookahead);
  if (!timeline_.skip_cycles_) return;
  lookahead_ = lookahead;
  neighbour_ = &neighbour;
  neighbour.host_ = this;
}

void ClockedModule::run() {
  if (host_ != this) return;
  running_ = true;
  const Picoseconds horizon = timeline_.now() + lookahead_;
  while (true) {
    ClockedModule& module = first_to_tick();
    if (module.next_time() >= std::min(horizon, timeline_.stop_)) break;
    const Cycle cycle = module.next_;
    module.next_ = timeline_.skip_cycles_ ? kNever : cycle + 1;
    const Cycle wanted = module.tick(cycle);
    module.next_ = std::min(module.next_, wanted);
    assert(module.next_ > cycle);
  }
  running_ = false;
  if (first_to_tick().next_ != kNever && !timeline_.halted_) schedule();
}

void ClockedModule::schedule() {
  const Picoseconds time = first_to_tick().next_time();
  assert(time >= timeline_.now());
  wake_event_.notify(timeline_.delay_until(time));
}

}  // namespace heddle::model
