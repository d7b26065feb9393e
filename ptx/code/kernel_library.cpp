#include "ptx/code/kernel_library.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "ptx/code/device_variables.h"
#include "ptx/ir/parser.h"
#include "ptx/link/device_library.h"
#include "ptx/link/linker.h"
#include "ptx/link/names.h"
#include "ptx/lowering/lower.h"
#include "ptx/passes/pass.h"
#include "ptx/passes/work_group/work_group.h"

namespace heddle::ptx {

bool Rewrite::operator==(const Rewrite& other) const {
  return reports == other.reports &&
         (kernel && other.kernel ? *kernel == *other.kernel : kernel == other.kernel);
}

KernelLibrary::KernelLibrary(std::span<const Unit> units) {
  std::vector<ParsedUnit> parsed;
  for (const auto& [text, origin] : units) parsed.push_back({ir::parse(text, origin), std::string(origin)});
  add_device_library(parsed);
  module_ = std::make_unique<ir::Module>(link(std::move(parsed)));
  has_group_functions_ = std::ranges::any_of(module_->functions, work_group::is_used_in);
}

KernelLibrary::KernelLibrary(std::string_view text, std::string_view origin)
    : KernelLibrary(std::array{Unit{text, origin}}) {}

KernelLibrary::KernelLibrary(KernelLibrary&&) noexcept = default;
KernelLibrary& KernelLibrary::operator=(KernelLibrary&&) noexcept = default;
KernelLibrary::~KernelLibrary() = default;

std::string KernelLibrary::linked_name(const std::string& name, size_t unit) const {
  const std::string local = unit_local_name(name, unit);
  const auto is_it = [&](const auto& item) { return item.name == local; };
  const bool is_renamed =
      std::ranges::any_of(module_->functions, is_it) || std::ranges::any_of(module_->variables, is_it);
  return is_renamed ? local : name;
}

std::vector<std::string> KernelLibrary::kernel_names() const {
  std::vector<std::string> names;
  for (const ir::Function& function : module_->functions) {
    if (function.is_kernel && function.is_defined()) names.push_back(function.name);
  }
  return names;
}

std::vector<DeviceVariable> KernelLibrary::variables() const { return device_variables(*module_); }

const ir::Function& KernelLibrary::find(std::string_view kernel) const {
  const ir::Function* found = module_->find_kernel(kernel);
  if (found == nullptr) throw std::runtime_error(fmt::format("the module has no kernel '{}'", kernel));
  return *found;
}

bool KernelLibrary::uses_group_functions(std::string_view kernel) const {
  return has_group_functions_ && work_group::is_needed_by(find(kernel), *module_);
}

Rewrite KernelLibrary::rewrite(std::string_view kernel, const Passes& passes, const Target& target,
                               Launch& launch) const {
  return run_passes(passes, find(kernel), launch, {*module_, target});
}

Program KernelLibrary::compile(std::string_view kernel, const CompileOptions& options,
                               const Rewrite& rewrite) const {
  const ir::Function& function = rewrite.kernel ? *rewrite.kernel : find(kernel);
  try {
    Program program = lowering::lower(*module_, function, options);
    program.passes = rewrite.reports;
    return program;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot compile kernel '{}': {}", kernel, error.what()));
  }
}

}  // namespace heddle::ptx
