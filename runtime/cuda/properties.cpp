#include "runtime/cuda/properties.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <utility>

#include "runtime/cuda/refusal.h"
#include "runtime/device/kernel.h"
#include "runtime/device/target.h"

namespace heddle::cuda {
namespace {

constexpr size_t kConstantBytes = 64 * 1024;
constexpr size_t kTexturePitchAlignment = 32;
constexpr int kKilohertzPerMegahertz = 1000;

void assign(int (&axes)[3], const ptx::Dim3& size, uint32_t limit = INT_MAX) {
  std::ranges::transform(std::array{size.x, size.y, size.z}, axes,
                         [&](uint32_t length) { return static_cast<int>(std::min(length, limit)); });
}

void describe_identity(cudaDeviceProp& properties, const model::GpuConfig& gpu) {
  gpu.name.copy(properties.name, sizeof properties.name - 1);
  const char* const end = gpu.compute_capability.data() + gpu.compute_capability.size();
  const char* const dot = std::from_chars(gpu.compute_capability.data(), end, properties.major).ptr;
  if (dot != end) std::from_chars(dot + 1, end, properties.minor);
}

void describe_cores(cudaDeviceProp& properties, const model::Config& config) {
  const model::SmConfig& sm = config.sm;
  properties.multiProcessorCount = config.gpu.sm_count;
  properties.clockRate = config.gpu.clock_mhz * kKilohertzPerMegahertz;
  properties.warpSize = sm.warp_width;
  properties.regsPerBlock = properties.regsPerMultiprocessor = sm.registers;
  properties.maxThreadsPerBlock = sm.max_block_threads;
  properties.maxThreadsPerMultiProcessor = sm.max_warps * sm.warp_width;
  properties.maxBlocksPerMultiProcessor = sm.max_blocks;
  properties.concurrentKernels = config.gpu.concurrent_kernels > 1;
  properties.asyncEngineCount = config.gpu.copy_engines;
  properties.deviceOverlap = properties.streamPrioritiesSupported = properties.cooperativeLaunch = 1;
  assign(properties.maxThreadsDim, runtime::kMaxBlock, sm.max_block_threads);
  assign(properties.maxGridSize, runtime::kMaxGrid);
}

void describe_memory(cudaDeviceProp& properties, const model::Config& config) {
  properties.totalGlobalMem = size_t{config.dram.megabytes} << 20;
  properties.totalConstMem = kConstantBytes;
  properties.sharedMemPerBlock = runtime::default_shared_limit(config);
  properties.sharedMemPerBlockOptin = opt_in_shared_limit(config);
  properties.sharedMemPerMultiprocessor = config.scratchpad.bytes;
  properties.l2CacheSize = config.l2.bytes;
  properties.globalL1CacheSupported = properties.localL1CacheSupported = config.l1.bytes > 0;
  properties.memPitch = INT_MAX;
  // Programs take the peak bandwidth to be two transfers of the bus's width in each cycle.
  properties.memoryClockRate = config.dram.clock_mhz * kKilohertzPerMegahertz;
  properties.memoryBusWidth = config.dram.channels * config.dram.bytes_per_cycle * CHAR_BIT / 2;
  properties.unifiedAddressing = properties.canMapHostMemory = properties.managedMemory = 1;
  properties.concurrentManagedAccess = properties.memoryPoolsSupported = 1;
  properties.hostRegisterSupported = properties.canUseHostPointerForRegisteredMem = 1;
}

/// Every machine has the limits of compute capability 7.0.
void describe_textures(cudaDeviceProp& properties) {
  constexpr int kWidest = 131072;
  constexpr int kTallest = 65536;
  constexpr int kSide = 32768;
  constexpr int kSide3D = 16384;
  constexpr int kLayers = 2048;
  constexpr int kCubeLayers = 2046;
  const auto set = [](std::initializer_list<int*> limits, std::initializer_list<int> axes) {
    for (int* limit : limits) std::ranges::copy(axes, limit);
  };
  properties.textureAlignment = properties.surfaceAlignment = kTextureAlignment;
  properties.texturePitchAlignment = kTexturePitchAlignment;
  properties.maxTexture1D = kWidest;
  properties.maxTexture1DLinear = kMaxLinearTexels;
  properties.maxTexture1DMipmap = properties.maxSurface1D = kSide;
  properties.maxTextureCubemap = properties.maxSurfaceCubemap = kSide;
  set({properties.maxTexture2D, properties.maxSurface2D}, {kWidest, kTallest});
  set({properties.maxTexture2DLinear}, {kWidest, 65000, 2097120});
  set({properties.maxTexture2DMipmap, properties.maxTexture2DGather}, {kSide, kSide});
  set({properties.maxTexture3D, properties.maxSurface3D}, {kSide3D, kSide3D, kSide3D});
  set({properties.maxTexture3DAlt}, {kSide3D / 2, kSide3D / 2, kSide});
  set({properties.maxTexture1DLayered, properties.maxSurface1DLayered}, {kSide, kLayers});
  set({properties.maxTexture2DLayered, properties.maxSurface2DLayered}, {kSide, kSide, kLayers});
  set({properties.maxTextureCubemapLayered, properties.maxSurfaceCubemapLayered}, {kSide, kCubeLayers});
}

}  // namespace

uint32_t opt_in_shared_limit(const model::Config& config) {
  const model::ScratchpadConfig& scratchpad = config.scratchpad;
  return scratchpad.opt_in || scratchpad.block_bytes == 0 ? scratchpad.bytes
                                                          : runtime::default_shared_limit(config);
}

// What is left zero is a feature that the model lacks.
cudaDeviceProp properties_of(const model::Config& config) {
  cudaDeviceProp properties{};
  describe_identity(properties, config.gpu);
  describe_cores(properties, config);
  describe_memory(properties, config);
  describe_textures(properties);
  return properties;
}

int attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
#define HEDDLE_PROPERTY(name, number, member) {name, static_cast<int>(properties.member)},
#define HEDDLE_FIXED(name, number, value) {name, value},
  const std::pair<cudaDeviceAttr, int> values[] = {HEDDLE_DEVICE_ATTRIBUTES(HEDDLE_PROPERTY)
                                                       HEDDLE_FIXED_ATTRIBUTES(HEDDLE_FIXED)};
#undef HEDDLE_FIXED
#undef HEDDLE_PROPERTY
  for (const auto& [name, value] : values) {
    if (name == attribute) return value;
  }
  throw Refusal(cudaErrorInvalidValue,
                fmt::format("attribute {} is not supported", static_cast<int>(attribute)));
}

}  // namespace heddle::cuda
