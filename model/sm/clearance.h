// The checks between an instruction's issue and its execution, which few instructions need.
#pragma once

#include <optional>

#include "model/sm/kernel_run.h"

namespace heddle::model {

inline bool needs_clearance(const KernelRun& run, const Warp& warp, const Instruction& instruction) {
  return (instruction.heeds_other_paths && warp.stack.diverged()) || instruction.calls_roll ||
         run.stray_loads.any();
}

struct Clearance {
  ptx::LaneMask lanes = 0;     ///< that have yet to execute it, perhaps more than issued it
  bool switched_path = false;  ///< the lanes will issue it again, and others are active now
  std::optional<Fault> fault{};
};

/// Gathers the lanes that must execute together, lets other paths run if these lanes spin, and faults on
/// the use of a stray load's value, or on a work-group function that some threads miss.
Clearance clear_to_execute(const KernelRun& run, Warp& warp, const Instruction& instruction,
                           ptx::LaneMask lanes);

}  // namespace heddle::model
