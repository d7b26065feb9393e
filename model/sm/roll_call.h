#pragma once

#include <optional>
#include <string>

#include "model/sm/reconvergence_stack.h"
#include "ptx/code/program.h"

namespace heddle::model {

/// Finds the work-group functions that only a part of a block reaches. No hardware does that, so it takes no
/// time.
class RollCall {
 public:
  RollCall() = default;
  explicit RollCall(uint32_t warps) : live_warps_(warps) {}

  /// The lanes execute their next instruction, which is a barrier, an exit, or one that needs the whole
  /// block. Returns what is wrong with that.
  std::optional<std::string> take(const ptx::Program& program, const ReconvergenceStack& warp,
                                  ptx::LaneMask lanes);

 private:
  uint32_t live_warps_ = 0;
  uint32_t waiting_warps_ = 0;
  uint32_t barrier_pc_ = 0;  ///< where they wait
  std::optional<uint32_t> exit_pc_;
};

}  // namespace heddle::model
