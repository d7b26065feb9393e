// The native functions, on the special-function pipes, and the arithmetic that libclc lacks.

// Each vector function works on the two halves of its arguments.
#define UNARY_PART(name, T, n, low, high) \
  BUILT_IN T##n name(T##n x) { return (T##n)(name(x.low), name(x.high)); }
#define BINARY_PART(name, T, n, low, high) \
  BUILT_IN T##n name(T##n x, T##n y) { return (T##n)(name(x.low, y.low), name(x.high, y.high)); }
#define VECTORS(PART, name, T) \
  PART(name, T, 2, x, y)       \
  PART(name, T, 3, xy, z) PART(name, T, 4, lo, hi) PART(name, T, 8, lo, hi) PART(name, T, 16, lo, hi)

#define UNARY(name, T, value)            \
  BUILT_IN T name(T x) { return value; } \
  VECTORS(UNARY_PART, name, T)
#define BINARY(name, T, value)                \
  BUILT_IN T name(T x, T y) { return value; } \
  VECTORS(BINARY_PART, name, T)

UNARY(native_sin, float, __nvvm_sin_approx_f(x))
UNARY(native_cos, float, __nvvm_cos_approx_f(x))
UNARY(native_exp2, float, __nvvm_ex2_approx_f(x))
UNARY(native_log2, float, __nvvm_lg2_approx_f(x))
UNARY(native_sqrt, float, __nvvm_sqrt_approx_f(x))
UNARY(native_rsqrt, float, __nvvm_rsqrt_approx_f(x))
UNARY(native_recip, float, __nvvm_rcp_approx_ftz_f(x))
BINARY(native_divide, float, __nvvm_div_approx_f(x, y))
UNARY(native_tan, float, native_divide(native_sin(x), native_cos(x)))
UNARY(native_exp, float, native_exp2(M_LOG2E_F* x))
UNARY(native_exp10, float, native_exp2(M_LN10_F / M_LN2_F * x))
UNARY(native_log, float, native_log2(x) * M_LN2_F)
UNARY(native_log10, float, native_log2(x) * (M_LN2_F / M_LN10_F))
BINARY(native_powr, float, native_exp2(native_log2(x) * y))

// libclc's index a table by (int)NaN, which PTX makes INT_MIN. Beyond 709, exp(x) overflows before they do.
static double half_of_large_exp(double x) { return exp(x / 2) / 2 * exp(x / 2); }

static double positive_sinh(double x) {
  if (x > 709) return half_of_large_exp(x);
  const double grown = expm1(x);
  return x < 0x1p-28 ? x : (grown + grown / (grown + 1)) / 2;
}

static double positive_cosh(double x) {
  if (x > 709) return half_of_large_exp(x);
  const double grown = exp(x);
  return (grown + 1 / grown) / 2;
}

UNARY(sinh, double, copysign(positive_sinh(fabs(x)), x))
UNARY(cosh, double, positive_cosh(fabs(x)))

#define SCALING_PART(name, T, n, low, high)                                                         \
  BUILT_IN T##n name(T##n x, int##n k) { return (T##n)(name(x.low, k.low), name(x.high, k.high)); } \
  BUILT_IN T##n name(T##n x, int k) { return name(x, (int##n)k); }

// libclc's make a number of NaN, or zero of a subnormal result. Three factors reach from any number to any
// other. The smallest step comes first, so that only the last product can be both inexact and not negligible.
#define LDEXP(T, Bits, most, fraction_bits)                                                 \
  static T power_of_two_##T(int k) { return as_##T((Bits)(k + most) << fraction_bits); }    \
  BUILT_IN T ldexp(T x, int k) {                                                            \
    const int last = clamp(k, 1 - most, most), middle = clamp(k - last, 1 - most, most);    \
    const int first = clamp(k - last - middle, 1 - most, most);                             \
    return x * power_of_two_##T(first) * power_of_two_##T(middle) * power_of_two_##T(last); \
  }                                                                                         \
  VECTORS(SCALING_PART, ldexp, T)

LDEXP(float, uint, 127, 23)
LDEXP(double, ulong, 1023, 52)

#define SMOOTH_STEP(T)               \
  FROM_LIBCLC T smoothstep(T, T, T); \
  BUILT_IN T smoothstep(double low, double high, T x) { return smoothstep((T)low, (T)high, x); }

SMOOTH_STEP(double2)
SMOOTH_STEP(double3)
SMOOTH_STEP(double4)
SMOOTH_STEP(double8)
SMOOTH_STEP(double16)

#define MAD_HI(T) \
  BUILT_IN T mad_hi(T x, T y, T z) { return mul_hi(x, y) + z; }

#define INTEGER_ARITHMETIC(T)                                                                 \
  UNARY(ctz, T, x == 0 ? 8 * sizeof x : sizeof x == 8 ? __builtin_ctzl(x) : __builtin_ctz(x)) \
  MAD_HI(T) MAD_HI(T##2) MAD_HI(T##3) MAD_HI(T##4) MAD_HI(T##8) MAD_HI(T##16)

INTEGER_ARITHMETIC(char)
INTEGER_ARITHMETIC(uchar)
INTEGER_ARITHMETIC(short)
INTEGER_ARITHMETIC(ushort)
INTEGER_ARITHMETIC(int)
INTEGER_ARITHMETIC(uint)
INTEGER_ARITHMETIC(long)
INTEGER_ARITHMETIC(ulong)
