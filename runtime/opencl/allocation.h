#pragma once

#include <string>

#include "runtime/device/device.h"

namespace heddle::opencl {

/// Memory that is freed with this object, so each command that uses it keeps that alive.
class Allocation {
 public:
  Allocation(runtime::Device& device, uint64_t size, runtime::MemoryKind kind, std::string label)
      : begin(device.memory().allocate(size, kind, std::move(label))),
        bytes(size),
        is_host_visible(runtime::is_shared(kind)),
        device_(device) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation() {
    if (device_.memory().allocation_at(begin) == nullptr) return;  // cudaDeviceReset frees all
    if (is_host_visible) device_.queue().digest_before_free(begin, number_);
    device_.memory().free(begin);
  }

  const runtime::Address begin;
  const uint64_t bytes;
  const bool is_host_visible;

 private:
  static inline uint64_t count = 0;

  runtime::Device& device_;
  uint64_t number_ = count++;
};

}  // namespace heddle::opencl
