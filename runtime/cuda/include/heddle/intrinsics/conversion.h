// Conversions in a chosen rounding mode, and reinterpretations of bits.
#pragma once

#include "../qualifiers.h"

// Assembly, because the optimiser turns some of clang's builtins into C casts, which do not saturate.
// Each type comes with its PTX name and its register constraint.
#define HEDDLE_CONVERT(name, rounding, To, to_name, to_constraint, From, from_name, from_constraint)        \
  HEDDLE_DEVICE To name(From x) {                                                                           \
    To result;                                                                                              \
    __asm__("cvt." rounding to_name from_name " %0, %1;" : "=" to_constraint(result) : from_constraint(x)); \
    return result;                                                                                          \
  }
#define HEDDLE_IN_ALL_MODES(name, whole, ...)        \
  HEDDLE_CONVERT(name##_rn, "rn" whole, __VA_ARGS__) \
  HEDDLE_CONVERT(name##_rz, "rz" whole, __VA_ARGS__) \
  HEDDLE_CONVERT(name##_rd, "rm" whole, __VA_ARGS__) \
  HEDDLE_CONVERT(name##_ru, "rp" whole, __VA_ARGS__)

#define HEDDLE_F32 float, ".f32", "f"
#define HEDDLE_F64 double, ".f64", "d"
#define HEDDLE_INTEGER(name, ...)                                    \
  HEDDLE_IN_ALL_MODES(__float2##name, "i", __VA_ARGS__, HEDDLE_F32)  \
  HEDDLE_IN_ALL_MODES(__double2##name, "i", __VA_ARGS__, HEDDLE_F64) \
  HEDDLE_IN_ALL_MODES(__##name##2float, "", HEDDLE_F32, __VA_ARGS__)

HEDDLE_INTEGER(int, int, ".s32", "r")
HEDDLE_INTEGER(uint, unsigned, ".u32", "r")
HEDDLE_INTEGER(ll, long long, ".s64", "l")
HEDDLE_INTEGER(ull, unsigned long long, ".u64", "l")
HEDDLE_IN_ALL_MODES(__ll2double, "", HEDDLE_F64, long long, ".s64", "l")
HEDDLE_IN_ALL_MODES(__ull2double, "", HEDDLE_F64, unsigned long long, ".u64", "l")
HEDDLE_IN_ALL_MODES(__double2float, "", HEDDLE_F32, HEDDLE_F64)

#undef HEDDLE_INTEGER
#undef HEDDLE_F64
#undef HEDDLE_F32
#undef HEDDLE_IN_ALL_MODES
#undef HEDDLE_CONVERT

HEDDLE_DEVICE double __int2double_rn(int x) { return x; }
HEDDLE_DEVICE double __uint2double_rn(unsigned x) { return x; }

HEDDLE_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
HEDDLE_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
HEDDLE_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
HEDDLE_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
HEDDLE_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
HEDDLE_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
HEDDLE_DEVICE int __double2hiint(double x) { return __nvvm_d2i_hi(x); }
HEDDLE_DEVICE int __double2loint(double x) { return __nvvm_d2i_lo(x); }
HEDDLE_DEVICE double __hiloint2double(int high, int low) { return __nvvm_lohi_i2d(low, high); }
