// The loads and copies that libclc lacks.

// LLVM makes one access of sixteen bytes, whatever their alignment.
#define LOAD_SIXTEEN(space, T)                                            \
  BUILT_IN T##16 vload16(size_t index, const space T* base) {             \
    return (T##16)(vload8(2 * index, base), vload8(2 * index + 1, base)); \
  }

#define LOADS_OF_SIXTEEN(T) \
  LOAD_SIXTEEN(generic, T) LOAD_SIXTEEN(global, T) LOAD_SIXTEEN(local, T) LOAD_SIXTEEN(constant, T)

LOADS_OF_SIXTEEN(char)
LOADS_OF_SIXTEEN(uchar)

// A vector of three is copied as one of four.
#define COPY_THREES(to_space, from_space, T)                                                                \
  FROM_LIBCLC event_t async_work_group_strided_copy(to_space T##4 *, const from_space T##4 *, size_t,       \
                                                    size_t, event_t);                                       \
  BUILT_IN event_t async_work_group_strided_copy(to_space T##3 * to, const from_space T##3 * from,          \
                                                 size_t count, size_t stride, event_t event) {              \
    return async_work_group_strided_copy((to_space T##4 *)to, (const from_space T##4 *)from, count, stride, \
                                         event);                                                            \
  }                                                                                                         \
  BUILT_IN event_t async_work_group_copy(to_space T##3 * to, const from_space T##3 * from, size_t count,    \
                                         event_t event) {                                                   \
    return async_work_group_strided_copy(to, from, count, 1, event);                                        \
  }

#define THREES(T)                                                  \
  FROM_LIBCLC void prefetch(const global T##4 *, size_t);          \
  COPY_THREES(local, global, T)                                    \
  COPY_THREES(global, local, T)                                    \
  BUILT_IN void prefetch(const global T##3 * from, size_t count) { \
    prefetch((const global T##4 *)from, count);                    \
  }

THREES(char)
THREES(uchar)
THREES(short)
THREES(ushort)
THREES(int)
THREES(uint)
THREES(long)
THREES(ulong)
THREES(float)
THREES(double)
