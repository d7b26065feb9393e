// Kernels, and their arguments.
#include <fmt/core.h>

#include <numeric>

#include "runtime/opencl/api/answer.h"
#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/program.h"

namespace heddle::opencl {
namespace {

using Space = Parameter::Space;

cl_kernel new_kernel(Call& call, Program& program, const Signature& signature) {
  if (program.module == nullptr)
    program.module =
        &call.device().load(std::array{ptx::Unit{program.binary->units.at(0), "the program's PTX"}});
  require(program.module->kernel(signature.name) != nullptr, "the binary lacks that kernel",
          CL_INVALID_PROGRAM_EXECUTABLE);
  return std::make_shared<Kernel>(program, signature)->hand_out();
}

cl_kernel create(Call& call, cl_program handle, const char* name) {
  Program& program = Program::of(handle);
  const std::vector<Signature>& signatures = program.signatures();
  require(name != nullptr, "the name is null");
  const auto found = std::ranges::find(signatures, name, &Signature::name);
  if (found == signatures.end()) throw Refusal(CL_INVALID_KERNEL_NAME);  // pyopencl tries every attribute
  return new_kernel(call, program, *found);
}

void create_all(Call& call, cl_program handle, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  Program& program = Program::of(handle);
  const std::vector<Signature>& signatures = program.signatures();
  require(kernels == nullptr || room >= signatures.size(), "there is no room for all kernels");
  for (size_t i = 0; kernels != nullptr && i < signatures.size(); ++i)
    kernels[i] = new_kernel(call, program, signatures[i]);
  if (count != nullptr) *count = static_cast<cl_uint>(signatures.size());
}

cl_kernel duplicate(Call& /*call*/, cl_kernel handle) {
  const Kernel& original = Kernel::of(handle);
  const auto kernel = std::make_shared<Kernel>(*original.program, original.signature);
  kernel->arguments = original.arguments;
  return kernel->hand_out();
}

const Parameter& parameter_at(const Kernel& kernel, cl_uint index) {
  const std::vector<Parameter>& parameters = kernel.signature.parameters;
  if (index < parameters.size()) return parameters[index];
  throw Refusal(CL_INVALID_ARG_INDEX, fmt::format("{} has {} arguments, so none has the index {}",
                                                  kernel.signature.name, parameters.size(), index));
}

std::vector<std::byte> bytes_of(const void* value, size_t size) {
  const auto* const first = static_cast<const std::byte*>(value);
  return {first, first + size};
}

void set_argument(Call& /*call*/, cl_kernel handle, cl_uint index, size_t size, const void* value) {
  Kernel& kernel = Kernel::of(handle);
  const Parameter& parameter = parameter_at(kernel, index);
  const auto check = [&](bool holds, cl_int code, const std::string& otherwise) {
    if (!holds)
      throw Refusal(
          code, fmt::format("the argument '{}' of {} {}", parameter.name, kernel.signature.name, otherwise));
  };
  if (parameter.space == Space::kLocal) {
    check(value == nullptr, CL_INVALID_ARG_VALUE, "is local memory, which takes no value");
    check(size > 0, CL_INVALID_ARG_SIZE, "needs a size");
    kernel.arguments[index] = {.bytes = {}, .local_bytes = size};
    return;
  }
  const bool needs_handle = parameter.type == "sampler_t" || parameter.access != "none";
  check(!needs_handle || size == sizeof(cl_mem), CL_INVALID_ARG_SIZE, "has the size of a handle");
  check(parameter.type != "sampler_t", CL_INVALID_SAMPLER, "is a sampler, and the device has none");
  check(parameter.access == "none", CL_INVALID_MEM_OBJECT, "is an image or a pipe, and the device has none");
  check(value != nullptr || parameter.space != Space::kPrivate, CL_INVALID_ARG_VALUE, "needs a value");
  if (size != parameter.bytes)
    check(false, CL_INVALID_ARG_SIZE, fmt::format("has {} bytes, not {}", parameter.bytes, size));
  if (parameter.space == Space::kPrivate) {
    kernel.arguments[index] = {bytes_of(value, size)};
    return;
  }
  cl_mem memory = nullptr;
  if (value != nullptr) std::memcpy(static_cast<void*>(&memory), value, size);
  const std::shared_ptr<Buffer> buffer = memory != nullptr ? Buffer::of(memory).shared() : nullptr;
  const runtime::Address address = buffer ? buffer->address : 0;
  kernel.arguments[index] = {bytes_of(&address, sizeof address), buffer};
}

void set_shared_argument(Call& /*call*/, cl_kernel handle, cl_uint index, const void* pointer) {
  Kernel& kernel = Kernel::of(handle);
  const Space space = parameter_at(kernel, index).space;
  require(space == Space::kGlobal || space == Space::kConstant,
          "the argument is no pointer to global or constant memory", CL_INVALID_ARG_VALUE);
  kernel.arguments[index] = {bytes_of(static_cast<const void*>(&pointer), sizeof pointer)};
}

/// Kernels can reach all shared virtual memory anyway.
void set_execution_info(Call& /*call*/, cl_kernel handle, cl_kernel_exec_info name, size_t size,
                        const void* value) {
  Kernel::of(handle);
  require(value != nullptr, "the value is null");
  if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
    return require(size % sizeof(void*) == 0, "the size is not that of a list of pointers");
  require(name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && size == sizeof(cl_bool),
          "the name is unknown, or the size wrong");
  require(*static_cast<const cl_bool*>(value) == CL_FALSE, "kernels reach only memory from clSVMAlloc",
          CL_INVALID_OPERATION);
}

void get_info(Call& /*call*/, cl_kernel handle, cl_kernel_info name, size_t room, void* place, size_t* size) {
  const Kernel& kernel = Kernel::of(handle);
  const Answer answer{room, place, size};
  switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
      return answer.text(kernel.signature.name);
    case CL_KERNEL_NUM_ARGS:
      return answer.as<cl_uint>(kernel.arguments.size());
    case CL_KERNEL_REFERENCE_COUNT:
      return answer.as<cl_uint>(kernel.references());
    case CL_KERNEL_CONTEXT:
      return answer.as<cl_context>(kernel.program->context->handle());
    case CL_KERNEL_PROGRAM:
      return answer.as<cl_program>(kernel.program->handle());
    case CL_KERNEL_ATTRIBUTES:
      return answer.text(kernel.signature.attributes);
    default:
      Answer::unknown();
  }
}

void get_argument_info(Call& /*call*/, cl_kernel handle, cl_uint index, cl_kernel_arg_info name, size_t room,
                       void* place, size_t* size) {
  constexpr std::array<cl_uint, 4> kSpaces{CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                           CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_LOCAL};
  const Kernel& kernel = Kernel::of(handle);
  const Parameter& parameter = parameter_at(kernel, index);
  if (!kernel.signature.tells_arguments) throw Refusal(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  const auto flag = [&](const char* word, cl_bitfield bit) {
    return parameter.qualifiers.find(word) != std::string::npos ? bit : 0;
  };
  const Answer answer{room, place, size};
  switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return answer.as<cl_uint>(kSpaces.at(static_cast<size_t>(parameter.space)));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return answer.as<cl_uint>(parameter.access == "read_only"    ? CL_KERNEL_ARG_ACCESS_READ_ONLY
                                : parameter.access == "write_only" ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY
                                : parameter.access == "read_write" ? CL_KERNEL_ARG_ACCESS_READ_WRITE
                                                                   : CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_NAME:
      return answer.text(parameter.type);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return answer.as<cl_bitfield>(flag("const", CL_KERNEL_ARG_TYPE_CONST) |
                                    flag("restrict", CL_KERNEL_ARG_TYPE_RESTRICT) |
                                    flag("volatile", CL_KERNEL_ARG_TYPE_VOLATILE));
    case CL_KERNEL_ARG_NAME:
      return answer.text(parameter.name);
    default:
      Answer::unknown();
  }
}

ptx::Dim3 largest_shape(Call& call, const Kernel& kernel) {
  const size_t most = largest_group(call.config());
  const std::vector<size_t>& required = kernel.signature.required_size;
  ptx::Dim3 shape{static_cast<uint32_t>(most)};
  for (size_t axis = 0; axis < required.size(); ++axis) shape[axis] = static_cast<uint32_t>(required[axis]);
  return shape.count() <= most ? shape : ptx::Dim3{static_cast<uint32_t>(most)};
}

void get_work_group_info(Call& call, cl_kernel handle, cl_device_id device, cl_kernel_work_group_info name,
                         size_t room, void* place, size_t* size) {
  const Kernel& kernel = Kernel::of(handle);
  if (device != nullptr) check_device(device);
  const std::vector<size_t>& required = kernel.signature.required_size;
  const Answer answer{room, place, size};
  switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
      return answer.as<size_t>(largest_group(call.config()));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
      return answer.list(required.empty() ? std::vector<size_t>(3) : required);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return answer.as<size_t>(call.config().sm.warp_width);
    case CL_KERNEL_LOCAL_MEM_SIZE:
      return answer.as<cl_ulong>(kernel.code.shared_bytes(largest_shape(call, kernel)) +
                                 kernel.local_argument_bytes());
    case CL_KERNEL_PRIVATE_MEM_SIZE:
      return answer.as<cl_ulong>(kernel.code.unconstrained_program().local_bytes);
    default:
      Answer::unknown();
  }
}

void get_sub_group_info(Call& call, cl_kernel handle, cl_device_id device, cl_kernel_sub_group_info name,
                        size_t input_bytes, const void* input, size_t room, void* place, size_t* size) {
  Kernel::of(handle);
  if (device != nullptr) check_device(device);
  const Answer answer{room, place, size};
  const size_t width = call.config().sm.warp_width,
               most = model::divide_up(largest_group(call.config()), width);
  const auto product = [&](size_t most_factors) {
    const std::span factors(static_cast<const size_t*>(input), input_bytes / sizeof(size_t));
    require(input != nullptr && input_bytes == factors.size_bytes() && !factors.empty() &&
                factors.size() <= most_factors,
            "the input is null, or its size wrong");
    return std::accumulate(factors.begin(), factors.end(), size_t{1}, std::multiplies());
  };
  switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
      return answer.as<size_t>(std::min(width, product(3)));
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
      return answer.as<size_t>(model::divide_up(product(3), width));
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
      const bool fits = product(1) > 0 && product(1) <= most;
      std::vector<size_t> sizes(place != nullptr ? std::clamp<size_t>(room / sizeof(size_t), 1, 3) : 3,
                                fits ? 1 : 0);
      sizes[0] *= std::min(product(1) * width, largest_group(call.config()));
      return answer.list(sizes);
    }
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
      return answer.as<size_t>(most);
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
      return answer.as<size_t>(0);
    default:
      Answer::unknown();
  }
}

}  // namespace

void add_kernel_entries(cl_icd_dispatch& table) {
  HEDDLE_ENTRY(clCreateKernel, create);
  HEDDLE_ENTRY(clCreateKernelsInProgram, create_all);
  HEDDLE_ENTRY(clCloneKernel, duplicate);
  HEDDLE_ENTRY(clSetKernelArg, set_argument);
  HEDDLE_ENTRY(clSetKernelArgSVMPointer, set_shared_argument);
  HEDDLE_ENTRY(clSetKernelExecInfo, set_execution_info);
  HEDDLE_ENTRY(clGetKernelInfo, get_info);
  HEDDLE_ENTRY(clGetKernelArgInfo, get_argument_info);
  HEDDLE_ENTRY(clGetKernelWorkGroupInfo, get_work_group_info);
  HEDDLE_ENTRY(clGetKernelSubGroupInfo, get_sub_group_info);
  HEDDLE_ENTRY(clGetKernelSubGroupInfoKHR, get_sub_group_info);
  HEDDLE_ENTRY(clRetainKernel, retain<Kernel>);
  HEDDLE_ENTRY(clReleaseKernel, release<Kernel>);
}

}  // namespace heddle::opencl
