#pragma once

#include <cstdint>

#include "model/sm/kernel_run.h"
#include "model/system/gpu.h"

namespace heddle::model {

/// A way to run a launch: with time or without.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual void start(KernelRun& run) = 0;
  /// As Gpu::advance. Returns true once the run's result is whole.
  virtual bool advance(uint64_t cycles, Gpu::Host host) = 0;
  /// How long the launch has been running.
  virtual uint64_t cycles() const = 0;
};

/// For cycle counts and limits, of which the largest stands for "no end".
constexpr uint64_t saturating_add(uint64_t first, uint64_t second) {
  return first + std::min(second, UINT64_MAX - first);
}

}  // namespace heddle::model
