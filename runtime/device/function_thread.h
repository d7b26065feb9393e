#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>

#include "runtime/device/turn_lock.h"
#include "runtime/device/work.h"

namespace heddle::runtime {

/// Calls a program's host functions, one at a time, outside the device's lock. All its members need that
/// lock, and it must live as long as the process.
///
/// A program may wait for such a function without calling the runtime. So when it has stayed away for a
/// while, this thread runs the device in its place.
class FunctionThread {
 public:
  class Owner {
   public:
    virtual void function_returned(Ticket ticket) = 0;
    /// Whether a function is waiting for work that the device can do.
    virtual bool function_needs_device() const = 0;
    virtual void run_device_briefly() = 0;

   protected:
    ~Owner() = default;
  };

  FunctionThread(TurnLock& turns, Owner& owner) : turns_(turns), owner_(owner) {}

  /// Whether the caller is inside a host function.
  static bool is_current();

  /// A function has been submitted.
  void expect();
  /// A function has nothing left to wait for.
  void post(Ticket ticket, std::function<void()> function);
  /// Whether one has been posted and has not returned.
  bool busy() const { return !posted_.empty(); }

  // These two let other threads have the lock meanwhile.

  /// Waits for the posted functions, so that they take no simulated time, unless one seems to be blocked.
  void await_briefly();
  void await_one_return();
  /// Ends that wait early.
  void wake_waiters() { returned_.notify_all(); }

 private:
  using Clock = std::chrono::steady_clock;

  struct Posted {
    Ticket ticket;
    std::function<void()> function;
  };

  [[noreturn]] void serve();
  void call_next();
  void stand_in_for_host();

  TurnLock& turns_;
  Owner& owner_;
  std::condition_variable_any has_work_;
  std::condition_variable_any returned_;
  std::deque<Posted> posted_;
  Clock::time_point busy_since_;  ///< when the first of them got its turn
  bool started_ = false;
  bool host_waits_outside_ = false;  ///< it has been seen to
};

}  // namespace heddle::runtime
