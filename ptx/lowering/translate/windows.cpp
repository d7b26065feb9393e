// The instructions that relate generic addresses to the state spaces.
#include "ptx/lowering/translate/instructions.h"
#include "ptx/lowering/translate/modifiers.h"
#include "ptx/lowering/translate/unsupported.h"

namespace heddle::ptx::lowering {
namespace {

uint64_t window_base(Space space) {
  if (space == Space::kShared) return kSharedWindow;
  if (space == Space::kLocal) return kLocalWindow;
  if (space == Space::kGlobal || space == Space::kConstant) return 0;
  throw Unsupported{};
}

}  // namespace

void translate_address_conversion(Activation& activation, const ir::Instruction& instruction) {
  Modifiers modifiers(instruction.mnemonic);
  const bool to_generic = !modifiers.take("to");
  const Space space = modifiers.take_space();
  if (!modifiers.take("u64")) throw Unsupported{};
  modifiers.finish();

  const uint64_t base = window_base(space);
  const auto operands = expect_operands(instruction, 2);
  const Value address = activation.source(operands[1], Width::kWide);
  const Value result = activation.destination(operands[0], Width::kWide);
  const Value step = activation.context.code.literal(to_generic ? base : -base, Width::kWide);
  Instruction& sum = activation.context.emitter.compute("add.s64", result, {address, step});
  if (to_generic) sum.points_into = space;
}

void translate_space_test(Activation& activation, const ir::Instruction& instruction) {
  Modifiers modifiers(instruction.mnemonic);
  const Space space = modifiers.take_space();
  modifiers.finish();
  if (space == Space::kConstant) throw Unsupported{};

  // Global is whatever lies outside both windows.
  static_assert(kLocalWindow == kSharedWindow + kWindowBytes);
  const bool is_global = space == Space::kGlobal;
  Code& code = activation.context.code;
  Emitter& emitter = activation.context.emitter;
  const auto operands = expect_operands(instruction, 2);
  const Value base = code.literal(is_global ? kSharedWindow : window_base(space), Width::kWide);
  const Value offset =
      emitter.derive("sub.s64", Width::kWide, {activation.source(operands[1], Width::kWide), base});
  emitter.compute(is_global ? "setp.ge.u64" : "setp.lt.u64",
                  activation.destination(operands[0], Width::kPredicate),
                  {offset, code.literal(is_global ? 2 * kWindowBytes : kWindowBytes, Width::kWide)});
}

}  // namespace heddle::ptx::lowering
