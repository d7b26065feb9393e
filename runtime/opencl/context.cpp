#include "runtime/opencl/context.h"

#include "runtime/opencl/call.h"

namespace heddle::opencl {
namespace {

std::vector<Context*>& contexts() {
  static std::vector<Context*> all;
  return all;
}

}  // namespace

cl_platform_id the_platform() {
  static const void* handle = dispatch_table();
  return reinterpret_cast<cl_platform_id>(&handle);
}

cl_device_id the_device() {
  static const void* handle = dispatch_table();
  return reinterpret_cast<cl_device_id>(&handle);
}

void check_devices(cl_uint count, const cl_device_id* devices) {
  require((count == 0) == (devices == nullptr), "the list of devices and its length disagree");
  for (cl_device_id device : std::span(devices, count)) check_device(device);
}

void check_device_type(cl_device_type type) {
  constexpr cl_device_type kOurs = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_GPU;
  constexpr cl_device_type kKnown =
      kOurs | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  if (type == CL_DEVICE_TYPE_ALL) return;
  require(type != 0 && (type & ~kKnown) == 0, "there is no such type of device", CL_INVALID_DEVICE_TYPE);
  if ((type & kOurs) == 0) throw Refusal(CL_DEVICE_NOT_FOUND);
}

Context::Context(std::vector<cl_context_properties> list, Listener listener, void* user_data)
    : properties(std::move(list)), listener_(listener), user_data_(user_data) {
  contexts().push_back(this);
}

Context::~Context() { std::erase(contexts(), this); }

void Context::notify_all(const std::string& message) {
  static thread_local bool is_listening = false;  // a listener's own wrong call must not call it again
  for (const Context* context : contexts()) {
    if (context->listener_ == nullptr || is_listening) continue;
    Call::afterwards([listener = context->listener_, user_data = context->user_data_, message] {
      is_listening = true;
      listener(message.c_str(), nullptr, 0, user_data);
      is_listening = false;
    });
  }
}

std::shared_ptr<Allocation> Context::shared_block_at(const void* pointer) const {
  const runtime::Address address = runtime::address_of(pointer);
  auto after = shared_blocks.upper_bound(address);
  if (after == shared_blocks.begin()) return nullptr;
  const std::shared_ptr<Allocation>& block = (--after)->second;
  return address - block->begin < block->bytes ? block : nullptr;
}

}  // namespace heddle::opencl
