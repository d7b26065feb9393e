// What goes into the model to run a kernel, and what comes back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/inspect/profile.h"
#include "ptx/code/program.h"

namespace heddle::model {

struct Launch {
  std::shared_ptr<const ptx::Program> program;  ///< the model keeps it, and its place in memory, for good
  std::string display_name;                     ///< for diagnoses
  ptx::LaunchShape shape;                       ///< at least one block must fit on an SM
  std::vector<std::byte> arguments;             ///< Program::parameter_bytes of them
  std::vector<uint32_t> environment{};          ///< the first of the %envreg registers
  /// If not zero, a load from beyond an allocation, but before the next multiple of this, only gets a
  /// warning.
  uint32_t padding = 0;
  bool functional = false;   ///< compute results, but no time
  bool cooperative = false;  ///< all its blocks fit at once, and may wait for one another
  int priority = 0;          ///< the blocks of a lower one start first
  uint64_t number = 0;       ///< the caller's own, which comes back in the result
};

enum class Outcome : uint8_t {
  kCompleted,
  kIllegalAddress,
  kMisalignedAddress,
  kTrap,  ///< `trap`, an unsupported instruction or call, or an illegal operand
  kDeadlock,
  kLimit,
  kMismatch,  ///< of a twin
  kAborted,   ///< another launch failed
};

struct LaunchResult {
  uint64_t number = 0;
  Outcome outcome = Outcome::kCompleted;
  std::string diagnosis;              ///< of a failure: whole lines that name the kernel and the place
  std::vector<std::string> warnings;  ///< the same place gives the same text in every launch
  LaunchProfile profile;              ///< up to where the launch stopped
};

struct LaunchProgress {
  uint64_t blocks_finished = 0;
  uint64_t cycles = 0;
  uint64_t warp_instructions = 0;
  uint64_t number = 0;  ///< of the launch
};

}  // namespace heddle::model
