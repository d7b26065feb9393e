// The second step of the GPU Stall Inspector: from the warps' labels to one label for the cycle.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "model/sm/warp_scheduler.h"

namespace heddle::model {

/// The classes of a cycle in which nothing issues, from the one that wins down.
enum class StallClass : uint8_t {
  kMemoryStructural,
  kMemoryData,
  kSynchronization,
  kComputeStructural,
  kComputeData,
  kControl,
  kIdle,
};

/// The warps in each class but kIdle, indexed by StallClass.
using ClassifierInputs = std::array<WarpMask, static_cast<size_t>(StallClass::kIdle)>;

struct ClassifierOutputs {
  StallClass stall_class = StallClass::kIdle;
  WarpMask warps = 0;  ///< those in that class
};

constexpr ClassifierOutputs classify(const ClassifierInputs& inputs) {
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (inputs[index] != 0) return {static_cast<StallClass>(index), inputs[index]};
  }
  return {};
}

}  // namespace heddle::model
