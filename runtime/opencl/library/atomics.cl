// The atomics of OpenCL C 2.0: a relaxed access, with a fence before a release and after an acquire. The
// 64-bit ones of OpenCL C 1 follow.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define FENCE(order, scope)                                \
  if (scope == memory_scope_all_svm_devices) {             \
    __asm__ volatile("fence." order ".sys;" ::: "memory"); \
  } else if (scope == memory_scope_device) {               \
    __asm__ volatile("fence." order ".gpu;" ::: "memory"); \
  } else {                                                 \
    __asm__ volatile("fence." order ".cta;" ::: "memory"); \
  }

static void release(memory_scope scope) { FENCE("release", scope); }
static void acquire(memory_scope scope) { FENCE("acquire", scope); }

// A load has nothing to release, unless it is sequentially consistent.
static void before(memory_order order, memory_scope scope) {
  if (order != memory_order_relaxed && order != memory_order_acquire) release(scope);
}

static void after(memory_order order, memory_scope scope) {
  if (order != memory_order_relaxed && order != memory_order_release) acquire(scope);
}

// The three forms of a function. `parameters` and `arguments` come in parentheses.
#define SPREAD(...) __VA_ARGS__
#define FORMS(Result, name, parameters, arguments, ...)                                        \
  BUILT_IN Result name##_explicit(SPREAD parameters, memory_order order, memory_scope scope) { \
    __VA_ARGS__;                                                                               \
  }                                                                                            \
  BUILT_IN Result name##_explicit(SPREAD parameters, memory_order order) {                     \
    return name##_explicit(SPREAD arguments, order, memory_scope_device);                      \
  }                                                                                            \
  BUILT_IN Result name(SPREAD parameters) { return name##_explicit(SPREAD arguments, memory_order_seq_cst); }

#define ORDERED(T, access) \
  before(order, scope);    \
  const T old = access;    \
  after(order, scope);     \
  return old

#define UPDATE(space, T, name, Operand, built_in)                                          \
  FORMS(T, name, (volatile space atomic_##T * object, Operand operand), (object, operand), \
        ORDERED(T, built_in((volatile space T*)object, operand, __ATOMIC_RELAXED)))

#define COMPARISON(name, space, own_space, T, Bits)                                                          \
  BUILT_IN bool name##_explicit(volatile space atomic_##T* object, own_space T* expected, T desired,         \
                                memory_order order, memory_order failure, memory_scope scope) {              \
    Bits found = as_##Bits(*expected);                                                                       \
    before(order, scope);                                                                                    \
    const bool equal = __atomic_compare_exchange_n((volatile space Bits*)object, &found, as_##Bits(desired), \
                                                   false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);               \
    after(equal ? order : failure, scope);                                                                   \
    if (!equal) *expected = as_##T(found);                                                                   \
    return equal;                                                                                            \
  }                                                                                                          \
  BUILT_IN bool name##_explicit(volatile space atomic_##T* object, own_space T* expected, T desired,         \
                                memory_order order, memory_order failure) {                                  \
    return name##_explicit(object, expected, desired, order, failure, memory_scope_device);                  \
  }                                                                                                          \
  BUILT_IN bool name(volatile space atomic_##T* object, own_space T* expected, T desired) {                  \
    return name##_explicit(object, expected, desired, memory_order_seq_cst, memory_order_seq_cst);           \
  }

#define COMPARISONS(name, space, T, Bits)   \
  COMPARISON(name, space, generic, T, Bits) \
  COMPARISON(name, space, global, T, Bits) COMPARISON(name, space, local, T, Bits)

#define ANY_TYPE(space, T, Bits)                                                              \
  BUILT_IN void atomic_init(volatile space atomic_##T* object, T value) {                     \
    *(volatile space T*)object = value;                                                       \
  }                                                                                           \
  FORMS(T, atomic_load, (volatile space atomic_##T * object), (object),                       \
        ORDERED(T, *(volatile space T*)object))                                               \
  FORMS(void, atomic_store, (volatile space atomic_##T * object, T value), (object, value),   \
        before(order, scope), *(volatile space T*)object = value)                             \
  FORMS(T, atomic_exchange, (volatile space atomic_##T * object, T value), (object, value),   \
        ORDERED(T, as_##T(__atomic_exchange_n((volatile space Bits*)object, as_##Bits(value), \
                                              __ATOMIC_RELAXED))))                            \
  COMPARISONS(atomic_compare_exchange_strong, space, T, Bits)                                 \
  COMPARISONS(atomic_compare_exchange_weak, space, T, Bits)

#define UPDATES(space, T, Operand)                                \
  UPDATE(space, T, atomic_fetch_add, Operand, __atomic_fetch_add) \
  UPDATE(space, T, atomic_fetch_sub, Operand, __atomic_fetch_sub) \
  UPDATE(space, T, atomic_fetch_and, Operand, __atomic_fetch_and) \
  UPDATE(space, T, atomic_fetch_or, Operand, __atomic_fetch_or)   \
  UPDATE(space, T, atomic_fetch_xor, Operand, __atomic_fetch_xor) \
  UPDATE(space, T, atomic_fetch_min, Operand, __atomic_fetch_min) \
  UPDATE(space, T, atomic_fetch_max, Operand, __atomic_fetch_max)

#define INTEGER(space, T) ANY_TYPE(space, T, T) UPDATES(space, T, T)

// The mixed updates are for atomic_intptr_t and atomic_uintptr_t.
#define ATOMICS(space)                                                               \
  INTEGER(space, int)                                                                \
  INTEGER(space, uint)                                                               \
  INTEGER(space, long)                                                               \
  INTEGER(space, ulong)                                                              \
  UPDATES(space, ulong, long)                                                        \
  UPDATES(space, long, ulong)                                                        \
  ANY_TYPE(space, float, uint)                                                       \
  ANY_TYPE(space, double, ulong)                                                     \
  FORMS(bool, atomic_flag_test_and_set, (volatile space atomic_flag * flag), (flag), \
        return atomic_exchange_explicit(flag, 1, order, scope) != 0)                 \
  FORMS(void, atomic_flag_clear, (volatile space atomic_flag * flag), (flag),        \
        atomic_store_explicit(flag, 0, order, scope))

ATOMICS(generic)
ATOMICS(global)
ATOMICS(local)

#define ATOM(space, T, name, built_in)                          \
  BUILT_IN T atom_##name(volatile space T* object, T operand) { \
    return built_in(object, operand, __ATOMIC_RELAXED);         \
  }

#define ATOMS(space, T)                                                            \
  ATOM(space, T, add, __atomic_fetch_add)                                          \
  ATOM(space, T, sub, __atomic_fetch_sub)                                          \
  ATOM(space, T, and, __atomic_fetch_and)                                          \
  ATOM(space, T, or, __atomic_fetch_or)                                            \
  ATOM(space, T, xor, __atomic_fetch_xor)                                          \
  ATOM(space, T, min, __atomic_fetch_min)                                          \
  ATOM(space, T, max, __atomic_fetch_max)                                          \
  ATOM(space, T, xchg, __atomic_exchange_n)                                        \
  BUILT_IN T atom_inc(volatile space T* object) { return atom_add(object, (T)1); } \
  BUILT_IN T atom_dec(volatile space T* object) { return atom_sub(object, (T)1); } \
  BUILT_IN T atom_cmpxchg(volatile space T* object, T expected, T desired) {       \
    return __sync_val_compare_and_swap(object, expected, desired);                 \
  }

ATOMS(global, long)
ATOMS(global, ulong)
ATOMS(local, long)
ATOMS(local, ulong)
