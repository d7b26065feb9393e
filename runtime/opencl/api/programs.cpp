// Programs, from source or from a binary.
#include "runtime/opencl/api/answer.h"
#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/compile/linker.h"
#include "runtime/opencl/program.h"

namespace heddle::opencl {
namespace {

cl_program create_with_source(Call& /*call*/, cl_context context, cl_uint count, const char** strings,
                              const size_t* lengths) {
  const auto program = std::make_shared<Program>(Context::of(context));
  require(count > 0 && strings != nullptr, "there is no source");
  std::string& source = program->source.emplace();
  for (cl_uint i = 0; i < count; ++i) {
    require(strings[i] != nullptr, "a string is null");
    // Programs give the size of their buffer as the length.
    source.append(strings[i], lengths != nullptr && lengths[i] > 0 ? strnlen(strings[i], lengths[i])
                                                                   : std::strlen(strings[i]));
  }
  return program->hand_out();
}

cl_program create_with_binary(Call& /*call*/, cl_context context, cl_uint count, const cl_device_id* devices,
                              const size_t* lengths, const unsigned char** binaries, cl_int* statuses) {
  const auto program = std::make_shared<Program>(Context::of(context));
  require(count > 0 && lengths != nullptr && binaries != nullptr, "there is no binary");
  check_devices(count, devices);
  cl_int worst = CL_SUCCESS;
  for (cl_uint i = 0; i < count; ++i) {
    const bool is_given = lengths[i] > 0 && binaries[i] != nullptr;
    if (is_given) program->binary = Binary::parse({reinterpret_cast<const char*>(binaries[i]), lengths[i]});
    const cl_int status = !is_given ? CL_INVALID_VALUE : program->binary ? CL_SUCCESS : CL_INVALID_BINARY;
    if (statuses != nullptr) statuses[i] = status;
    if (status != CL_SUCCESS) worst = status;
  }
  require(worst == CL_SUCCESS, "a binary is empty, damaged, or not from this version of heddle", worst);
  return program->hand_out();
}

std::string kernel_names(const Program& program) {
  std::string names;
  for (const Signature& kernel : program.signatures())
    names.append(names.empty() ? "" : ";").append(kernel.name);
  return names;
}

/// The answer is the program's list of places, and we fill the first.
void copy_binary(const std::string& bytes, const Answer& answer) {
  unsigned char* target = nullptr;
  if (answer.place != nullptr && answer.room >= sizeof target)
    target = *static_cast<unsigned char**>(answer.place);
  answer.as<unsigned char*>(target);
  if (target != nullptr) std::ranges::copy(bytes, target);
}

void get_info(Call& /*call*/, cl_program handle, cl_program_info name, size_t room, void* place,
              size_t* size) {
  const Program& program = Program::of(handle);
  const Answer answer{room, place, size};
  const auto binary = [&] { return program.binary ? program.binary->serialize() : ""; };
  switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
      return answer.as<cl_uint>(program.references());
    case CL_PROGRAM_CONTEXT:
      return answer.as<cl_context>(program.context->handle());
    case CL_PROGRAM_NUM_DEVICES:
      return answer.as<cl_uint>(1);
    case CL_PROGRAM_DEVICES:
      return answer.as<cl_device_id>(the_device());
    case CL_PROGRAM_SOURCE:
      return answer.text(program.source.value_or(""));
    case CL_PROGRAM_IL:
      return answer.bytes(nullptr, 0);
    case CL_PROGRAM_BINARY_SIZES:
      return answer.as<size_t>(binary().size());
    case CL_PROGRAM_BINARIES:
      return copy_binary(binary(), answer);
    case CL_PROGRAM_NUM_KERNELS:
      return answer.as<size_t>(program.signatures().size());
    case CL_PROGRAM_KERNEL_NAMES:
      return answer.text(kernel_names(program));
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
      return answer.as<cl_bool>(CL_FALSE);
    default:
      Answer::unknown();
  }
}

cl_program_binary_type type_of(const std::optional<Binary>& binary) {
  if (!binary) return CL_PROGRAM_BINARY_TYPE_NONE;
  if (binary->type == Binary::Type::kObject) return CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  return binary->type == Binary::Type::kLibrary ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                                : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

void get_build_info(Call& /*call*/, cl_program handle, cl_device_id device, cl_program_build_info name,
                    size_t room, void* place, size_t* size) {
  const Program& program = Program::of(handle);
  check_device(device);
  const Answer answer{room, place, size};
  switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
      return answer.as<cl_build_status>(program.status);
    case CL_PROGRAM_BUILD_OPTIONS:
      return answer.text(program.options);
    case CL_PROGRAM_BUILD_LOG:
      return answer.text(program.log);
    case CL_PROGRAM_BINARY_TYPE:
      return answer.as<cl_program_binary_type>(type_of(program.binary));
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return answer.as<size_t>(program.is_executable() ? global_variable_bytes(*program.binary) : 0);
    default:
      Answer::unknown();
  }
}

}  // namespace

void add_program_entries(cl_icd_dispatch& table) {
  HEDDLE_ENTRY(clCreateProgramWithSource, create_with_source);
  HEDDLE_ENTRY(clCreateProgramWithBinary, create_with_binary);
  HEDDLE_ENTRY(clGetProgramInfo, get_info);
  HEDDLE_ENTRY(clGetProgramBuildInfo, get_build_info);
  HEDDLE_ENTRY(clRetainProgram, retain<Program>);
  HEDDLE_ENTRY(clReleaseProgram, release<Program>);
}

}  // namespace heddle::opencl
