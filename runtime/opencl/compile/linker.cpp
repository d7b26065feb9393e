#include "runtime/opencl/compile/linker.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "ptx/analysis/effects.h"
#include "ptx/ir/parser.h"
#include "ptx/ir/printer.h"
#include "ptx/link/device_library.h"
#include "ptx/link/linker.h"
#include "ptx/passes/builder.h"

namespace heddle::opencl {
namespace {

namespace ir = ptx::ir;

ir::Module link_units(const Binary& library) {
  std::vector<ptx::ParsedUnit> units;
  for (const std::string& text : library.units) {
    const std::string origin = fmt::format("program {}", units.size() + 1);
    ir::Module module = ir::parse(text, origin);
    for (ir::Function& function : module.functions)  // a unit declares another's kernel as a function
      function.is_kernel |=
          !function.is_defined() && std::ranges::count(library.kernels, function.name, &Signature::name) > 0;
    units.push_back({std::move(module), origin});
  }
  return ptx::link(std::move(units));
}

/// A built-in function that we lack is a fault only where it is reached.
void check_definitions(const ir::Module& module) {
  const auto check = [](const std::string& name) {
    if (!name.starts_with("_Z") && !name.starts_with("__") && !ptx::is_in_device_library(name))
      throw std::runtime_error("error: '" + name + "' is used, but not defined");
  };
  for (const ir::Function& function : module.functions) {
    if (!function.is_defined()) check(function.name);
  }
  for (const ir::Variable& variable : module.variables) {
    if (variable.is_external()) check(variable.name);
  }
}

/// Gives each kernel that is called a twin that is a plain function.
void separate_called_kernels(ir::Module& module) {
  const auto twin_of = [](const std::string& kernel) { return kernel + "$called"; };
  std::set<std::string> called;
  for (ir::Function& function : module.functions) {
    for (ir::Block& block : function.blocks) {
      for (ir::Instruction& instruction : block.instructions) {
        if (instruction.opcode() != "call" || module.find_kernel(instruction.operands[0].text) == nullptr)
          continue;
        called.insert(instruction.operands[0].text);
        instruction.operands[0].text = twin_of(instruction.operands[0].text);
      }
    }
  }
  for (const std::string& name : called) {
    ir::Function twin = *module.find_kernel(name);
    twin.name = twin_of(name);
    twin.is_kernel = false;
    twin.tunings.clear();
    module.functions.push_back(std::move(twin));
  }
}

/// Passes can then move that memory, or give each merged block its own.
void rebase_local_pointers(ir::Module& module, ir::Function& kernel, const Signature& signature) {
  std::set<uint32_t> pointers;
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    if (signature.parameters[i].space == Parameter::Space::kLocal)
      pointers.insert(kernel.parameters.at(i).index);
  }
  if (pointers.empty()) return;
  ir::Variable& memory = module.variables.emplace_back();
  memory.name = kernel.name + "$local";
  memory.linkage = ".extern";
  memory.space = ir::StateSpace::kShared;
  memory.type = *ir::find_type("b8");
  memory.declared_alignment = signature.local_alignment;
  memory.elements = 0;

  for (ir::Block& block : kernel.blocks) {
    for (ir::Instruction& each : std::exchange(block.instructions, {})) {
      const ir::Operand* const place = ptx::analysis::address_of(each);
      const bool reads_pointer =
          place != nullptr && place->kind == ir::Operand::Kind::kVariable && pointers.contains(place->index);
      block.instructions.push_back(each);
      if (!reads_pointer) continue;
      const std::string type = ptx::analysis::access_bytes(each) == 8 ? "u64" : "u32";
      const ir::Operand base = ptx::Builder(kernel).new_register(type);
      block.instructions.push_back({"mov." + type, {}, {base, ptx::symbol(memory.name)}, each.location});
      block.instructions.push_back(
          {"add." + type, {}, {each.operands[0], each.operands[0], base}, each.location});
    }
  }
}

}  // namespace

Binary make_library(std::span<const Binary> parts) {
  Binary library;
  library.type = Binary::Type::kLibrary;
  for (const Binary& part : parts) {
    library.units.insert(library.units.end(), part.units.begin(), part.units.end());
    library.kernels.insert(library.kernels.end(), part.kernels.begin(), part.kernels.end());
    library.compiler = part.compiler;
  }
  return library;
}

Binary make_executable(std::span<const Binary> parts) {
  Binary executable = make_library(parts);
  ir::Module module = link_units(executable);
  check_definitions(module);
  separate_called_kernels(module);
  for (Signature& signature : executable.kernels) {
    const auto kernel = std::ranges::find(module.functions, signature.name, &ir::Function::name);
    if (kernel == module.functions.end() || kernel->parameters.size() != signature.parameters.size())
      throw std::runtime_error("error: the kernel " + signature.name + " has no counterpart in the PTX");
    for (size_t i = 0; i < signature.parameters.size(); ++i)
      signature.parameters[i].bytes =
          static_cast<uint32_t>(kernel->variables.at(kernel->parameters[i].index).bytes());
    rebase_local_pointers(module, *kernel, signature);
  }
  executable.type = Binary::Type::kExecutable;
  executable.units = {ir::print(module)};
  return executable;
}

size_t global_variable_bytes(const Binary& executable) {
  size_t bytes = 0;
  for (const ir::Variable& variable : ir::parse(executable.units.at(0), "the program").variables)
    bytes += variable.space == ir::StateSpace::kGlobal ? variable.bytes() : 0;
  return bytes;
}

}  // namespace heddle::opencl
