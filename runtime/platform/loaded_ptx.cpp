#include "runtime/platform/loaded_ptx.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "ptx/link/device_library.h"
#include "ptx/link/names.h"
#include "runtime/device/module.h"

namespace heddle::platform {

const model::Allocation& allocate(model::Gpu& gpu, uint64_t bytes, const std::string& label) {
  const model::Allocation* const allocation =
      gpu.allocate(std::max<uint64_t>(bytes, 1), model::Allocation::Kind::kDevice, label);
  if (allocation != nullptr) return *allocation;
  throw std::runtime_error(
      fmt::format("{} needs {} bytes, but only {} are free; dram.megabytes sets the size", label, bytes,
                  gpu.free_bytes()));
}

LoadedPtx::LoadedPtx(std::unique_ptr<ptx::KernelLibrary> library, const model::Config& config,
                     model::Gpu& gpu)
    : library_(std::move(library)), uninitialized_(library_->variables()) {
  for (const ptx::DeviceVariable& variable : uninitialized_) {
    if (variable.name == ptx::kPrintfLogVariable || variable.name == ptx::kAssertionLogVariable ||
        variable.name == ptx::kHeapVariable)
      throw std::runtime_error(
          "the PTX calls printf, assert or malloc, which need the runtime of heddle run");
  }
  for (const ptx::DeviceVariable& variable : uninitialized_)
    addresses_[variable.name] =
        allocate(gpu, variable.bytes, fmt::format("variable '{}'", variable.name)).begin;
  for (const std::string& name : library_->kernel_names())
    kernels_.try_emplace(name, name, *library_, addresses_, config, limits_);
}

runtime::Kernel* LoadedPtx::find(const std::string& name) {
  if (const auto exact = kernels_.find(name); exact != kernels_.end()) return &exact->second;
  runtime::Kernel* found = nullptr;
  for (auto& [mangled, kernel] : kernels_) {
    if (!ptx::without_result_type(kernel.display_name()).starts_with(name + '(')) continue;
    if (found != nullptr)
      throw std::runtime_error(
          fmt::format("several kernels are called {}; name one as the PTX does: {}", name, mangled));
    found = &kernel;
  }
  return found;
}

void LoadedPtx::initialize(const model::Gpu& gpu, model::PlatformBridge& memory) {
  for (ptx::DeviceVariable& variable : std::exchange(uninitialized_, {})) {
    runtime::relocate(variable, addresses_);
    variable.initial.resize(variable.bytes);
    memory.write_now(gpu.find(addresses_.at(variable.name))->physical,
                     {reinterpret_cast<const unsigned char*>(variable.initial.data()), variable.bytes});
  }
}

}  // namespace heddle::platform
