// A machine's config in CUDA's terms.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <cstdint>

#include "model/system/config.h"

namespace heddle::cuda {

inline constexpr size_t kTextureAlignment = 512;
inline constexpr size_t kMaxLinearTexels = size_t{1} << 28;

/// The most shared memory that a program can ask for a block to have.
uint32_t opt_in_shared_limit(const model::Config& config);

cudaDeviceProp properties_of(const model::Config& config);

/// Throws Refusal for an attribute that we do not know.
int attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute);

}  // namespace heddle::cuda
