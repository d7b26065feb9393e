// What every entry point has in common: the device's lock, error codes, and callbacks outside that lock.
#pragma once

#include <functional>

#include "runtime/device/device.h"
#include "runtime/device/device_lock.h"
#include "runtime/opencl/refusal.h"

namespace heddle::opencl {

class Call {
 public:
  /// Runs `body` with the lock, and returns the code for what it throws.
  static cl_int run(const char* name, const std::function<void(Call&)>& body);
  /// Has a callback of the program run as soon as some call has given the lock up.
  static void afterwards(std::function<void()> callback);

  runtime::Device& device() { return lock_.device(); }
  const model::Config& config() { return device().config(); }

 private:
  Call() = default;

  runtime::DeviceLock lock_;
};

/// What a kernel's fault makes of its command, and of all later ones.
inline constexpr cl_int kFaultCode = CL_OUT_OF_RESOURCES;

}  // namespace heddle::opencl
