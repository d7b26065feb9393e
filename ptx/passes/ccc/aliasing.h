// Whether memory accesses of a path could meet those that its thread makes while the path waits.
#pragma once

#include <optional>

#include "ptx/passes/ccc/paths.h"

namespace heddle::ptx::ccc {

struct Conflict {
  const ir::Instruction* in_path;
  const ir::Instruction* other;
  bool is_between_iterations;
};

struct Assumptions {
  bool iterations_are_independent = false;  ///< as a mark asserts
  bool arguments_overlap = false;
};

/// Different variables and pointer arguments are taken to reach different memory, unless the arguments
/// overlap. Two iterations of a loop are apart if both accesses follow one counter in the same way, and that
/// does not wrap around.
std::optional<Conflict> find_conflict(const Kernel& kernel, const Path& path, const ir::Module& module,
                                      const Assumptions& assumptions);

}  // namespace heddle::ptx::ccc
