// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include "vector_types.h"

#ifdef __CUDA__

// Programs reuse these names for variables and members, so they cannot be macros; and they pass
// `threadIdx.x` to templates and printf, so it must be a plain unsigned. Properties give both.
#define HEDDLE_AXIS(special_register, axis)                                                           \
  HEDDLE_DEVICE unsigned read_##axis() { return __nvvm_read_ptx_sreg_##special_register##_##axis(); } \
  __declspec(property(get = read_##axis)) unsigned axis;

#define HEDDLE_COORDINATES(name, special_register)                        \
  struct __heddle_##name {                                                \
    HEDDLE_AXIS(special_register, x)                                      \
    HEDDLE_AXIS(special_register, y)                                      \
    HEDDLE_AXIS(special_register, z)                                      \
    HEDDLE_INLINE __device__ operator uint3() const { return {x, y, z}; } \
    HEDDLE_INLINE __device__ operator dim3() const { return {x, y, z}; }  \
  };                                                                      \
  extern const __device__ __heddle_##name name;

HEDDLE_COORDINATES(threadIdx, tid)
HEDDLE_COORDINATES(blockIdx, ctaid)
HEDDLE_COORDINATES(blockDim, ntid)
HEDDLE_COORDINATES(gridDim, nctaid)

#undef HEDDLE_COORDINATES
#undef HEDDLE_AXIS

#ifndef HEDDLE_WARP_WIDTH
#define HEDDLE_WARP_WIDTH 32
#endif
constexpr int warpSize = HEDDLE_WARP_WIDTH;

#endif
