// What a runtime needs from a PTX module: its variables, and its kernels as decoded code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/code/program.h"
#include "ptx/code/target.h"

namespace heddle::ptx {

namespace ir {
struct Function;
struct Module;
}  // namespace ir
class Pass;

/// In the order in which they run. They serve one kernel, since they may remember what they found.
using Passes = std::vector<std::shared_ptr<Pass>>;

struct Launch {
  LaunchShape shape;
  bool is_cooperative = false;
  std::vector<uint32_t> added_arguments{};  ///< for the parameters that passes put after the kernel's own
  bool arguments_overlap = false;           ///< two point into one allocation, or one into a variable

  auto operator<=>(const Launch&) const = default;
};

/// A kernel as passes have left it.
struct Rewrite {
  std::shared_ptr<const ir::Function> kernel;  ///< null if none applied
  std::vector<PassReport> reports;

  /// Compares the code itself.
  bool operator==(const Rewrite& other) const;
};

/// A module-level variable in global or constant memory, for which the runtime finds a place.
struct DeviceVariable {
  /// Eight bytes of the initial value that are another variable's address plus an addend.
  struct Relocation {
    uint64_t offset = 0;
    std::string symbol;
    int64_t addend = 0;
  };

  std::string name;
  Space space = Space::kGlobal;
  uint64_t bytes = 0;
  uint32_t alignment = 1;
  std::vector<std::byte> initial;  ///< may be shorter than the variable; the rest is zero
  std::vector<Relocation> relocations;
};

struct CompileOptions {
  Target target;
  std::function<uint64_t(const std::string& variable)> address_of;
  uint32_t stack_bytes = 1024;  ///< for each thread, if the kernel uses recursion or alloca
};

/// The PTX of one separately compiled file.
struct Unit {
  std::string_view text;
  std::string_view origin;  ///< names it in messages
};

class KernelLibrary {
 public:
  /// Links the units, and what they need of the device library. Throws std::runtime_error if they do not fit
  /// together, or if a text is not PTX; that message starts with "origin:line:".
  explicit KernelLibrary(std::span<const Unit> units);
  KernelLibrary(std::string_view text, std::string_view origin);
  KernelLibrary(KernelLibrary&&) noexcept;
  KernelLibrary& operator=(KernelLibrary&&) noexcept;
  ~KernelLibrary();

  /// What a unit's kernel or variable is called in the library. Names local to several units differ there.
  std::string linked_name(const std::string& name, size_t unit) const;

  std::vector<std::string> kernel_names() const;
  /// Throws std::runtime_error if an initial value holds an address that the module cannot supply.
  std::vector<DeviceVariable> variables() const;

  /// Whether the kernel has, or calls, an instruction that needs passes/work_group.
  bool uses_group_functions(std::string_view kernel) const;

  /// Runs the passes, which may change the launch. Throws std::runtime_error for an unknown kernel.
  Rewrite rewrite(std::string_view kernel, const Passes& passes, const Target& target, Launch& launch) const;

  /// Runs lowering and register allocation. Whatever is unsupported becomes a trap, so it
  /// matters only if it is reached. Throws std::runtime_error for an unknown kernel or one past a limit.
  Program compile(std::string_view kernel, const CompileOptions& options, const Rewrite& rewrite = {}) const;

 private:
  const ir::Function& find(std::string_view kernel) const;

  std::unique_ptr<ir::Module> module_;
  bool has_group_functions_ = false;  ///< or no kernel's calls need to be followed
};

}  // namespace heddle::ptx
