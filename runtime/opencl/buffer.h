#pragma once

#include <cstdlib>

#include <bit>
#include "model/system/arithmetic.h"
#include "runtime/opencl/context.h"
#include "runtime/opencl/limits.h"

namespace heddle::opencl {

inline constexpr cl_mem_flags kDeviceAccessFlags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
inline constexpr cl_mem_flags kHostAccessFlags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr cl_mem_flags kPlacementFlags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// Whether at most one of the `choices` is among the flags.
inline bool at_most_one(cl_bitfield flags, cl_bitfield choices) {
  return std::popcount(flags & choices) <= 1;
}

/// A buffer or a sub-buffer.
class Buffer final : public ObjectOf<Buffer, cl_mem, CL_INVALID_MEM_OBJECT> {
 public:
  struct Mapping {
    size_t offset;
    size_t bytes;
    bool writes;
  };

  /// Throws unless the range lies within the buffer.
  runtime::Region region(size_t offset, size_t bytes) const {
    require(offset <= size && bytes <= size - offset, "the range leaves the buffer");
    return {address + offset, bytes};
  }

  void check_host_may(bool read, bool write) const {
    const cl_mem_flags forbidden =
        CL_MEM_HOST_NO_ACCESS | (read ? CL_MEM_HOST_WRITE_ONLY : 0) | (write ? CL_MEM_HOST_READ_ONLY : 0);
    require((flags & forbidden) == 0, "the buffer's flags deny the host that access", CL_INVALID_OPERATION);
  }

  /// Where the host finds the buffer while it is mapped: in its own place, or in a copy.
  std::byte* host_view() {
    if (parent) return parent->host_view() + origin();
    if (storage->is_host_visible) return runtime::pointer_to(address);
    if (host_pointer != nullptr) return host_pointer;
    if (!copy_)
      copy_.reset(static_cast<std::byte*>(std::aligned_alloc(kPageBytes, model::round_up(size, kPageBytes))));
    if (!copy_) throw std::bad_alloc();
    return copy_.get();
  }

  size_t origin() const { return parent ? address - parent->address : 0; }

  std::shared_ptr<Context> context;
  std::shared_ptr<Buffer> parent;
  std::shared_ptr<Allocation> storage;
  runtime::Address address = 0;
  size_t size = 0;
  cl_mem_flags flags = 0;
  std::byte* host_pointer = nullptr;  ///< under CL_MEM_USE_HOST_PTR
  std::vector<cl_mem_properties> properties;
  std::vector<Mapping> mappings;

 private:
  std::unique_ptr<std::byte, decltype(&std::free)> copy_{nullptr, std::free};
};

}  // namespace heddle::opencl
