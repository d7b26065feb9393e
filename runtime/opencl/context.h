// The one platform, its one device, and contexts.
#pragma once

#include <span>

#include "runtime/opencl/allocation.h"
#include "runtime/opencl/object.h"

namespace heddle::opencl {

cl_platform_id the_platform();
cl_device_id the_device();

/// Null stands for ours.
inline void check_platform(cl_platform_id platform) {
  require(platform == nullptr || platform == the_platform(), "the platform is not heddle's",
          CL_INVALID_PLATFORM);
}
inline void check_device(cl_device_id device) {
  require(device == the_device(), "the device is not heddle's", CL_INVALID_DEVICE);
}
/// The list may be absent.
void check_devices(cl_uint count, const cl_device_id* devices);
/// Throws unless the device is of that type.
void check_device_type(cl_device_type type);

/// The entries of a list of keys and values, with its closing zero; empty for a null one.
template <typename Property>
std::vector<Property> copy_properties(const Property* list) {
  size_t count = 0;
  while (list != nullptr && list[count] != 0) count += 2;
  return {list, list + (list != nullptr ? count + 1 : 0)};
}

class Context final : public ObjectOf<Context, cl_context, CL_INVALID_CONTEXT> {
 public:
  using Listener = void(CL_CALLBACK*)(const char* message, const void* details, size_t detail_bytes,
                                      void* user_data);

  Context(std::vector<cl_context_properties> list, Listener listener, void* user_data);
  ~Context() override;

  /// Tells each context's listener about an error.
  static void notify_all(const std::string& message);

  /// Throws unless an object's context is this one.
  void check_owns(const std::shared_ptr<Context>& owner) const {
    require(owner.get() == this, "the objects belong to different contexts", CL_INVALID_CONTEXT);
  }

  /// The block of shared virtual memory that holds an address, or null.
  std::shared_ptr<Allocation> shared_block_at(const void* pointer) const;

  const std::vector<cl_context_properties> properties;
  std::map<runtime::Address, std::shared_ptr<Allocation>> shared_blocks;

 private:
  Listener listener_;
  void* user_data_;
};

}  // namespace heddle::opencl
