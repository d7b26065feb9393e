#include "runtime/opencl/transfers.h"

#include <bit>

#include "runtime/opencl/limits.h"

namespace heddle::opencl {
namespace {

/// a * b + c
size_t checked(size_t a, size_t b, size_t c = 0) {
  size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result),
          "the region is too large");
  return result;
}

}  // namespace

Box::Box(runtime::Address base, const size_t* origin, const size_t* extent, size_t row_pitch,
         size_t slice_pitch) {
  require(origin != nullptr && extent != nullptr, "an origin or the region is null");
  require(extent[0] > 0 && extent[1] > 0 && extent[2] > 0, "the region is empty");
  if (row_pitch == 0) row_pitch = extent[0];
  if (slice_pitch == 0) slice_pitch = checked(extent[1], row_pitch);
  require(row_pitch >= extent[0], "a row pitch is less than the region's width");
  require(slice_pitch >= checked(extent[1], row_pitch) && slice_pitch % row_pitch == 0,
          "a slice pitch is less than the region's rows, or no multiple of the row pitch");
  first_slice_ = {checked(origin[2], slice_pitch, checked(origin[1], row_pitch, checked(origin[0], 1, base))),
                  extent[0], extent[1], row_pitch};
  depth_ = extent[2];
  slice_pitch_ = slice_pitch;
  checked(depth_, slice_pitch, begin());
}

bool Box::overlaps(const Box& other) const {
  if (begin() + span() <= other.begin() || other.begin() + other.span() <= begin()) return false;
  const size_t rows = depth_ * first_slice_.height, width = first_slice_.width;
  for (size_t own = 0, others = 0; own < rows && others < rows;) {
    if (row(own) + width <= other.row(others)) {
      ++own;
    } else if (other.row(others) + width <= row(own)) {
      ++others;
    } else {
      return true;
    }
  }
  return false;
}

Task copying(Call& call, cl_command_type type, const Box& to, const Box& from) {
  if (to.span() == 0) return {type};
  for (const Box* box : {&to, &from}) call.device().memory().checked_kind({box->begin(), box->span()});
  return {type, [to, from](runtime::Device& device, runtime::Stream& stream) {
            for (size_t i = 0; i < to.depth(); ++i) device.copy(stream, to.slice(i), from.slice(i));
          }};
}

Task filling(Call& call, cl_command_type type, const runtime::Region& to, const void* pattern,
             size_t pattern_bytes) {
  require(pattern != nullptr && std::has_single_bit(pattern_bytes) && pattern_bytes <= kBufferAlignment,
          "the pattern must have 1, 2, 4, ... or 128 bytes");
  require(to.begin % pattern_bytes == 0 && to.width % pattern_bytes == 0,
          "the range is not made of whole, aligned patterns");
  if (to.empty()) return {type};
  call.device().memory().checked_kind(to);
  return {type,
          [fill = call.device().filling(to, {static_cast<const std::byte*>(pattern), pattern_bytes})](
              runtime::Device& device, runtime::Stream& stream) { device.queue().submit(stream, fill); }};
}

void check_map_flags(cl_map_flags flags) {
  require(flags == CL_MAP_WRITE_INVALIDATE_REGION || (flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}) == 0,
          "the flags are unknown, or contradict each other");
}

void check_migration_flags(cl_mem_migration_flags flags) {
  require((flags & ~cl_mem_migration_flags{CL_MIGRATE_MEM_OBJECT_HOST |
                                           CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED}) == 0,
          "a flag is unknown");
}

}  // namespace heddle::opencl
