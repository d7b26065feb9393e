#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/memory/platform_bridge.h"
#include "model/system/gpu.h"
#include "runtime/device/kernel.h"

namespace heddle::platform {

/// Throws std::runtime_error if it does not fit.
const model::Allocation& allocate(model::Gpu& gpu, uint64_t bytes, const std::string& label);

/// The kernels and variables of one text.
class LoadedPtx {
 public:
  /// Throws std::runtime_error if the kernels need a host. The config must outlive it.
  LoadedPtx(std::unique_ptr<ptx::KernelLibrary> library, const model::Config& config, model::Gpu& gpu);

  /// By its name in the PTX, or as the source has it without the parameters. Null if there is none.
  runtime::Kernel* find(const std::string& name);

  bool has_variable_at(model::Address begin) const {
    return std::ranges::any_of(addresses_, [&](const auto& variable) { return variable.second == begin; });
  }

  /// Gives the variables their initial values, the first time. The sockets must be bound.
  void initialize(const model::Gpu& gpu, model::PlatformBridge& memory);

 private:
  std::unique_ptr<ptx::KernelLibrary> library_;
  std::vector<ptx::DeviceVariable> uninitialized_;
  runtime::Kernel::VariableAddresses addresses_;
  runtime::Limits limits_;
  std::map<std::string, runtime::Kernel> kernels_;
};

}  // namespace heddle::platform
