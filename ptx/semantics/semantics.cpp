#include "ptx/semantics/semantics.h"

#include "ptx/semantics/forms.h"
#include "ptx/semantics/vector_handlers.h"

namespace heddle::ptx {
namespace {

using namespace semantics;

const Forms& all_forms() {
  return lasting_table<Form, add_approximate_forms, add_bit_field_forms, add_comparison_forms,
                       add_conversion_forms, add_floating_point_forms, add_half_precision_forms,
                       add_integer_forms, add_logic_forms, add_matrix_forms, add_movement_forms,
                       add_video_forms, add_warp_forms>();
}

std::vector<ValueType> without_carry(const OperandTypes& operands) {
  return {operands.types.begin(), operands.types.end() - (operands.carry ? 1 : 0)};
}

}  // namespace

std::optional<Semantics> find_semantics(std::string_view mnemonic) {
  const Mnemonic words(mnemonic);
  const Form* form = all_forms().find(words);
  if (form == nullptr) return std::nullopt;
  const Handler* vector_handler = vector_handlers().find(words);
  return Semantics{
      .execute = vector_handler != nullptr ? *vector_handler : form->execute,
      .variant = Modifiers::parse(words).variant(),
      .op_class = form->op_class,
      .results = without_carry(form->results),
      .sources = without_carry(form->sources),
      .reads_carry = form->sources.carry,
      .writes_carry = form->results.carry,
      .crosses_lanes = form->crosses_lanes,
      .is_scalar = words.opcode == "accumulate",
      .meeting = mnemonic.find(".sync") != std::string_view::npos ? Meeting::kExchange : Meeting::kNone};
}

}  // namespace heddle::ptx
