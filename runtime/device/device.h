// The one device of a process, as every API sees it.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "runtime/device/library_host.h"
#include "runtime/device/limits.h"
#include "runtime/device/machine.h"
#include "runtime/device/memory.h"
#include "runtime/device/module.h"
#include "runtime/device/work_queue.h"

namespace heddle::runtime {

/// A point in a stream, and the time at which the device passed it.
struct Timestamp {
  Ticket ticket{};
  std::shared_ptr<const uint64_t> cycle;  ///< holds once the ticket is done
};

/// Whatever runs work throws Error if a kernel faults, or ever has.
class Device {
 public:
  explicit Device(TurnLock& turns) : queue_(machine_, memory_, library_, turns) {}

  const model::Config& config() const { return machine_.config(); }
  Limits& limits() { return limits_; }
  Memory& memory() { return memory_; }
  const LibraryHost& library() const { return library_; }
  WorkQueue& queue() { return queue_; }

  uint64_t elapsed_cycles() { return machine_.gpu().elapsed_cycles(); }
  /// Puts what the CPU has done on record.
  void record_cpu() { machine_.checkpoint_if_later(); }

  /// Links the units into one module, which lasts as long as the process.
  Module& load(std::span<const ptx::Unit> units, std::span<const ManagedVariable> managed = {});
  /// A priority out of range becomes the nearest that there is.
  Stream create_stream(Stream::Kind kind, int priority = Stream::kLeastPriority);

  /// Gives a launch of valid dimensions its code, its shape and its arguments, as the passes leave them.
  /// `arguments` point to the values of the kernel's own parameters.
  void prepare(KernelLaunch& launch, Kernel& kernel, const ptx::LaunchShape& shape,
               const void* const* arguments);

  /// The work of repeating a pattern over each row of a checked region, whose width is a multiple of it.
  Transfer filling(const Region& to, std::span<const std::byte> pattern);

  // These queue work. The regions have been checked.
  void copy(Stream& stream, const Region& to, const Region& from);
  /// The allocation has been retired.
  void free(Stream& stream, Address begin);
  Timestamp timestamp(Stream& stream);

  /// Finishes all queued work.
  void synchronize() { queue_.wait_for_all(); }
  /// Synchronizes, frees every allocation, and gives variables their initial values again.
  void reset();

 private:
  Limits limits_;
  Machine machine_;
  Memory memory_{machine_};
  LibraryHost library_{machine_.gpu(), memory_, limits_};
  WorkQueue queue_;
  std::deque<Module> modules_;
  uint32_t stream_count_ = 0;
};

}  // namespace heddle::runtime
