// The intrinsics of device code. __syncthreads is built into clang.
#pragma once

#include "qualifiers.h"

HEDDLE_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
HEDDLE_DEVICE void __threadfence() { __nvvm_membar_gl(); }
HEDDLE_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
HEDDLE_DEVICE void __trap() { __builtin_trap(); }

HEDDLE_DEVICE int atomicAdd(int* address, int value) { return __nvvm_atom_add_gen_i(address, value); }
HEDDLE_DEVICE unsigned atomicAdd(unsigned* address, unsigned value) {
  return __nvvm_atom_add_gen_i((int*)address, value);
}
HEDDLE_DEVICE float atomicAdd(float* address, float value) { return __nvvm_atom_add_gen_f(address, value); }
