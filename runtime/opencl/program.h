// Programs, and their kernels.
#pragma once

#include <optional>

#include "runtime/device/module.h"
#include "runtime/opencl/buffer.h"
#include "runtime/opencl/compile/binary.h"

namespace heddle::opencl {

class Program final : public ObjectOf<Program, cl_program, CL_INVALID_PROGRAM> {
 public:
  explicit Program(Context& owner) : context(owner.shared()) {}

  bool is_executable() const {
    return status == CL_BUILD_SUCCESS && binary->type == Binary::Type::kExecutable;
  }
  const std::vector<Signature>& signatures() const {
    require(is_executable(), "the program has not been built", CL_INVALID_PROGRAM_EXECUTABLE);
    return binary->kernels;
  }

  const std::shared_ptr<Context> context;
  std::optional<std::string> source;
  std::optional<Binary> binary;
  cl_build_status status = CL_BUILD_NONE;
  std::string options;
  std::string log;
  runtime::Module* module = nullptr;  ///< from its first kernel on
  size_t kernel_count = 0;
};

class Kernel final : public ObjectOf<Kernel, cl_kernel, CL_INVALID_KERNEL> {
 public:
  struct Argument {
    std::vector<std::byte> bytes;
    std::weak_ptr<Buffer> buffer{};
    size_t local_bytes = 0;
  };

  Kernel(Program& home, const Signature& declared)
      : program(home.shared()),
        signature(declared),
        code(*home.module->kernel(declared.name)),
        arguments(declared.parameters.size()) {
    ++program->kernel_count;
  }
  ~Kernel() override { --program->kernel_count; }

  /// What an argument takes of local memory, so that the next is aligned.
  uint64_t local_room(const Argument& argument) const {
    return model::round_up(std::min<uint64_t>(argument.local_bytes, UINT32_MAX), signature.local_alignment);
  }

  uint64_t local_argument_bytes() const {
    uint64_t bytes = 0;
    for (const std::optional<Argument>& argument : arguments) bytes += argument ? local_room(*argument) : 0;
    return bytes;
  }

  const std::shared_ptr<Program> program;
  const Signature& signature;
  runtime::Kernel& code;
  std::vector<std::optional<Argument>> arguments;
};

}  // namespace heddle::opencl
