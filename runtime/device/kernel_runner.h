// Takes launches through the model, and records how each ends.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/device/backlog.h"
#include "runtime/device/library_host.h"
#include "runtime/device/machine.h"
#include "runtime/device/memory.h"

namespace heddle::runtime {

class KernelRunner {
 public:
  KernelRunner(Machine& machine, Memory& memory, LibraryHost& library);

  /// The entry is a launch, and must last until it is returned as finished.
  void add(Ticket ticket, const Backlog::Entry& entry) { ready_.emplace(ticket, &entry); }
  bool busy() const { return !ready_.empty() || !running_.empty(); }

  /// As Gpu::advance; it returns the launches that have finished. A fault throws Error. A deadlock or the
  /// cycle limit ends the process.
  Tickets advance(uint64_t cycles, model::Gpu::Host host, uint64_t alarm);

  /// When streams overlap, what shared memory holds at a kernel's end depends on timing. So from this call
  /// on, it is digested only by digest_outputs(), for which the device must be idle.
  void defer_outputs() { defers_outputs_ = true; }
  void digest_outputs();
  /// The same for one allocation that no work uses any more, and that will not last until then. Its
  /// `number` counts the program's allocations, since its address depends on the machine.
  void digest_before_free(Address begin, uint64_t number);

 private:
  struct Running {
    const KernelLaunch* launch;
    record::LaunchInfo info;
    Address grid_barrier;  ///< of a cooperative launch
  };

  void start(Ticket ticket, const Backlog::Entry& entry);
  void finish(const model::LaunchResult& result);
  void act_on(const model::LaunchResult& result);
  [[noreturn]] void fault(Cause cause, std::string_view diagnosis);
  [[noreturn]] void stop_program(record::Status status, std::string_view diagnosis);

  Machine& machine_;
  Memory& memory_;
  LibraryHost& library_;
  std::map<Ticket, const Backlog::Entry*> ready_;
  std::map<Ticket, Running> running_;
  std::set<std::string> warnings_told_;
  bool defers_outputs_ = false;
  uint64_t digests_ = 0;
  std::optional<std::vector<std::byte>> undigested_arguments_;
};

}  // namespace heddle::runtime
