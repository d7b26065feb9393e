// The functions of work-groups and sub-groups. Each is one instruction, for ptx/passes/work_group to lower.

#define COLLECTIVE(T, reg, text, ...)                                                          \
  T result;                                                                                    \
  __asm__ volatile(text : "=" reg(result) : reg(value) __VA_OPT__(, ) __VA_ARGS__ : "memory"); \
  return result

#define COMBINATIONS(scope, operation, T, type, reg)                         \
  BUILT_IN T scope##_reduce_##operation(T value) {                           \
    COLLECTIVE(T, reg, #scope ".reduce." #operation "." type " %0, %1;");    \
  }                                                                          \
  BUILT_IN T scope##_scan_inclusive_##operation(T value) {                   \
    COLLECTIVE(T, reg, #scope ".inclusive." #operation "." type " %0, %1;"); \
  }                                                                          \
  BUILT_IN T scope##_scan_exclusive_##operation(T value) {                   \
    COLLECTIVE(T, reg, #scope ".exclusive." #operation "." type " %0, %1;"); \
  }

#define ALL_COMBINATIONS(scope, T, type, reg) \
  COMBINATIONS(scope, add, T, type, reg)      \
  COMBINATIONS(scope, min, T, type, reg) COMBINATIONS(scope, max, T, type, reg)

#define GROUP_FUNCTIONS(T, type, reg)                                                                   \
  ALL_COMBINATIONS(work_group, T, type, reg)                                                            \
  ALL_COMBINATIONS(sub_group, T, type, reg)                                                             \
  BUILT_IN T sub_group_broadcast(T value, uint lane) {                                                  \
    COLLECTIVE(T, reg, "sub_group.broadcast." type " %0, %1, %2;", "r"(lane));                          \
  }                                                                                                     \
  BUILT_IN T work_group_broadcast(T value, size_t x) {                                                  \
    COLLECTIVE(T, reg, "work_group.broadcast." type " %0, %1, %2;", "r"((uint)x));                      \
  }                                                                                                     \
  BUILT_IN T work_group_broadcast(T value, size_t x, size_t y) {                                        \
    COLLECTIVE(T, reg, "work_group.broadcast." type " %0, %1, %2, %3;", "r"((uint)x), "r"((uint)y));    \
  }                                                                                                     \
  BUILT_IN T work_group_broadcast(T value, size_t x, size_t y, size_t z) {                              \
    COLLECTIVE(T, reg, "work_group.broadcast." type " %0, %1, %2, %3, %4;", "r"((uint)x), "r"((uint)y), \
               "r"((uint)z));                                                                           \
  }

GROUP_FUNCTIONS(int, "s32", "r")
GROUP_FUNCTIONS(uint, "u32", "r")
GROUP_FUNCTIONS(long, "s64", "l")
GROUP_FUNCTIONS(ulong, "u64", "l")
GROUP_FUNCTIONS(float, "f32", "f")
GROUP_FUNCTIONS(double, "f64", "d")

#define VOTE(scope, kind) \
  BUILT_IN int scope##_##kind(int value) { COLLECTIVE(int, "r", #scope "." #kind ".u32 %0, %1;"); }

VOTE(work_group, all)
VOTE(work_group, any)
VOTE(sub_group, all)
VOTE(sub_group, any)
