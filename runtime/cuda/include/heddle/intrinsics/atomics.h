// Atomic functions. Each returns the old value, and comes also with the suffixes _block and _system.
#pragma once

#include "../qualifiers.h"

// The plain form uses a builtin on `Word`, so that the compiler can work out the address space. The
// builtins for the other scopes lose the sign of min and max, so those are assembly.
#define HEDDLE_SCOPED(name, T, instruction, constraint) \
  HEDDLE_DEVICE T name(T* address, T value) {           \
    __asm__ volatile(instruction " %0, [%1], %2;"       \
                     : "=" constraint(value)            \
                     : "l"(address), constraint(value)  \
                     : "memory");                       \
    return value;                                       \
  }
#define HEDDLE_ATOMIC(name, T, Word, builtin, operation, constraint)                                      \
  HEDDLE_DEVICE T name(T* address, T value) {                                                             \
    return __builtin_bit_cast(T, __nvvm_atom_##builtin((Word*)address, __builtin_bit_cast(Word, value))); \
  }                                                                                                       \
  HEDDLE_SCOPED(name##_block, T, "atom.cta." operation, constraint)                                       \
  HEDDLE_SCOPED(name##_system, T, "atom.sys." operation, constraint)

#define HEDDLE_BITWISE(name, builtin, operation)                                     \
  HEDDLE_ATOMIC(name, int, int, builtin##_gen_i, operation ".b32", "r")              \
  HEDDLE_ATOMIC(name, unsigned, int, builtin##_gen_i, operation ".b32", "r")         \
  HEDDLE_ATOMIC(name, long long, long long, builtin##_gen_ll, operation ".b64", "l") \
  HEDDLE_ATOMIC(name, unsigned long long, long long, builtin##_gen_ll, operation ".b64", "l")

#define HEDDLE_EXTREME(name, operation)                                                 \
  HEDDLE_ATOMIC(name, int, int, operation##_gen_i, #operation ".s32", "r")              \
  HEDDLE_ATOMIC(name, unsigned, unsigned, operation##_gen_ui, #operation ".u32", "r")   \
  HEDDLE_ATOMIC(name, long long, long long, operation##_gen_ll, #operation ".s64", "l") \
  HEDDLE_ATOMIC(name, unsigned long long, unsigned long long, operation##_gen_ull, #operation ".u64", "l")

#define HEDDLE_SUBTRACT(T, suffix)                         \
  HEDDLE_DEVICE T atomicSub##suffix(T* address, T value) { \
    return atomicAdd##suffix(address, (T)(0u - value));    \
  }

#define HEDDLE_SWAP_IN_ASSEMBLY(name, T, instruction, constraint)              \
  HEDDLE_DEVICE T name(T* address, T expected, T desired) {                    \
    T old;                                                                     \
    __asm__ volatile(instruction " %0, [%1], %2, %3;"                          \
                     : "=" constraint(old)                                     \
                     : "l"(address), constraint(expected), constraint(desired) \
                     : "memory");                                              \
    return old;                                                                \
  }
#define HEDDLE_SWAP(T, Word, builtin, type, constraint)                        \
  HEDDLE_DEVICE T atomicCAS(T* address, T expected, T desired) {               \
    return __nvvm_atom_cas_gen_##builtin((Word*)address, expected, desired);   \
  }                                                                            \
  HEDDLE_SWAP_IN_ASSEMBLY(atomicCAS_block, T, "atom.cta.cas" type, constraint) \
  HEDDLE_SWAP_IN_ASSEMBLY(atomicCAS_system, T, "atom.sys.cas" type, constraint)

HEDDLE_ATOMIC(atomicAdd, int, int, add_gen_i, "add.s32", "r")
HEDDLE_ATOMIC(atomicAdd, unsigned, int, add_gen_i, "add.u32", "r")
HEDDLE_ATOMIC(atomicAdd, unsigned long long, long long, add_gen_ll, "add.u64", "l")
HEDDLE_ATOMIC(atomicAdd, float, float, add_gen_f, "add.f32", "f")
HEDDLE_ATOMIC(atomicInc, unsigned, unsigned, inc_gen_ui, "inc.u32", "r")
HEDDLE_ATOMIC(atomicDec, unsigned, unsigned, dec_gen_ui, "dec.u32", "r")
HEDDLE_ATOMIC(atomicExch, float, int, xchg_gen_i, "exch.b32", "f")
HEDDLE_BITWISE(atomicExch, xchg, "exch")
HEDDLE_BITWISE(atomicAnd, and, "and")
HEDDLE_BITWISE(atomicOr, or, "or")
HEDDLE_BITWISE(atomicXor, xor, "xor")
HEDDLE_EXTREME(atomicMin, min)
HEDDLE_EXTREME(atomicMax, max)
HEDDLE_SUBTRACT(int, )
HEDDLE_SUBTRACT(int, _block)
HEDDLE_SUBTRACT(int, _system)
HEDDLE_SUBTRACT(unsigned, )
HEDDLE_SUBTRACT(unsigned, _block)
HEDDLE_SUBTRACT(unsigned, _system)
HEDDLE_SWAP(int, int, i, ".b32", "r")
HEDDLE_SWAP(unsigned, int, i, ".b32", "r")
HEDDLE_SWAP(unsigned long long, long long, ll, ".b64", "l")
HEDDLE_SWAP_IN_ASSEMBLY(atomicCAS, unsigned short, "atom.cas.b16", "h")

// Programs for older devices define this one themselves. As a template, ours gives way to theirs.
template <typename = void>
HEDDLE_ATOMIC(atomicAdd, double, double, add_gen_d, "add.f64", "d")

#undef HEDDLE_SWAP
#undef HEDDLE_SWAP_IN_ASSEMBLY
#undef HEDDLE_SUBTRACT
#undef HEDDLE_EXTREME
#undef HEDDLE_BITWISE
#undef HEDDLE_ATOMIC
#undef HEDDLE_SCOPED
