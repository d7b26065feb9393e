#pragma once

#include <string>

#include "runtime/device/memory.h"

namespace heddle::opencl {

/// Memory that is freed with this object, so each command that uses it keeps that alive.
class Allocation {
 public:
  Allocation(runtime::Memory& memory, uint64_t size, runtime::MemoryKind kind, std::string label)
      : begin(memory.allocate(size, kind, std::move(label))),
        bytes(size),
        is_host_visible(runtime::is_shared(kind)),
        memory_(memory) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation() {
    if (memory_.allocation_at(begin) != nullptr) memory_.free(begin);  // cudaDeviceReset frees all
  }

  const runtime::Address begin;
  const uint64_t bytes;
  const bool is_host_visible;

 private:
  runtime::Memory& memory_;
};

}  // namespace heddle::opencl
