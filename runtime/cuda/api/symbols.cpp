// The host's access to __device__ and __constant__ variables.
#include <fmt/core.h>

#include "runtime/cuda/transfer.h"

using namespace heddle::cuda;
using heddle::runtime::Region;

namespace {

Region variable(Call& call, const void* symbol) {
  return call.context().registry.variable(call.device(), symbol);
}

Region part_of(const Region& whole, size_t offset, size_t bytes) {
  if (offset > whole.width || bytes > whole.width - offset) {
    throw Refusal(cudaErrorInvalidValue,
                  fmt::format("{} bytes from offset {} run past the end of the variable, which has {}", bytes,
                              offset, whole.width));
  }
  return {whole.begin + offset, bytes};
}

void require_direction(cudaMemcpyKind kind, cudaMemcpyKind with_host) {
  require(kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          "the direction puts the variable on the host", cudaErrorInvalidMemcpyDirection);
}

void copy_to(Call& call, const void* symbol, size_t offset, const Region& from, cudaMemcpyKind kind,
             AsyncStream async = {}) {
  require_direction(kind, cudaMemcpyHostToDevice);
  copy(call, part_of(variable(call, symbol), offset, from.width), from, kind, async);
}

void copy_from(Call& call, const void* symbol, size_t offset, const Region& to, cudaMemcpyKind kind,
               AsyncStream async = {}) {
  require_direction(kind, cudaMemcpyDeviceToHost);
  copy(call, to, part_of(variable(call, symbol), offset, to.width), kind, async);
}

}  // namespace

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return serve(
      [&](Call& call) { output(pointer) = heddle::runtime::pointer_to(variable(call, symbol).begin); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return serve([&](Call& call) { output(bytes) = variable(call, symbol).width; });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return serve([&](Call& call) { copy_to(call, symbol, offset, region(from, bytes), kind); });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return serve([&](Call& call) { copy_from(call, symbol, offset, region(to, bytes), kind); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return serve([&](Call& call) { copy_to(call, symbol, offset, region(from, bytes), kind, stream); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return serve([&](Call& call) { copy_from(call, symbol, offset, region(to, bytes), kind, stream); });
}
