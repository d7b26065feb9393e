// PTX that has been loaded onto the device.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/code/kernel_library.h"
#include "runtime/device/kernel.h"
#include "runtime/device/memory.h"
#include "runtime/device/work_queue.h"

namespace heddle::runtime {

class Module {
 public:
  /// Gives each variable a place. Throws Error if the text is not PTX, or the variables do not fit.
  Module(std::string_view text, std::string_view origin, const model::Config& config, Memory& memory);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  /// Queues the work that gives the variables their initial values.
  void initialize(WorkQueue& queue);

  /// Null if there is none of that name.
  Kernel* kernel(const std::string& name);
  std::optional<Region> variable(const std::string& name) const;

  uint64_t constant_bytes() const;

 private:
  void relocate(ptx::DeviceVariable& variable) const;

  Memory& memory_;
  ptx::KernelLibrary library_;
  std::vector<ptx::DeviceVariable> variables_;
  Kernel::VariableAddresses addresses_;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace heddle::runtime
