// Launching kernels, and asking about them.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "runtime/cuda/context.h"
#include "runtime/cuda/properties.h"
#include "runtime/device/message.h"

using namespace heddle;
using namespace heddle::cuda;

namespace {

Function& function_at(Call& call, const void* kernel) {
  return call.context().registry.function(call.device(), kernel);
}

uint32_t bytes_beside_static(Function& function, uint32_t shared_limit) {
  return shared_limit - std::min(shared_limit, function.kernel.unconstrained_program().shared_bytes);
}

uint32_t dynamic_shared_limit(Call& call, Function& function) {
  return function.max_dynamic_shared_bytes.value_or(
      bytes_beside_static(function, default_shared_limit(call.config())));
}

void check_dynamic_shared(Call& call, Function& function, size_t bytes) {
  const uint32_t limit = dynamic_shared_limit(call, function);
  if (bytes <= limit) return;
  throw Refusal(cudaErrorInvalidValue,
                fmt::format("{}: {} bytes of dynamic shared memory exceed its limit of {}",
                            function.kernel.display_name(), bytes, limit));
}

std::vector<std::byte> pack(const ptx::Program& program, void** arguments) {
  require(arguments != nullptr || program.parameters.empty(), "the arguments are null");
  std::vector<std::byte> packed(program.parameter_bytes);
  for (const ptx::Parameter& parameter : program.parameters) {
    std::memcpy(packed.data() + parameter.offset, *arguments++, parameter.bytes);
  }
  return packed;
}

/// CUDA lets a device with a fixed split disregard these preferences, but a user would expect an effect.
void note_cache_preference(Call& call) {
  if (std::exchange(call.context().cache_preference_noted, true)) return;
  runtime::tell_user(fmt::format(
      "{} has no effect: the config sets the sizes, as l1.bytes and scratchpad.bytes", call.name()));
}

void prefer(Call& call, cudaFuncCache preference) {
  require(static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual, "unknown preference");
  if (preference != cudaFuncCachePreferNone) note_cache_preference(call);
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return serve([&](Call& call) {
    Function& function = function_at(call, kernel);
    check_dynamic_shared(call, function, shared_bytes);
    const ptx::LaunchShape shape{
        {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, static_cast<uint32_t>(shared_bytes)};
    runtime::Variant& variant = function.kernel.variant_for(shape);
    call.device().launch(call.stream(stream), variant, shape, pack(*variant.program, arguments));
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return serve([&](Call& call) {
    Function& function = function_at(call, kernel);
    const ptx::Program& program = function.kernel.unconstrained_program();
    const cudaDeviceProp properties = properties_of(call.config());
    cudaFuncAttributes& result = output(attributes) = {};
    result.sharedSizeBytes = program.shared_bytes;
    result.constSizeBytes = function.module.constant_bytes();
    result.localSizeBytes = program.local_bytes;
    result.maxThreadsPerBlock = function.kernel.max_block_threads();
    result.numRegs = program.registers;
    result.ptxVersion = result.binaryVersion = 10 * properties.major + properties.minor;
    result.maxDynamicSharedSizeBytes = dynamic_shared_limit(call, function);
    result.preferredShmemCarveout = -1;
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return serve([&](Call& call) {
    Function& function = function_at(call, kernel);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return note_cache_preference(call);
    require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize, "the attribute is not supported",
            cudaErrorNotSupported);
    const uint32_t limit = bytes_beside_static(function, call.config().scratchpad.bytes);
    if (value < 0 || std::cmp_greater(value, limit)) {
      throw Refusal(cudaErrorInvalidValue,
                    fmt::format("{}: an SM has room for {} bytes of dynamic shared memory, not {}",
                                function.kernel.display_name(), limit, value));
    }
    function.max_dynamic_shared_bytes = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  return serve([&](Call& call) {
    function_at(call, kernel);
    prefer(call, preference);
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return serve([&](Call& call) { prefer(call, preference); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_threads,
                                                          size_t shared_bytes) {
  return serve([&](Call& call) {
    Function& function = function_at(call, kernel);
    require(block_threads > 0, "a block needs a thread");
    const ptx::LaunchShape shape{
        {runtime::kMaxGrid.x}, {static_cast<uint32_t>(block_threads)}, static_cast<uint32_t>(shared_bytes)};
    output(blocks) =
        shared_bytes <= dynamic_shared_limit(call, function) ? function.kernel.blocks_per_sm(shape) : 0;
  });
}
