#pragma once

#include <memory>

#include "ptx/passes/work_group/group.h"

namespace heddle::ptx::work_group {

/// One way to make a kernel's work-group functions out of shared memory and barriers.
class Lowering {
 public:
  virtual ~Lowering() = default;
  /// Emits a call's code, and returns its result.
  virtual ir::Operand lower(const Call& call) = 0;
};

// These emit their setup at the kernel's start. `calls` are all that they will get.
std::unique_ptr<Lowering> as_beignet(const Group& group, std::span<const Call> calls);
std::unique_ptr<Lowering> with_shuffles(const Group& group, std::span<const Call> calls, bool is_tuned);

}  // namespace heddle::ptx::work_group
