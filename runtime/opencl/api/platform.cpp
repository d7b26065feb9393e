// The platform, and what the loader finds the driver by.
#include <string_view>

#include "runtime/opencl/api/answer.h"
#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/context.h"

namespace heddle::opencl {
namespace {

void get_platform_ids(Call& /*call*/, cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  require(platforms != nullptr ? room > 0 : count != nullptr, "there is no room for the answer");
  if (platforms != nullptr) *platforms = the_platform();
  if (count != nullptr) *count = 1;
}

void get_platform_info(Call& /*call*/, cl_platform_id platform, cl_platform_info name, size_t room,
                       void* place, size_t* size) {
  check_platform(platform);
  const Answer answer{room, place, size};
  switch (name) {
    case CL_PLATFORM_PROFILE:
      return answer.text("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
      return answer.text("OpenCL 3.0 heddle " HEDDLE_VERSION);
    case CL_PLATFORM_NUMERIC_VERSION:
      return answer.as<cl_version>(CL_MAKE_VERSION(3, 0, 0));
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
      return answer.text("heddle");
    case CL_PLATFORM_EXTENSIONS:
      return answer.text("cl_khr_icd");
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
      return answer.as<cl_name_version>(name_and_version("cl_khr_icd", CL_MAKE_VERSION(1, 0, 0)));
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
      return answer.as<cl_ulong>(0);
    default:
      Answer::unknown();
  }
}

void unload_compiler(Call& /*call*/) {}

void unload_platform_compiler(Call& /*call*/, cl_platform_id platform) {
  require(platform == the_platform(), "the platform is not heddle's", CL_INVALID_PLATFORM);
}

const cl_icd_dispatch& entries();

void* CL_API_CALL find_extension(const char* function) {
  const std::string_view name = function != nullptr ? function : "";
  if (name == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(entries().clGetPlatformIDs);
  if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(entries().clGetPlatformInfo);
  if (name == "clGetKernelSubGroupInfoKHR")
    return reinterpret_cast<void*>(entries().clGetKernelSubGroupInfoKHR);
  return nullptr;
}

cl_icd_dispatch make_table() {
  cl_icd_dispatch table{};
  HEDDLE_ENTRY(clGetPlatformIDs, get_platform_ids);
  HEDDLE_ENTRY(clGetPlatformInfo, get_platform_info);
  HEDDLE_ENTRY(clUnloadCompiler, unload_compiler);
  HEDDLE_ENTRY(clUnloadPlatformCompiler, unload_platform_compiler);
  table.clGetExtensionFunctionAddress = find_extension;
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* function) {
    return platform == the_platform() ? find_extension(function) : nullptr;
  };
  for (const auto add :
       {add_absent_entries, add_buffer_entries, add_building_entries, add_context_entries, add_device_entries,
        add_event_entries, add_kernel_entries, add_launch_entries, add_program_entries, add_queue_entries,
        add_shared_memory_entries, add_transfer_entries})
    add(table);
  return table;
}

const cl_icd_dispatch& entries() {
  static const cl_icd_dispatch table = make_table();
  return table;
}

}  // namespace

const void* dispatch_table() { return &entries(); }

}  // namespace heddle::opencl

[[gnu::visibility("default")]] void* CL_API_CALL clGetExtensionFunctionAddress(const char* function) {
  return heddle::opencl::find_extension(function);
}
