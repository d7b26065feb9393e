// CUDA's rules for copies and fills: what is valid, and when the host waits.
#pragma once

#include <optional>

#include "runtime/cuda/context.h"

namespace heddle::cuda {

/// The stream of an Async call. The other calls have none, and use the default stream.
using AsyncStream = std::optional<cudaStream_t>;

inline runtime::Region region(const void* begin, size_t bytes) { return {runtime::address_of(begin), bytes}; }
runtime::Region region(const void* begin, size_t pitch, size_t width, size_t height);

void copy(Call& call, const runtime::Region& to, const runtime::Region& from, cudaMemcpyKind direction,
          AsyncStream async = {});
void fill(Call& call, const runtime::Region& to, int value, AsyncStream async = {});

}  // namespace heddle::cuda
