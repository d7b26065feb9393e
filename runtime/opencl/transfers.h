// The work of the commands that copy and fill.
#pragma once

#include "runtime/opencl/commands.h"

namespace heddle::opencl {

/// Slices of rows of bytes.
class Box {
 public:
  explicit Box(const runtime::Region& row) : first_slice_(row) {}
  /// Within a buffer at `base`. A pitch of zero stands for the least. Throws if the numbers do not fit
  /// together.
  Box(runtime::Address base, const size_t* origin, const size_t* extent, size_t row_pitch,
      size_t slice_pitch);

  runtime::Address begin() const { return first_slice_.begin; }
  /// From its first byte to its last.
  size_t span() const {
    return (depth_ - 1) * slice_pitch_ + (first_slice_.height - 1) * first_slice_.pitch + first_slice_.width;
  }
  size_t depth() const { return depth_; }
  runtime::Region slice(size_t index) const {
    runtime::Region region = first_slice_;
    region.begin += index * slice_pitch_;
    return region;
  }
  bool differs_in_both_pitches(const Box& other) const {
    return first_slice_.pitch != other.first_slice_.pitch && slice_pitch_ != other.slice_pitch_;
  }
  /// Whether it has a byte in common with a box of the same extent.
  bool overlaps(const Box& other) const;

 private:
  runtime::Address row(size_t index) const {
    return slice(index / first_slice_.height).row(index % first_slice_.height);
  }

  runtime::Region first_slice_;
  size_t depth_ = 1;
  size_t slice_pitch_ = 0;
};

/// These throw if a pointer is null, or a range leaves its allocation.
Task copying(Call& call, cl_command_type type, const Box& to, const Box& from);
Task filling(Call& call, cl_command_type type, const runtime::Region& to, const void* pattern,
             size_t pattern_bytes);

void check_map_flags(cl_map_flags flags);
void check_migration_flags(cl_mem_migration_flags flags);

}  // namespace heddle::opencl
