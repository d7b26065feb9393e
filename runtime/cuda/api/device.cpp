// Choosing, synchronizing and resetting the device. There is one, with the number 0.
#include <cuda_profiler_api.h>

#include "runtime/cuda/context.h"
#include "runtime/cuda/properties.h"

using namespace heddle::cuda;

namespace {

void require_device(int device) {
  require(device == 0, "the only device is number 0", cudaErrorInvalidDevice);
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  return serve([&](Call&) { output(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return serve([&](Call&) { output(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return serve([&](Call&) { require_device(device); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return serve([&](Call&) {
    require(wanted != nullptr, "the properties are null");
    output(device) = 0;
  });
}

// Pinned memory is always mapped, and the other flags concern only how the host spends a wait.
cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return serve([&](Call&) {
    require_flags(flags, cudaDeviceScheduleSpin | cudaDeviceScheduleYield | cudaDeviceScheduleBlockingSync |
                             cudaDeviceMapHost | cudaDeviceLmemResizeToMax);
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return serve([&](Call& call) {
    require_device(device);
    output(properties) = properties_of(call.config());
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return serve([&](Call& call) {
    require_device(device);
    output(value) = attribute_of(properties_of(call.config()), attribute);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return serve([](Call& call) { call.device().synchronize(); });
}

cudaError_t cudaDeviceReset() {
  return serve([](Call& call) {
    call.device().reset();
    Context& context = call.context();
    context.streams.clear();
    context.events.clear();
    context.registry.reset_function_settings();
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaRuntimeGetVersion(int* version) {
  return serve([&](Call&) { output(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaProfilerStart() { return cudaSuccess; }

cudaError_t cudaProfilerStop() { return cudaSuccess; }
