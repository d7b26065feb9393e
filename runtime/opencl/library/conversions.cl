// Saturating conversions must make zero of NaN. libclc's leave that to PTX, which does so only if neither
// side has 64 bits.

#define SATURATING_PART(To, From, suffix, n, low, high, low_n, high_n)                        \
  BUILT_IN To##n convert_##To##n##suffix(From##n x) {                                         \
    return (To##n)(convert_##To##low_n##suffix(x.low), convert_##To##high_n##suffix(x.high)); \
  }

#define SATURATING_WITH(round, suffix, To, From, least, most)                               \
  BUILT_IN To convert_##To##suffix(From x) {                                                \
    return isnan(x) ? 0 : x <= (From)least ? least : x >= (From)most ? most : (To)round(x); \
  }                                                                                         \
  SATURATING_PART(To, From, suffix, 2, x, y, , )                                            \
  SATURATING_PART(To, From, suffix, 3, xy, z, 2, )                                          \
  SATURATING_PART(To, From, suffix, 4, lo, hi, 2, 2)                                        \
  SATURATING_PART(To, From, suffix, 8, lo, hi, 4, 4)                                        \
  SATURATING_PART(To, From, suffix, 16, lo, hi, 8, 8)

#define SATURATING(...)                        \
  SATURATING_WITH(, _sat, __VA_ARGS__)         \
  SATURATING_WITH(, _sat_rtz, __VA_ARGS__)     \
  SATURATING_WITH(rint, _sat_rte, __VA_ARGS__) \
  SATURATING_WITH(ceil, _sat_rtp, __VA_ARGS__) \
  SATURATING_WITH(floor, _sat_rtn, __VA_ARGS__)

SATURATING(char, double, CHAR_MIN, CHAR_MAX)
SATURATING(uchar, double, 0, UCHAR_MAX)
SATURATING(short, double, SHRT_MIN, SHRT_MAX)
SATURATING(ushort, double, 0, USHRT_MAX)
SATURATING(int, double, INT_MIN, INT_MAX)
SATURATING(uint, double, 0, UINT_MAX)
SATURATING(long, double, LONG_MIN, LONG_MAX)
SATURATING(ulong, double, 0, ULONG_MAX)
SATURATING(long, float, LONG_MIN, LONG_MAX)
SATURATING(ulong, float, 0, ULONG_MAX)
