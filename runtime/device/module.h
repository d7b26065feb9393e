// PTX that has been loaded onto the device.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ptx/code/kernel_library.h"
#include "runtime/device/kernel.h"
#include "runtime/device/library_host.h"
#include "runtime/device/memory.h"
#include "runtime/device/work_queue.h"

namespace heddle::runtime {

/// A variable that the host uses too.
struct ManagedVariable {
  std::string name;
  size_t unit = 0;
  Address place = 0;  ///< the host's own memory that is to hold it, if any
};

/// Puts the addresses of other variables into one's initial value. That of anything else stays null, so that
/// it faults where it is used.
void relocate(ptx::DeviceVariable& variable, const Kernel::VariableAddresses& addresses);

class Module {
 public:
  /// Links the units and gives each variable a place. Throws Error if a text is not PTX, the units clash, or
  /// the variables do not fit.
  Module(std::span<const ptx::Unit> units, std::span<const ManagedVariable> managed,
         const model::Config& config, const Limits& limits, Memory& memory, LibraryHost& host);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  /// Gives the variables their initial values: managed ones at once, and the others by queued work.
  void initialize(WorkQueue& queue);

  /// Null if there is none of that name. `unit` is the index of the one that uses the name.
  Kernel* kernel(const std::string& name, size_t unit = 0);
  std::optional<Region> variable(const std::string& name, size_t unit = 0) const;

  uint64_t constant_bytes() const;

 private:
  Address place(const ptx::DeviceVariable& variable, std::span<const ManagedVariable> managed);
  bool is_managed(const ptx::DeviceVariable& variable) const;

  Memory& memory_;
  ptx::KernelLibrary library_;
  std::vector<ptx::DeviceVariable> variables_;
  Kernel::VariableAddresses addresses_;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace heddle::runtime
