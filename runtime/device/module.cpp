#include "runtime/device/module.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "ptx/link/names.h"

namespace heddle::runtime {
namespace {

ptx::KernelLibrary link(std::span<const ptx::Unit> units) {
  try {
    return ptx::KernelLibrary(units);
  } catch (const std::runtime_error& error) {
    throw Error(Cause::kInvalidCode, error.what());
  }
}

}  // namespace

Module::Module(std::span<const ptx::Unit> units, std::span<const ManagedVariable> managed,
               const model::Config& config, const Limits& limits, Memory& memory, LibraryHost& host)
    : memory_(memory), library_(link(units)), variables_(library_.variables()) {
  for (const ptx::DeviceVariable& variable : variables_) addresses_[variable.name] = place(variable, managed);
  for (ptx::DeviceVariable& variable : variables_) relocate(variable, addresses_);
  for (const std::string& name : library_.kernel_names()) {
    kernels_.try_emplace(name, name, library_, addresses_, config, limits);
  }
  std::erase_if(variables_, [&](const ptx::DeviceVariable& variable) {
    return host.adopt(variable.name, addresses_.at(variable.name));
  });
}

void relocate(ptx::DeviceVariable& variable, const Kernel::VariableAddresses& addresses) {
  for (const auto& [offset, symbol, addend] : variable.relocations) {
    const auto target = addresses.find(symbol);
    if (target == addresses.end()) continue;
    const Address value = target->second + addend;
    variable.initial.resize(std::max(variable.initial.size(), offset + sizeof value));
    std::memcpy(&variable.initial[offset], &value, sizeof value);
  }
}

Address Module::place(const ptx::DeviceVariable& variable, std::span<const ManagedVariable> managed) {
  const uint64_t bytes = std::max<uint64_t>(variable.bytes, 1);
  const std::string label = fmt::format("variable '{}'", ptx::demangle(variable.name));
  const auto found = std::ranges::find_if(managed, [&](const ManagedVariable& candidate) {
    return library_.linked_name(candidate.name, candidate.unit) == variable.name;
  });
  return found != managed.end() ? memory_.add_managed_variable(found->place, bytes, label)
                                : memory_.allocate(bytes, MemoryKind::kVariable, label);
}

bool Module::is_managed(const ptx::DeviceVariable& variable) const {
  return memory_.kind_at(addresses_.at(variable.name)) == MemoryKind::kManaged;
}

void Module::initialize(WorkQueue& queue) {
  for (const ptx::DeviceVariable& variable : variables_) {
    if (!is_managed(variable)) continue;
    std::byte* const contents = pointer_to(addresses_.at(variable.name));
    std::fill(std::ranges::copy(variable.initial, contents).out, contents + variable.bytes, std::byte{0});
  }
  queue.prepare([this] {
    for (const ptx::DeviceVariable& variable : variables_) {
      if (is_managed(variable)) continue;
      const Region given{addresses_.at(variable.name), variable.initial.size()};
      const Region rest{given.begin + given.width, variable.bytes - given.width};
      if (!given.empty()) memory_.copy(given, {address_of(variable.initial.data()), given.width});
      if (!rest.empty()) memory_.fill(rest, model::Gpu::kZeros);
    }
  });
}

Kernel* Module::kernel(const std::string& name, size_t unit) {
  const auto found = kernels_.find(library_.linked_name(name, unit));
  return found != kernels_.end() ? &found->second : nullptr;
}

std::optional<Region> Module::variable(const std::string& name, size_t unit) const {
  const auto found =
      std::ranges::find(variables_, library_.linked_name(name, unit), &ptx::DeviceVariable::name);
  if (found == variables_.end()) return std::nullopt;
  return Region{addresses_.at(found->name), found->bytes};
}

uint64_t Module::constant_bytes() const {
  uint64_t bytes = 0;
  for (const ptx::DeviceVariable& variable : variables_) {
    if (variable.space == ptx::Space::kConstant) bytes += variable.bytes;
  }
  return bytes;
}

}  // namespace heddle::runtime
