// Allocating and freeing.
#include <fmt/core.h>

#include "model/system/arithmetic.h"
#include "runtime/cuda/context.h"
#include "runtime/cuda/properties.h"

using namespace heddle::cuda;
using heddle::runtime::address_of;
using heddle::runtime::MemoryKind;

namespace {

constexpr size_t kPitchAlignment = 512;

void allocate(Call& call, void** pointer, size_t bytes, MemoryKind kind) {
  output(pointer) = nullptr;
  heddle::runtime::Memory& memory = call.device().memory();
  if (bytes == 0) return;
  const uint64_t number = ++call.context().allocation_counts[call.name()];
  *pointer =
      heddle::runtime::pointer_to(memory.allocate(bytes, kind, fmt::format("{} #{}", call.name(), number)));
}

/// Queued work may still use the memory, so that finishes first.
void release(Call& call, void* pointer) {
  call.device().synchronize();
  call.device().memory().free(address_of(pointer));
}

MemoryKind kind_at(Call& call, const void* pointer) {
  return call.device().memory().kind_at(address_of(pointer));
}

cudaMemoryType type_of(MemoryKind kind) {
  if (kind == MemoryKind::kPageable) return cudaMemoryTypeUnregistered;
  if (kind == MemoryKind::kPinned) return cudaMemoryTypeHost;
  return kind == MemoryKind::kManaged ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return serve([&](Call& call) { allocate(call, pointer, bytes, MemoryKind::kDevice); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return serve([&](Call& call) {
    size_t bytes = 0;
    output(pitch) = heddle::model::round_up(width, kPitchAlignment);
    require(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &bytes), "the size overflows",
            cudaErrorMemoryAllocation);
    allocate(call, pointer, bytes, MemoryKind::kDevice);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return serve([&](Call& call) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "unknown flags");
    allocate(call, pointer, bytes, MemoryKind::kManaged);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return serve([&](Call& call) { allocate(call, pointer, bytes, MemoryKind::kPinned); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return serve([&](Call& call) {
    require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    allocate(call, pointer, bytes, MemoryKind::kPinned);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return serve([&](Call& call) {
    require_flags(flags, 0);
    require(is_shared(kind_at(call, host_pointer)), "the memory is not pinned");
    output(device_pointer) = host_pointer;
  });
}

cudaError_t cudaFree(void* pointer) {
  return serve([&](Call& call) {
    const MemoryKind kind = kind_at(call, pointer);
    require(kind != MemoryKind::kPinned, "pinned memory is freed by cudaFreeHost");
    require(kind != MemoryKind::kVariable, "a variable cannot be freed");
    if (pointer != nullptr) release(call, pointer);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return serve([&](Call& call) {
    if (pointer == nullptr) return;
    require(kind_at(call, pointer) == MemoryKind::kPinned, "the memory is not pinned");
    release(call, pointer);
  });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return serve([&](Call& call) {
    output(free_bytes) = call.device().memory().free_bytes();
    output(total_bytes) = properties_of(call.config()).totalGlobalMem;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return serve([&](Call& call) {
    const MemoryKind kind = kind_at(call, pointer);
    const bool ours = kind != MemoryKind::kPageable;
    void* const address = const_cast<void*>(pointer);
    output(attributes) = {.type = type_of(kind),
                          .device = ours ? 0 : cudaInvalidDeviceId,
                          .devicePointer = ours ? address : nullptr,
                          .hostPointer = !ours || is_shared(kind) ? address : nullptr};
  });
}
