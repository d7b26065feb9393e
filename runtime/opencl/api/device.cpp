// The device: a GPU with the sizes of the machine that is simulated.
#include <fmt/format.h>

#include "model/system/arithmetic.h"
#include "runtime/device/target.h"
#include "runtime/opencl/api/answer.h"
#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/compile/features.h"
#include "runtime/opencl/context.h"
#include "runtime/opencl/limits.h"

namespace heddle::opencl {
namespace {

constexpr cl_version kVersion = CL_MAKE_VERSION(3, 0, 0);
constexpr cl_device_fp_config kIeee =
    CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;
constexpr cl_device_atomic_capabilities kAtomics =
    CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
    CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;

std::vector<cl_name_version> with_version(std::span<const char* const> names, cl_version version) {
  std::vector<cl_name_version> entries;
  for (const char* name : names) entries.push_back(name_and_version(name, version));
  return entries;
}

void get_device_ids(Call& /*call*/, cl_platform_id platform, cl_device_type type, cl_uint room,
                    cl_device_id* devices, cl_uint* count) {
  check_platform(platform);
  require(devices != nullptr ? room > 0 : count != nullptr, "there is no room for the answer");
  if (count != nullptr) *count = 0;
  check_device_type(type);
  if (devices != nullptr) *devices = the_device();
  if (count != nullptr) *count = 1;
}

/// Images, pipes, queues on the device, sub-devices, half precision and intermediate languages.
void describe_absence(cl_device_info name, const Answer& answer) {
  switch (name) {
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_SAMPLERS:
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
    case CL_DEVICE_PIPE_SUPPORT:
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
      return answer.as<cl_uint>(0);
    // NOLINTNEXTLINE(bugprone-branch-clone): the specification gives them different types
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
    case CL_DEVICE_PARENT_DEVICE:
    case CL_DEVICE_PARTITION_PROPERTIES:
      return answer.as<size_t>(0);
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
    case CL_DEVICE_HALF_FP_CONFIG:
      return answer.as<cl_bitfield>(0);
    case CL_DEVICE_BUILT_IN_KERNELS:
    case CL_DEVICE_IL_VERSION:
      return answer.text("");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
    case CL_DEVICE_ILS_WITH_VERSION:
    case CL_DEVICE_PARTITION_TYPE:
      return answer.bytes(nullptr, 0);
    default:
      Answer::unknown();
  }
}

/// What all machines have in common.
void describe_driver(cl_device_info name, const Answer& answer) {
  switch (name) {
    case CL_DEVICE_TYPE:
      return answer.as<cl_device_type>(CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_PLATFORM:
      return answer.as<cl_platform_id>(the_platform());
    case CL_DEVICE_VENDOR:
      return answer.text("heddle");
    case CL_DRIVER_VERSION:
      return answer.text(HEDDLE_VERSION);
    case CL_DEVICE_PROFILE:
      return answer.text("FULL_PROFILE");
    case CL_DEVICE_VERSION:
      return answer.text("OpenCL 3.0 heddle");
    case CL_DEVICE_NUMERIC_VERSION:
      return answer.as<cl_version>(kVersion);
    case CL_DEVICE_OPENCL_C_VERSION:
      return answer.text("OpenCL C 1.2 ");
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
      return answer.text("v0000-01-01-00");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return answer.list(std::vector{name_and_version("OpenCL C", CL_MAKE_VERSION(1, 0, 0)),
                                     name_and_version("OpenCL C", CL_MAKE_VERSION(1, 1, 0)),
                                     name_and_version("OpenCL C", CL_MAKE_VERSION(1, 2, 0)),
                                     name_and_version("OpenCL C", kVersion)});
    case CL_DEVICE_OPENCL_C_FEATURES:
      return answer.list(with_version(kFeatures, kVersion));
    case CL_DEVICE_EXTENSIONS:
      return answer.text(fmt::format("{}", fmt::join(kExtensions, " ")));
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
      return answer.list(with_version(kExtensions, CL_MAKE_VERSION(1, 0, 0)));
    // NOLINTNEXTLINE(bugprone-branch-clone): the specification gives them different types
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
      return answer.as<cl_bool>(CL_TRUE);
    case CL_DEVICE_REFERENCE_COUNT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
      return answer.as<cl_uint>(1);
    case CL_DEVICE_VENDOR_ID:
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:
      return answer.as<cl_uint>(0);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
      return answer.as<cl_uint>(3);
    case CL_DEVICE_ADDRESS_BITS:
    case CL_DEVICE_MAX_CONSTANT_ARGS:
      return answer.as<cl_uint>(64);
    case CL_DEVICE_MAX_PARAMETER_SIZE:
      return answer.as<size_t>(4096);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
      return answer.as<cl_uint>(8 * kBufferAlignment);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
      return answer.as<cl_uint>(kBufferAlignment);
    case CL_DEVICE_SINGLE_FP_CONFIG:
      // Arithmetic keeps subnormal numbers, but libclc's functions are built to flush them.
      return answer.as<cl_device_fp_config>(kIeee | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
      return answer.as<cl_device_fp_config>(kIeee | CL_FP_DENORM);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
      return answer.as<cl_device_mem_cache_type>(CL_READ_WRITE_CACHE);
    case CL_DEVICE_LOCAL_MEM_TYPE:
      return answer.as<cl_device_local_mem_type>(CL_LOCAL);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
      return answer.as<cl_ulong>(64 << 10);
    case CL_DEVICE_EXECUTION_CAPABILITIES:
      return answer.as<cl_device_exec_capabilities>(CL_EXEC_KERNEL);
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
      return answer.as<cl_command_queue_properties>(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
                                                    CL_QUEUE_PROFILING_ENABLE);
    case CL_DEVICE_SVM_CAPABILITIES:
      return answer.as<cl_device_svm_capabilities>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER |
                                                   CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
      return answer.as<cl_device_atomic_capabilities>(kAtomics);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return answer.as<cl_device_atomic_capabilities>(kAtomics | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
    default:
      describe_absence(name, answer);
  }
}

void get_device_info(Call& call, cl_device_id device, cl_device_info name, size_t room, void* place,
                     size_t* size) {
  check_device(device);
  const Answer answer{room, place, size};
  const model::Config& config = call.config();
  switch (name) {
    case CL_DEVICE_NAME:
      return answer.text(config.gpu.name);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return answer.as<cl_uint>(config.gpu.sm_count);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
      return answer.as<cl_uint>(config.gpu.clock_mhz);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
      return answer.as<size_t>(model::divide_up(1000U, config.gpu.clock_mhz));
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return answer.as<size_t>(largest_group(config));
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return answer.list(std::vector(3, largest_group(config)));
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return answer.as<size_t>(config.sm.warp_width);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
      return answer.as<cl_uint>(model::divide_up(largest_group(config), config.sm.warp_width));
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
      return answer.as<cl_ulong>(memory_bytes(config));
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
      return answer.as<cl_ulong>(largest_allocation(config));
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
      return answer.as<cl_uint>(config.memory.line_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
      return answer.as<cl_ulong>(config.l2.bytes);
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return answer.as<cl_ulong>(runtime::default_shared_limit(config));
    case CL_DEVICE_PRINTF_BUFFER_SIZE:
      return answer.as<size_t>(call.device().limits().printf_bytes);
    default:
      describe_driver(name, answer);
  }
}

void count_reference(Call& /*call*/, cl_device_id device) { check_device(device); }

}  // namespace

void add_device_entries(cl_icd_dispatch& table) {
  HEDDLE_ENTRY(clGetDeviceIDs, get_device_ids);
  HEDDLE_ENTRY(clGetDeviceInfo, get_device_info);
  HEDDLE_ENTRY(clRetainDevice, count_reference);
  HEDDLE_ENTRY(clReleaseDevice, count_reference);
  HEDDLE_ENTRY(clRetainDeviceEXT, count_reference);
  HEDDLE_ENTRY(clReleaseDeviceEXT, count_reference);
}

}  // namespace heddle::opencl
