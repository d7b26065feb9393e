// The work that the host has submitted and the model has not finished.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <variant>

#include "runtime/device/error.h"
#include "runtime/device/host_watch.h"
#include "runtime/device/kernel_runner.h"

namespace heddle::runtime {

/// Stands for a piece of work and all before it. The default one is done from the start.
enum class Ticket : uint64_t {};

/// Runs work in the order of submission, which is an order that every stream and event allows.
class WorkQueue {
 public:
  /// Work that needs no slicing: a copy, a fill or a timestamp.
  using Action = std::function<void()>;
  using Work = std::variant<Action, KernelLaunch>;

  static constexpr size_t kCapacity = 1024;
  static constexpr uint64_t kPollCycles = 10'000;

  WorkQueue(Machine& machine, Memory& memory, const HostWatch& host)
      : machine_(machine), memory_(memory), host_(host), runner_(machine, memory) {}

  // Each of these three throws Error if a kernel faults meanwhile, or ever has.

  /// A full queue first finishes its oldest work.
  Ticket submit(Work work);
  void wait(Ticket ticket);
  /// Advances a kernel by at most kPollCycles, and returns whether the ticket is done.
  bool poll(Ticket ticket);

  bool is_done(Ticket ticket) const { return ticket <= Ticket{finished_}; }
  bool empty() const { return pending_.empty(); }
  Ticket newest() const { return Ticket{finished_ + pending_.size()}; }

  std::optional<Cause> fault() const { return fault_; }
  void throw_if_faulted() const;

 private:
  void run_actions(Ticket ticket);
  void run_kernel(uint64_t cycles, bool host_is_running);
  void retire();

  Machine& machine_;
  Memory& memory_;
  const HostWatch& host_;
  KernelRunner runner_;
  std::deque<Work> pending_;
  uint64_t finished_ = 0;
  std::optional<Cause> fault_;
};

}  // namespace heddle::runtime
