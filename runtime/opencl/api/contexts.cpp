// Contexts. They all share the one device.
#include <set>

#include "runtime/opencl/api/answer.h"
#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/context.h"

namespace heddle::opencl {
namespace {

std::vector<cl_context_properties> checked_properties(const cl_context_properties* list) {
  std::vector<cl_context_properties> properties = copy_properties(list);
  std::set<cl_context_properties> seen;
  for (size_t i = 0; i + 1 < properties.size(); i += 2) {
    const cl_context_properties key = properties[i], value = properties[i + 1];
    const bool is_known = key == CL_CONTEXT_PLATFORM ||
                          (key == CL_CONTEXT_INTEROP_USER_SYNC && (value == CL_TRUE || value == CL_FALSE));
    require(is_known && seen.insert(key).second, "a property is unknown, or comes twice",
            CL_INVALID_PROPERTY);
    require(key != CL_CONTEXT_PLATFORM || reinterpret_cast<cl_platform_id>(value) == the_platform(),
            "the platform is not heddle's", CL_INVALID_PLATFORM);
  }
  return properties;
}

cl_context create_from_type(Call& call, const cl_context_properties* list, cl_device_type type,
                            Context::Listener listener, void* user_data) {
  std::vector<cl_context_properties> properties = checked_properties(list);
  require(listener != nullptr || user_data == nullptr, "there is user data, but no callback");
  check_device_type(type);
  call.device();
  return std::make_shared<Context>(std::move(properties), listener, user_data)->hand_out();
}

cl_context create(Call& call, const cl_context_properties* list, cl_uint count, const cl_device_id* devices,
                  Context::Listener listener, void* user_data) {
  require(count > 0, "there is no device");
  check_devices(count, devices);
  return create_from_type(call, list, CL_DEVICE_TYPE_GPU, listener, user_data);
}

void get_info(Call& /*call*/, cl_context handle, cl_context_info name, size_t room, void* place,
              size_t* size) {
  const Context& context = Context::of(handle);
  const Answer answer{room, place, size};
  switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
      return answer.as<cl_uint>(context.references());
    case CL_CONTEXT_NUM_DEVICES:
      return answer.as<cl_uint>(1);
    case CL_CONTEXT_DEVICES:
      return answer.as<cl_device_id>(the_device());
    case CL_CONTEXT_PROPERTIES:
      return answer.list(context.properties);
    default:
      Answer::unknown();
  }
}

}  // namespace

void add_context_entries(cl_icd_dispatch& table) {
  HEDDLE_ENTRY(clCreateContext, create);
  HEDDLE_ENTRY(clCreateContextFromType, create_from_type);
  HEDDLE_ENTRY(clRetainContext, retain<Context>);
  HEDDLE_ENTRY(clReleaseContext, release<Context>);
  HEDDLE_ENTRY(clGetContextInfo, get_info);
  HEDDLE_ENTRY(clSetContextDestructorCallback, set_destructor_callback<Context>);
}

}  // namespace heddle::opencl
