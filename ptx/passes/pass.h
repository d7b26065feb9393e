// A transformation of one kernel, from PTX to PTX, that runs before lowering.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/code/kernel_library.h"
#include "ptx/code/program.h"
#include "ptx/ir/module.h"

namespace heddle::ptx {

class Pass {
 public:
  /// What a pass may look at.
  struct Context {
    const ir::Module& module;  ///< for the kernel's callees and variables
    const Target& target;
    const LaunchShape& shape;
  };

  struct Verdict {
    bool applied = false;
    std::string reason;  ///< a sentence for the user, either way
  };

  virtual ~Pass() = default;

  virtual std::string_view name() const = 0;

  /// `kernel` is a copy, which is dropped unless the verdict is "applied": a pass may give up half way.
  virtual Verdict run(ir::Function& kernel, const Context& context) const = 0;
};

/// Runs the passes in order, each on what the earlier ones left, and reports on each.
std::vector<PassReport> run_passes(std::span<const std::shared_ptr<const Pass>> passes, ir::Function& kernel,
                                   const Pass::Context& context);

}  // namespace heddle::ptx
