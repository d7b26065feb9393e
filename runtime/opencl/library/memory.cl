// Fences, barriers, and what a generic pointer points to.

BUILT_IN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  if (order == memory_order_relaxed) return;
  if ((flags & CLK_GLOBAL_MEM_FENCE) == 0) scope = memory_scope_work_group;
  if (order != memory_order_acquire) release(scope);
  if (order != memory_order_release) acquire(scope);
}

// Programs use these between work-groups, although only one group is promised anything.
BUILT_IN void mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_acq_rel, memory_scope_device);
}
BUILT_IN void read_mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_acquire, memory_scope_device);
}
BUILT_IN void write_mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_release, memory_scope_device);
}

static bool leaves_group(cl_mem_fence_flags flags, memory_scope scope) {
  return (flags & CLK_GLOBAL_MEM_FENCE) != 0 &&
         (scope == memory_scope_device || scope == memory_scope_all_svm_devices);
}

BUILT_IN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (leaves_group(flags, scope)) release(scope);
  __syncthreads();
  if (leaves_group(flags, scope)) acquire(scope);
}

BUILT_IN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (leaves_group(flags, scope)) release(scope);
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
  if (leaves_group(flags, scope)) acquire(scope);
}

BUILT_IN void work_group_barrier(cl_mem_fence_flags flags) {
  work_group_barrier(flags, memory_scope_work_group);
}
BUILT_IN void sub_group_barrier(cl_mem_fence_flags flags) {
  sub_group_barrier(flags, memory_scope_sub_group);
}

#define LIES_IN(space, pointer)                                                 \
  ({                                                                            \
    uint found;                                                                 \
    __asm__("{ .reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p; }" \
            : "=r"(found)                                                       \
            : "l"(pointer));                                                    \
    found != 0;                                                                 \
  })

// LLVM would fold a cast into one between two named spaces, which it cannot compile.
#define CONVERSION(name, space, ptx_space)                                        \
  space void* name(void* pointer) {                                               \
    space void* result = NULL;                                                    \
    if (LIES_IN(ptx_space, pointer))                                              \
      __asm__("cvta.to." ptx_space ".u64 %0, %1;" : "=l"(result) : "l"(pointer)); \
    return result;                                                                \
  }

CONVERSION(__to_global, global, "global")
CONVERSION(__to_local, local, "shared")

__private void* __to_private(void* pointer) {
  return LIES_IN("local", pointer) ? (__private void*)pointer : NULL;
}

BUILT_IN cl_mem_fence_flags get_fence(const void* pointer) {
  return LIES_IN("shared", pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}
BUILT_IN cl_mem_fence_flags get_fence(void* pointer) { return get_fence((const void*)pointer); }
