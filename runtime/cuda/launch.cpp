#include "runtime/cuda/launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "runtime/cuda/properties.h"
#include "runtime/cuda/textures.h"
#include "runtime/device/message.h"
#include "runtime/device/target.h"

namespace heddle::cuda {
namespace {

static_assert(sizeof(cudaLaunchAttribute) == 72 && sizeof(cudaLaunchConfig_t) == 56,
              "as in NVIDIA's toolkit");

uint32_t bytes_beside_static(Function& function, uint32_t shared_limit) {
  return shared_limit - std::min(shared_limit, function.kernel.unconstrained_program().shared_bytes);
}

void check_dynamic_shared(Call& call, Function& function, size_t bytes) {
  const uint32_t limit = dynamic_shared_limit(call, function);
  if (bytes <= limit) return;
  const bool can_opt_in = bytes <= greatest_dynamic_shared_limit(call, function);
  throw Refusal(cudaErrorInvalidValue,
                fmt::format("{}: {} bytes of dynamic shared memory exceed its limit of {}{}",
                            function.kernel.display_name(), bytes, limit,
                            can_opt_in ? ", which cudaFuncSetAttribute can raise" : ""));
}

void check_all_blocks_fit(Call& call, runtime::Kernel& kernel, const ptx::LaunchShape& shape) {
  const uint64_t room = uint64_t{kernel.blocks_per_sm(shape)} * call.config().gpu.sm_count;
  if (shape.grid.count() <= room) return;
  throw Refusal(cudaErrorCooperativeLaunchTooLarge,
                fmt::format("{}: the grid has {} blocks, but the SMs hold only {} at once",
                            kernel.display_name(), shape.grid.count(), room));
}

void apply(Call& call, const cudaLaunchAttribute& attribute, runtime::KernelLaunch& launch) {
  const cudaLaunchAttributeValue& value = attribute.val;
  if (attribute.id == cudaLaunchAttributeCooperative) {
    launch.cooperative = value.cooperative != 0;
  } else if (attribute.id == cudaLaunchAttributePriority) {
    launch.priority = runtime::Stream::nearest_priority(value.priority);
  } else if (attribute.id == cudaLaunchAttributeClusterDimension) {
    require(value.clusterDim.x <= 1 && value.clusterDim.y <= 1 && value.clusterDim.z <= 1,
            "no machine has clusters of blocks", cudaErrorNotSupported);
  } else {
    take_hint(call, attribute.id);
  }
}

}  // namespace

Function& function_at(Call& call, const void* kernel) {
  return call.context().registry.function(call.device(), kernel);
}

uint32_t dynamic_shared_limit(Call& call, Function& function) {
  return function.max_dynamic_shared_bytes.value_or(
      bytes_beside_static(function, runtime::default_shared_limit(call.config())));
}

uint32_t greatest_dynamic_shared_limit(Call& call, Function& function) {
  return bytes_beside_static(function, opt_in_shared_limit(call.config()));
}

runtime::KernelLaunch prepare_launch(Call& call, const void* kernel, const cudaLaunchConfig_t& config,
                                     void** arguments) {
  apply_references(call);
  Function& function = function_at(call, kernel);
  check_dynamic_shared(call, function, config.dynamicSmemBytes);
  const dim3 grid = config.gridDim;
  const dim3 block = config.blockDim;
  const ptx::LaunchShape shape{
      {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, static_cast<uint32_t>(config.dynamicSmemBytes)};
  runtime::KernelLaunch launch;
  require(config.attrs != nullptr || config.numAttrs == 0, "the attributes are null");
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs))
    apply(call, attribute, launch);

  runtime::check_dimensions(function.kernel.display_name(), shape, call.config());
  call.device().prepare(launch, function.kernel, shape, arguments);
  if (launch.cooperative) check_all_blocks_fit(call, function.kernel, shape);
  return launch;
}

runtime::HostFunction host_function(cudaHostFn_t function, void* data) {
  require(function != nullptr, "the function is null");
  return [=](std::optional<runtime::Cause> fault) {
    if (!fault) function(data);
  };
}

void take_hint(Call& call, cudaLaunchAttributeID attribute) {
  switch (attribute) {
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributePreferredSharedMemoryCarveout:
      return note_cache_preference(call);
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeSynchronizationPolicy:            // how the host spends a wait
    case cudaLaunchAttributeProgrammaticStreamSerialization:  // allows an overlap, and needs none
    case cudaLaunchAttributeMemSyncDomainMap:                 // there is one domain
    case cudaLaunchAttributeMemSyncDomain:
      return;
    default:
      throw Refusal(cudaErrorNotSupported,
                    fmt::format("attribute {} is not supported", static_cast<int>(attribute)));
  }
}

void note_cache_preference(Call& call) {
  if (std::exchange(call.context().cache_preference_noted, true)) return;
  runtime::tell_user(fmt::format(
      "{}: a cache preference has no effect: the config sets the caches, as l1.bytes and scratchpad.bytes",
      call.name()));
}

}  // namespace heddle::cuda
