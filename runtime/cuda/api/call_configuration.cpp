// Compiled code pushes what stands between <<< and >>>, evaluates the kernel's arguments, and pops it again.
#include <array>

#include "runtime/cuda/context.h"

using namespace heddle::cuda;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

/// An argument may itself launch a kernel, so configurations nest.
constexpr size_t kMaxNesting = 16;

// A vector would be gone by the time that static destructors run.
constinit thread_local std::array<Configuration, kMaxNesting> configurations;
constinit thread_local size_t depth = 0;

}  // namespace

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  return serve([&](Call&) {
    require(depth < kMaxNesting, "more than 16 launches are nested in one another's arguments",
            cudaErrorInvalidConfiguration);
    configurations[depth++] = {grid, block, shared_bytes, stream};
  });
}

extern "C" [[gnu::visibility("default")]] cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block,
                                                                                 size_t* shared_bytes,
                                                                                 cudaStream_t* stream) {
  // The caller launches whatever this returns, so a missing configuration is an empty grid, which fails.
  const bool missing = depth == 0;
  const Configuration configuration =
      missing ? Configuration{.grid = 0, .block = 0} : configurations[--depth];
  *grid = configuration.grid;
  *block = configuration.block;
  *shared_bytes = configuration.shared_bytes;
  *stream = configuration.stream;
  return missing ? cudaErrorMissingConfiguration : cudaSuccess;
}

// nvcc's launches go through a handle, for which the kernel's stand-in on the host serves.
HEDDLE_BEGIN_API

cudaError_t __cudaGetKernel(const void** handle, const void* kernel) {
  return serve([&](Call&) { output(handle) = kernel; });
}

cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

HEDDLE_END_API
