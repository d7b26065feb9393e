// Compiling and linking. Each is done before its call returns.
#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/compile/compiler.h"
#include "runtime/opencl/compile/linker.h"
#include "runtime/opencl/program.h"

namespace heddle::opencl {
namespace {

using Listener = void(CL_CALLBACK*)(cl_program program, void* user_data);

/// The arguments that the three calls have in common.
struct Request {
  Request(cl_uint count, const cl_device_id* devices, const char* text, Listener callback, void* data)
      : options(text != nullptr ? text : ""), listener(callback), user_data(data) {
    check_devices(count, devices);
    require(listener != nullptr || user_data == nullptr, "there is user data, but no callback");
  }

  template <typename Options>
  Options parse(cl_int code) const {
    try {
      return Options(options);
    } catch (const std::invalid_argument& error) {
      throw Refusal(code, error.what());
    }
  }

  /// Gives the program what `make` returns, or the log of its failure.
  void carry_out(Program& program, cl_int failure, const std::function<Binary()>& make) const {
    require(program.kernel_count == 0, "the program has kernels already", CL_INVALID_OPERATION);
    if (listener != nullptr)
      Call::afterwards([*this, handle = program.handle()] { listener(handle, user_data); });
    program.options = options;
    program.module = nullptr;
    try {
      program.binary = make();
      program.status = CL_BUILD_SUCCESS;
      program.log = std::exchange(program.binary->log, {});
    } catch (const std::exception& error) {
      if (program.source) program.binary.reset();
      program.status = CL_BUILD_ERROR;
      program.log = error.what();
      const size_t blamed = program.log.find("error:");
      const size_t first = blamed == std::string::npos ? 0 : program.log.rfind('\n', blamed) + 1;
      throw Refusal(failure, program.log.substr(first, program.log.find('\n', first) - first));
    }
  }

  std::string options;
  Listener listener;
  void* user_data;
};

void build(Call& /*call*/, cl_program handle, cl_uint count, const cl_device_id* devices, const char* text,
           Listener listener, void* user_data) {
  Program& program = Program::of(handle);
  const Request request(count, devices, text, listener, user_data);
  const auto options = request.parse<CompilerOptions>(CL_INVALID_BUILD_OPTIONS);
  require(program.source || program.binary, "the program has neither a source nor a binary",
          CL_INVALID_OPERATION);
  request.carry_out(program, CL_BUILD_PROGRAM_FAILURE, [&] {
    Binary input = program.source ? compile(*program.source, options) : *program.binary;
    if (input.type == Binary::Type::kExecutable) return input;
    Binary executable = make_executable({&input, 1});
    executable.log = std::move(input.log);
    return executable;
  });
}

void compile_object(Call& /*call*/, cl_program handle, cl_uint count, const cl_device_id* devices,
                    const char* text, cl_uint header_count, const cl_program* header_programs,
                    const char** names, Listener listener, void* user_data) {
  Program& program = Program::of(handle);
  const Request request(count, devices, text, listener, user_data);
  require((header_count == 0) == (header_programs == nullptr) && (header_count == 0) == (names == nullptr),
          "the lists of headers and their length disagree");
  const auto options = request.parse<CompilerOptions>(CL_INVALID_COMPILER_OPTIONS);
  require(program.source.has_value(), "the program has no source", CL_INVALID_OPERATION);
  Headers headers;
  for (cl_uint i = 0; i < header_count; ++i) {
    const Program& header = Program::of(header_programs[i]);
    require(names[i] != nullptr && header.source, "a header has no name, or no source");
    headers.emplace(names[i], *header.source);
  }
  request.carry_out(program, CL_COMPILE_PROGRAM_FAILURE,
                    [&] { return compile(*program.source, options, headers); });
}

/// A program that fails to link is handed out too, for its log.
cl_program CL_API_CALL link_objects(cl_context context, cl_uint count, const cl_device_id* devices,
                                    const char* text, cl_uint input_count, const cl_program* inputs,
                                    Listener listener, void* user_data, cl_int* error) {
  cl_program result = nullptr;
  const cl_int code = Call::run("clLinkProgram", [&](Call& /*call*/) {
    const auto program = std::make_shared<Program>(Context::of(context));
    const Request request(count, devices, text, listener, user_data);
    require(input_count > 0 && inputs != nullptr, "there is nothing to link");
    const auto options = request.parse<LinkerOptions>(CL_INVALID_LINKER_OPTIONS);
    std::vector<Binary> parts;
    for (cl_program input : std::span(inputs, input_count)) {
      const std::optional<Binary>& binary = Program::of(input).binary;
      require(binary && binary->type != Binary::Type::kExecutable, "only objects and libraries can be linked",
              CL_INVALID_OPERATION);
      parts.push_back(*binary);
    }
    result = program->hand_out();
    request.carry_out(*program, CL_LINK_PROGRAM_FAILURE,
                      [&] { return options.makes_library ? make_library(parts) : make_executable(parts); });
  });
  if (error != nullptr) *error = code;
  return result;
}

}  // namespace

void add_building_entries(cl_icd_dispatch& table) {
  HEDDLE_ENTRY(clBuildProgram, build);
  HEDDLE_ENTRY(clCompileProgram, compile_object);
  table.clLinkProgram = link_objects;
}

}  // namespace heddle::opencl
