// A work-item's place. Each dimension has fewer than 2^32 of them.

#define BY_AXIS(axis, name, otherwise)                     \
  ((axis) == 0   ? (uint)__nvvm_read_ptx_sreg_##name##_x() \
   : (axis) == 1 ? (uint)__nvvm_read_ptx_sreg_##name##_y() \
   : (axis) == 2 ? (uint)__nvvm_read_ptx_sreg_##name##_z() \
                 : (otherwise))

#define READER(name, special)                          \
  static uint name(void) {                             \
    uint value;                                        \
    __asm__("mov.u32 %0, " special ";" : "=r"(value)); \
    return value;                                      \
  }

// launch.cpp sets these.
READER(dimensions, "%%envreg3")
READER(offset_x_low, "%%envreg4")
READER(offset_x_high, "%%envreg5")
READER(offset_y_low, "%%envreg6")
READER(offset_y_high, "%%envreg7")
READER(offset_z_low, "%%envreg8")
READER(offset_z_high, "%%envreg9")
READER(warp_width, "WARP_SZ")

static uint local_id(uint axis) { return BY_AXIS(axis, tid, 0); }
static uint local_size(uint axis) { return BY_AXIS(axis, ntid, 1); }
static uint group_id(uint axis) { return BY_AXIS(axis, ctaid, 0); }
static uint group_count(uint axis) { return BY_AXIS(axis, nctaid, 1); }
static uint index_in_grid(uint axis) { return group_id(axis) * local_size(axis) + local_id(axis); }
static uint index_in_group(void) {
  return (local_id(2) * local_size(1) + local_id(1)) * local_size(0) + local_id(0);
}
static uint group_size(void) { return local_size(0) * local_size(1) * local_size(2); }
static ulong joined(uint high, uint low) { return (ulong)high << 32 | low; }

BUILT_IN uint get_work_dim(void) { return dimensions(); }
BUILT_IN size_t get_local_id(uint axis) { return local_id(axis); }
BUILT_IN size_t get_local_size(uint axis) { return local_size(axis); }
BUILT_IN size_t get_enqueued_local_size(uint axis) { return local_size(axis); }
BUILT_IN size_t get_group_id(uint axis) { return group_id(axis); }
BUILT_IN size_t get_num_groups(uint axis) { return group_count(axis); }
BUILT_IN size_t get_global_size(uint axis) { return group_count(axis) * local_size(axis); }

BUILT_IN size_t get_global_offset(uint axis) {
  return axis == 0   ? joined(offset_x_high(), offset_x_low())
         : axis == 1 ? joined(offset_y_high(), offset_y_low())
         : axis == 2 ? joined(offset_z_high(), offset_z_low())
                     : 0;
}

BUILT_IN size_t get_global_id(uint axis) { return get_global_offset(axis) + index_in_grid(axis); }
BUILT_IN size_t get_local_linear_id(void) { return index_in_group(); }
BUILT_IN size_t get_global_linear_id(void) {
  return (index_in_grid(2) * get_global_size(1) + index_in_grid(1)) * get_global_size(0) + index_in_grid(0);
}

// A sub-group is a warp. Its width is a power of two, so none of these divides.
static uint warps_in(uint items) { return items >> (31 - __builtin_clz(warp_width())); }

BUILT_IN uint get_sub_group_id(void) { return warps_in(index_in_group()); }
BUILT_IN uint get_sub_group_local_id(void) { return index_in_group() & (warp_width() - 1); }
BUILT_IN uint get_num_sub_groups(void) { return warps_in(group_size() + warp_width() - 1); }
BUILT_IN uint get_enqueued_num_sub_groups(void) { return get_num_sub_groups(); }
BUILT_IN uint get_max_sub_group_size(void) { return __builtin_elementwise_min(warp_width(), group_size()); }
BUILT_IN uint get_sub_group_size(void) {
  return __builtin_elementwise_min(warp_width(), group_size() - get_sub_group_id() * warp_width());
}
