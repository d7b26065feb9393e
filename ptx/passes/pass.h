// A transformation of one kernel, from PTX to PTX, that runs before lowering.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/code/kernel_library.h"
#include "ptx/ir/module.h"

namespace heddle::ptx {

/// A pass throws this to leave a kernel alone. Its message is the reason.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Pass {
 public:
  /// What a pass may look at.
  struct Context {
    const ir::Module& module;  ///< for the kernel's callees and variables
    const Target& target;
    /// Unless it is null, the pass adds lines that show how it decided, and may take longer for that.
    std::vector<std::string>* explanation = nullptr;
  };

  virtual ~Pass() = default;

  virtual std::string_view name() const = 0;

  /// Changes the kernel and its launch, and says what it did. Both are copies, so it may refuse half way.
  /// Launches that get the same code should get the same words, or they count as variants of the kernel.
  virtual std::string run(ir::Function& kernel, Launch& launch, const Context& context) = 0;
};

/// Runs the passes in order, each on what the earlier ones left, and reports on each.
Rewrite run_passes(const Passes& passes, const ir::Function& kernel, Launch& launch,
                   const Pass::Context& context);

/// "file:line" without the file's folder, or else the line of the PTX.
std::string place_of(const ir::Instruction& instruction, const ir::Module& module);

}  // namespace heddle::ptx
