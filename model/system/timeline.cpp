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
  stop_event_.notify(sc_core::sc_time::from_value(time - now()));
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

void ClockedModule::run() {
  const Picoseconds horizon = timeline_.now() + lookahead_;
  running_ = true;
  while (next_ != kNever && clock_.time_of(next_) < std::min(horizon, timeline_.stop_)) {
    const Cycle cycle = next_;
    next_ = timeline_.skip_cycles_ ? kNever : cycle + 1;
    const Cycle wanted = tick(cycle);
    next_ = std::min(next_, wanted);
    assert(next_ > cycle);
  }
  running_ = false;
  if (next_ != kNever && !timeline_.halted_) schedule();
}

void ClockedModule::schedule() {
  assert(clock_.time_of(next_) >= timeline_.now());
  wake_event_.notify(sc_core::sc_time::from_value(clock_.time_of(next_) - timeline_.now()));
}

}  // namespace heddle::model
