// clang registers a unit's kernels only after the unit's static constructors, which may already launch
// them. This runs its registration function before those too; the runtime ignores the repetition.
#pragma once

#include "qualifiers.h"

#ifndef __CUDA_ARCH__
// A unit with nothing to register would have no such function.
static __device__ __attribute__((used)) char __heddle_registered;

__asm__(
    ".pushsection .init_array.00100, \"aw\", %init_array\n"
    ".p2align 3\n"
    ".quad __cuda_module_ctor\n"
    ".popsection");
#endif
