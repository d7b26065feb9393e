// A kernel of a loaded module, and the code that has been compiled for it.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "model/sm/occupancy.h"
#include "ptx/code/kernel_library.h"
#include "runtime/device/limits.h"
#include "runtime/record/recorder.h"

namespace heddle::runtime {

// The largest launch that any machine takes; its config limits the threads of a block further.
inline constexpr ptx::Dim3 kMaxGrid{0x7fffffff, 65535, 65535};
inline constexpr ptx::Dim3 kMaxBlock{1024, 1024, 64};

/// One compilation of a kernel.
struct Variant {
  std::string name;  ///< demangled
  std::shared_ptr<const ptx::Program> program;
  std::string compiler{};                ///< if the driver compiled it
  std::optional<record::KernelId> id{};  ///< from its first launch on
};

class Kernel {
 public:
  using VariableAddresses = std::map<std::string, uint64_t>;

  /// All but the name must outlive the kernel.
  Kernel(std::string name, const ptx::KernelLibrary& library, const VariableAddresses& variables,
         const model::Config& config, const Limits& limits);

  const std::string& display_name() const { return display_name_; }

  /// The code for blocks that are small enough to leave each thread all the registers it may have.
  /// Throws Error if the kernel does not compile.
  const ptx::Program& unconstrained_program();

  uint32_t max_block_threads();

  /// Its static shared memory, with what its work-group functions need in such a block.
  uint32_t shared_bytes(const ptx::Dim3& block);

  /// How many blocks of that size an SM holds; none if they cannot run.
  uint32_t blocks_per_sm(const ptx::LaunchShape& shape);

  /// The code for a launch of valid dimensions, which passes may change. Throws Error, which names the cause,
  /// if the machine cannot run the launch as it was.
  Variant& variant_for(ptx::Launch& launch);

 private:
  /// The kernel as written, or as passes have left it.
  struct Version {
    ptx::Rewrite rewrite;
    /// By register limit, and by the size of the stack if that may matter.
    std::map<std::pair<uint32_t, std::optional<uint64_t>>, Variant> variants{};
  };

  Variant& compiled(Version& version, uint32_t max_registers);
  Variant& unconstrained(Version& version);
  Variant& fitted(Version& version, const ptx::LaunchShape& shape);
  Version& rewritten(ptx::Launch& launch);
  void check_room(const ptx::Program& program, const ptx::LaunchShape& shape) const;

  std::string name_;
  std::string display_name_;
  const ptx::KernelLibrary& library_;
  const VariableAddresses& variables_;
  const model::Config& config_;
  const Limits& limits_;
  ptx::Target target_;
  bool uses_group_functions_;
  ptx::Passes passes_;
  Version original_;
  std::list<Version> versions_;
  std::map<ptx::Dim3, uint32_t> shared_bytes_;  ///< by block
  /// What the passes made of recent launches.
  std::map<ptx::Launch, std::pair<Version*, ptx::Launch>> plans_;
};

/// "32x8x1"
std::string to_string(const ptx::Dim3& size);

/// Throws Error, whose message starts with `kernel`, if the machine takes no such grid or block.
void check_dimensions(const std::string& kernel, const ptx::LaunchShape& shape, const model::Config& config);

model::Occupancy occupancy_of(const model::Config& config, const ptx::Program& program,
                              const ptx::LaunchShape& shape);

}  // namespace heddle::runtime
