// Takes launches through the model, one at a time, and records how each ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/device/error.h"
#include "runtime/device/kernel.h"
#include "runtime/device/machine.h"
#include "runtime/device/memory.h"

namespace heddle::runtime {

struct KernelLaunch {
  Variant* variant = nullptr;
  ptx::LaunchShape shape;
  std::vector<std::byte> arguments;
  uint32_t stream = 0;
};

class KernelRunner {
 public:
  KernelRunner(Machine& machine, Memory& memory) : machine_(machine), memory_(memory) {}

  /// Runs a launch for at most `cycles` more, and returns whether it has ended; until then, every call
  /// must pass the same launch. A fault throws Error. A deadlock or the cycle limit ends the process.
  bool advance(const KernelLaunch& launch, uint64_t cycles, model::Gpu::Host host);

 private:
  void start(const KernelLaunch& launch);
  void finish(const KernelLaunch& launch, const model::LaunchResult& result);
  [[noreturn]] void fault(Cause cause, std::string_view diagnosis);
  [[noreturn]] void stop_program(record::Status status, std::string_view diagnosis);

  Machine& machine_;
  Memory& memory_;
  std::optional<record::LaunchInfo> running_;
  std::set<std::string> warnings_told_;
  uint64_t spent_cycles_ = 0;  ///< of the run's limit
};

}  // namespace heddle::runtime
