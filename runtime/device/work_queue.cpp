#include "runtime/device/work_queue.h"

#include <utility>

namespace heddle::runtime {
namespace {

/// A wait reports progress after each slice.
constexpr uint64_t kSliceCycles = 20'000;

}  // namespace

Ticket WorkQueue::submit(Work work) {
  throw_if_faulted();
  if (pending_.size() == kCapacity) wait(Ticket{finished_ + 1});
  pending_.push_back(std::move(work));
  return newest();
}

void WorkQueue::wait(Ticket ticket) {
  throw_if_faulted();
  for (run_actions(ticket); !is_done(ticket); run_actions(ticket)) run_kernel(kSliceCycles, false);
}

bool WorkQueue::poll(Ticket ticket) {
  throw_if_faulted();
  run_actions(ticket);
  if (is_done(ticket)) return true;
  run_kernel(kPollCycles, true);
  run_actions(ticket);
  return is_done(ticket);
}

void WorkQueue::throw_if_faulted() const {
  if (fault_) throw Error(*fault_);
}

/// Stops at the ticket or at a kernel.
void WorkQueue::run_actions(Ticket ticket) {
  while (!is_done(ticket) && std::holds_alternative<Action>(pending_.front())) {
    std::get<Action>(pending_.front())();
    machine_.checkpoint();
    retire();
  }
}

void WorkQueue::run_kernel(uint64_t cycles, bool host_is_running) {
  // Copies queue behind the kernel, so only a store to shared memory can end its spin from outside.
  const bool host_may_write = memory_.any_shared() && (host_is_running || host_.program_has_other_threads());
  const auto host = host_may_write ? model::Gpu::Host::kRunning : model::Gpu::Host::kBlocked;
  try {
    if (runner_.advance(std::get<KernelLaunch>(pending_.front()), cycles, host)) retire();
  } catch (const Error& error) {
    fault_ = error.cause();
    pending_.clear();
    throw;
  }
}

void WorkQueue::retire() {
  pending_.pop_front();
  ++finished_;
}

}  // namespace heddle::runtime
