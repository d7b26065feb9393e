// The atomics of OpenCL C 2.0: a relaxed access, with a fence before a release and after an acquire.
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

#define INTEGER(space, T)                                   \
  ANY_TYPE(space, T, T)                                     \
  UPDATE(space, T, atomic_fetch_add, T, __atomic_fetch_add) \
  UPDATE(space, T, atomic_fetch_sub, T, __atomic_fetch_sub) \
  UPDATE(space, T, atomic_fetch_and, T, __atomic_fetch_and) \
  UPDATE(space, T, atomic_fetch_or, T, __atomic_fetch_or)   \
  UPDATE(space, T, atomic_fetch_xor, T, __atomic_fetch_xor) \
  UPDATE(space, T, atomic_fetch_min, T, __atomic_fetch_min) \
  UPDATE(space, T, atomic_fetch_max, T, __atomic_fetch_max)

// The last two updates add a ptrdiff_t to an atomic_uintptr_t.
#define ATOMICS(space)                                                               \
  INTEGER(space, int)                                                                \
  INTEGER(space, uint)                                                               \
  INTEGER(space, long)                                                               \
  INTEGER(space, ulong)                                                              \
  ANY_TYPE(space, float, uint)                                                       \
  ANY_TYPE(space, double, ulong)                                                     \
  FORMS(bool, atomic_flag_test_and_set, (volatile space atomic_flag * flag), (flag), \
        return atomic_exchange_explicit(flag, 1, order, scope) != 0)                 \
  FORMS(void, atomic_flag_clear, (volatile space atomic_flag * flag), (flag),        \
        atomic_store_explicit(flag, 0, order, scope))                                \
  UPDATE(space, ulong, atomic_fetch_add, long, __atomic_fetch_add)                   \
  UPDATE(space, ulong, atomic_fetch_sub, long, __atomic_fetch_sub)

ATOMICS(generic)
ATOMICS(global)
ATOMICS(local)
