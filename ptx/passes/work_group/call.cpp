#include "ptx/passes/work_group/call.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "ptx/passes/pass.h"
#include "ptx/semantics/syntax.h"

namespace heddle::ptx::work_group {
namespace {

template <typename T>
T identity_of(const std::string& operation) {
  using Limits = std::numeric_limits<T>;
  if (operation == "add") return 0;
  if constexpr (Limits::has_infinity) return operation == "min" ? Limits::infinity() : -Limits::infinity();
  return operation == "min" ? Limits::max() : Limits::min();
}

void add_forms(semantics::SyntaxTable<Call::Function>& forms) {
  using enum Call::Function;
  constexpr const char *kTypes = "s32|u32|f32|s64|u64|f64", *kOperations = "add|min|max";
  for (const char* scope : {"work_group", "sub_group"}) {
    forms.add({scope, "broadcast", kTypes}, kBroadcast);
    forms.add({scope, "reduce", kOperations, kTypes}, kReduce);
    forms.add({scope, "inclusive", kOperations, kTypes}, kInclusive);
    forms.add({scope, "exclusive", kOperations, kTypes}, kExclusive);
    forms.add({scope, "any|all u32"}, kVote);
  }
}

}  // namespace

Call::Call(const ir::Instruction& instruction) : spans_work_group(instruction.opcode() == "work_group") {
  const semantics::Mnemonic words(instruction.mnemonic);
  const Function* const form = semantics::lasting_table<Function, add_forms>().find(words);
  const std::vector<ir::Operand>& operands = instruction.operands;
  const bool fits =
      form != nullptr && !instruction.guard &&
      (*form == Function::kBroadcast ? operands.size() >= 3 && operands.size() <= 5 : operands.size() == 2);
  if (!fits) throw Refusal("'" + instruction.mnemonic + "' is no group function");

  function = *form;
  type = words.modifiers.back();
  bytes = type.ends_with("64") ? 8 : 4;
  operation = function != Function::kVote   ? words.modifiers[words.modifiers.size() - 2]
              : words.modifiers[0] == "all" ? "min"
                                            : "max";
  result = operands[0];
  value = operands[1];
  source.assign(operands.begin() + 2, operands.end());
}

ir::Operand Call::identity() const {
  using Kind = ir::Operand::Kind;
  if (type == "f32")
    return {.kind = Kind::kFloat32, .bits = std::bit_cast<uint32_t>(identity_of<float>(operation))};
  if (type == "f64")
    return {.kind = Kind::kFloat64, .bits = std::bit_cast<uint64_t>(identity_of<double>(operation))};
  if (type == "s32") return {.bits = static_cast<uint64_t>(identity_of<int32_t>(operation))};
  if (type == "s64") return {.bits = static_cast<uint64_t>(identity_of<int64_t>(operation))};
  return {.bits = type == "u32" ? identity_of<uint32_t>(operation) : identity_of<uint64_t>(operation)};
}

}  // namespace heddle::ptx::work_group
