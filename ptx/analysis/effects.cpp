#include "ptx/analysis/effects.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

namespace heddle::ptx::analysis {
namespace {

constexpr auto kOpcodes = std::to_array<std::pair<Effect, std::string_view>>({
    {Effect::kNone,
     "abs add addc and bfe bfi bfind bmsk brev clz cnot copysign cos createpolicy cvt cvta div dp2a dp4a ex2 "
     "fma "
     "fns isspacep lg2 lop3 mad mad24 madc max min mov mul mul24 neg not or popc prmt rcp rem rsqrt sad selp "
     "set "
     "setp shf shl shr sin slct sqrt sub subc szext tanh testp xor"},
    {Effect::kLoad, "ld ldu tex tld4 txq suq suld"},
    {Effect::kStore, "st sust"},
    {Effect::kAtomic, "atom red sured"},
    {Effect::kFence, "membar fence"},
    {Effect::kBarrier, "bar barrier"},
    {Effect::kWarp,
     "shfl vote activemask match redux accumulate work_group sub_group elect wmma mma ldmatrix stmatrix "
     "movmatrix"},
    {Effect::kCall, "call"},
    {Effect::kControl, "bra brx ret exit trap"},
    {Effect::kHint, "prefetch prefetchu nanosleep pmevent applypriority"},
});

std::unordered_map<std::string_view, Effect> effects_by_opcode() {
  std::unordered_map<std::string_view, Effect> effects{{"", Effect::kHint}};
  for (auto [effect, opcodes] : kOpcodes) {
    while (!opcodes.empty()) {
      const std::string_view opcode = opcodes.substr(0, opcodes.find(' '));
      effects[opcode] = effect;
      opcodes.remove_prefix(std::min(opcode.size() + 1, opcodes.size()));
    }
  }
  return effects;
}

}  // namespace

Effect effect_of(const ir::Instruction& instruction) {
  static const auto& effects = *new auto(effects_by_opcode());  // a program's destructors may launch kernels
  const auto found = effects.find(instruction.opcode());
  if (found == effects.end())
    return instruction.opcode().starts_with('v') ? Effect::kNone : Effect::kOther;  // video
  return found->second == Effect::kBarrier && has_modifier(instruction, "warp") ? Effect::kWarp
                                                                                : found->second;
}

bool has_modifier(const ir::Instruction& instruction, std::string_view modifier) {
  const std::string_view mnemonic = instruction.mnemonic;
  for (size_t dot = mnemonic.find('.'); dot != std::string_view::npos; dot = mnemonic.find('.', dot + 1)) {
    const std::string_view rest = mnemonic.substr(dot + 1);
    if (rest.starts_with(modifier) && rest.substr(0, rest.find_first_of(".:")) == modifier) return true;
  }
  return false;
}

std::optional<ir::StateSpace> space_of(const ir::Instruction& instruction) {
  using enum ir::StateSpace;
  for (const ir::StateSpace space : {kGlobal, kShared, kParameter, kLocal, kConstant}) {
    if (has_modifier(instruction, ir::name_of(space))) return space;
  }
  return std::nullopt;
}

const ir::Operand* address_of(const ir::Instruction& instruction) {
  const std::string_view opcode = instruction.opcode();
  const size_t place = opcode == "st" || opcode == "red" ? 0 : 1;
  const bool is_access = place == 0 || opcode == "ld" || opcode == "ldu" || opcode == "atom";
  if (!is_access || place >= instruction.operands.size()) return nullptr;
  const ir::Operand& operand = instruction.operands[place];
  return operand.kind == ir::Operand::Kind::kAddress && operand.items.size() == 1 ? operand.items.data()
                                                                                  : nullptr;
}

bool is_parameter(const ir::Operand* operand, const ir::Function& kernel) {
  return operand != nullptr && operand->kind == ir::Operand::Kind::kVariable &&
         std::ranges::count(kernel.parameters, operand->index, &ir::Operand::index) > 0;
}

std::optional<ir::ScalarType> type_of(const ir::Instruction& instruction) {
  return ir::find_type(std::string_view(instruction.mnemonic).substr(instruction.mnemonic.rfind('.') + 1));
}

uint32_t access_bytes(const ir::Instruction& instruction) {
  const uint32_t elements = has_modifier(instruction, "v2") ? 2 : has_modifier(instruction, "v4") ? 4 : 1;
  return elements * type_of(instruction).value_or(ir::ScalarType{}).bytes;
}

bool may_access_global(const ir::Instruction& instruction) {
  return address_of(instruction) != nullptr &&
         space_of(instruction).value_or(ir::StateSpace::kGlobal) == ir::StateSpace::kGlobal;
}

bool is_coherent(const ir::Instruction& instruction) {
  const Effect effect = effect_of(instruction);
  if (effect != Effect::kLoad && effect != Effect::kStore) return effect == Effect::kAtomic;
  return std::ranges::any_of(std::array{"volatile", "relaxed", "acquire", "release", "cg", "cv", "wt"},
                             [&](const char* modifier) { return has_modifier(instruction, modifier); });
}

bool reads_carry(const ir::Instruction& instruction) {
  const std::string_view opcode = instruction.opcode();
  return opcode == "addc" || opcode == "subc" || opcode == "madc";
}

bool reads_special(const ir::Instruction& instruction, std::string_view prefix) {
  return has_operand(instruction, [&](const ir::Operand& part) {
    return part.kind == ir::Operand::Kind::kSymbol && part.text.starts_with(prefix);
  });
}

const ir::Variable* variable_of(const ir::Operand& operand, const ir::Function& kernel,
                                const ir::Module& module) {
  if (operand.kind == ir::Operand::Kind::kVariable) return &kernel.variables[operand.index];
  return operand.kind == ir::Operand::Kind::kSymbol && !operand.text.starts_with('%')
             ? module.find_variable(operand.text)
             : nullptr;
}

}  // namespace heddle::ptx::analysis
