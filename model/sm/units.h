// What executes an instruction.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "model/system/arithmetic.h"
#include "model/system/config.h"

namespace heddle::model {

/// Branches, barriers and the like go to kControl, which takes one every cycle.
enum class Unit : uint8_t { kAlu, kInt, kSfu, kFp64, kTensor, kControl, kLoadStore };
inline constexpr size_t kUnitCount = 7;
inline constexpr size_t kPipeCount = static_cast<size_t>(Unit::kControl);

/// How many of each an SM has.
inline std::array<uint32_t, kPipeCount> pipe_counts(const SmConfig& sm) {
  return {sm.alu_pipes, sm.int_pipes, sm.sfu_pipes, sm.fp64_pipes, sm.tensor_pipes};
}

inline Unit pipe_named(std::string_view name, const SmConfig& sm) {
  if (name == "int" && sm.int_pipes > 0) return Unit::kInt;
  if (name == "tensor" && sm.tensor_pipes > 0) return Unit::kTensor;
  if (name == "fp64" && sm.fp64_pipes > 0) return Unit::kFp64;
  return name == "sfu" || name == "fp64" ? Unit::kSfu : Unit::kAlu;
}

/// A class's timing for a whole warp. Its result is there once the last part has passed through the pipe.
inline InstructionTiming for_whole_warp(InstructionTiming timing, const SmConfig& sm) {
  const uint32_t passes = sm.pipe_lanes == 0 ? 1 : divide_up(sm.warp_width, sm.pipe_lanes);
  timing.latency += (passes - 1) * timing.interval;
  timing.interval *= passes;
  return timing;
}

}  // namespace heddle::model
