#include "ptx/semantics/vector_handlers.h"

#include "ptx/semantics/float_rules.h"

// Highway includes this file again for each target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ptx/semantics/vector_handlers.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
#include "ptx/semantics/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace heddle::ptx::semantics::HWY_NAMESPACE {
namespace {

using Handlers = SyntaxTable<Handler>;

// clang-format off
template <typename V> V move(V a) { return a; }
template <typename V> V bit_and(V a, V b) { return a & b; }
template <typename V> V bit_or(V a, V b) { return a | b; }
template <typename V> V bit_xor(V a, V b) { return a ^ b; }
template <typename V> V bit_not(V a) { return hn::Not(a); }
template <typename V> V add(V a, V b) { return a + b; }
template <typename V> V subtract(V a, V b) { return a - b; }
template <typename V> V multiply(V a, V b) { return a * b; }
template <typename V> V multiply_add(V a, V b, V c) { return a * b + c; }
template <typename V> V fused_multiply_add(V a, V b, V c) { return hn::MulAdd(a, b, c); }
template <typename V> V divide(V a, V b) { return a / b; }
template <typename V> V reciprocal(V a) { return hn::Set(hn::DFromV<V>(), 1) / a; }
template <typename V> V square_root(V a) { return hn::Sqrt(a); }
template <typename V> V negate(V a) { return hn::Neg(a); }
template <typename V> V absolute(V a) { return hn::Abs(a); }
template <typename V> V minimum(V a, V b) { return hn::Min(a, b); }
template <typename V> V maximum(V a, V b) { return hn::Max(a, b); }
template <typename V> V round_to_nearest(V a) { return hn::Round(a); }
template <typename V> V round_toward_zero(V a) { return hn::Trunc(a); }
template <typename V> V round_down(V a) { return hn::Floor(a); }
template <typename V> auto equal(V a, V b) { return a == b; }
template <typename V> auto less(V a, V b) { return a < b; }
template <typename V> auto greater(V a, V b) { return a > b; }
template <typename V> auto at_most(V a, V b) { return a <= b; }
template <typename V> auto at_least(V a, V b) { return a >= b; }
template <typename V> auto unordered(V a, V b) { return hn::Or(hn::IsNaN(a), hn::IsNaN(b)); }
// clang-format on

/// Converts between types of 32 and 64 bits.
template <typename To, typename From>
Vector<To, uint64_t> resize(Vector<From, uint64_t> a) {
  constexpr Tag<To, uint64_t> tag;
  if constexpr (sizeof(To) > sizeof(From)) {
    return hn::PromoteTo(tag, a);
  } else if constexpr (std::floating_point<To>) {
    return hn::DemoteTo(tag, a);
  } else {
    return hn::TruncateTo(tag, a);
  }
}

/// Extends the 8- or 16-bit integer in each lane to 32 bits.
template <typename Narrow>
Vector<uint32_t> extend(Vector<uint32_t> a) {
  constexpr int kUnused = 32 - kWidth<Narrow>;
  constexpr Tag<std::conditional_t<std::is_signed_v<Narrow>, int32_t, uint32_t>> tag;
  return hn::BitCast(Tag<uint32_t>(), hn::ShiftRight<kUnused>(hn::BitCast(tag, hn::ShiftLeft<kUnused>(a))));
}

auto equal_in_low_half(Vector<uint32_t> a, Vector<uint32_t> b) {
  return hn::ShiftLeft<16>(a) == hn::ShiftLeft<16>(b);
}

template <typename T>
Vector<Wide<T>> multiply_wide(Vector<T, uint64_t> a, Vector<T, uint64_t> b) {
  return hn::MulEven(hn::BitCast(Tag<T>(), resize<Wide<T>, T>(a)),
                     hn::BitCast(Tag<T>(), resize<Wide<T>, T>(b)));
}

template <typename T>
Vector<Wide<T>> multiply_add_wide(Vector<T, uint64_t> a, Vector<T, uint64_t> b, Vector<Wide<T>> c) {
  return multiply_wide<T>(a, b) + c;
}

template <typename T>
Vector<uint32_t, uint64_t> multiply_high(Vector<T, uint64_t> a, Vector<T, uint64_t> b) {
  return resize<uint32_t, uint64_t>(hn::ShiftRight<32>(hn::BitCast(Tag<uint64_t>(), multiply_wide<T>(a, b))));
}

Vector<uint64_t> pack(Vector<uint32_t, uint64_t> low, Vector<uint32_t, uint64_t> high) {
  return resize<uint64_t, uint32_t>(low) | hn::ShiftLeft<32>(resize<uint64_t, uint32_t>(high));
}

/// Highway shifts by less than a lane's width only; PTX takes any amount.
template <typename T, bool kLeft>
Vector<T> shift(Vector<T> a, Vector<uint32_t, T> amount) {
  constexpr Tag<T> tag;
  constexpr Tag<std::make_signed_t<T>> signed_tag;
  amount = hn::Min(amount, hn::Set(Tag<uint32_t, T>(), std::is_signed_v<T> ? kWidth<T> - 1 : kWidth<T>));
  Vector<T> count;
  if constexpr (sizeof(T) == 8) {
    count = hn::BitCast(tag, resize<uint64_t, uint32_t>(amount));
  } else {
    count = hn::BitCast(tag, amount);
  }
  const auto all_out = hn::RebindMask(tag, hn::BitCast(signed_tag, count) == hn::Set(signed_tag, kWidth<T>));
  return hn::IfThenZeroElse(all_out, kLeft ? a << count : a >> count);
}

Vector<uint32_t> extract_field(Vector<uint32_t> a, Vector<uint32_t> position, Vector<uint32_t> length) {
  constexpr Tag<uint32_t> tag;
  const auto low_byte = hn::Set(tag, 0xff);
  const auto above = shift<uint32_t, true>(hn::Set(tag, UINT32_MAX), length & low_byte);
  return hn::AndNot(above, shift<uint32_t, false>(a, position & low_byte));
}

template <typename V>
V canonical(V a) {
  return hn::IfThenElse(hn::IsNaN(a), hn::Set(hn::DFromV<V>(), kCanonicalNan<hn::TFromV<V>>), a);
}

template <auto kFunction, typename... Sources>
auto with_canonical_nan(Sources... sources) {
  return canonical(kFunction(sources...));
}

template <auto kFunction, typename... Sources>
constexpr Handler kFloatHandler = vectorwise<&with_canonical_nan<kFunction, Sources...>>;

/// Equal values differ at most in the sign of zero, which the bitwise operations settle.
template <typename V, bool kMinimum>
V extreme(V a, V b) {
  const V ordered =
      hn::IfThenElse(a == b, kMinimum ? a | b : a & b, kMinimum ? hn::Min(a, b) : hn::Max(a, b));
  return hn::IfThenElse(hn::IsNaN(a), b, hn::IfThenElse(hn::IsNaN(b), a, ordered));
}

template <typename From>
Vector<float> to_float(Vector<From> a) {
  return hn::ConvertTo(Tag<float>(), a);
}

Vector<int32_t> to_integer(Vector<float> a) {
  return hn::ConvertTo(Tag<int32_t>(), hn::IfThenZeroElse(hn::IsNaN(a), a));
}

/// Instructions whose low result bits depend only on the low source bits, so that the sign does not
/// matter and 16-bit forms share the 32-bit handlers.
template <typename T>
void add_wrapping(Handlers& handlers, const char* types) {
  using V = Vector<T>;
  handlers.add({"mov", types}, vectorwise<move<V>>);
  handlers.add({"selp", types}, select<T>);
  handlers.add({"and", types}, vectorwise<bit_and<V>>);
  handlers.add({"or", types}, vectorwise<bit_or<V>>);
  handlers.add({"xor", types}, vectorwise<bit_xor<V>>);
  handlers.add({"not", types}, vectorwise<bit_not<V>>);
  handlers.add({"shl", types}, vectorwise<shift<T, true>>);
  handlers.add({"add", types}, vectorwise<add<V>>);
  handlers.add({"sub", types}, vectorwise<subtract<V>>);
  handlers.add({"neg", types}, vectorwise<negate<Vector<std::make_signed_t<T>>>>);
  handlers.add({"mul lo", types}, vectorwise<multiply<V>>);
  handlers.add({"mad lo", types}, vectorwise<multiply_add<V>>);
  handlers.add({"mov", sizeof(T) == 4 ? "f32" : "f64"}, vectorwise<move<V>>);
  handlers.add({"selp", sizeof(T) == 4 ? "f32" : "f64"}, select<T>);
  handlers.add({"setp eq|ne", storage_names<T>()}, compare<T, equal<V>, kEqual>);
}

/// Instructions that depend on T's sign.
template <typename T>
void add_integer(Handlers& handlers) {
  using V = Vector<T>;
  handlers.add({"shr", name<T>()}, vectorwise<shift<T, false>>);
  handlers.add({"min", name<T>()}, vectorwise<minimum<V>>);
  handlers.add({"max", name<T>()}, vectorwise<maximum<V>>);
  handlers.add({"setp lt|lo|ge|hs", name<T>()}, compare<T, less<V>, kLess>);
  handlers.add({"setp gt|hi|le|ls", name<T>()}, compare<T, greater<V>, kGreater>);
  if constexpr (sizeof(T) == 4) {
    handlers.add({"mul wide", name<T>()}, vectorwise<multiply_wide<T>>);
    handlers.add({"mad wide", name<T>()}, vectorwise<multiply_add_wide<T>>);
    handlers.add({"mul hi", name<T>()}, vectorwise<multiply_high<T>>);
    handlers.add({"cvt u64|s64", name<T>()}, vectorwise<resize<Wide<T>, T>>);
    handlers.add({"cvt rn f32", name<T>()}, vectorwise<to_float<T>>);
  }
}

template <typename Narrow>
void add_narrow(Handlers& handlers) {
  handlers.add({"cvt u32|s32", name<Narrow>()}, vectorwise<extend<Narrow>>);
  handlers.add({"cvt", name<Narrow>(), "u32|s32"}, vectorwise<extend<Narrow>>);
}

template <typename T>
void add_floating_point(Handlers& handlers) {
  using V = Vector<T>;
  constexpr const char* kType = name<T>();
  handlers.add({"add rn?", kType}, kFloatHandler<add<V>, V, V>);
  handlers.add({"sub rn?", kType}, kFloatHandler<subtract<V>, V, V>);
  handlers.add({"mul rn?", kType}, kFloatHandler<multiply<V>, V, V>);
  handlers.add({"fma|mad rn", kType}, kFloatHandler<fused_multiply_add<V>, V, V, V>);
  handlers.add({"div rn|full", kType}, kFloatHandler<divide<V>, V, V>);
  handlers.add({"rcp rn|approx", kType}, kFloatHandler<reciprocal<V>, V>);
  handlers.add({"sqrt rn|approx", kType}, kFloatHandler<square_root<V>, V>);
  handlers.add({"min", kType}, kFloatHandler<extreme<V, true>, V, V>);
  handlers.add({"max", kType}, kFloatHandler<extreme<V, false>, V, V>);
  handlers.add({"neg", kType}, vectorwise<negate<V>>);
  handlers.add({"abs", kType}, vectorwise<absolute<V>>);
  handlers.add({"cvt rni", kType, kType}, kFloatHandler<round_to_nearest<V>, V>);
  handlers.add({"cvt rzi", kType, kType}, kFloatHandler<round_toward_zero<V>, V>);
  handlers.add({"cvt rmi", kType, kType}, kFloatHandler<round_down<V>, V>);
  handlers.add({"setp eq|neu", kType}, compare<T, equal<V>, kEqual>);
  handlers.add({"setp lt|geu", kType}, compare<T, less<V>, kLess>);
  handlers.add({"setp gt|leu", kType}, compare<T, greater<V>, kGreater>);
  handlers.add({"setp le|gtu", kType}, compare < T, at_most<V>, kLess | kEqual >);
  handlers.add({"setp ge|ltu", kType}, compare < T, at_least<V>, kGreater | kEqual >);
  handlers.add({"setp nan|num", kType}, compare<T, unordered<V>, kUnordered>);
}

void add_vector_handlers(Handlers& handlers) {
  add_wrapping<uint32_t>(handlers, "b32|u32|s32|b16|u16|s16");
  add_wrapping<uint64_t>(handlers, "b64|u64|s64");
  add_integer<uint32_t>(handlers);
  add_integer<int32_t>(handlers);
  add_integer<uint64_t>(handlers);
  add_integer<int64_t>(handlers);
  add_narrow<uint8_t>(handlers);
  add_narrow<int8_t>(handlers);
  add_narrow<uint16_t>(handlers);
  add_narrow<int16_t>(handlers);
  add_floating_point<float>(handlers);
  add_floating_point<double>(handlers);
  handlers.add({"abs s32"}, vectorwise<absolute<Vector<int32_t>>>);
  handlers.add({"bfe u32"}, vectorwise<extract_field>);
  handlers.add({"pack b64 b32"}, vectorwise<pack>);
  handlers.add({"setp eq|ne b16|u16|s16"}, compare<uint32_t, equal_in_low_half, kEqual>);
  handlers.add({"cvt u32|s32 u64|s64"}, vectorwise<resize<uint32_t, uint64_t>>);
  handlers.add({"cvt rzi s32 f32"}, vectorwise<to_integer>);
  handlers.add({"cvt rn f64 s32"}, vectorwise<resize<double, int32_t>>);
  handlers.add({"cvt f64 f32"}, kFloatHandler<resize<double, float>, Vector<float, double>>);
  handlers.add({"cvt rn f32 f64"}, kFloatHandler<resize<float, double>, Vector<double>>);
}

}  // namespace
}  // namespace heddle::ptx::semantics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#else

namespace heddle::ptx::semantics::HWY_NAMESPACE {
namespace {
void add_vector_handlers(SyntaxTable<Handler>& /*handlers*/) {}
}  // namespace
}  // namespace heddle::ptx::semantics::HWY_NAMESPACE

#endif

namespace heddle::ptx::semantics::HWY_NAMESPACE {
const SyntaxTable<Handler>& target_handlers() { return lasting_table<Handler, add_vector_handlers>(); }
}  // namespace heddle::ptx::semantics::HWY_NAMESPACE

#if HWY_ONCE
#include "ptx/semantics/vector_dispatch.h"

namespace heddle::ptx::semantics {

const SyntaxTable<Handler>& vector_handlers() { return HEDDLE_DISPATCH(target_handlers)(); }

}  // namespace heddle::ptx::semantics
#endif
