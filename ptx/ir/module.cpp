#include "ptx/ir/module.h"

#include <algorithm>
#include <array>
#include <bit>

namespace heddle::ptx::ir {
namespace {

/// Indexed by StateSpace.
constexpr auto kSpaceNames =
    std::to_array<std::string_view>({"reg", "param", "global", "shared", "local", "const", "tex"});

double value_of(const Operand& literal) {
  if (literal.kind == Operand::Kind::kInteger) return static_cast<double>(static_cast<int64_t>(literal.bits));
  if (literal.kind == Operand::Kind::kFloat64) return std::bit_cast<double>(literal.bits);
  return std::bit_cast<float>(static_cast<uint32_t>(literal.bits));
}

}  // namespace

uint64_t Operand::encode(const ScalarType& type) const {
  const bool wide = type.bytes == 8;
  if (kind == Kind::kInteger && type.kind != ScalarType::Kind::kFloat) return bits;
  if (kind == (wide ? Kind::kFloat64 : Kind::kFloat32)) return bits;
  const double value = value_of(*this);
  return wide ? std::bit_cast<uint64_t>(value) : std::bit_cast<uint32_t>(static_cast<float>(value));
}

bool Instruction::ends_block() const {
  const std::string_view name = opcode();
  return name == "bra" || name == "brx" || name == "ret" || name == "exit" || name == "trap";
}

bool Instruction::has_result() const {
  if (operands.empty() || operands[0].kind == Operand::Kind::kAddress) return false;
  const std::string_view name = opcode();
  if (name == "call") return operands[0].kind == Operand::Kind::kList;
  if (name == "bar" || name == "barrier") return mnemonic.find(".red") != std::string::npos;
  return !name.empty() && !ends_block() && name != "nanosleep" && name != "stackrestore";
}

std::string_view name_of(StateSpace space) { return kSpaceNames[static_cast<size_t>(space)]; }

std::optional<StateSpace> find_state_space(std::string_view name) {
  const auto* found = std::ranges::find(kSpaceNames, name);
  if (found == kSpaceNames.end()) return std::nullopt;
  return static_cast<StateSpace>(found - kSpaceNames.begin());
}

uint32_t Variable::alignment() const { return std::max(declared_alignment, type.bytes * lanes); }

uint32_t Function::tuning(std::string_view directive) const {
  const auto found = std::ranges::find(tunings, directive, &Tuning::name);
  if (found == tunings.end()) return 0;
  const auto saturate = [](uint64_t value) { return std::min<uint64_t>(value, UINT32_MAX); };
  uint64_t product = 1;
  for (const Operand& value : found->values) product = saturate(product * saturate(value.bits));
  return static_cast<uint32_t>(product);
}

const std::vector<Operand>* Function::branch_targets(const Operand& table) const {
  if (table.kind != Operand::Kind::kLabel) return nullptr;
  const std::vector<Instruction>& body = blocks[table.index].instructions;
  return !body.empty() && body[0].mnemonic == ".branchtargets" ? &body[0].operands : nullptr;
}

const Function* Module::find_kernel(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &Function::name);
  return found != functions.end() && found->is_kernel && found->is_defined() ? &*found : nullptr;
}

const Function* Module::find_function(const std::string& name) const {
  const auto alias = aliases.find(name);
  const auto found =
      std::ranges::find(functions, alias == aliases.end() ? name : alias->second, &Function::name);
  return found != functions.end() ? &*found : nullptr;
}

const Variable* Module::find_variable(std::string_view name) const {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found != variables.end() ? &*found : nullptr;
}

}  // namespace heddle::ptx::ir
