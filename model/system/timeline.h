// Simulated time, and the modules that work cycle by cycle within it.
#pragma once

#include <systemc>

#include "model/system/arena.h"
#include "model/system/clock.h"

namespace heddle::model {

/// Runs the SystemC kernel up to a stopping time that no module passes.
class Timeline final : public sc_core::sc_module {
 public:
  /// A guest leaves the kernel to another platform: it is called from a thread, which waits, and between the
  /// calls its modules run on.
  Timeline(const sc_core::sc_module_name& name, bool skip_cycles, bool is_guest = false);

  Picoseconds now() const { return kernel_time_.value(); }

  /// How far a time lies ahead of the kernel's, for a transport call or an event.
  sc_core::sc_time delay_until(Picoseconds time) const { return sc_core::sc_time::from_value(time - now()); }

  /// Simulates every cycle that starts before `time`, or before an earlier time that a module asks for.
  void run_until(Picoseconds time);

  /// For a module at local time `time`: asks to stop at the earliest time that no module can have
  /// passed yet, and returns that time.
  Picoseconds stop_after(Picoseconds time);

  /// No module has passed this time.
  Picoseconds horizon() const { return now() + longest_lookahead_; }

  /// No module ticks again.
  void halt();

 private:
  friend class ClockedModule;
  SC_HAS_PROCESS(Timeline);

  void stop_at(Picoseconds time);
  void pause();

  const sc_core::sc_time& kernel_time_;
  sc_core::sc_event stop_event_;
  Picoseconds stop_;
  Picoseconds longest_lookahead_ = 0;
  bool skip_cycles_;
  bool is_guest_;
  bool halted_ = false;
};

/// A module with one process, its own or a neighbour's, which is woken only for cycles in which it has work.
///
/// Whatever another module sends takes at least `lookahead` to arrive. So once woken, a module can
/// work through that much time ahead of the kernel without missing any input, and a single SystemC
/// event pays for many cycles. With skipping off it ticks on every cycle, in step with the kernel.
class ClockedModule : public sc_core::sc_module, public InArena {
 public:
  /// For a module whose inputs may arrive at any moment.
  static constexpr Picoseconds kNoLookahead = 1;

  const Clock& clock() const { return clock_; }
  Timeline& timeline() const { return timeline_; }

  /// Makes sure that `cycle`, which has not been simulated yet, gets a tick.
  void wake_at(Cycle cycle) {
    if (cycle >= next_) return;
    next_ = cycle;
    if (!host_->running_) host_->schedule();
  }

 protected:
  ClockedModule(const sc_core::sc_module_name& name, Timeline& timeline, Clock clock, Picoseconds lookahead);

  /// Simulates one cycle, and returns the next one with work for all it knows, or kNever. A tick in
  /// any other cycle must change nothing.
  virtual Cycle tick(Cycle now) = 0;

  /// Lets this module's process tick a neighbour too, in order of time. The two may then talk with no delay,
  /// and still run `lookahead` ahead of the kernel. The neighbour has no input from elsewhere.
  void share_process_with(ClockedModule& neighbour, Picoseconds lookahead);

 private:
  SC_HAS_PROCESS(ClockedModule);

  Picoseconds next_time() const { return next_ == kNever ? UINT64_MAX : clock_.time_of(next_); }
  ClockedModule& first_to_tick() {
    return neighbour_ != nullptr && neighbour_->next_time() < next_time() ? *neighbour_ : *this;
  }
  void run();
  void schedule();

  Timeline& timeline_;
  Clock clock_;
  Picoseconds lookahead_;
  Cycle next_ = 0;
  bool running_ = false;
  ClockedModule* host_ = this;  ///< whose process ticks it
  ClockedModule* neighbour_ = nullptr;
  sc_core::sc_event wake_event_;
};

}  // namespace heddle::model
