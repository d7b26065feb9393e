// Runs the work that the host submits, each piece as soon as its stream and its events allow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "runtime/device/backlog.h"
#include "runtime/device/copy_engines.h"
#include "runtime/device/function_thread.h"
#include "runtime/device/host_watch.h"
#include "runtime/device/kernel_runner.h"
#include "runtime/device/sampler.h"

namespace heddle::runtime {

/// The model advances only while a thread waits, polls, or gives the CPU work. Such a thread runs all
/// streams' work, in slices, and lets the other threads have the device's lock between them.
class WorkQueue final : FunctionThread::Owner {
 public:
  static constexpr size_t kCapacity = 1024;
  static constexpr uint64_t kPollCycles = 10'000;
  /// A host that has polled this often, and submitted nothing, is taken to be only waiting.
  static constexpr uint64_t kPatientPolls = 1000;

  WorkQueue(Machine& machine, Memory& memory, LibraryHost& library, TurnLock& turns);

  // Each of these throws Error if a kernel faults meanwhile, or ever has.

  /// The work waits for `after` as well as for its stream. A full queue first finishes some work. If the
  /// stream has a sink, that gets the work.
  Ticket submit(Stream& stream, Work work, Tickets after = {});
  /// A transfer that is in no stream: it waits for none, and all later work waits for it.
  void prepare(std::function<void()> transfer);

  void wait(const Tickets& tickets);
  void wait(Ticket ticket) { wait(Tickets{ticket}); }
  /// Whoever makes `done` true, other than by finishing work, must call wake().
  void wait_until(const std::function<bool()>& done);
  void wake() { functions_.wake_waiters(); }
  /// For all that has been submitted so far.
  void wait_for_all();
  /// The same, at the end of the process, where host functions are no longer called.
  void close();
  /// For a program that may free memory which it shares with kernels before it waits for all work.
  void digest_before_free(Address begin, uint64_t number) { runner_.digest_before_free(begin, number); }
  /// Advances kernels by at most kPollCycles, and returns whether the tickets are done.
  bool poll(const Tickets& tickets);

  /// Runs the model until the CPU has done these, as Gpu::start_cpu, and keeps the lock. Returns
  /// Gpu::cpu_result, since a fault stops the CPU too.
  std::optional<uint64_t> run_cpu(std::span<const model::HostAccess> accesses, bool wrote_more);
  /// So that they take no simulated time. Other threads may have the lock meanwhile.
  void await_host_functions() { functions_.await_briefly(); }
  bool is_empty() const { return backlog_.size() == 0; }
  bool has_host_functions() const { return backlog_.has_host_functions(); }
  uint64_t turn() const { return turns_.turn(); }

  /// What must be done for a stream to be idle.
  Tickets work_of(const Stream& stream) const;
  /// Whether new work in a stream would have no other to wait for.
  bool could_start(const Stream& stream) const { return are_done(backlog_.tail_of(stream)); }

  std::optional<Cause> fault() const { return fault_; }
  void throw_if_faulted() const;

  /// At the start and the end of each call of an API.
  void host_enters();
  void host_leaves();

 private:
  bool are_done(const Tickets& tickets) const;
  bool device_has_work() const { return !fault_ && (runner_.busy() || copies_.busy()); }
  bool host_may_act();
  void step(uint64_t cycles, bool host_acts);
  void begin(Ticket ticket);
  void retire(Ticket ticket);
  void spoil(Cause cause);

  void function_returned(Ticket ticket) override;
  bool function_needs_device() const override { return backlog_.has_host_functions() && device_has_work(); }
  void run_device_briefly() override;

  Machine& machine_;
  Memory& memory_;
  TurnLock& turns_;
  Backlog backlog_;
  Sampler sampler_;
  KernelRunner runner_;
  CopyEngines copies_;
  FunctionThread functions_;
  HostWatch host_watch_;

  Ticket preparation_{};
  std::optional<Cause> fault_;
  uint64_t idle_polls_ = 0;
  bool eventful_ = false;  ///< a call has begun, or work has finished, since the last slice
  bool closed_ = false;
};

}  // namespace heddle::runtime
