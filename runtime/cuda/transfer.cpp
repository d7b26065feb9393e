#include "runtime/cuda/transfer.h"

#include <fmt/core.h>
#include <array>

namespace heddle::cuda {
namespace {

using runtime::MemoryKind;
using runtime::Region;

MemoryKind check(Call& call, const Region& region, const char* role, bool on_device) {
  const MemoryKind kind = call.device().memory().checked_kind(region);
  if (on_device && kind == MemoryKind::kPageable) {
    throw Refusal(cudaErrorInvalidValue,
                  fmt::format("the {}, {:#x}, is in no live device allocation", role, region.begin));
  }
  return kind;
}

/// The program may reuse pageable memory as soon as any call returns, and shared memory as soon as one
/// that is not Async does.
bool host_must_wait(MemoryKind kind, AsyncStream async) {
  return kind == MemoryKind::kPageable || (!async && is_shared(kind));
}

/// A call that is not Async need not wait. But hardware would finish it before the next call's work arrives,
/// and programs that go on in a non-blocking stream rely on that.
bool ends_at_once(Call& call, const runtime::Stream& stream, AsyncStream async) {
  return !async && call.device().queue().could_start(stream);
}

}  // namespace

Region region(const void* begin, size_t pitch, size_t width, size_t height) {
  require(width <= pitch, "the width exceeds the pitch", cudaErrorInvalidPitchValue);
  return {runtime::address_of(begin), width, height, pitch};
}

void copy(Call& call, const Region& to, const Region& from, cudaMemcpyKind direction, AsyncStream async) {
  runtime::Device& device = call.device();
  runtime::Stream& stream = call.stream(async.value_or(nullptr));
  require(static_cast<unsigned>(direction) <= cudaMemcpyDefault, "unknown direction",
          cudaErrorInvalidMemcpyDirection);
  if (to.empty()) return;
  const bool on_device = direction == cudaMemcpyDeviceToDevice;
  const MemoryKind to_kind = check(call, to, "destination", on_device || direction == cudaMemcpyHostToDevice);
  const MemoryKind from_kind = check(call, from, "source", on_device || direction == cudaMemcpyDeviceToHost);
  const bool waits =
      host_must_wait(to_kind, async) || host_must_wait(from_kind, async) || ends_at_once(call, stream, async);
  device.copy(stream, to, from);
  if (waits) device.queue().wait(stream.newest);
}

void fill(Call& call, const Region& to, int value, AsyncStream async) {
  runtime::Device& device = call.device();
  runtime::Stream& stream = call.stream(async.value_or(nullptr));
  if (to.empty()) return;
  const MemoryKind kind = check(call, to, "destination", true);
  const bool waits = host_must_wait(kind, async) || ends_at_once(call, stream, async);
  device.queue().submit(stream, device.filling(to, std::array{static_cast<std::byte>(value)}));
  if (waits) device.queue().wait(stream.newest);
}

}  // namespace heddle::cuda
