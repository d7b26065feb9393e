// Barriers, fences and hints.
#include "ptx/lowering/translate/instructions.h"
#include "ptx/lowering/translate/modifiers.h"
#include "ptx/lowering/translate/unsupported.h"

namespace heddle::ptx::lowering {
namespace {

void do_nothing(const Op& /*op*/, const Frame& /*frame*/, LaneMask /*mask*/) {}

/// `operands` are the barrier's number and perhaps its thread count.
Instruction prepare_barrier(Activation& activation, std::span<const ir::Operand> operands, bool waits) {
  Instruction barrier;
  barrier.op.kind = OpKind::kBarrier;
  barrier.op.meeting = Meeting::kBarrier;
  barrier.op.barrier = {waits, Barrier::Reduction::kNone};
  for (size_t i = 0; i < operands.size(); ++i)
    barrier.src[i] = activation.source(operands[i], Width::kNarrow);
  return barrier;
}

void translate_reduction(Activation& activation, const ir::Instruction& instruction, Modifiers& modifiers) {
  const std::string_view operation = modifiers.take_any({"popc", "and", "or"});
  if (operation.empty() || !modifiers.take(operation == "popc" ? "u32" : "pred")) throw Unsupported{};
  modifiers.finish();
  const auto operands = expect_operands(instruction, 3, 4);
  Instruction barrier = prepare_barrier(activation, operands.subspan(1, operands.size() - 2), true);
  using Reduction = Barrier::Reduction;
  barrier.op.meeting = Meeting::kReduction;
  barrier.op.barrier.reduction = operation == "popc"  ? Reduction::kCount
                                 : operation == "and" ? Reduction::kAll
                                                      : Reduction::kAny;
  barrier.src[2] = activation.source(operands.back(), Width::kPredicate);
  barrier.dst[0] =
      activation.destination(operands[0], operation == "popc" ? Width::kNarrow : Width::kPredicate);
  activation.context.emitter.emit(barrier);
}

Instruction prepare_warp_barrier(Activation& activation, const ir::Instruction& instruction) {
  Instruction barrier;
  barrier.op.execute = do_nothing;
  barrier.op.meeting = Meeting::kWarpSync;
  barrier.src[0] = activation.source(expect_operands(instruction, 1)[0], Width::kNarrow);
  return barrier;
}

}  // namespace

void translate_barrier(Activation& activation, const ir::Instruction& instruction) {
  Modifiers modifiers(instruction.mnemonic);
  modifiers.take("cta");
  modifiers.take("aligned");
  const std::string_view mode = modifiers.take_any({"sync", "arrive", "red"});
  if (mode == "red") return translate_reduction(activation, instruction, modifiers);
  if (mode.empty()) throw Unsupported{};
  const bool is_of_warp = mode == "sync" && modifiers.take("warp");
  const bool needs_whole_block = modifiers.take("whole");  // not NVIDIA's: it is for work-group functions
  modifiers.finish();
  Instruction barrier = is_of_warp
                            ? prepare_warp_barrier(activation, instruction)
                            : prepare_barrier(activation, expect_operands(instruction, 1, 2), mode == "sync");
  barrier.op.needs_whole_block = needs_whole_block;
  if (needs_whole_block) barrier.op.meeting = Meeting::kReduction;
  activation.context.emitter.emit(barrier);
}

void translate_fence(Activation& activation, const ir::Instruction& instruction) {
  Modifiers modifiers(instruction.mnemonic);
  if (modifiers.take("proxy")) return translate_hint(activation, instruction);  // all proxies are one here
  const std::string_view order = modifiers.take_any({"sc", "acq_rel", "acquire", "release"});
  const std::optional<Scope> scope = modifiers.take_scope();
  modifiers.finish();
  if (!scope) throw Unsupported{};
  expect_operands(instruction, 0);
  activation.context.emitter.fence({*scope, order != "release", order != "acquire"});
}

void translate_hint(Activation& activation, const ir::Instruction& /*instruction*/) {
  activation.context.emitter.emit(OpKind::kCompute).op.execute = do_nothing;
}

}  // namespace heddle::ptx::lowering
